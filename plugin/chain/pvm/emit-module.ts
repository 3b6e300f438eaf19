import { ARGUMENT_COUNT, ENTRY_BITS, FUNCTIONS, REGISTER, STATE, STATUS } from "./abi";
import { emitChunk, type Layout } from "./emit-chunk";
import { emitSave } from "./emit-instruction";
import type { ControlFlow } from "./flow";
import { CONTROL, I32, I64, LOCAL, VOID, WasmWriter } from "./wasm";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, tables: 4, exports: 7, elements: 9, code: 10 };
const KIND = { function: 0, memory: 2 };
const FUNCTION_TYPE = 0x60;
const FUNCTION_REFERENCE = 0x70;
const NO_MAXIMUM = 0;
const NO_LOCALS = 0;

/** Parameter lists. Every function returns an i32. */
const SIGNATURES = [
  [I32.type],
  [I32.type, I64.type, ...new Array<number>(ARGUMENT_COUNT).fill(I64.type)],
  [I32.type, I32.type, I64.type],
];
const TYPE = { step: 0, syscall: 1, fault: 2 };

/** Emits a module that imports `host.memory` and `host.syscall`, and exports `run`, from an entry to a status. */
export function emitModule({ chunks }: ControlFlow, layout: Layout): Uint8Array<ArrayBuffer> {
  const out = new WasmWriter(16384 * chunks.length).bytes(HEADER);
  const section = <Item>(id: number, items: readonly Item[], write: (item: Item, index: number) => void): void => {
    out.byte(id).sized(() => {
      out.unsigned(items.length);
      items.forEach(write);
    });
  };
  const functions = [
    { type: TYPE.syscall, emit: () => emitSyscallFunction(out) },
    { type: TYPE.fault, emit: () => emitFaultFunction(out) },
    { type: TYPE.step, emit: () => emitRunFunction(out) },
    ...chunks.map((blocks) => ({ type: TYPE.step, emit: () => emitChunk(out, layout, blocks) })),
  ];
  const imports = { syscall: [KIND.function, TYPE.step], memory: [KIND.memory, NO_MAXIMUM, 1] };

  section(SECTION.types, SIGNATURES, (types) => out.op(FUNCTION_TYPE, types.length).bytes([...types, 1, I32.type]));
  section(SECTION.imports, Object.entries(imports), ([name, type]) => out.name("host").name(name).bytes(type));
  section(SECTION.functions, functions, ({ type }) => out.unsigned(type));
  section(SECTION.tables, [chunks], ({ length }) => out.byte(FUNCTION_REFERENCE).op(NO_MAXIMUM, length));
  section(SECTION.exports, ["run"], (name) => out.name(name).op(KIND.function, FUNCTIONS.run));
  section(SECTION.elements, [chunks], ({ length }) => {
    out.byte(0).i32(0).op(CONTROL.end, length);
    for (let i = 0; i < length; i++) out.unsigned(FUNCTIONS.firstChunk + i);
  });
  section(SECTION.code, functions, ({ emit }) => out.sized(emit));
  return out.finish();
}

/** (import index, fuel, a0 to a5) → whether to continue. */
function emitSyscallFunction(out: WasmWriter): void {
  out.byte(NO_LOCALS);
  emitSave(out, 1, STATE.fuel);
  for (let i = 0; i < ARGUMENT_COUNT; i++) emitSave(out, 2 + i, STATE.registers + 8 * (REGISTER.a0 + i));
  out.op(LOCAL.get, 0).op(CONTROL.call, FUNCTIONS.hostSyscall).byte(CONTROL.end);
}

/** (offset, length, fuel) → status. */
function emitFaultFunction(out: WasmWriter): void {
  out.byte(NO_LOCALS);
  out.i32(0).op(LOCAL.get, 0).access(I32.store, STATE.faultStart);
  out.i32(0).op(LOCAL.get, 1).access(I32.store, STATE.faultLength);
  emitSave(out, 2, STATE.fuel);
  out.i32(STATUS.memoryFault).byte(CONTROL.end);
}

/** (entry) → status. Calls one chunk after another. */
function emitRunFunction(out: WasmWriter): void {
  out.byte(NO_LOCALS).op(CONTROL.loop, VOID);
  out.op(LOCAL.get, 0).i32(0).byte(I32.geS).op(CONTROL.if, VOID);
  out.op(LOCAL.get, 0).op(LOCAL.get, 0).i32(ENTRY_BITS).byte(I32.shrU);
  out.op(CONTROL.callIndirect, TYPE.step).byte(0).op(LOCAL.set, 0).op(CONTROL.br, 1);
  out.byte(CONTROL.end).byte(CONTROL.end).op(LOCAL.get, 0).byte(CONTROL.end);
}
