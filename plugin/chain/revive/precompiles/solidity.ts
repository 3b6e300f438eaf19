import type { Abi, AbiFunction, AbiStateMutability } from "viem";
import type { ContractFunctionArgs, ContractFunctionName, ContractFunctionReturnType } from "viem";
import { encodeAbiParameters, toFunctionSelector } from "viem";

import { asBuffer, fromHex, NO_BYTES } from "../../bytes";
import type { Precompile, PrecompileContext } from "../types";
import { compileDecoder, UNDECODABLE } from "./abi-decoder";
import { PrecompileRevert } from "./context";

/** `Panic(0x41)`, Solidity's resource error: the pallet's answer to an unknown selector or undecodable arguments. */
const UNDECODABLE_PANIC = fromHex(`0x4e487b71${"41".padStart(64, "0")}`);

/** One function for each method. Values have viem's types, with hex in lower case. Several results go in an array. */
export type Handlers<abi extends Abi, Context = PrecompileContext> = {
  [name in ContractFunctionName<abi>]: (
    args: ContractFunctionArgs<abi, AbiStateMutability, name>,
    context: Context,
  ) => ContractFunctionReturnType<abi, AbiStateMutability, name>;
};

type Handler<Context> = (args: unknown[], context: Context) => unknown;

/** A precompile with a Solidity interface. A handler refuses by throwing a `PrecompileRevert`. */
export function solidityPrecompile<const abi extends Abi, Context = PrecompileContext>(
  abi: abi,
  handlers: NoInfer<Handlers<abi, Context>>,
): Precompile<Context> {
  let methods: Map<number, ReturnType<typeof compileMethod<Context>>> | undefined;
  return {
    hasCode: true,
    call(input, context) {
      methods ??= new Map(
        abi.flatMap((item) => {
          if (item.type !== "function") return [];
          const handler = (handlers as unknown as Record<string, Handler<Context>>)[item.name];
          return [[Number(toFunctionSelector(item)), compileMethod(item, handler)] as const];
        }),
      );
      const data = asBuffer(input);
      const method = data.length < 4 ? undefined : methods.get(data.readUInt32BE(0));
      if (method === undefined) throw new PrecompileRevert(UNDECODABLE_PANIC);
      return method(data, context);
    },
  };
}

function compileMethod<Context>({ inputs, outputs }: AbiFunction, handler: Handler<Context>) {
  const decode = compileDecoder(inputs);
  return (data: Buffer, context: Context): Uint8Array => {
    let args: unknown[];
    try {
      args = decode(data, 4);
    } catch (error) {
      throw error === UNDECODABLE ? new PrecompileRevert(UNDECODABLE_PANIC) : error;
    }
    const result = handler(args, context);
    if (outputs.length === 0) return NO_BYTES;
    return fromHex(encodeAbiParameters(outputs, outputs.length === 1 ? [result] : (result as unknown[])));
  };
}
