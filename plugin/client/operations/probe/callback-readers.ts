import { hexToString, numberToHex } from "viem";

import { accountIdToAddress } from "../../../protocol/account-id";
import { AGENTS_ADDRESS } from "../../../protocol/addresses";
import { decodeAgentOutput } from "../../../protocol/structured-value";
import { CALLBACK_LIMITS } from "../runs";
import { hadTime, NO_CALLBACK, type Readers } from "./findings";
import { GATES } from "./trials";

/** The assumptions about how a callback is made. */
export const CALLBACK_READERS = {
  async callbackSender({ operator, trials, address, plain }) {
    const { callback } = trials.plain;
    if (callback === undefined) return NO_CALLBACK;
    if (callback.byRoot) return { found: "root", evidence: "System's callerIsRoot was true" };
    const sender = callback.sender.toLowerCase();
    const known = {
      [accountIdToAddress(plain)]: "agent",
      [AGENTS_ADDRESS]: "precompile",
      [address.toLowerCase()]: "requester",
      [await operator.getSender()]: "asker",
    };
    return { found: known[sender] ?? "pallet", evidence: `msg.sender was ${sender}` };
  },

  output({ trials }) {
    const { callback } = trials.plain;
    if (!callback?.success) return callback === undefined ? NO_CALLBACK : { evidence: "the run failed" };
    const isBare = decodeAgentOutput(callback.output) === hexToString(callback.output);
    return { found: isBare ? "bare" : "wrapped", evidence: `the output began with ${callback.output.slice(0, 10)}` };
  },

  /** A gate that opens n blocks after the first attempt lets its callback in only if there are more than n attempts. */
  callbackAttempts({ trials }) {
    const { callback, end } = trials.plain;
    if (callback === undefined || end === undefined) return NO_CALLBACK;
    const delay = Number(callback.blockNumber) - end.blockNumber;
    let [least, most] = [1, Infinity];
    for (const [openAt, name] of GATES.entries()) {
      const trial = trials[name];
      if (trial.end === undefined || !hadTime(trial)) continue;
      const closedFor = (openAt + GATES.length - ((trial.end.blockNumber + delay) % GATES.length)) % GATES.length;
      if (trial.callback !== undefined) least = Math.max(least, closedFor + 1);
      else most = Math.min(most, closedFor);
    }
    if (least === most) {
      return {
        found: least,
        evidence: `a callback came on attempt ${least}, and one that needed ${least + 1} did not`,
      };
    }
    return {
      evidence: `callbacks that revert for a while show at least ${least}${least < most && most < Infinity ? ` and at most ${most}` : ""}`,
    };
  },

  async callbackLogs({ operator, trials, address }) {
    const { callback } = trials.plain;
    if (!operator.hasEthereumRpc) return { evidence: "this network has no Ethereum URL" };
    if (callback === undefined) return NO_CALLBACK;
    const block = numberToHex(callback.blockNumber);
    const logs = (await operator.ethereum("eth_getLogs", [{ address, fromBlock: block, toBlock: block }])) as unknown[];
    return {
      found: logs.length === 0 ? "hidden" : "visible",
      evidence: `eth_getLogs gave ${logs.length} of the callbacks' events`,
    };
  },

  zeroDepositLimit({ trials: { plain, undeposited } }) {
    if (undeposited.callback !== undefined)
      return { found: "unlimited", evidence: "a callback with that limit stored data" };
    if (plain.callback === undefined) return NO_CALLBACK;
    if (!hadTime(undeposited)) return { evidence: "the request with that limit was refused, or its run did not end" };
    return { found: "zero", evidence: "a callback that stores data did not get through with that limit" };
  },

  callbackCostFactor({ trials: { plain }, embeddedRefTimeOfWork }) {
    if (plain.callback === undefined) return NO_CALLBACK;
    const { refTimeLeft, refTimeOfWork } = plain.callback;
    const here = Number(refTimeLeft) / Number(refTimeOfWork);
    const embedded = Number(CALLBACK_LIMITS.refTime) / Number(embeddedRefTimeOfWork);
    return {
      found: Number((embedded / here).toFixed(1)),
      evidence: `its refTime limit covered a sample of work ${Math.round(here)} times, against ${Math.round(embedded)} by the kit's figures`,
    };
  },
} satisfies Readers;
