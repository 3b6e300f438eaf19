import { CHAIN_ID } from "../../../protocol/chain";
import type { Hex } from "../../../protocol/types";
import { fromHex, keccak256, NO_BYTES, toHex } from "../../bytes";
import type { Actor } from "../accounts";
import { assertWithin, reviveError, rootNotAllowed } from "../errors";
import { GAS_PRICE, U64_MAX } from "../fees";
import type { Guest } from "../guest";
import { boundsError } from "../guest";
import { EMPTY_SUCCESS } from "../outcomes";
import { signatures } from "../precompiles/libraries";
import { terminate } from "../termination";
import type { Cost } from "../weights";
import { COSTS } from "../weights";
import * as calls from "./calls";
import { ReturnCode } from "./return-codes";
import * as storage from "./storage";

export interface Syscall {
  /** Charged first. A syscall whose cost depends on its arguments charges that itself. */
  cost?: Cost;
  /** What it does that a static call may not. */
  writes?: string;
  /** A result goes to register a0. */
  run(guest: Guest): number | bigint | void;
}

/** A syscall that writes bytes to the pointer in a0. */
function bytesOut(cost: Cost, read: (guest: Guest) => Uint8Array): Syscall {
  return { cost, run: (guest) => guest.write(guest.arg(0), read(guest)) };
}

/** A syscall that writes a 256-bit number to the pointer in a0. */
function numberOut(cost: Cost, read: (guest: Guest) => bigint | number): Syscall {
  return { cost, run: (guest) => guest.writeU256(guest.arg(0), BigInt(read(guest))) };
}

// prettier-ignore
const TABLE: Record<string, Syscall> = {
  get_storage:          { run: storage.get },
  get_storage_or_zero:  { run: storage.getOrZero },
  set_storage:          { run: storage.set, writes: "write storage" },
  set_storage_or_clear: { run: storage.setOrClear, writes: "write storage" },
  get_immutable_data:   { run: storage.getImmutables },
  set_immutable_data:   { run: storage.setImmutables },

  call:                 { run: calls.call, cost: COSTS.copyFromContract(32) },
  call_evm:             { run: calls.callWithGas },
  delegate_call:        { run: calls.delegate, cost: COSTS.copyFromContract(32) },
  delegate_call_evm:    { run: calls.delegateWithGas },
  instantiate:          { run: calls.instantiate, writes: "create a contract" },

  seal_return:          { run: sealReturn },
  consume_all_gas:      { run: consumeAllGas },
  terminate:            { run: selfDestruct, cost: COSTS.terminate, writes: "destroy a contract" },
  deposit_event:        { run: depositEvent, writes: "emit an event" },

  call_data_size:       { run: (guest) => guest.input?.length ?? 0, cost: COSTS.callDataSize },
  call_data_load:       { run: (guest) => guest.writeWordOf(guest.arg(0), guest.requireInput(), guest.arg(1)), cost: COSTS.callDataLoad },
  call_data_copy:       { run: callDataCopy },
  return_data_size:     { run: ({ frame }) => frame.returnData.length, cost: COSTS.returnDataSize },
  return_data_copy:     { run: returnDataCopy },

  address:              bytesOut(COSTS.address, ({ frame }) => frame.self.addressBytes),
  caller:               bytesOut(COSTS.caller, ({ frame }) => addressOf(frame.message.caller, "msg.sender")),
  origin:               bytesOut(COSTS.origin, ({ stack }) => addressOf(stack.terms.origin, "tx.origin")),
  block_author:         bytesOut(COSTS.blockAuthor, ({ world }) => fromHex(world.env.block.author())),
  balance:              numberOut(COSTS.balance, ({ world, frame }) => world.accounts.balance(frame.self)),
  value_transferred:    numberOut(COSTS.valueTransferred, ({ frame }) => frame.message.value),
  block_number:         numberOut(COSTS.blockNumber, ({ world }) => world.env.block.number()),
  now:                  numberOut(COSTS.now, ({ world }) => world.env.block.timestamp()),
  chain_id:             numberOut(COSTS.copyToContract(32), () => CHAIN_ID),
  base_fee:             numberOut(COSTS.baseFee, () => GAS_PRICE),
  gas_price:            { run: () => GAS_PRICE, cost: COSTS.gasPrice },
  gas_limit:            { run: () => U64_MAX, cost: COSTS.gasLimit },
  // Despite its name, it answers in gas.
  ref_time_left:        { run: ({ meter }) => meter.readGasLeft(), cost: COSTS.gasLeft },

  balance_of:           { run: balanceOf, cost: COSTS.balanceOf },
  block_hash:           { run: blockHash, cost: COSTS.blockHash },
  code_hash:            { run: codeHash, cost: COSTS.codeHash },
  code_size:            { run: (guest) => guest.world.codeAt(guest.readAddress(guest.arg(0))).length, cost: COSTS.codeSize },

  hash_keccak_256:      { run: hashKeccak256 },
  ecdsa_to_eth_address: { run: ecdsaToEthAddress, cost: COSTS.ecdsaToAddress },
  sr25519_verify:       { run: sr25519Verify },

  // The pallet accepts this import, but has it only when built for benchmarks.
  noop:                 { run: () => { throw reviveError("InvalidSyscall", "The noop syscall is for benchmarks only."); } },
};

export const SYSCALLS: ReadonlyMap<string, Syscall> = new Map(Object.entries(TABLE));

function addressOf(actor: Actor | undefined, name: string): Uint8Array {
  if (actor === undefined) throw rootNotAllowed(`give ${name} a value`);
  return actor.addressBytes;
}

function sealReturn(guest: Guest): void {
  const [flags, pointer, length] = [guest.arg(0), guest.arg(1), guest.arg(2)];
  guest.meter.charge(COSTS.copyFromContract(length));
  assertWithin("returnData", length);
  const data = guest.read(pointer, length);
  if (flags > 1) throw reviveError("InvalidCallFlags", `The return flags are ${flags}, and may only be 0 or 1.`);
  guest.outcome = { status: flags === 0 ? "success" : "revert", data };
}

function consumeAllGas(guest: Guest): void {
  guest.meter.consumeAll();
  guest.outcome = { status: "revert", data: NO_BYTES };
}

function selfDestruct(guest: Guest): void {
  terminate(guest.frame, guest.readAddress(guest.arg(0)), guest.frame, { onlyIfNew: true });
  guest.outcome = EMPTY_SUCCESS;
}

function depositEvent(guest: Guest): void {
  const [topicsPointer, topicCount, pointer, length] = [guest.arg(0), guest.arg(1), guest.arg(2), guest.arg(3)];
  guest.meter.charge(COSTS.event(length));
  assertWithin("eventTopics", topicCount);
  assertWithin("eventData", length);
  const topicBytes = guest.view(topicsPointer, 32 * topicCount);
  const topics: Hex[] = [];
  for (let at = 0; at < topicBytes.length; at += 32) topics.push(toHex(topicBytes.subarray(at, at + 32)));
  guest.stack.emit(guest.frame.self.address, topics, toHex(guest.view(pointer, length)));
}

function callDataCopy(guest: Guest): void {
  const [pointer, length, offset] = [guest.arg(0), guest.arg(1), guest.arg(2)];
  guest.meter.charge(COSTS.callDataCopy(length));
  const present = guest.requireInput().subarray(offset, offset + length);
  guest.write(pointer, present);
  if (present.length < length) guest.zero(pointer + present.length, length - present.length);
}

function returnDataCopy(guest: Guest): void {
  const [pointer, lengthPointer, offset] = [guest.arg(0), guest.arg(1), guest.arg(2)];
  const { returnData } = guest.frame;
  if (offset > returnData.length) throw boundsError(`for return data from byte ${offset}, of ${returnData.length}`);
  guest.writeBuffer(pointer, lengthPointer, returnData.subarray(offset), COSTS.copyToContract);
}

function balanceOf(guest: Guest): void {
  const { accounts } = guest.world;
  guest.writeU256(guest.arg(1), accounts.balance(accounts.at(guest.readAddress(guest.arg(0)))));
}

function blockHash(guest: Guest): void {
  guest.write(guest.arg(1), fromHex(guest.world.blockHash(guest.readU256(guest.arg(0)))));
}

function codeHash(guest: Guest): void {
  guest.write(guest.arg(1), fromHex(guest.world.codeHashAt(guest.readAddress(guest.arg(0)))));
}

function hashKeccak256(guest: Guest): void {
  const [pointer, length, output] = [guest.arg(0), guest.arg(1), guest.arg(2)];
  guest.meter.charge(COSTS.keccak256(length));
  guest.write(output, keccak256(guest.view(pointer, length)));
}

function ecdsaToEthAddress(guest: Guest): ReturnCode {
  const address = signatures().addressOfPublicKey(guest.read(guest.arg(0), 33));
  if (address === undefined) return ReturnCode.EcdsaRecoveryFailed;
  guest.write(guest.arg(1), address);
  return ReturnCode.Success;
}

function sr25519Verify(guest: Guest): ReturnCode {
  const length = guest.arg(2);
  guest.meter.charge(COSTS.sr25519Verify(length));
  const [signature, publicKey] = [guest.read(guest.arg(0), 64), guest.read(guest.arg(1), 32)];
  const isValid = signatures().verifySr25519(signature, guest.read(guest.arg(3), length), publicKey);
  return isValid ? ReturnCode.Success : ReturnCode.Sr25519VerifyFailed;
}
