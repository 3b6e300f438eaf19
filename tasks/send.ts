import { findRequests } from "../plugin/client/get-requests";
import { decodeEvents, followRequests, sendToMethod } from "../plugin/client/operations/contracts";
import { eventFields, loadEventAbi, reportCallback } from "./support/answers";
import { readWait, type WaitArguments } from "./support/arguments";
import type { Command } from "./support/command";
import { type MethodArguments, readMethodCall } from "./support/contracts";
import { formatFields, type Report } from "./support/report";

export async function send(args: MethodArguments & WaitArguments, command: Command): Promise<Report> {
  const wait = readWait(args);
  const { transactionHash, blockNumber, logs } = await sendToMethod(command, await readMethodCall(command, args));
  const requests = await findRequests(command.client, transactionHash, wait);
  const requestIds = requests.map(({ requestId }) => requestId);
  const results =
    args.noWait || requests.length === 0 ? [] : await followRequests(command, transactionHash, requests, wait);

  const eventAbi = await loadEventAbi(command);
  const events = decodeEvents(eventAbi, logs);
  const reports = results.map((result) => reportCallback(result, eventAbi));
  const summary = formatFields([
    ["Transaction", `${transactionHash} in block ${blockNumber}`],
    ...eventFields(events),
    ["Requests", requestIds.join(", ")],
  ]);
  return {
    data: { transactionHash, blockNumber, events, requestIds, results: reports.map(({ data }) => data) },
    text: [summary, ...reports.map(({ text }) => text)].join("\n\n"),
    failed: reports.some(({ failed }) => failed),
  };
}
