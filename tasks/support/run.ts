import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { askNodeEarly } from "../../plugin/hardhat/identify-node";
import { asPluginError } from "../../plugin/hardhat/plugin-error";
import { withModeFlag } from "../../plugin/testing/models/mode";
import { isTheseusNetwork, stdoutIsTaken } from "../../plugin/hardhat/networks";
import { Command, type CommonArguments } from "./command";
import { type Report, toJson } from "./report";

/** These dial nothing, whatever the network. */
const OFFLINE_TASKS = ["build", "size"];

export type Task<Arguments> = (args: Arguments, command: Command) => Promise<Report | undefined>;

/** Runs a task and prints its report, which is all that goes to stdout. Gives the report's data to `hre.run`. */
export async function run<Arguments extends CommonArguments>(
  taskName: string,
  task: Task<Arguments>,
  args: Arguments,
  hre: HardhatRuntimeEnvironment,
): Promise<object | undefined> {
  const command = new Command(hre, args);
  stdoutIsTaken.add(hre.network);
  try {
    if (!OFFLINE_TASKS.includes(taskName) && !command.isEmbedded && isTheseusNetwork(hre.network.config)) {
      await askNodeEarly(hre);
    }
    const report = await withModeFlag(args.models, () => task(args, command));
    if (report !== undefined) await print(args.json ? toJson(report.data, 2) : report.text);
    if (report?.failed) process.exitCode = 1;
    command.journals.close();
    return report?.data;
  } catch (error) {
    command.journals.endWith(error);
    const { name, message } = error as Error;
    // On one line, since `watch` promises an object a line.
    if (args.json) await print(toJson({ error: { name, message } }));
    throw asPluginError(error);
  } finally {
    stdoutIsTaken.delete(hre.network);
  }
}

/** Waits until the text has left, since the journal must outlive it and Hardhat exits at once after an error. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}
