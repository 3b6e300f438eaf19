import { concat, numberToHex, type RpcLog, zeroAddress, zeroHash } from "viem";

import { accountIdToAddress } from "../../protocol/account-id";
import { CHAIN_ID } from "../../protocol/chain";
import { encodeHex } from "../../protocol/hex";
import type { Address, Hex } from "../../protocol/types";
import { logsOf, runtimePhasesOf } from "../live/events";
import { hashExtrinsic } from "../substrate/extrinsic-hash";
import { getWeiPerPlanck } from "../substrate/revive";
import { collectRange } from "../substrate/scan";
import type { Block, ChainValue, DecodedExtrinsic, Inclusion, Substrate } from "../substrate/types";

// Blocks, transactions and logs in Ethereum RPC's form. Their hashes are the Substrate blocks' and extrinsics'.

const CONTRACT_CALLS = ["call", "instantiate", "instantiate_with_code"];
const EMPTY_BLOOM = `0x${"00".repeat(256)}`;
/** ethers refuses a transaction without these, and an extrinsic has neither gas nor an Ethereum signature. */
const ABSENT_FIELDS = { gas: "0x0", gasPrice: "0x0", r: zeroHash, s: zeroHash, v: "0x1b" };

export interface LogFilter {
  address?: Address | Address[] | null;
  topics?: (Hex | Hex[] | null)[];
}

type Place = Pick<Inclusion, "hash" | "blockNumber" | "blockHash" | "index">;

export async function formatBlock(substrate: Substrate, block: Block, withTransactions: boolean): Promise<object> {
  const transactions = await Promise.all(
    block.extrinsics.map((bytes, index) => {
      const place = { hash: hashExtrinsic(bytes), blockNumber: block.number, blockHash: block.hash, index };
      return formatTransaction(substrate, bytes, place);
    }),
  );
  const milliseconds: bigint = await substrate.query("Timestamp", "Now", [], { at: block.hash });
  return {
    number: numberToHex(block.number),
    hash: block.hash,
    parentHash: block.header.parentHash,
    stateRoot: block.header.stateRoot,
    timestamp: numberToHex(milliseconds / 1000n),
    miner: zeroAddress,
    difficulty: "0x0",
    extraData: "0x",
    gasLimit: numberToHex(2n ** 64n - 1n),
    gasUsed: "0x0",
    transactions: transactions.flatMap((each) => (each === null ? [] : withTransactions ? each : each.hash)),
  };
}

/** Null for an extrinsic that is not a signed call or deployment of a contract. */
export async function formatTransaction(
  substrate: Substrate,
  bytes: Hex,
  place: Place,
): Promise<{ hash: Hex; from: Address; to: Address | null } | null> {
  const extrinsic = await substrate.decodeExtrinsic(bytes);
  if (!isContractCall(extrinsic)) return null;
  const { signer, nonce = 0, args } = extrinsic;
  const transaction = {
    ...formatPlace(place),
    hash: place.hash,
    from: accountIdToAddress(signer),
    to: args.dest ?? null,
    input: concat([args.code ? encodeHex(args.code) : "0x", encodeHex(args.data)]),
    value: numberToHex(args.value * (await getWeiPerPlanck(substrate))),
    nonce: numberToHex(nonce),
    chainId: numberToHex(CHAIN_ID),
    type: "0x0",
    ...ABSENT_FIELDS,
  };
  return transaction;
}

export async function formatReceipt(substrate: Substrate, inclusion: Inclusion): Promise<object | null> {
  const transaction = await formatTransaction(substrate, inclusion.bytes, inclusion);
  if (transaction === null) return null;
  const { from, to } = transaction;
  const fieldsOf = (name: string): ChainValue => inclusion.events.findLast((event) => event.name === name)?.fields;
  const logs = await logsOfBlock(substrate, inclusion.blockNumber);
  // An extrinsic has a fee and no gas. With a planck as the price, gas times price is still that fee.
  const gasUsed = numberToHex(fieldsOf("TransactionFeePaid")?.actual_fee ?? 0n);
  return {
    ...formatPlace(inclusion),
    from,
    to,
    status: inclusion.failure === undefined ? "0x1" : "0x0",
    contractAddress: to === null ? (fieldsOf("Instantiated")?.contract ?? null) : null,
    logs: logs.filter((log) => log.transactionHash === inclusion.hash),
    logsBloom: EMPTY_BLOOM,
    gasUsed,
    cumulativeGasUsed: gasUsed,
    effectiveGasPrice: numberToHex(await getWeiPerPlanck(substrate)),
    type: "0x0",
  };
}

export function getLogs(substrate: Substrate, from: number, to: number, filter: LogFilter): Promise<RpcLog[]> {
  const matches = ({ address, topics }: RpcLog): boolean =>
    isAmong(address, filter.address) && (filter.topics ?? []).every((wanted, at) => isAmong(topics[at], wanted));
  return collectRange(from, to, async (number) => (await logsOfBlock(substrate, number)).filter(matches));
}

/** As over Ethereum RPC, these are the logs of transactions, and not those of callbacks. */
async function logsOfBlock(substrate: Substrate, blockNumber: number): Promise<RpcLog[]> {
  const { hash: blockHash, events } = await substrate.getBlockEvents(blockNumber);
  const runtimePhases = runtimePhasesOf(events);
  const logs = events
    .filter(({ extrinsicIndex }) => !runtimePhases.has(extrinsicIndex))
    .flatMap((event) => logsOf(event, blockNumber).map((log) => ({ log, index: event.extrinsicIndex as number })));
  const extrinsics = logs.length === 0 ? [] : (await substrate.getBlock(blockHash)).extrinsics;
  return logs.map(({ log, index }, logIndex) => ({
    ...log,
    ...formatPlace({ hash: hashExtrinsic(extrinsics[index]), blockNumber, blockHash, index }),
    logIndex: numberToHex(logIndex),
  }));
}

function formatPlace({ hash, blockNumber, blockHash, index }: Place) {
  return {
    transactionHash: hash,
    transactionIndex: numberToHex(index),
    blockNumber: numberToHex(blockNumber),
    blockHash,
  };
}

function isContractCall(extrinsic: DecodedExtrinsic): extrinsic is DecodedExtrinsic & { signer: Hex } {
  return extrinsic.signer !== undefined && extrinsic.pallet === "Revive" && CONTRACT_CALLS.includes(extrinsic.call);
}

/** An empty choice allows anything. */
function isAmong(value: Hex | undefined, choice: Hex | Hex[] | null | undefined): boolean {
  const allowed = [choice ?? []].flat();
  return allowed.length === 0 || allowed.some((each) => each.toLowerCase() === value);
}
