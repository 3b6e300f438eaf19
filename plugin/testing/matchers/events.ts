import { type Abi, type AbiEvent, isAddressEqual, parseEventLogs } from "viem";

import { InvalidArgumentError } from "../../client/errors";
import type { CallbackLog } from "../../protocol/requests";
import type { Address } from "../../protocol/types";

/** A viem contract, or anything else with its address and ABI. */
export interface Emitter {
  address: Address;
  abi: Abi;
}

/** What is read of an ethers 6 contract. */
export interface EthersEmitter {
  getAddress(): Promise<string>;
  interface: { formatJson(): string };
}

export async function toEmitter(contract: Emitter | EthersEmitter): Promise<Emitter> {
  if (typeof (contract as EthersEmitter)?.interface?.formatJson === "function") {
    const ethers = contract as EthersEmitter;
    return { address: (await ethers.getAddress()) as Address, abi: JSON.parse(ethers.interface.formatJson()) };
  }
  if (Array.isArray((contract as Emitter)?.abi)) return contract as Emitter;
  throw new InvalidArgumentError(
    "emitInCallback takes a viem contract, an ethers one or { address, abi }, and then a name.",
  );
}

export interface DecodedEvent {
  name: string;
  /** By name, in the order of declaration. An unnamed argument is `arg0`, `arg1` and so on. */
  args: Record<string, unknown>;
}

/** The events among `logs` that the contract emitted and its ABI declares. */
export function eventsOf({ address, abi }: Emitter, logs: CallbackLog[]): DecodedEvent[] {
  const events = abi.filter((item) => item.type === "event").map(withNamedInputs);
  const own = logs.filter((log) => isAddressEqual(log.address, address));
  return own.flatMap((log) =>
    events.flatMap((event) =>
      parseEventLogs({ abi: [event], logs: [log] }).map(({ args }) => ({
        name: event.name,
        // viem puts the indexed arguments first.
        args: Object.fromEntries(event.inputs.map(({ name }) => [name, args[name as keyof typeof args]])),
      })),
    ),
  );
}

export function nameOfInput({ name }: { name?: string }, at: number): string {
  return name || `arg${at}`;
}

function withNamedInputs(event: AbiEvent): AbiEvent {
  return { ...event, inputs: event.inputs.map((input, at) => ({ ...input, name: nameOfInput(input, at) })) };
}
