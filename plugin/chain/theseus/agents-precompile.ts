import { agentsAbi } from "../../protocol/abis";
import { ZERO_ADDRESS } from "../../protocol/addresses";
import { fromHex } from "../bytes";
import { type Precompile, PrecompileRevert, solidityPrecompile } from "../revive";
import { DB_READ_REF_TIME, DB_WRITE_REF_TIME } from "../revive/config";
import { revertingOnRefusal } from "./refusals";
import type { Requests } from "./requests";

/** The real weight is unpublished. This is that of the reads and writes that queueing a request must make. */
const REQUEST_WEIGHT = { refTime: BigInt(4 * DB_READ_REF_TIME + 4 * DB_WRITE_REF_TIME), proofSize: 16_384n };

export function agentsPrecompile(requests: Requests): Precompile {
  return solidityPrecompile(agentsAbi, {
    requestAgent([agent, input, contract, value, refTime, proofSize, storageDeposit, ttlBlocks], context) {
      const { origin, callerAddress, isReadOnly, isDelegateCall } = context;
      if (isReadOnly) throw new PrecompileRevert("requestAgent cannot be called in a static call");
      if (isDelegateCall) throw new PrecompileRevert("requestAgent cannot be called in a delegate call");
      if (origin === "root" || callerAddress === undefined) {
        throw new PrecompileRevert("requestAgent cannot be called from a Root origin");
      }
      context.charge(REQUEST_WEIGHT);

      const limits = { refTime, proofSize, storageDeposit };
      const callback = contract === ZERO_ADDRESS ? undefined : { contract, value, limits };
      const order = { agent, input: fromHex(input), requester: callerAddress, asker: origin, callback, ttlBlocks };
      const { requestId, runId } = revertingOnRefusal(() => requests.create(order));
      return [requestId, runId] as const;
    },
  });
}
