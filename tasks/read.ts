import { unlessKeyless } from "../plugin/client/operations/accounts";
import { readAddress, readMethod } from "../plugin/client/operations/contracts";
import { ZERO_ADDRESS } from "../plugin/protocol/addresses";
import { printable } from "../plugin/protocol/terminal-text";
import type { Command } from "./support/command";
import { type MethodArguments, readMethodCall } from "./support/contracts";
import { formatFields, type Report, toJson } from "./support/report";

export async function read(args: MethodArguments & { from?: string }, command: Command): Promise<Report> {
  const call = await readMethodCall(command, args);
  const caller = args.from === undefined ? await unlessKeyless(command.getSender) : readAddress(args.from);
  const values = await readMethod(command, call, typeof caller === "string" ? caller : ZERO_ADDRESS);
  const texts = values.map((value) => (typeof value === "object" ? toJson(value) : String(value)));
  return {
    data: { result: values.length === 1 ? values[0] : values },
    text:
      values.length > 1
        ? formatFields(texts.map((text, index) => [call.method.outputs[index].name || String(index), text || '""']))
        : printable(texts[0] ?? "It returns nothing", { multiline: true }),
  };
}
