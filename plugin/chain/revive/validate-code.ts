import { MAX_INTERPRETER_CACHE_BYTES } from "../../protocol/limits";
import type { PalletError } from "../ledger/pallet-error";
import type { Program } from "../pvm";
import { estimateMemory, hasProgramMagic, InvalidProgramError, parseProgram, surveyCode } from "../pvm";
import { assertWithin, reviveError } from "./errors";
import { SYSCALLS } from "./syscalls";

/** As in a chain's runtime, which is built for WebAssembly. */
export const INTERPRETER = { cacheEntryBytes: 20, maxCacheBytes: MAX_INTERPRETER_CACHE_BYTES };

/** Checks a blob as the pallet does on upload. Throws a `PalletError` whose `detail` says what to change. */
export function validateCode(blob: Uint8Array): Program {
  if (!hasProgramMagic(blob)) throw notPolkaVm(blob);
  assertWithin("blob", blob.length);
  return rejectingInvalidPrograms(() => {
    const program = parseProgram(blob);
    if (program.instructionSet !== "ReviveV1") {
      throw rejected(`The blob uses the ${program.instructionSet} instruction set, and the chain runs only ReviveV1.`);
    }
    validateImports(program);
    validateInstructions(program);
    return program;
  });
}

export function rejectingInvalidPrograms<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InvalidProgramError ? rejected(`The blob is corrupt: ${error.reason}.`) : error;
  }
}

export function rejected(cause: string, network: string = "a Theseus network"): PalletError {
  return reviveError("CodeRejected", `${cause} Compile the contract with resolc for ${network}.`);
}

function notPolkaVm(code: Uint8Array): PalletError {
  if (code.length === 0) return rejected("There is no code: an interface or abstract contract cannot be deployed.");
  if (Buffer.from(code.subarray(0, 4)).toString("latin1") === "\x7fELF") {
    return reviveError("CodeRejected", "This is an ELF object, which resolc leaves until its libraries are linked.");
  }
  // solc starts with a push, PUSH0 to PUSH32.
  if (code[0] >= 0x5f && code[0] <= 0x7f)
    return rejected(
      "This is EVM bytecode, and Theseus runs only PolkaVM code.",
      "a Theseus network: for `hardhat node`, pass --network theseus-devnet",
    );
  return rejected('The code does not start with the bytes "PVM\\0", so it is not a PolkaVM blob.');
}

function validateImports({ imports }: Program): void {
  if (imports.length > SYSCALLS.size) {
    throw rejected(`The blob has ${imports.length} imports, and there are only ${SYSCALLS.size} syscalls.`);
  }
  for (const name of imports) {
    if (name === undefined) throw rejected("The blob is corrupt: one of its imports is malformed.");
    if (!SYSCALLS.has(name)) {
      throw rejected(
        `The blob imports ${JSON.stringify(name.slice(0, 64))}, which pallet-revive 0.18.0 does not have.`,
      );
    }
  }
}

function validateInstructions(program: Program): void {
  const survey = surveyCode(program);
  const offset = survey.invalidOffset ?? survey.maxEcalliOffset;
  if (offset !== undefined) {
    const detail = `The blob has an invalid instruction at code offset ${offset}. Compile the contract again with resolc.`;
    throw reviveError("InvalidInstruction", detail);
  }
  assertWithin("basicBlock", survey.largestBasicBlock);
  const memory = estimateMemory(program, survey, INTERPRETER);
  assertWithin("purgeableMemory", memory.purgeable);
  assertWithin("baselineMemory", memory.baseline);
}
