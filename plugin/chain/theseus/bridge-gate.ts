import type { Abi, AbiFunction } from "viem";

import { BRIDGE_ROLES, type BridgeRole } from "../../protocol/bridge";
import { type Handlers, type Precompile, type PrecompileContext, PrecompileRevert } from "../revive";
import { solidityPrecompile } from "../revive";
import { DB_READ_REF_TIME, DB_WRITE_REF_TIME } from "../revive/config";
import type { Bridge } from "./bridge";
import { revertingOnRefusal } from "./refusals";

// The real weights are unpublished. These are those of a look-up, and of a transfer between two accounts.
const VIEW_WEIGHT = { refTime: BigInt(2 * DB_READ_REF_TIME), proofSize: 8_192n };
const WRITE_WEIGHT = { refTime: BigInt(4 * DB_READ_REF_TIME + 3 * DB_WRITE_REF_TIME), proofSize: 16_384n };

type Handler = (args: unknown[], context: PrecompileContext) => unknown;

/** A precompile whose views are open to all, and whose other methods only to the holder of `role`. */
export function gatedPrecompile<const abi extends Abi>(
  bridge: Bridge,
  role: BridgeRole,
  abi: abi,
  handlers: NoInfer<Handlers<abi>>,
): Precompile {
  function admit({ name, stateMutability }: AbiFunction, context: PrecompileContext): void {
    const isView = stateMutability === "view";
    context.charge(isView ? VIEW_WEIGHT : WRITE_WEIGHT);
    // A delegate call keeps its caller, so any contract that the holder calls could otherwise act as the holder.
    if (context.isDelegateCall) throw new PrecompileRevert(`${name} cannot be called in a delegate call`);
    // Nothing could ever take the value out again.
    if (context.value > 0n) throw new PrecompileRevert(`${name} is not payable`);
    if (isView) return;
    if (context.callerAddress === undefined || context.callerAddress !== bridge.roles.get(role)) {
      throw new PrecompileRevert(`only ${BRIDGE_ROLES[role]} can call this`);
    }
    if (context.isReadOnly) throw new PrecompileRevert(`${name} cannot be called in a static call`);
  }

  function gate(method: AbiFunction): Handler {
    const handler = (handlers as unknown as Record<string, Handler>)[method.name];
    return (args, context) => {
      admit(method, context);
      return revertingOnRefusal(() => handler(args, context));
    };
  }

  const gated = abi.flatMap((item) => (item.type === "function" ? [[item.name, gate(item)]] : []));
  return solidityPrecompile(abi, Object.fromEntries(gated));
}
