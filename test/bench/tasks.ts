import type { Project } from "../support/project";
import { timeCommand } from "./contenders";
import { withNodes } from "./nodes";
import { ratioRow, type Row, sideBySide, type Sides } from "./rows";

const HOLDER = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8";
const ROUNDS = 5;

/** Each of our commands, in an order that they can run in, with the kind of stock task that it is set against. */
const COMMANDS = [
  ["build agents/judge", "read"],
  ["register agents/judge --salt ROUND", "send"],
  ["agents", "read"],
  ["inspect agents/judge", "read"],
  ["update --agent agents/judge --system-prompt ROUND", "send"],
  ["metadata --agent agents/judge --description ROUND", "send"],
  ["request --agent agents/judge --prompt Well?", "send"],
  ["call --agent agents/judge --prompt Well?", "send"],
  ["watch --from-block 1 --to-block 2", "read"],
  ["account", "read"],
  ["fund --agent agents/judge --amount 1THE", "send"],
  ["doctor", "read"],
  ["size", "deploy"],
  ["deploy Token", "deploy"],
  [`send Token transfer ${HOLDER} 1`, "deploy"],
  [`read Token balanceOf ${HOLDER}`, "deploy"],
];

/** Whole commands against each side's node. */
export function benchTasks(projects: Sides<Project>): AsyncGenerator<Row> {
  projects.theseus.write({
    "agents/judge/THESEUS.md": "---\nname: Judge\nid: judge\nmodel: claude-sonnet-4-6\n---\nYou judge.\n",
    "agents/judge/tools.yaml": "native-tools: []\n",
  });
  return withNodes(projects, async function* (env) {
    let round = 0;
    for (const [command, stock] of COMMANDS) {
      const argsOf = {
        theseus: () => `theseus ${command.replace("ROUND", `r${round++}`)}`,
        baseline: () => `stock-${stock}`,
      };
      const times = await sideBySide(
        (side) => timeCommand(() => projects[side].with(env[side]).hardhat(...argsOf[side]().split(" "))),
        ROUNDS,
      );
      yield ratioRow(`hardhat theseus ${command.split(" ")[0]}`, times, 1);
    }
  });
}
