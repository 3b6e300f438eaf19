import { WEI_PER_PLANCK } from "../../../protocol/chain";
import { fromHex, toHex } from "../../bytes";
import type { PalletError } from "../../ledger/pallet-error";
import type { ArgumentIndex } from "../../pvm";
import { hasDust } from "../accounts";
import { assertWithin, expectPalletError, reviveError, stateChangeDenied } from "../errors";
import { U64_MAX } from "../fees";
import type { Guest } from "../guest";
import { boundsError, SENTINEL } from "../guest";
import type { Allowance } from "../meter";
import type { Outcome } from "../types";
import { COSTS, STIPEND_GAS } from "../weights";
import { ReturnCode } from "./return-codes";

const FORWARD_INPUT = 1;
const CLONE_INPUT = 2;
const TAIL_CALL = 4;
const ALLOW_REENTRY = 8;
const READ_ONLY = 16;
const ALL_FLAGS = 31;

/** Errors that a caller gets as a code, whether they arose in setting the call up or in the callee. */
const CATCHABLE: Record<string, ReturnCode | undefined> = {
  TransferFailed: ReturnCode.TransferFailed,
  DuplicateContract: ReturnCode.DuplicateContractAddress,
};
const OUT_OF_RESOURCES = ["OutOfGas", "StorageDepositLimitExhausted"];

interface CallArguments {
  flags: number;
  calleePointer: number;
  /** Absent in a delegate call. */
  valuePointer?: number;
  allowance: Allowance | undefined;
  /** Each register packs two halves: the input's length and pointer; pointers to the output's length and bytes. */
  input: ArgumentIndex;
  output: ArgumentIndex;
}

export function call(guest: Guest): ReturnCode {
  const allowance = { weight: guest.weightArgs(1, 2), deposit: guest.readU256(guest.argHigh(3)) };
  const [flags, calleePointer, valuePointer] = [guest.argHigh(0), guest.arg(0), guest.arg(3)];
  return makeCall(guest, { flags, calleePointer, valuePointer, allowance, input: 4, output: 5 });
}

export function callWithGas(guest: Guest): ReturnCode {
  const [flags, calleePointer, valuePointer, gas] = [guest.arg(0), guest.arg(1), guest.arg(2), guest.machine.arg64(3)];
  let allowance: Allowance | undefined;
  if (gas !== U64_MAX) {
    guest.meter.charge(COSTS.copyFromContract(32));
    allowance = { gas, hasStipend: guest.readU256(valuePointer) !== 0n || gas === BigInt(STIPEND_GAS) };
  }
  return makeCall(guest, { flags, calleePointer, valuePointer, allowance, input: 4, output: 5 });
}

export function delegate(guest: Guest): ReturnCode {
  const allowance = { weight: guest.weightArgs(1, 2), deposit: guest.readU256(guest.arg(3)) };
  return makeCall(guest, { flags: guest.argHigh(0), calleePointer: guest.arg(0), allowance, input: 4, output: 5 });
}

export function delegateWithGas(guest: Guest): ReturnCode {
  const gas = guest.machine.arg64(2);
  const allowance = gas === U64_MAX ? undefined : { gas, hasStipend: false };
  return makeCall(guest, { flags: guest.arg(0), calleePointer: guest.arg(1), allowance, input: 3, output: 4 });
}

function makeCall(guest: Guest, args: CallArguments): ReturnCode {
  const { frame, meter, stack } = guest;
  const { flags, valuePointer, allowance } = args;
  const output = outputPointers(guest, args.output);
  if (flags > ALL_FLAGS) throw invalidFlags(flags);
  const to = guest.readAddress(args.calleePointer);
  const isPrecompile = guest.world.precompileAt(to) !== undefined;
  meter.charge(isPrecompile ? COSTS.precompileCall : valuePointer === undefined ? COSTS.delegateCall : COSTS.call);
  const input = takeInput(guest, args, isPrecompile);

  let result: Outcome | ReturnCode;
  if (valuePointer === undefined) {
    if (flags & (ALLOW_REENTRY | READ_ONLY)) throw invalidFlags(flags);
    result = attempt(() => stack.delegate(frame, to, input, allowance));
  } else {
    const [isReadOnly, deniesReentry] = [(flags & READ_ONLY) !== 0, (flags & ALLOW_REENTRY) === 0];
    const value = guest.readU256(valuePointer);
    if (value > 0n) {
      if (isReadOnly || frame.message.isReadOnly) throw stateChangeDenied("send value");
      meter.charge(COSTS.callWithValue(Number(hasDust(value))));
    }
    result = attempt(() => stack.call(frame, { to, value, input, allowance, isReadOnly, deniesReentry }));
  }

  if (typeof result === "number") {
    guest.writeU32(output.lengthPointer, 0);
    return result;
  }
  if ((flags & TAIL_CALL) === 0) return deliverOutput(guest, output, result);
  guest.outcome = result;
  return ReturnCode.Success;
}

function takeInput(guest: Guest, { flags, input: register }: CallArguments, isPrecompile: boolean): Uint8Array {
  const length = guest.argHigh(register);
  assertWithin("callData", length);
  if ((flags & (CLONE_INPUT | FORWARD_INPUT)) === 0) {
    guest.meter.charge(isPrecompile ? COSTS.precompileInput(length) : COSTS.copyFromContract(length));
    return guest.read(guest.arg(register), length);
  }
  const input = guest.requireInput();
  if (flags & CLONE_INPUT) guest.meter.charge(COSTS.cloneInput(input.length));
  else guest.input = undefined;
  return input;
}

/** Its input is the code's hash and then the constructor's arguments. */
export function instantiate(guest: Guest): ReturnCode {
  const { frame, meter, stack } = guest;
  const [hashPointer, inputLength] = [guest.arg(3), guest.argHigh(3) - 32];
  const [addressPointer, saltPointer] = [guest.argHigh(5), guest.arg(5)];
  const output = outputPointers(guest, 4);
  if (inputLength < 0 || hashPointer + 32 > SENTINEL) throw boundsError("to create a contract with no code hash");

  if (guest.machine.view(guest.arg(2), 32) === undefined) meter.charge(COSTS.instantiate(0));
  const value = guest.readU256(guest.arg(2));
  meter.charge(COSTS.instantiate(inputLength, Number(value >= WEI_PER_PLANCK), Number(hasDust(value))));
  const allowance = { weight: guest.weightArgs(0, 1), deposit: guest.readU256(guest.argHigh(2)) };
  const hash = toHex(guest.view(hashPointer, 32));
  assertWithin("callData", inputLength);
  const input = guest.read(hashPointer + 32, inputLength);
  const salt = saltPointer === SENTINEL ? undefined : guest.read(saltPointer, 32);

  const code = guest.world.codes.load(hash, meter);
  const result = attempt(() => {
    const { address, outcome } = stack.create(frame, { code, value, input, salt, allowance });
    if (outcome.status === "success" && addressPointer !== SENTINEL) guest.write(addressPointer, fromHex(address));
    return outcome;
  });
  return typeof result === "number" ? result : deliverOutput(guest, output, result);
}

/** Gives the outcome of a callee that returned or reverted, or else a code. What has no code ends the caller too. */
function attempt(start: () => Outcome): Outcome | ReturnCode {
  let outcome: Outcome;
  try {
    outcome = start();
  } catch (error) {
    const code = CATCHABLE[expectPalletError(error).error];
    if (code === undefined) throw error;
    return code;
  }
  if (outcome.status !== "halt") return outcome;
  const { error, detail } = outcome;
  if (error === "UnsupportedPrecompileAddress") throw reviveError(error, detail);
  return CATCHABLE[error] ?? (OUT_OF_RESOURCES.includes(error) ? ReturnCode.OutOfResources : ReturnCode.CalleeTrapped);
}

interface OutputPointers {
  pointer: number;
  lengthPointer: number;
}

function outputPointers(guest: Guest, register: ArgumentIndex): OutputPointers {
  return { pointer: guest.arg(register), lengthPointer: guest.argHigh(register) };
}

function deliverOutput(guest: Guest, { pointer, lengthPointer }: OutputPointers, outcome: Outcome): ReturnCode {
  if (pointer !== SENTINEL) guest.writeBuffer(pointer, lengthPointer, guest.frame.returnData, COSTS.copyToContract);
  return outcome.status === "success" ? ReturnCode.Success : ReturnCode.CalleeReverted;
}

function invalidFlags(flags: number): PalletError {
  return reviveError("InvalidCallFlags", `The flags 0b${flags.toString(2)} are not valid for this kind of call.`);
}
