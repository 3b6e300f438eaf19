import type { Abi } from "viem";

import type { CallbackResult } from "../../plugin/client/callback-result";
import { type DecodedEvent, decodeEvents } from "../../plugin/client/operations/contracts";
import type { RunOutcome } from "../../plugin/client/operations/runs";
import { loadCatalog } from "../../plugin/hardhat/catalog";
import { accountIdToSs58 } from "../../plugin/protocol/account-id";
import { formatThe } from "../../plugin/protocol/amounts";
import type { Command } from "./command";
import { type Field, formatFields, type Report } from "./report";

/** The events that the project's contracts declare. */
export async function loadEventAbi({ hre }: Command): Promise<Abi> {
  const { contracts } = await loadCatalog(hre.artifacts);
  return [...contracts.values()].flatMap(({ abi }) => (abi as Abi).filter(({ type }) => type === "event"));
}

export function eventFields(events: DecodedEvent[]): Field[] {
  return events.map(({ address, text, topics }) => ["Event", text ?? `${topics[0] ?? "anonymous"} from ${address}`]);
}

export function reportCallback(result: CallbackResult, eventAbi: Abi): Report {
  const { requestId, runId, success, output, text, reason, blockNumber, request } = result;
  const agent = accountIdToSs58(request.agent);
  const callback = request.callback?.contract;
  const events = decodeEvents(eventAbi, result.logs);
  const cost = callback && result.cost && { ...result.cost, storageDeposit: formatThe(result.cost.storageDeposit) };
  return {
    data: { requestId, runId, agent, success, output, text, reason, blockNumber, callback, cost, events },
    text: formatFields([
      ["Request", `${requestId}, run ${runId} of ${agent}`],
      callback === undefined
        ? ["Ended", `in block ${blockNumber}`]
        : ["Callback", `${callback} in block ${blockNumber}`],
      ["Cost", cost && `about ${cost.refTime} refTime, ${cost.proofSize} proofSize, ${cost.storageDeposit} deposit`],
      ...eventFields(events),
      endingField(success, reason ?? text),
    ]),
    failed: !success,
  };
}

/** A run that an extrinsic started or resumed. Under `--no-wait` its end is not known. */
export function reportRun(
  run: Pick<RunOutcome, "agent" | "seq" | "blockNumber"> & Partial<RunOutcome>,
  extrinsicHash: string,
): Report {
  const { seq, success, output, text = "", blockNumber } = run;
  const agent = accountIdToSs58(run.agent);
  return {
    data: { agent, run: seq, extrinsicHash, blockNumber, success, output, text: run.text },
    text: formatFields([
      ["Run", `${seq} of ${agent}`],
      ["Extrinsic", extrinsicHash],
      [success === undefined ? "Sent" : "Ended", `in block ${blockNumber}`],
      ...(success === undefined ? [] : [endingField(success, text)]),
    ]),
    failed: success === false,
  };
}

function endingField(success: boolean, text: string): Field {
  return success ? ["Answer", text || "(empty)"] : ["Failed", text || "the chain gives no reason"];
}
