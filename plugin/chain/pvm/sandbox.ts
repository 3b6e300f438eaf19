import { NO_BYTES } from "../bytes";
import { REGISTER, RETURN_ADDRESS, STATE, STATUS } from "./abi";
import { isReadable, isWritable, type MemoryMap, type Region, toOffset } from "./memory-map";
import type { Translation } from "./translation";
import { explainFault } from "./traps";
import type { ArgumentIndex, Exit, Host, Machine } from "./types";

/** Fixed, so that views of it stay valid. The system commits only the pages that programs touch. */
export const SANDBOX_BYTES = 8 * 1024 * 1024;
const WASM_PAGE_BYTES = 0x10000;
const A0 = STATE.registers + 8 * REGISTER.a0;

/** The memory and registers of one run at a time, of any program. */
export class Sandbox implements Machine {
  private readonly memory = new WebAssembly.Memory({
    initial: SANDBOX_BYTES / WASM_PAGE_BYTES,
    maximum: SANDBOX_BYTES / WASM_PAGE_BYTES,
  });
  private readonly bytes = new Uint8Array(this.memory.buffer);
  private readonly data = new DataView(this.memory.buffer);
  private readonly instances = new WeakMap<Translation, (entry: number) => number>();
  /** The jump table in memory, which also tells whose read-only data is there. */
  private loaded: Int32Array | undefined;
  private map!: MemoryMap;
  private host: Host | undefined;

  run(translation: Translation, entry: number, fuel: number, host: Host): Exit {
    const run = this.instances.get(translation) ?? this.instantiate(translation);
    this.reset(translation);
    this.fuel = fuel;
    this.host = host;
    try {
      return this.toExit(run(entry));
    } finally {
      this.host = undefined;
    }
  }

  get fuel(): number {
    return this.data.getUint32(STATE.fuel, true) + this.data.getUint32(STATE.fuel + 4, true) * 2 ** 32;
  }

  set fuel(value: number) {
    this.setU64(STATE.fuel, value);
  }

  arg(index: ArgumentIndex): number {
    return this.data.getUint32(A0 + 8 * index, true);
  }

  argHigh(index: ArgumentIndex): number {
    return this.data.getUint32(A0 + 8 * index + 4, true);
  }

  arg64(index: ArgumentIndex): bigint {
    return this.data.getBigUint64(A0 + 8 * index, true);
  }

  setResult(value: number | bigint): void {
    if (typeof value === "bigint") this.data.setBigUint64(A0, value, true);
    else this.setU64(A0, value);
  }

  // As in polkavm, an empty range is accessible at any address.

  view(address: number, length: number): Uint8Array | undefined {
    if (length === 0) return NO_BYTES;
    if (!isReadable(this.map, address, length)) return undefined;
    const start = this.locate(address);
    return this.bytes.subarray(start, start + length);
  }

  read(address: number, length: number): Uint8Array | undefined {
    const view = this.view(address, length);
    // A small Buffer comes from a pool, which is several times faster than allocating a Uint8Array.
    return view && Buffer.from(view);
  }

  readU32(address: number): number | undefined {
    return isReadable(this.map, address, 4) ? this.data.getUint32(this.locate(address), true) : undefined;
  }

  write(address: number, bytes: Uint8Array): boolean {
    if (!isWritable(this.map, address, bytes.length)) return bytes.length === 0;
    this.bytes.set(bytes, this.locate(address));
    return true;
  }

  writeU32(address: number, value: number): boolean {
    if (!isWritable(this.map, address, 4)) return false;
    this.data.setUint32(this.locate(address), value, true);
    return true;
  }

  zero(address: number, length: number): boolean {
    if (!isWritable(this.map, address, length)) return length === 0;
    const start = this.locate(address);
    this.bytes.fill(0, start, start + length);
    return true;
  }

  private instantiate(translation: Translation): (entry: number) => number {
    const syscall = (importIndex: number): number => (this.host!.syscall(importIndex >>> 0, this) ? 1 : 0);
    const instance = new WebAssembly.Instance(translation.module, { host: { memory: this.memory, syscall } });
    const run = instance.exports.run as (entry: number) => number;
    this.instances.set(translation, run);
    return run;
  }

  private reset({ program, layout, jumpTable }: Translation): void {
    const { stack, ro, rw } = (this.map = layout.map);
    if (this.loaded !== jumpTable) {
      this.loaded = jumpTable;
      this.initialise(ro, program.roData);
      new Int32Array(this.memory.buffer, layout.jumpTableOffset).set(jumpTable);
    }
    this.initialise(rw, program.rwData);
    // The stack comes straight after the registers.
    this.bytes.fill(0, 0, STATE.guest + stack.size);
    this.setU64(STATE.registers + 8 * REGISTER.ra, RETURN_ADDRESS);
    this.setU64(STATE.registers + 8 * REGISTER.sp, stack.address + stack.size);
  }

  private initialise(region: Region, content: Uint8Array): void {
    const start = STATE.guest + region.offset;
    this.bytes.set(content, start);
    this.bytes.fill(0, start + content.length, start + region.size);
  }

  private toExit(status: number): Exit {
    const { fuel, map, data } = this;
    switch (status) {
      case STATUS.finished:
        return { kind: "finished", fuel };
      case STATUS.stopped:
        return { kind: "stopped", fuel };
      case STATUS.outOfFuel:
        return { kind: "out-of-fuel", fuel };
      case STATUS.trapInstruction:
        return { kind: "trap", fuel, trap: { cause: "explicit" } };
      case STATUS.badJump:
        return { kind: "trap", fuel, trap: { cause: "bad-jump" } };
      default: {
        const start = (map.stack.address + data.getUint32(STATE.faultStart, true)) >>> 0;
        return { kind: "trap", fuel, trap: explainFault(map, start, data.getUint32(STATE.faultLength, true)) };
      }
    }
  }

  private locate(address: number): number {
    return STATE.guest + toOffset(this.map, address);
  }

  private setU64(offset: number, value: number): void {
    this.data.setUint32(offset, value, true);
    this.data.setUint32(offset + 4, value / 2 ** 32, true);
  }
}
