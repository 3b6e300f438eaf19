import { compileProgram, type Exit, type Machine, parseProgram } from "../../../plugin/chain/pvm";
import { assemble, type Line, type Source } from "./assembler";

export const FUEL = 1_000_000;

/** Shows a0 to the test. */
export const REPORT: Line = ["ecalli", 0];

export function compile(source: Source) {
  return compileProgram(parseProgram(assemble(source)));
}

/** Runs `call`, and collects a0 at every syscall. */
export function run(source: Source, fuel = FUEL): { exit: Exit; reports: bigint[] } {
  const reports: bigint[] = [];
  const exit = compile(source).run("call", fuel, { syscall: (_, machine) => reports.push(machine.arg64(0)) > 0 });
  return { exit, reports };
}

/** The trap that a run ends with, or else how it ends. */
export function endOf(source: Source) {
  const { exit } = run(source);
  return exit.kind === "trap" ? exit.trap : exit.kind;
}

/** Runs the code, then one syscall, and returns what `inspect` makes of the machine. */
export function inSyscall<Result>(source: Source, inspect: (machine: Machine) => Result): Result {
  const results: Result[] = [];
  const syscall = (_: number, machine: Machine) => results.push(inspect(machine)) === 0;
  compile({ ...source, code: [...source.code, REPORT] }).run("call", FUEL, { syscall });
  if (results.length === 0) throw new Error("The code ended before its syscall.");
  return results[0];
}
