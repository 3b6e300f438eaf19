import { type AbiFunction, concat, getContractAddress, pad, toHex as numberToHex } from "viem";
import { z } from "zod/v4";

import { WEI_PER_PLANCK } from "../../../protocol/chain";
import { describeToolRevert, ToolError } from "../../../protocol/tool-calls";
import type { Address, Hex } from "../../../protocol/types";
import { fromHex, keccak256, NO_BYTES, toHex } from "../../bytes";
import type { BareCall, ExecutionResult } from "../../revive";
import { CALLBACK_SELECTOR, LARGEST_LIMITS, runtimeLogsOf } from "../callbacks";
import {
  decodeValues,
  encodeCall,
  encodeValues,
  functionSignature,
  parseFunction,
  parseTypes,
  signature,
  values,
} from "./solidity-values";
import { addressOf, hex, party, resource, tool, type ToolContext, unsigned } from "./tool";

const address = party("The contract");
const value = unsigned(128, "THE to send with it, in planck").optional();
const storage_deposit_limit = unsigned(
  128,
  "The most that you will deposit for storage, in planck. Default: no limit",
).optional();
const code = hex("PolkaVM bytecode");

/** What to call: a function and its arguments, or calldata. */
export const CALL_FIELDS = {
  function: functionSignature.optional(),
  args: values.optional(),
  calldata: hex("Encoded calldata, in place of function and args").optional(),
};

const DEPLOYMENT_FIELDS = {
  code: code.optional(),
  code_hash: hex("The hash of uploaded code, in place of code", 32).optional(),
  constructor: signature.describe('The constructor\'s types, such as "(address,uint256)"').optional(),
  constructor_args: values.optional(),
  data: hex("Encoded constructor arguments, in place of constructor and constructor_args").optional(),
  salt: hex("32 bytes, for a CREATE2 address", 32).optional(),
};

type Call = z.output<z.ZodObject<typeof CALL_FIELDS>>;
type Deployment = z.output<z.ZodObject<typeof DEPLOYMENT_FIELDS>>;
type Terms = { value?: bigint; storage_deposit_limit?: bigint };

export const CONTRACT_TOOLS = {
  "contracts.call": tool(
    "queued-async",
    "Call a contract's function, changing its state.",
    { address, ...CALL_FIELDS, value, storage_deposit_limit },
    {
      resources: (args, context) => [
        resource.contract(args.address, context),
        ...(args.value ? [resource.ownBalance(context)] : []),
      ],
      handle: (args, context) => callContract(addressOf(args.address, context), args, context),
    },
  ),

  "contracts.call_view": tool(
    "inline",
    "Read from a contract. If the function is not a view, what it changes is kept.",
    { address, ...CALL_FIELDS },
    {
      resources: (args, context) => [resource.contract(args.address, context)],
      handle: (args, context) => callContract(addressOf(args.address, context), args, context),
    },
  ),

  "contracts.deploy": tool(
    "queued-async",
    "Deploy a contract from its bytecode, or from the hash of uploaded code.",
    { ...DEPLOYMENT_FIELDS, value, storage_deposit_limit },
    {
      resources: (_args, context) => [resource.ownBalance(context)],
      handle(args, context) {
        const { balances, revive, self } = context;
        const blob = blobOf(args, context);
        const call = { ...termsOf(args), data: fromHex(constructorDataOf(args, context)) };
        // The pallet expects an extrinsic to have raised the nonce, and then raises it again.
        const nonce = balances.nonce(self) + 1;
        balances.setNonce(self, nonce);
        const { createdAddress } = execute(context, () =>
          revive.instantiate({
            ...call,
            origin: self,
            code: args.code_hash ?? blob,
            salt: args.salt && fromHex(args.salt),
          }),
        );
        balances.setNonce(self, nonce);
        return { address: createdAddress, code_hash: toHex(keccak256(blob)) };
      },
    },
  ),

  "contracts.upload_code": tool(
    "queued-async",
    "Upload bytecode, to deploy later by its hash.",
    { code, storage_deposit_limit },
    {
      resources: (_args, context) => [resource.ownBalance(context)],
      handle: (args, { revive, self }) => ({
        code_hash: revive.uploadCode(
          self,
          fromHex(args.code),
          args.storage_deposit_limit ?? LARGEST_LIMITS.storageDeposit,
        ).codeHash,
      }),
    },
  ),

  "contracts.address_of": tool(
    "inline",
    "Predict a deployment's address: with a salt from the same arguments as contracts.deploy, or else of your next one.",
    DEPLOYMENT_FIELDS,
    {
      handle(args, context) {
        const from = addressOf("self", context);
        const recipe =
          args.salt === undefined
            ? { from, nonce: BigInt(context.balances.nonce(context.self)) }
            : {
                from,
                opcode: "CREATE2" as const,
                salt: args.salt,
                bytecode: concat([toHex(blobOf(args, context)), constructorDataOf(args, context)]),
              };
        return { address: getContractAddress(recipe).toLowerCase() };
      },
    },
  ),

  "contracts.code_at": tool(
    "inline",
    "Read the bytecode at an address. It is 0x where there is no contract.",
    { address },
    {
      handle: (args, context) => ({ code: toHex(context.revive.codeAt(addressOf(args.address, context))) }),
    },
  ),

  "contracts.storage_at": tool(
    "inline",
    "Read a 32-byte storage slot of a contract.",
    {
      address,
      slot: z
        .string()
        .regex(/^(\d{1,77}|0x[0-9a-fA-F]{1,64})$/, "must be a slot's number, in decimal or as 0x hex")
        .describe("The slot's number"),
    },
    {
      resources: (args, context) => [resource.contract(args.address, context)],
      handle(args, context) {
        const contract = existingContract(addressOf(args.address, context), context);
        const stored = context.revive.storageAt(contract, fromHex(numberToHex(BigInt(args.slot), { size: 32 })));
        return { value: pad(toHex(stored ?? NO_BYTES)) };
      },
    },
  ),
};

export function calldataOf(call: Call, context: ToolContext): { data: Hex; method?: AbiFunction } {
  if (call.calldata !== undefined && call.function === undefined && call.args === undefined)
    return { data: call.calldata };
  if (call.calldata !== undefined || call.function === undefined)
    throw new ToolError("Give either function and args, or calldata.");
  const method = parseFunction(call.function);
  return { data: encodeCall(method, call.args ?? [], context), method };
}

/** The output as hex, and decoded too if the signature says what it returns. */
export function outputOf(data: Hex, method: AbiFunction | undefined): { data: Hex; values?: unknown[] } {
  return method?.outputs.length ? { data, values: decodeValues(method.outputs, data) } : { data };
}

function callContract(to: Address, args: Call & Terms, context: ToolContext): unknown {
  const { revive, self, assumptions } = context;
  const { data, method } = calldataOf(args, context);
  if (data.startsWith(CALLBACK_SELECTOR) && !assumptions.get().agentCanPoseAsCallback) {
    throw new ToolError("Only the runtime may call onAgentCallback.");
  }
  const call = { ...termsOf(args), origin: self, to, data: fromHex(data) };
  const { outcome } = execute(context, () => revive.call(call));
  return outputOf(toHex(outcome.status === "success" ? outcome.data : NO_BYTES), method);
}

function termsOf({
  value = 0n,
  storage_deposit_limit,
}: Terms): Pick<BareCall, "value" | "weightLimit" | "depositLimit"> {
  return {
    value: value * WEI_PER_PLANCK,
    weightLimit: LARGEST_LIMITS,
    depositLimit: storage_deposit_limit ?? LARGEST_LIMITS.storageDeposit,
  };
}

/** Runs a contract as the agent, notes what it did, and throws unless it succeeds. */
function execute({ revive, requests, blocks, self, notes }: ToolContext, run: () => ExecutionResult): ExecutionResult {
  if (!revive.isMapped(self)) revive.mapAccount(self, { free: true });
  const [result, requestIds] = requests.collect(run);
  const { outcome } = result;
  if (outcome.status === "halt") throw new ToolError(`${outcome.error}: ${outcome.detail}`);
  if (outcome.status === "revert") {
    const revertData = toHex(outcome.data);
    throw new ToolError(describeToolRevert(revertData), { revertData });
  }
  Object.assign(notes, { requestIds, logs: runtimeLogsOf(result, BigInt(blocks.number())) });
  return result;
}

function existingContract(contract: Address, { revive }: ToolContext): Address {
  if (revive.codeAt(contract).length === 0) throw new ToolError(`There is no contract at ${contract}.`);
  return contract;
}

function blobOf({ code, code_hash }: Deployment, { revive }: ToolContext): Uint8Array {
  if (code !== undefined && code_hash === undefined) return fromHex(code);
  if (code !== undefined || code_hash === undefined) throw new ToolError("Give either code or code_hash.");
  const stored = revive.storedCode(code_hash);
  if (stored === undefined)
    throw new ToolError(`No code has the hash ${code_hash}. Upload it with contracts.upload_code.`);
  return stored.code.blob;
}

function constructorDataOf(args: Deployment, context: ToolContext): Hex {
  // Every object inherits a property of that name.
  const types = Object.hasOwn(args, "constructor") ? args.constructor : undefined;
  if (types === undefined && args.constructor_args === undefined) return args.data ?? "0x";
  if (types === undefined || args.data !== undefined)
    throw new ToolError("Give either constructor and constructor_args, or data.");
  return encodeValues(parseTypes(types), args.constructor_args ?? [], context);
}
