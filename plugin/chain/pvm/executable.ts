import { STATE } from "./abi";
import { decodeCode } from "./decode";
import type { Layout } from "./emit-chunk";
import { InvalidProgramError } from "./errors";
import { memoryMapOf } from "./memory-map";
import { Sandbox, SANDBOX_BYTES } from "./sandbox";
import { translationOf } from "./translation";
import type { Executable, Exit, Host, Program } from "./types";

/** A run takes the last one and puts it back, so there are as many as runs have ever nested. */
const idleSandboxes: Sandbox[] = [];

/**
 * Cheap: code is translated when it first runs, and only so many translations are kept. Throws `InvalidProgramError` for
 * another instruction set, an invalid instruction, or more memory than a sandbox has.
 */
export function compileProgram(program: Program): Executable {
  if (program.instructionSet !== "ReviveV1") {
    throw new InvalidProgramError(`its instruction set is ${program.instructionSet}, not ReviveV1`);
  }
  const layout = layOut(program);
  const invalidOffset = decodeCode(program, () => undefined);
  if (invalidOffset !== undefined) {
    throw new InvalidProgramError(`it has an invalid instruction at code offset ${invalidOffset}`);
  }

  return {
    program,
    run(exportName: string, fuel: number, host: Host): Exit {
      const translation = translationOf(program, layout);
      const entryPoint = translation.entryPoints.get(exportName);
      if (entryPoint === undefined) throw new InvalidProgramError(`it does not export "${exportName}"`);
      if (fuel < entryPoint.cost) return { kind: "out-of-fuel", fuel };
      const sandbox = idleSandboxes.pop() ?? new Sandbox();
      try {
        return sandbox.run(translation, entryPoint.entry, fuel - entryPoint.cost, host);
      } finally {
        idleSandboxes.push(sandbox);
      }
    },
  };
}

function layOut(program: Program): Layout {
  const map = memoryMapOf(program);
  const jumpTableOffset = STATE.guest + map.rw.offset + map.rw.size;
  const needed = jumpTableOffset + program.jumpTable.byteLength;
  if (needed > SANDBOX_BYTES) {
    throw new InvalidProgramError(`it needs ${needed} bytes of memory, and the limit is ${SANDBOX_BYTES}`);
  }
  return { map, jumpTableOffset, jumpTableLength: program.jumpTable.length };
}
