import { isEthDerived } from "../../../../protocol/account-id";
import { CHAIN_ID, WEI_PER_PLANCK } from "../../../../protocol/chain";
import type { AccountId, Hex, Weight } from "../../../../protocol/types";
import { fromHex, toHex } from "../../../bytes";
import { PalletError } from "../../../ledger/pallet-error";
import * as config from "../../../revive/config";
import { reviveError } from "../../../revive/errors";
import type { BareCall, ExecutionResult } from "../../../revive/types";
import { type Cost, EXTRINSIC_COSTS, NO_COST, plus, toCost } from "../../../revive/weights";
import {
  type Call,
  call,
  constant,
  type Dispatch,
  type Pallet,
  refuseSigned,
  storageMap,
  type View,
} from "../definitions";
import * as t from "../scale";
import { accountId, balance, compactBalance, dispatchError, h160, h256, weight } from "../types";

// Names, types and indices are pallet-revive 0.18.0's.

// prettier-ignore
const ERRORS = {
  InvalidSchedule: 1, InvalidCallFlags: 2, OutOfGas: 3, TransferFailed: 4, MaxCallDepthReached: 5, ContractNotFound: 6,
  CodeNotFound: 7, CodeInfoNotFound: 8, OutOfBounds: 9, DecodingFailed: 10, ContractTrapped: 11, ValueTooLarge: 12,
  TerminatedWhileReentrant: 13, InputForwarded: 14, TooManyTopics: 15, DuplicateContract: 18,
  TerminatedInConstructor: 19, ReentranceDenied: 20, ReenteredPallet: 21, StateChangeDenied: 22,
  StorageDepositNotEnoughFunds: 23, StorageDepositLimitExhausted: 24, CodeInUse: 25, ContractReverted: 26,
  CodeRejected: 27, BlobTooLarge: 28, StaticMemoryTooLarge: 29, BasicBlockTooLarge: 30, InvalidInstruction: 31,
  MaxDelegateDependenciesReached: 32, DelegateDependencyNotFound: 33, DelegateDependencyAlreadyExists: 34,
  CannotAddSelfAsDelegateDependency: 35, OutOfTransientStorage: 36, InvalidSyscall: 37, InvalidStorageFlags: 38,
  ExecutionFailed: 39, BalanceConversionFailed: 40, InvalidImmutableAccess: 42, AccountUnmapped: 43,
  AccountAlreadyMapped: 44, InvalidGenericTransaction: 45, RefcountOverOrUnderflow: 46,
  UnsupportedPrecompileAddress: 47, CallDataTooLarge: 48, ReturnDataTooLarge: 49, InvalidJump: 50, StackUnderflow: 51,
  StackOverflow: 52, TxFeeOverdraw: 53, EvmConstructorNonEmptyData: 54, EvmConstructedFromHash: 55,
  StorageRefundNotEnoughFunds: 56, StorageRefundLocked: 57, PrecompileDelegateDenied: 64, EcdsaRecoveryFailed: 65,
  AutoMappingEnabled: 66, PendingDepositCleanup: 67,
};

export const salt = t.option(t.mapped(t.fixedBytes(32), toHex, fromHex));

const LIMITS = { value: compactBalance, weight_limit: weight, storage_deposit_limit: compactBalance };
type Limited = { value: bigint; weight_limit: Weight; storage_deposit_limit: bigint; data: Uint8Array };
type Terms = Omit<BareCall, "to"> & { origin: AccountId };

/** A call that runs a contract: it declares its overhead and its limit, and pays for what it used. */
function execution<F extends t.Fields>(
  args: F,
  overheadOf: (args: t.ValuesOf<F>) => Cost,
  execute: (dispatch: Dispatch, terms: Terms, args: t.ValuesOf<F>) => ExecutionResult,
): Call {
  return call(
    args,
    (values) => plus(overheadOf(values), toCost((values as Limited).weight_limit)),
    (dispatch, values) => {
      const { value, weight_limit: weightLimit, storage_deposit_limit: depositLimit, data } = values as Limited;
      const terms = { origin: dispatch.signer, value: value * WEI_PER_PLANCK, weightLimit, depositLimit, data };
      const { outcome, weightConsumed } = execute(dispatch, terms, values);
      dispatch.used(plus(overheadOf(values), toCost(weightConsumed)));
      if (outcome.status === "revert") throw reviveError("ContractReverted", "The contract reverted.");
      if (outcome.status === "halt") throw new PalletError(outcome.pallet ?? "Revive", outcome.error, outcome.detail);
    },
  );
}

const codeInfo = t.struct("pallet_revive::vm::CodeInfo", {
  owner: accountId,
  deposit: compactBalance,
  refcount: t.compact(t.u64),
  code_len: t.u32,
  code_type: t.names("pallet_revive::vm::BytecodeType", ["Pvm", "Evm"]),
  behaviour_version: t.u32,
});

const BY_CODE_HASH = {
  hasher: "Identity",
  key: h256,
  keys: ({ runtime }: View): Hex[] => runtime.revive.storedCodes().map(({ code }) => code.hash),
} as const;

export const revive: Pallet = {
  crate: "pallet_revive",
  index: config.REVIVE_PALLET_INDEX,
  calls: {
    eth_transact: call({ payload: t.bytes }, NO_COST, refuseSigned),
    call: execution(
      { dest: h160, ...LIMITS, data: t.bytes },
      () => EXTRINSIC_COSTS.call,
      ({ runtime }, terms, { dest }) => runtime.revive.call({ ...terms, to: dest }),
    ),
    instantiate: execution(
      { ...LIMITS, code_hash: h256, data: t.bytes, salt },
      ({ data }) => EXTRINSIC_COSTS.instantiate(data.length),
      ({ runtime }, terms, args) => runtime.revive.instantiate({ ...terms, code: args.code_hash, salt: args.salt }),
    ),
    instantiate_with_code: execution(
      { ...LIMITS, code: t.bytes, data: t.bytes, salt },
      ({ code, data }) => EXTRINSIC_COSTS.instantiateWithCode(code.length, data.length),
      ({ runtime }, terms, args) => runtime.revive.instantiate({ ...terms, code: args.code, salt: args.salt }),
    ),
    upload_code: call(
      { code: t.bytes, storage_deposit_limit: compactBalance },
      ({ code }) => EXTRINSIC_COSTS.uploadCode(code.length),
      ({ runtime, signer }, args) => runtime.revive.uploadCode(signer, args.code, args.storage_deposit_limit),
    ),
    map_account: call({}, EXTRINSIC_COSTS.mapAccount, ({ runtime, signer }) => runtime.revive.mapAccount(signer)),
    unmap_account: call({}, EXTRINSIC_COSTS.unmapAccount, ({ runtime, signer }) => runtime.revive.unmapAccount(signer)),
  },
  events: {
    ContractEmitted: { contract: h160, data: t.hexBytes, topics: t.vector(h256) },
    Instantiated: { deployer: h160, contract: h160 },
    EthExtrinsicRevert: { dispatch_error: dispatchError },
  },
  errors: Object.keys(ERRORS),
  indices: { calls: { map_account: 7, unmap_account: 8 }, errors: ERRORS },
  storage: {
    PristineCode: storageMap(BY_CODE_HASH, t.bytes, ({ runtime }, hash) => runtime.revive.storedCode(hash)?.code.blob),
    CodeInfoOf: storageMap(BY_CODE_HASH, codeInfo, ({ runtime }, hash) => {
      const stored = runtime.revive.storedCode(hash);
      if (stored === undefined) return undefined;
      const { owner, deposit, instances, code } = stored;
      const sizes = { refcount: BigInt(instances), code_len: code.blob.length };
      return { owner, deposit, ...sizes, code_type: "Pvm" as const, behaviour_version: 0 };
    }),
    OriginalAccount: storageMap(
      { hasher: "Identity", key: h160, keys: ({ runtime }) => runtime.revive.mappedAddresses() },
      accountId,
      ({ runtime }, address) => {
        const account = runtime.revive.toAccountId(address);
        return isEthDerived(account) ? undefined : account;
      },
    ),
  },
  constants: {
    DepositPerByte: constant(balance, config.DEPOSIT_PER_BYTE),
    DepositPerItem: constant(balance, config.DEPOSIT_PER_ITEM),
    DepositPerChildTrieItem: constant(balance, config.DEPOSIT_PER_CHILD_TRIE_ITEM),
    AllowEVMBytecode: constant(t.bool, false),
    ChainId: constant(t.u64, BigInt(CHAIN_ID)),
    NativeToEthRatio: constant(t.u32, Number(WEI_PER_PLANCK)),
    AutoMap: constant(t.bool, false),
    GasScale: constant(t.u32, Number(config.GAS_SCALE)),
  },
};
