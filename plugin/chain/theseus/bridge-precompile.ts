import { bridgeAbi } from "../../protocol/abis";
import { ZERO_ADDRESS } from "../../protocol/addresses";
import { type Precompile, PrecompileRevert } from "../revive";
import type { Bridge } from "./bridge";
import { gatedPrecompile } from "./bridge-gate";

/** LayerZero numbers its read channels down from here. Which one Theseus uses is unpublished. */
const READ_CHANNEL_ID = 2 ** 32 - 1;

export function bridgePrecompile(bridge: Bridge): Precompile {
  return gatedPrecompile(bridge, "oapp", bridgeAbi, {
    receiveXCMessage([srcEid, sender, nonce, guid, message]) {
      const outcome = bridge.stagedOutcomes.get(message);
      if (outcome !== undefined && "revert" in outcome) throw new PrecompileRevert(outcome.revert);
      bridge.recordInbound({ srcEid, sender, nonce, guid, message });
      return [outcome !== undefined, outcome?.composeTo ?? ZERO_ADDRESS, outcome?.composeMsg ?? "0x"] as const;
    },
    notifySend: ([dstEid, sender, guid]) => bridge.recordSend({ dstEid, sender, guid }),
    getXCQueryResult: ([queryId]) =>
      [bridge.queryResults.has(queryId), bridge.queryResults.get(queryId) ?? "0x"] as const,
    getReadChannelId: () => READ_CHANNEL_ID,
  });
}
