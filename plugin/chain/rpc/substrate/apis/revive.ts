import { RUNTIME_PALLETS_ADDRESS, ZERO_ADDRESS } from "../../../../protocol/addresses";
import { WEI_PER_PLANCK } from "../../../../protocol/chain";
import type { AccountId, Address, Weight } from "../../../../protocol/types";
import { fromHex } from "../../../bytes";
import { MAX_BLOCK_WEIGHT } from "../../../revive/config";
import { expectPalletError } from "../../../revive/errors";
import { planckToUnits, unitsToGas, weightToUnits } from "../../../revive/fees";
import type { BareCall, ExecutionResult } from "../../../revive/types";
import { toCost } from "../../../revive/weights";
import { apiMethod, type RuntimeApi, type View } from "../definitions";
import { salt } from "../pallets/revive";
import * as t from "../scale";
import { accountId, balance, type DispatchError, dispatchError, h160, h256, u256, weight } from "../types";
import { tracingMethods } from "./revive-tracing";

// Names and types are pallet-revive 0.18.0's.

const PRIMITIVES = "pallet_revive::primitives";
const NO_DEPOSIT_LIMIT = 2n ** 128n - 1n;
const REVERT_FLAG = 1;

const storageDeposit = t.mapped(
  t.variant(`${PRIMITIVES}::StorageDeposit`, { Refund: balance, Charge: balance }),
  (net: bigint) => (net < 0n ? ({ tag: "Refund", value: -net } as const) : ({ tag: "Charge", value: net } as const)),
  ({ tag, value }) => (tag === "Refund" ? -value : value),
);

const returnValue = t.struct(`${PRIMITIVES}::ExecReturnValue`, {
  flags: t.struct("pallet_revive_uapi::flags::ReturnFlags", { bits: t.u32 }),
  data: t.bytes,
});
type ReturnValue = t.ValueOf<typeof returnValue>;

interface ContractResult<R> {
  weight_consumed: Weight;
  weight_required: Weight;
  storage_deposit: bigint;
  max_storage_deposit: bigint;
  gas_consumed: bigint;
  result: t.Result<R, DispatchError>;
}

function contractResult<R>(value: t.Type<R>): t.Type<ContractResult<R>> {
  return t.struct(`${PRIMITIVES}::ContractResult`, {
    weight_consumed: weight,
    weight_required: weight,
    storage_deposit: storageDeposit,
    max_storage_deposit: storageDeposit,
    gas_consumed: balance,
    result: t.result(value, dispatchError),
  });
}

const LIMITS = { value: balance, gas_limit: t.option(weight), storage_deposit_limit: t.option(balance) };

function dryRun<R>(
  { chain, runtime }: View,
  { origin, value, gas_limit, storage_deposit_limit }: t.ValuesOf<typeof LIMITS> & { origin: AccountId },
  execute: (terms: Omit<BareCall, "to" | "data"> & { origin: AccountId }) => ExecutionResult,
  present: (returned: ReturnValue, result: ExecutionResult) => R,
): ContractResult<R> {
  // As an extrinsic would have by now. An instantiation's address depends on it.
  runtime.balances.incrementNonce(origin);
  const limits = {
    weightLimit: gas_limit ?? MAX_BLOCK_WEIGHT,
    depositLimit: storage_deposit_limit ?? NO_DEPOSIT_LIMIT,
  };
  const executed = execute({ origin, value: value * WEI_PER_PLANCK, ...limits });
  const { outcome, weightConsumed, storageDeposit } = executed;
  const units = weightToUnits(toCost(weightConsumed)) + planckToUnits(storageDeposit);
  return {
    weight_consumed: weightConsumed,
    weight_required: executed.weightRequired,
    storage_deposit: storageDeposit,
    max_storage_deposit: executed.maxStorageDeposit,
    gas_consumed: units > 0n ? unitsToGas(units) : 0n,
    result:
      outcome.status === "halt"
        ? { tag: "Err", value: chain.layout.dispatchErrorOf(outcome) }
        : {
            tag: "Ok",
            value: present(
              { flags: { bits: outcome.status === "revert" ? REVERT_FLAG : 0 }, data: outcome.data },
              executed,
            ),
          },
  };
}

const accessError = t.variant(`${PRIMITIVES}::ContractAccessError`, {
  DoesntExist: undefined,
  KeyDecodingFailed: undefined,
  StorageWriteFailed: dispatchError,
});

export const reviveApi: RuntimeApi = {
  version: 1,
  methods: {
    balance: apiMethod({ address: h160 }, u256, ({ runtime }, { address }) => runtime.revive.balanceOf(address)),
    gas_price: apiMethod({}, u256, ({ runtime }) => runtime.revive.gasPrice()),
    nonce: apiMethod({ address: h160 }, t.u32, ({ runtime }, { address }) => runtime.revive.nonceOf(address)),

    call: apiMethod(
      { origin: accountId, dest: h160, ...LIMITS, input_data: t.bytes },
      contractResult(returnValue),
      (view, { dest, input_data, ...args }) =>
        dryRun(
          view,
          args,
          (terms) => view.runtime.revive.call({ ...terms, to: dest, data: input_data }),
          (returned) => returned,
        ),
    ),

    instantiate: apiMethod(
      {
        origin: accountId,
        ...LIMITS,
        code: t.variant(`${PRIMITIVES}::Code`, { Upload: t.bytes, Existing: h256 }),
        data: t.bytes,
        salt,
      },
      contractResult(t.struct(`${PRIMITIVES}::InstantiateReturnValue`, { result: returnValue, addr: h160 })),
      (view, { code, data, salt, ...args }) =>
        dryRun(
          view,
          args,
          (terms) => view.runtime.revive.instantiate({ ...terms, code: code.value, data, salt }),
          (result, { createdAddress }) => ({ result, addr: createdAddress ?? (ZERO_ADDRESS as Address) }),
        ),
    ),

    upload_code: apiMethod(
      { origin: accountId, code: t.bytes, storage_deposit_limit: t.option(balance) },
      t.result(t.struct(`${PRIMITIVES}::CodeUploadReturnValue`, { code_hash: h256, deposit: balance }), dispatchError),
      ({ chain, runtime }, { origin, code, storage_deposit_limit = NO_DEPOSIT_LIMIT }) => {
        try {
          const { codeHash, deposit } = runtime.revive.uploadCode(origin, code, storage_deposit_limit);
          return { tag: "Ok", value: { code_hash: codeHash, deposit } } as const;
        } catch (error) {
          return { tag: "Err", value: chain.layout.dispatchErrorOf(expectPalletError(error)) } as const;
        }
      },
    ),

    get_storage: apiMethod(
      { address: h160, key: t.fixedBytes(32) },
      t.result(t.option(t.bytes), accessError),
      ({ runtime: { revive } }, { address, key }) =>
        revive.codeAt(address).length === 0
          ? ({ tag: "Err", value: { tag: "DoesntExist", value: undefined } } as const)
          : ({ tag: "Ok", value: revive.storageAt(address, fromHex(key)) } as const),
    ),

    ...tracingMethods,

    block_author: apiMethod({}, h160, ({ block }) => block.author),
    address: apiMethod({ account_id: accountId }, h160, ({ runtime }, args) =>
      runtime.revive.toAddress(args.account_id),
    ),
    account_id: apiMethod({ address: h160 }, accountId, ({ runtime }, { address }) =>
      runtime.revive.toAccountId(address),
    ),
    runtime_pallets_address: apiMethod({}, h160, (): Address => RUNTIME_PALLETS_ADDRESS),
    code: apiMethod({ address: h160 }, t.bytes, ({ runtime }, { address }) => runtime.revive.codeAt(address)),
  },
};
