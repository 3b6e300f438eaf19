import type { CallbackAttempt, CallbackCost, CallbackSpec } from "../protocol/requests";
import type { Address } from "../protocol/types";
import { fromHex, toHex } from "./bytes";
import type { EmbeddedChain } from "./chain";
import type { Runtime } from "./runtime";
import type { Request } from "./theseus/requests";

const CALLBACK_EVENTS = ["CallbackDelivered", "CallbackFailed"];
const ERC1967_IMPLEMENTATION_SLOT = fromHex("0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc");

/** One attempt at a callback. */
export interface CallbackSample {
  contract: Address;
  /** The contract's blob; for an ERC-1967 proxy, its implementation's. */
  code: Uint8Array;
  failed: boolean;
  required: CallbackCost;
  /** With no `storageDeposit` when the request set no limit on it. */
  limits: Partial<CallbackCost>;
}

/** Reports each callback as its block is mined, before a snapshot can rewind it. Returns a function that stops this. */
export function watchCallbacks(chain: EmbeddedChain, report: (sample: CallbackSample) => void): () => void {
  const { events } = chain.runtime;
  let seen = events.length;
  const skipToEnd = (): void => void (seen = events.length);
  const look = (): void => {
    for (const { pallet, name, fields } of events.slice(seen)) {
      if (pallet === "Agents" && CALLBACK_EVENTS.includes(name))
        report(sampleOf(chain.runtime, fields.request_id as bigint));
    }
    skipToEnd();
  };
  chain.on("blocks", look).on("rewind", skipToEnd);
  return () => void chain.off("blocks", look).off("rewind", skipToEnd);
}

function sampleOf({ requests, revive, assumptions }: Runtime, requestId: bigint): CallbackSample {
  const { callback, attempt } = requests.describe(requests.find(requestId) as Request);
  const { contract, limits } = callback as CallbackSpec;
  const { required, failure } = attempt as CallbackAttempt;
  const implementation = revive.storageAt(contract, ERC1967_IMPLEMENTATION_SLOT);
  const isUnlimited = limits.storageDeposit === 0n && assumptions.get().zeroDepositLimit === "unlimited";
  return {
    contract,
    code: revive.codeAt(implementation === undefined ? contract : toHex(implementation.subarray(12))),
    failed: failure !== undefined,
    required,
    limits: isUnlimited ? { ...limits, storageDeposit: undefined } : limits,
  };
}
