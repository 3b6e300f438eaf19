import {
  type Abi,
  type AbiFunction,
  decodeFunctionResult,
  encodeDeployData,
  encodeFunctionData,
  isAddress,
  keccak256,
  parseEventLogs,
} from "viem";

import { formatWei } from "../../protocol/amounts";
import type { AgentRequest } from "../../protocol/requests";
import { formatCall } from "../../protocol/revert";
import { quote } from "../../protocol/terminal-text";
import type { Address, Hex } from "../../protocol/types";
import type { CallbackResult } from "../callback-result";
import { InvalidArgumentError } from "../errors";
import type { WaitOptions } from "../get-requests";
import { followCallbacks } from "../wait-for-callback";
import { ContractNotFoundError } from "./errors";
import { callContract, type Log, type Transaction } from "./ethereum";
import type { Operator } from "./operator";
import { newestFirst } from "./records";
import { type Receipt, sendTransaction } from "./send-transaction";

export interface CompiledContract {
  /** Fully qualified. */
  name: string;
  abi: Abi;
  bytecode: Hex;
  /** The public libraries that it has yet to be linked with. */
  libraries?: string[];
}

export interface MethodCall {
  address: Address;
  method: AbiFunction;
  args: unknown[];
  /** In wei. */
  value?: bigint;
}

export interface DecodedEvent extends Log {
  /** These are absent for an event that none of the project's contracts declares. */
  name?: string;
  args?: unknown;
  text?: string;
}

export async function deployContract(
  operator: Operator,
  { name, abi, bytecode, libraries = [] }: CompiledContract,
  args: unknown[],
  value: bigint,
): Promise<Receipt & { contractAddress: Address }> {
  if (bytecode === "0x")
    throw new InvalidArgumentError(`${name} is abstract or an interface, so it has no code to deploy.`);
  if (libraries.length > 0) {
    throw new InvalidArgumentError(
      `${name} calls the library ${libraries.join(" and ")}. Deploy that, and give its address in resolc.settings.libraries.`,
    );
  }
  assertPayable(
    `The constructor of ${name}`,
    abi.find((item) => item.type === "constructor"),
    value,
  );
  const receipt = await transact(operator, `deploy ${name}`, {
    data: encodeDeployData({ abi, bytecode, args }),
    value,
  });
  const { transactionHash } = receipt;
  const address = receipt.contractAddress as Address;
  const codeHash = keccak256(await getCode(operator, address));
  const record = { contract: name, address, codeHash, transactionHash, recordedAt: new Date().toISOString() };
  (await operator.getRecords()).contracts.write(address, record);
  return { ...receipt, contractAddress: address };
}

/** The given address, or else that of the contract's latest recorded deployment. */
export async function findContract(operator: Operator, name: string, at?: string): Promise<Address> {
  if (at !== undefined) {
    const address = readAddress(at);
    if ((await getCode(operator, address)) !== "0x") return address;
    throw new ContractNotFoundError(`There is no contract at ${address}.`);
  }
  const record = newestFirst((await operator.getRecords()).contracts.all()).find(({ contract }) => contract === name);
  if (record === undefined) {
    throw new ContractNotFoundError(
      `No deployment of ${name} is recorded for this chain. Deploy it, or give --at <address>.`,
    );
  }
  if (keccak256(await getCode(operator, record.address)) === record.codeHash) return record.address;
  throw new ContractNotFoundError(
    `${name} was deployed at ${record.address}, and is gone: the chain has been reset. Deploy it again.`,
  );
}

export function readAddress(text: string): Address {
  if (isAddress(text)) return text;
  throw new InvalidArgumentError(
    `${quote(text)} is not an address: 0x and 40 hex digits, with a valid checksum if in mixed case.`,
  );
}

export function sendToMethod(operator: Operator, call: MethodCall): Promise<Receipt> {
  const { method, value = 0n } = call;
  if (method.stateMutability === "view" || method.stateMutability === "pure") {
    throw new InvalidArgumentError(`${method.name} changes nothing. Use \`hardhat theseus read\`, which is free.`);
  }
  assertPayable(method.name, method, value);
  return transact(operator, `send ${method.name} to ${call.address}`, toTransaction(call));
}

/** The method's return values, in order. */
export async function readMethod(operator: Operator, call: MethodCall, from?: Address): Promise<unknown[]> {
  const { method } = call;
  const data = await callContract(operator, toTransaction(call), from);
  const result = decodeFunctionResult({ abi: [method], data });
  return method.outputs.length === 1 ? [result] : ((result ?? []) as unknown[]);
}

/** A command whose one send is this transaction. */
export async function transact(operator: Operator, title: string, transaction: Transaction): Promise<Receipt> {
  const { to, data, value = 0n } = transaction;
  const intent = ["transaction", await operator.getSender(), to?.toLowerCase(), data, value];
  return sendTransaction(operator, await operator.openJournal(title, intent), "transaction", transaction);
}

/** Waits for the requests that a transaction made, and for those that their callbacks make. */
export function followRequests(
  operator: Operator,
  hash: Hex,
  requests: AgentRequest[],
  options: WaitOptions,
): Promise<CallbackResult[]> {
  const ids = requests.map(({ requestId }) => requestId);
  operator.progress(`Waiting for ${ids.length === 1 ? "request" : "requests"} ${ids.join(", ")} of ${hash}`);
  return followCallbacks(operator.client, hash, options);
}

export function decodeEvents(abi: Abi, logs: Log[]): DecodedEvent[] {
  return logs.map(({ address, topics, data }) => {
    const log = { address, topics, data };
    const [event] = parseEventLogs({ abi, logs: [log as never] }) as { eventName: string; args?: object }[];
    if (event === undefined) return log;
    return {
      ...log,
      name: event.eventName,
      args: event.args,
      text: formatCall(event.eventName, Object.values(event.args ?? {})),
    };
  });
}

async function getCode({ ethereum }: Operator, address: Address): Promise<Hex> {
  return (await ethereum("eth_getCode", [address, "latest"])) as Hex;
}

function toTransaction({ address, method, args, value }: MethodCall): Transaction {
  return { to: address, data: encodeFunctionData({ abi: [method], args }), value };
}

function assertPayable(subject: string, item: { stateMutability?: string } | undefined, value: bigint): void {
  if (value === 0n || item?.stateMutability === "payable") return;
  throw new InvalidArgumentError(`${subject} is not payable, so it cannot be sent ${formatWei(value)}.`);
}
