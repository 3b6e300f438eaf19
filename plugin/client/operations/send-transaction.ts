import { numberToHex } from "viem";

import { formatWei } from "../../protocol/amounts";
import { TheseusError } from "../../protocol/errors";
import { printable } from "../../protocol/terminal-text";
import type { Address, Hex } from "../../protocol/types";
import { Accounts } from "../provider/accounts";
import { sendTransaction as sendThroughRevive } from "../provider/execute";
import { BlockUnavailableError, ConnectionError } from "../substrate/errors";
import { poll } from "../substrate/poll";
import type { ChainValue, Substrate } from "../substrate/types";
import { InsufficientFundsError, TransactionFailedError, TransactionPendingError } from "./errors";
import { estimateGas, getBalance, isRefusal, type Log, toRpcTransaction, type Transaction } from "./ethereum";
import type { Journal } from "./journal";
import type { Operator } from "./operator";
import type { TransactionSend } from "./schemas";
import { resumeExtrinsic, sendExtrinsic } from "./send-extrinsic";

const INCLUSION_TIMEOUT = 180_000;
const POLL_INTERVAL = 500;

export interface Receipt {
  transactionHash: Hex;
  blockNumber: number;
  contractAddress?: Address;
  logs: Log[];
}

/** Sends a contract transaction at most once, however often its command is run. `step` names it within the journal. */
export async function sendTransaction(
  operator: Operator,
  journal: Journal,
  step: string,
  transaction: Transaction,
): Promise<Receipt> {
  const send = operator.hasEthereumRpc ? sendByNonce : sendAsExtrinsic;
  const hash = await send(operator, journal, step, transaction);
  const receipt: ChainValue = await waitFor(
    async () => (await operator.ethereum("eth_getTransactionReceipt", [hash])) ?? undefined,
  );
  if (receipt === undefined) throw new TheseusError(`The node has no receipt for ${hash}, which was sent.`);
  const blockNumber = Number(receipt.blockNumber);
  if (Number(receipt.status) !== 1) {
    journal.forget(step);
    throw new TransactionFailedError(`Transaction ${hash} failed in block ${blockNumber}. Only its fee was spent.`);
  }
  return {
    transactionHash: hash,
    blockNumber,
    contractAddress: receipt.contractAddress ?? undefined,
    logs: receipt.logs,
  };
}

async function sendAsExtrinsic(
  operator: Operator,
  journal: Journal,
  step: string,
  transaction: Transaction,
): Promise<Hex> {
  const resumed = await resumeExtrinsic(operator, journal, step);
  if (resumed !== undefined) return resumed.hash;

  const send: Substrate["send"] = (...call) =>
    sendExtrinsic(operator, journal, call[1] === "map_account" ? call[1] : step, call);
  const signer: Substrate = Object.assign(Object.create(operator.client.getSubstrate()), { send });
  const accounts = new Accounts(() => [signer]);
  const from = await operator.getSender();
  await assertCanPay(operator, from, transaction);
  await accounts.map(signer);
  await estimateGas(operator, transaction, from);
  return sendThroughRevive(accounts, toRpcTransaction(transaction, from), { inNextBlock: operator.client.isSimulated });
}

/** A chain takes one transaction for each nonce, so a repeat under the journalled nonce cannot pay twice. */
async function sendByNonce(operator: Operator, journal: Journal, step: string, transaction: Transaction): Promise<Hex> {
  const earlier = journal.find(step, "transaction");
  const fate = earlier && (await findFate(operator, earlier, transaction));
  if (fate !== undefined && fate !== "void") {
    operator.progress(`${fate} was included`);
    return fate;
  }
  const isRepeat = earlier !== undefined && fate === undefined;
  const send = isRepeat ? earlier : await prepare(operator, transaction);
  const { from, nonce } = send;
  journal.record(step, send);
  operator.progress(
    `Sending a transaction from ${from} with nonce ${nonce}${isRepeat ? " again, which can be included only once" : ""}`,
  );

  try {
    const request = { ...toRpcTransaction(transaction, from), nonce: numberToHex(nonce) };
    send.hash = (await operator.ethereum("eth_sendTransaction", [request])) as Hex;
  } catch (error) {
    if (error instanceof TheseusError && !(error instanceof ConnectionError) && !isRefusal(error)) throw error;
    if (isRefusal(error) && !isRepeat && (await countTransactions(operator, from, "pending")) <= nonce) {
      journal.forget(step);
      throw new TransactionFailedError(printable(`The node refused the transaction: ${error.message}`), {
        cause: error,
      });
    }
    operator.progress(`${(error as Error).message} Watching the chain for the transaction`);
  }
  journal.record(step, send);

  const found = await waitFor(() => findFate(operator, send, transaction));
  if (found === undefined) throw new TransactionPendingError(from, nonce);
  if (found !== "void") return found;
  journal.forget(step);
  throw new TransactionFailedError(`Another transaction of ${from} took nonce ${nonce}. It is safe to send again.`);
}

async function prepare(operator: Operator, transaction: Transaction): Promise<TransactionSend> {
  const from = await operator.getSender();
  await assertCanPay(operator, from, transaction);
  await estimateGas(operator, transaction, from);
  const { number, hash } = await getBlock(operator, "finalized");
  const nonce = await countTransactions(operator, from, "pending");
  return { kind: "transaction", anchor: { number: Number(number), hash }, from, nonce };
}

async function assertCanPay(operator: Operator, from: Address, { value = 0n }: Transaction): Promise<void> {
  const balance = await getBalance(operator, from);
  if (balance > value) return;
  const payee = operator.hasEthereumRpc ? from : (await operator.client.getSubstrate().getSigner()).ss58;
  throw new InsufficientFundsError(
    `${payee} can spend ${formatWei(balance)}, and needs ${value === 0n ? "" : `${formatWei(value)} and `}a fee. Fund it first.`,
  );
}

/** The transaction's hash once it is in a block, `void` if it never can be, and undefined while its nonce is unused. */
async function findFate(
  operator: Operator,
  { anchor, from, nonce, hash }: TransactionSend,
  transaction: Transaction,
): Promise<Hex | "void" | undefined> {
  if (hash !== undefined && (await operator.ethereum("eth_getTransactionReceipt", [hash])) !== null) return hash;
  const head = Number(await operator.ethereum("eth_blockNumber", []));
  const anchored = await getBlock(operator, numberToHex(anchor.number));
  if (anchored === null && head >= anchor.number) {
    throw new BlockUnavailableError(
      `The node no longer has block ${anchor.number}, so it cannot tell what became of the transaction of ${from} ` +
        `with nonce ${nonce}. Check that on an explorer.`,
    );
  }
  if (anchored?.hash !== anchor.hash) return "void";

  const isUsedBy = async (block: number) => (await countTransactions(operator, from, numberToHex(block))) > nonce;
  let [before, after] = [anchor.number, head];
  if (!(await isUsedBy(after))) return undefined;
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    [before, after] = (await isUsedBy(middle)) ? [before, middle] : [middle, after];
  }
  const { transactions } = await getBlock(operator, numberToHex(after), true);
  const taker = transactions.find((each: ChainValue) => isSame(each.from, from) && Number(each.nonce) === nonce);
  if (taker === undefined) throw new TransactionPendingError(from, nonce);
  const { to, data = "0x", value = 0n } = transaction;
  return isSame(taker.to, to) && isSame(taker.input, data) && BigInt(taker.value) === value ? taker.hash : "void";
}

async function countTransactions({ ethereum }: Operator, from: Address, block: string): Promise<number> {
  return Number(await ethereum("eth_getTransactionCount", [from, block]));
}

function getBlock({ ethereum }: Operator, block: string, withTransactions = false): Promise<ChainValue> {
  return ethereum("eth_getBlockByNumber", [block, withTransactions]);
}

function isSame(one: Hex | null | undefined, other: Hex | undefined): boolean {
  return one?.toLowerCase() === other?.toLowerCase();
}

function waitFor<T>(look: () => Promise<T | undefined>): Promise<T | undefined> {
  return poll(look, POLL_INTERVAL, AbortSignal.timeout(INCLUSION_TIMEOUT));
}
