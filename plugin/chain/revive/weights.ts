import type { Weight } from "../../protocol/types";
import { DB_READ_REF_TIME, DB_WRITE_REF_TIME } from "./config";

/** A weight in plain numbers, which are exact far beyond a block's and much quicker than bigints. */
export interface Cost {
  readonly refTime: number;
  readonly proofSize: number;
}

export const NO_COST: Cost = { refTime: 0, proofSize: 0 };

export function toCost({ refTime, proofSize }: Weight): Cost {
  return {
    refTime: Math.min(Number(refTime), Number.MAX_SAFE_INTEGER),
    proofSize: Math.min(Number(proofSize), Number.MAX_SAFE_INTEGER),
  };
}

export function toWeight({ refTime, proofSize }: Cost): Weight {
  return { refTime: BigInt(refTime), proofSize: BigInt(proofSize) };
}

export function plus(a: Cost, b: Cost): Cost {
  return { refTime: a.refTime + b.refTime, proofSize: a.proofSize + b.proofSize };
}

/** Either dimension may come out negative. */
export function minus(a: Cost, b: Cost): Cost {
  return { refTime: a.refTime - b.refTime, proofSize: a.proofSize - b.proofSize };
}

export function least(a: Cost, b: Cost): Cost {
  return { refTime: Math.min(a.refTime, b.refTime), proofSize: Math.min(a.proofSize, b.proofSize) };
}

export function greatest(a: Cost, b: Cost): Cost {
  return { refTime: Math.max(a.refTime, b.refTime), proofSize: Math.max(a.proofSize, b.proofSize) };
}

export function fitsIn(cost: Cost, limit: Cost): boolean {
  return cost.refTime <= limit.refTime && cost.proofSize <= limit.proofSize;
}

function cost(refTime: number, proofSize = 0, reads = 0, writes = 0): Cost {
  return { refTime: refTime + reads * DB_READ_REF_TIME + writes * DB_WRITE_REF_TIME, proofSize };
}

/** A base cost, and a slope for each of up to three quantities. A flag counts as 0 or 1. */
function linear(base: Cost, first: Cost, second = NO_COST, third = NO_COST) {
  return (a: number, b = 0, c = 0): Cost => ({
    refTime: base.refTime + a * first.refTime + b * second.refTime + c * third.refTime,
    proofSize: base.proofSize + a * first.proofSize + b * second.proofSize + c * third.proofSize,
  });
}

// The figures below are those of pallet-revive 0.18.0's `SubstrateWeight`. A difference is between two benchmarks.

export const REF_TIME_PER_FUEL = 105_828 - 39_007;

// Storage is benchmarked when empty, and each access then pays what a full trie or a full journal adds.
const FULL_TRIE_READ = cost(40_501_000 - 9_726_000, 10_658 - 648);
const FULL_TRIE_WRITE = cost(42_487_000 - 11_006_000, 10_658 - 648);
const FULL_TRANSIENT_READ = cost(1_913_000 - 1_703_000);
const FULL_TRANSIENT_WRITE = cost(2_131_000 - 1_733_000 + 1_381_000);

/** By the length of the value that was there, and for `set` also of the new one. */
export const STORAGE_COSTS = {
  persistent: {
    get: linear(plus(cost(10_896_755, 247, 1), FULL_TRIE_READ), cost(3_542, 1)),
    contains: linear(plus(cost(3_683_551), FULL_TRIE_READ), NO_COST),
    set: linear(plus(cost(11_235_907, 247, 1, 1), FULL_TRIE_WRITE), cost(2_105, 1), cost(1_000)),
    clear: linear(plus(cost(13_951_002, 376, 1, 1), FULL_TRIE_WRITE), NO_COST),
    take: linear(plus(cost(14_796_565, 376, 1, 1), FULL_TRIE_WRITE), NO_COST),
  },
  transient: {
    get: linear(plus(cost(2_266_763), FULL_TRANSIENT_READ), cost(357)),
    contains: linear(plus(cost(3_772_065), FULL_TRANSIENT_READ), NO_COST),
    set: linear(plus(cost(2_592_946), FULL_TRANSIENT_WRITE), cost(390), cost(290)),
    clear: linear(plus(cost(4_284_457), FULL_TRANSIENT_WRITE), NO_COST),
    take: linear(plus(cost(4_658_258), FULL_TRANSIENT_WRITE), NO_COST),
  },
};

/** A function takes a length in bytes unless its row says otherwise. */
export const COSTS = {
  syscall: cost(138_581),
  loadCode: linear(cost(875_548), cost(1_425, 1)),
  copyFromContract: linear(cost(541_104), cost(237)),
  copyToContract: linear(cost(554_000), cost(240)),

  address: cost(370_000),
  balance: cost(14_109_000),
  balanceOf: cost(21_408_000, 4_349, 3),
  baseFee: cost(1_181_000),
  blockAuthor: cost(22_294_000, 1_627, 1),
  blockHash: cost(8_112_000, 3_783, 1),
  blockNumber: cost(317_000),
  callDataCopy: linear(cost(333_000), cost(150)),
  callDataLoad: cost(310_000),
  callDataSize: cost(312_000),
  caller: cost(383_000),
  codeHash: cost(10_468_000, 3_938, 1),
  codeSize: cost(14_017_000, 4_010, 2),
  gasLeft: cost(2_176_000),
  gasLimit: cost(321_000),
  gasPrice: cost(1_185_000),
  now: cost(317_000),
  origin: cost(351_000),
  returnDataSize: cost(301_000),
  valueTransferred: cost(320_000),
  getImmutables: linear(cost(8_660_459, 3_769, 1), cost(610, 1)),
  setImmutables: linear(cost(2_314_753, 0, 0, 1), cost(546)),
  // The syscall, the block's finalisation, and a surcharge that bounds the memory which a block's events take.
  event: linear(cost(5_427_000 + 213), cost(1_418 + 7 + 256 * 1024)),

  call: cost(77_423_723, 5_293, 5, 1),
  delegateCall: cost(36_763_000, 4_687, 3),
  precompileCall: cost(16_249_951, 2_056),
  precompileInput: linear(NO_COST, cost(399)),
  cloneInput: linear(NO_COST, cost(3)),
  /** By whether the value has dust. */
  callWithValue: linear(cost(19_431_373, 0, 0, 1), cost(24_563_933)),
  /** By the input's length, whether the value has whole planck, and whether it has dust. */
  instantiate: linear(cost(92_614_271, 4_716, 5, 3), cost(4_098), cost(25_216_919, 39), cost(31_765_702, 39)),
  terminate: plus(cost(21_026_718, 6_825, 2), cost(233_055_000, 7_439, 7, 9)),

  callerIsOrigin: cost(1_385_000),
  callerIsRoot: cost(1_340_000),
  minimumBalance: cost(1_583_000),
  ownCodeHash: cost(10_462_000),
  toAccountId: cost(12_073_000, 4_088, 1),
  weightLeft: cost(1_374_000),

  blake128: linear(cost(18_641_956), cost(1_446)),
  blake256: linear(cost(18_209_084), cost(1_453)),
  /** By rounds. */
  blake2f: linear(cost(1_811_499), cost(30_543)),
  bn128Add: cost(16_282_000),
  bn128Mul: cost(1_001_485_000),
  /** By pairs. */
  bn128Pairing: linear(cost(4_912_807_771), cost(5_950_616_294)),
  ecdsaRecover: cost(47_241_000),
  ecdsaToAddress: cost(13_072_000),
  identity: linear(cost(789_946), cost(149)),
  keccak256: linear(cost(18_184_835), cost(3_577)),
  /** By the gas that Ethereum would charge. */
  modexp: linear(NO_COST, cost(25_000)),
  p256Verify: cost(1_798_179_000),
  ripemd160: linear(cost(2_998_759), cost(3_772)),
  sha256: linear(cost(16_659_445), cost(1_297)),
  sr25519Verify: linear(cost(100_337_582), cost(4_943)),
};

/** What an extrinsic weighs before any contract runs. */
export const EXTRINSIC_COSTS = {
  call: cost(106_215_000, 7_653, 8, 2),
  /** By the input's length. */
  instantiate: linear(cost(184_390_258, 7_451, 9, 4), cost(4_355)),
  /** By the lengths of the code and the input. */
  instantiateWithCode: linear(cost(124_887_027, 6_927, 9, 6), cost(20_158), cost(4_731)),
  uploadCode: linear(cost(58_004_927, 3_857, 3, 3), cost(14_340)),
  mapAccount: cost(64_899_000, 4_088, 3, 2),
  unmapAccount: cost(43_253_000, 3_558, 1, 2),
  /** By whether the value has dust. */
  ethCall: linear(cost(195_117_370, 7_653, 9, 5), cost(1_568_565)),
  /** By the lengths of the code and the input, and whether the value has dust. */
  ethInstantiate: linear(cost(305_584_037, 6_921, 11, 10), cost(15_791), cost(640), cost(10_835_910)),
  /** This and the next are by the signed transaction's length. */
  ethRuntimeCall: linear(cost(27_858_783, 3_846, 4, 2), cost(6_470)),
  ethBlockEntry: linear(cost(559_989, 104), cost(12_163, 3)),
  /** Part of `ethCall` and `ethInstantiate`, given back on success. */
  ethRevertEvent: cost(3_115_000),
};

export const STIPEND_GAS = 2300;

/** The weight of 2300 EVM opcodes and of one small event. */
export const STIPEND: Cost = plus(cost(STIPEND_GAS * 8_180), COSTS.event(64));
