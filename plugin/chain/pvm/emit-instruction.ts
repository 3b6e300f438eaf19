import { ARGUMENT_COUNT, FUNCTIONS, LOCALS, REGISTER, STATE, STATUS } from "./abi";
import type { Instruction } from "./decode";
import { isReadable, isWritable, type MemoryMap, type Region, toOffset } from "./memory-map";
import type { Effect } from "./opcodes";
import type { Span } from "./spans";
import { IMM0, IMM1, IMM64, REG0, REG1, REG2, type Template } from "./templates";
import { CONTROL, I32, I64, i64Constant, LOCAL, VOID, type WasmWriter } from "./wasm";

type AccessEffect = Extract<Effect, { kind: "load" | "store" }>;

/** Emits an instruction that does not end its block, and nothing for one that does. */
export function emitInstruction(out: WasmWriter, map: MemoryMap, instruction: Instruction, span?: Span): void {
  const { effect } = instruction.opcode;
  switch (effect.kind) {
    case "compute":
      emitTemplate(out, effect.value, instruction);
      out.op(LOCAL.set, LOCALS.registers + instruction.reg0);
      break;
    case "load":
    case "store":
      emitAccess(out, map, instruction, effect, span);
      break;
    case "syscall":
      emitSyscall(out, instruction.imm0);
      break;
  }
}

export function emitTemplate(out: WasmWriter, template: Template, instruction: Instruction): void {
  for (let i = 0; i < template.length; i++) {
    if (template[i] < REG0) out.byte(template[i]);
    else emitOperand(out, template[i], instruction);
  }
}

function emitOperand(out: WasmWriter, operand: number, instruction: Instruction): void {
  if (operand === REG0) out.op(LOCAL.get, LOCALS.registers + instruction.reg0);
  else if (operand === REG1) out.op(LOCAL.get, LOCALS.registers + instruction.reg1);
  else if (operand === REG2) out.op(LOCAL.get, LOCALS.registers + instruction.reg2);
  else if (operand === IMM0) out.i64(instruction.imm0);
  else if (operand === IMM1) out.i64(instruction.imm1);
  else if (operand === IMM64)
    out.bytes(i64Constant((BigInt(instruction.imm1) << 32n) | BigInt(instruction.imm0 >>> 0)));
}

function emitAccess(
  out: WasmWriter,
  map: MemoryMap,
  instruction: Instruction,
  effect: AccessEffect,
  span?: Span,
): void {
  let displacement = 0;
  if (effect.base === undefined || span === undefined) {
    const address = instruction.imm0 >>> 0;
    out.i32(toOffset(map, address));
    if (!(effect.kind === "store" ? isWritable : isReadable)(map, address, effect.width)) {
      emitFault(out, effect.width);
      return;
    }
  } else {
    emitOperand(out, effect.base, instruction);
    out.byte(I32.wrap).i32(toOffset(map, span.start)).byte(I32.add);
    if (span.first === instruction) emitSpanCheck(out, map, span);
    displacement = instruction.imm0 - span.start;
  }
  if (effect.kind === "store") emitOperand(out, effect.value, instruction);
  out.access(effect.wasmOpcode, STATE.guest + displacement);
  if (effect.kind === "load") out.op(LOCAL.set, LOCALS.registers + instruction.reg0);
}

/** Takes the span's offset from the stack and puts it back. Most spans are on the guest's stack, which is tried first. */
function emitSpanCheck(out: WasmWriter, map: MemoryMap, span: Span): void {
  const length = span.end - span.start;
  out.op(LOCAL.set, LOCALS.address);
  emitIsOutside(out, map.stack, length);
  out.op(CONTROL.if, VOID);
  emitIsOutside(out, map.rw, length);
  if (!span.isWritten) {
    emitIsOutside(out, map.ro, length);
    out.byte(I32.and);
  }
  out.op(CONTROL.if, VOID).op(LOCAL.get, LOCALS.address);
  emitFault(out, length);
  out.byte(CONTROL.end).byte(CONTROL.end).op(LOCAL.get, LOCALS.address);
}

function emitIsOutside(out: WasmWriter, region: Region, length: number): void {
  if (length > region.size) {
    out.i32(1);
    return;
  }
  out.op(LOCAL.get, LOCALS.address);
  if (region.offset !== 0) out.i32(region.offset).byte(I32.sub);
  out.i32(region.size - length).byte(I32.gtU);
}

/** Takes the refused access's offset from the stack. */
function emitFault(out: WasmWriter, length: number): void {
  out.i32(length).op(LOCAL.get, LOCALS.fuel).op(CONTROL.call, FUNCTIONS.fault).byte(CONTROL.return);
}

function emitSyscall(out: WasmWriter, importIndex: number): void {
  out.i32(importIndex).op(LOCAL.get, LOCALS.fuel);
  for (let i = 0; i < ARGUMENT_COUNT; i++) out.op(LOCAL.get, LOCALS.registers + REGISTER.a0 + i);
  out.op(CONTROL.call, FUNCTIONS.syscall).byte(I32.eqz);
  out.op(CONTROL.if, VOID).i32(STATUS.stopped).byte(CONTROL.return).byte(CONTROL.end);
  emitRestore(out, LOCALS.registers + REGISTER.a0, STATE.registers + 8 * REGISTER.a0);
  emitRestore(out, LOCALS.fuel, STATE.fuel);
}

export function emitRestore(out: WasmWriter, local: number, stateOffset: number): void {
  out.i32(0).access(I64.load, stateOffset).op(LOCAL.set, local);
}

export function emitSave(out: WasmWriter, local: number, stateOffset: number): void {
  out.i32(0).op(LOCAL.get, local).access(I64.store, stateOffset);
}
