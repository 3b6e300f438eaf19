import { decodeCode } from "./decode";
import { memoryMapOf } from "./memory-map";
import type { CodeSurvey, InterpreterLimits, MemoryEstimate, Program } from "./types";

const BYTES_PER_CODE_OFFSET = 4;

export function surveyCode(program: Program): CodeSurvey {
  let instructionCount = 0;
  let basicBlockCount = 0;
  let blockSize = 0;
  let largestBasicBlock = 0;
  let maxEcalliOffset: number | undefined;
  const invalidOffset = decodeCode(program, ({ opcode, offset, imm0 }) => {
    instructionCount++;
    largestBasicBlock = Math.max(largestBasicBlock, ++blockSize);
    if (opcode.endsBlock) {
      basicBlockCount++;
      blockSize = 0;
    }
    if (imm0 === -1 && opcode.effect.kind === "syscall") maxEcalliOffset ??= offset;
  });
  return { instructionCount, basicBlockCount, largestBasicBlock, invalidOffset, maxEcalliOffset };
}

/** Throws `InvalidProgramError` if the regions do not fit the address space. */
export function estimateMemory(program: Program, survey: CodeSurvey, limits: InterpreterLimits): MemoryEstimate {
  const { ro, rw, stack } = memoryMapOf(program);
  const cacheBytes = (survey.instructionCount + survey.basicBlockCount) * limits.cacheEntryBytes;
  return {
    baseline: program.byteLength + ro.size - program.roData.length + rw.size - program.rwData.length + stack.size,
    purgeable: Math.min(cacheBytes, limits.maxCacheBytes) + (program.code.length + 1) * BYTES_PER_CODE_OFFSET,
  };
}
