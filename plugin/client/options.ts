import { suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import { InvalidArgumentError } from "./errors";

/** JavaScript would let a misspelt option pass unnoticed. `owner` names what takes them, as a sentence's subject. */
export function assertOptions(owner: string, options: unknown, names: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new InvalidArgumentError(
      `${owner} takes an object of options, such as { ${names[0]}: … }, not ${quote(options)}.`,
    );
  }
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InvalidArgumentError(`${owner} has no option ${quote(unknown)}. ${suggest(unknown, names)}`);
  }
}
