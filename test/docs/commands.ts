import { HARDHAT_PARAM_DEFINITIONS } from "hardhat/internal/core/params/hardhat-params";
import { ArgumentsParser } from "hardhat/internal/cli/ArgumentsParser";
import { parse } from "shell-quote";

import { blocksOf } from "./examples";
import type { Page } from "./pages";

/** What a project offers. A scoped task is named as it is typed: `theseus build`. */
export interface Offer {
  networks: string[];
  tasks: Record<string, string[]>;
}

export const flagOf = (parameter: string) => ArgumentsParser.paramNameToCLA(parameter);

/** The words after `hardhat`, for each command in a page's shell blocks and inline code. */
export function commandsOf(page: Page): string[][] {
  return [...blocksOf([page], "shell").flatMap(({ code }) => code.split("\n")), ...page.spans]
    .flatMap((line) => line.split("&&"))
    .flatMap((command) => /(?:^|\bnpx )hardhat (.+)/.exec(command)?.[1] ?? [])
    .map((rest) => parse(rest.replace(/<.+?>/g, "…")).filter((word) => typeof word === "string"));
}

/** What a command names that the project lacks. `…` stands for any word. */
export function unknownsOf(words: string[], { networks, tasks }: Offer): string[] {
  const [first, second = "…"] = words;
  const scope = Object.keys(tasks).filter((name) => name.startsWith(`${first} `));
  const meant = scope.length > 0 ? (second === "…" ? scope : [`${first} ${second}`]) : [first];
  if (!(meant[0] in tasks)) return meant;
  const flags = [...Object.keys(HARDHAT_PARAM_DEFINITIONS), ...meant.flatMap((name) => tasks[name])].map(flagOf);
  return words.filter((word, at) =>
    words[at - 1] === "--network" ? ![...networks, "…"].includes(word) : word.startsWith("--") && !flags.includes(word),
  );
}
