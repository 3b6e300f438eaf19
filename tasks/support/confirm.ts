import { createInterface } from "node:readline";

import { TheseusError } from "../../plugin/protocol/errors";

/** The user has not accepted something that a real chain makes lasting. Nothing was sent. */
export class NotConfirmedError extends TheseusError {}

/** Returns only if the user types yes. Text from a pipe is no answer, since it was written before the question. */
export async function confirm(
  consequences: string[],
  input: NodeJS.ReadableStream & { isTTY?: boolean },
  output: NodeJS.WritableStream,
): Promise<void> {
  const text = consequences.join("\n");
  if (!input.isTTY) throw new NotConfirmedError(`${text}\nNothing was sent. To accept that, pass --yes.`);
  output.write(`${text}\nType yes to go on: `);
  const lines = createInterface({ input });
  const { value: answer = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer.trim().toLowerCase() !== "yes") throw new NotConfirmedError("That was not confirmed. Nothing was sent.");
}
