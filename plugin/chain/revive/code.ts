import type { AccountId, Hex } from "../../protocol/types";
import { fingerprint, keccak256, toHex } from "../bytes";
import type { Balances } from "../ledger/balances";
import type { State, Table } from "../ledger/state";
import type { Executable, Program } from "../pvm";
import { compileProgram } from "../pvm";
import { PALLET_ACTOR } from "./accounts";
import { DEPOSIT_PER_BYTE, DEPOSIT_PER_ITEM } from "./config";
import { reviveError } from "./errors";
import { Memo } from "../../protocol/memo";
import type { Meter } from "./meter";
import type { Payer } from "./payers";
import { AccountPayer } from "./payers";
import type { Syscall } from "./syscalls";
import { SYSCALLS } from "./syscalls";
import { rejectingInvalidPrograms, validateCode } from "./validate-code";
import { COSTS } from "./weights";

/** The most that the pallet's record of a blob takes when encoded. */
const CODE_INFO_BYTES = 65;

/** A valid blob, and all that follows from its bytes alone. */
export class Code {
  readonly program: Program;
  /** By import index. */
  readonly syscalls: readonly (Syscall | undefined)[];
  readonly deposit: bigint;
  private compiled: Executable | undefined;

  private constructor(
    readonly hash: Hex,
    readonly blob: Uint8Array,
  ) {
    this.program = validateCode(blob);
    this.syscalls = this.program.imports.map((name) => SYSCALLS.get(name as string));
    this.deposit = BigInt(blob.length + CODE_INFO_BYTES) * DEPOSIT_PER_BYTE + 2n * DEPOSIT_PER_ITEM;
  }

  // Outside the state, so that a snapshot's revert or a new chain does not cost another translation.
  private static readonly known = new Memo<Hex, Code>(512);

  static from(blob: Uint8Array): Code {
    return Code.known.get(fingerprint(blob), () => new Code(toHex(keccak256(blob)), new Uint8Array(blob)));
  }

  get executable(): Executable {
    return (this.compiled ??= rejectingInvalidPrograms(() => compileProgram(this.program)));
  }
}

export interface StoredCode {
  readonly code: Code;
  readonly owner: AccountId;
  readonly deposit: bigint;
  readonly instances: number;
}

export class CodeStore {
  private readonly stored: Table<Hex, StoredCode>;

  constructor(
    state: State,
    private readonly balances: Balances,
  ) {
    this.stored = state.table();
  }

  has(hash: Hex): boolean {
    return this.stored.has(hash);
  }

  find(hash: Hex): StoredCode | undefined {
    return this.stored.get(hash);
  }

  all(): StoredCode[] {
    return [...this.stored.values()];
  }

  /** Code that is already there costs nothing. */
  upload(blob: Uint8Array, owner: AccountId, payer: Payer, meter: Meter): Code {
    const code = Code.from(blob);
    if (this.has(code.hash)) return code;
    payer.deposit("CodeUploadDepositReserve", PALLET_ACTOR.account, code.deposit);
    meter.chargeDeposit(code.deposit);
    this.stored.set(code.hash, { code, owner, deposit: code.deposit, instances: 0 });
    return code;
  }

  uploadForFree(code: Code): void {
    if (this.has(code.hash)) return;
    this.stored.set(code.hash, { code, owner: PALLET_ACTOR.account, deposit: 0n, instances: 0 });
  }

  load(hash: Hex, meter: Meter): Code {
    const { code } = this.read(hash);
    meter.charge(COSTS.loadCode(code.blob.length));
    return code;
  }

  addInstance({ hash }: Code): void {
    const stored = this.read(hash);
    this.stored.set(hash, { ...stored, instances: stored.instances + 1 });
  }

  /** Code goes with its last instance, and its owner gets the deposit back. */
  removeInstance({ hash }: Code): void {
    const stored = this.read(hash);
    if (stored.instances > 1) return this.stored.set(hash, { ...stored, instances: stored.instances - 1 });
    const owner = new AccountPayer(this.balances, stored.owner);
    owner.refund("CodeUploadDepositReserve", PALLET_ACTOR.account, stored.deposit);
    this.stored.delete(hash);
  }

  private read(hash: Hex): StoredCode {
    const stored = this.stored.get(hash);
    if (stored !== undefined) return stored;
    throw reviveError(
      "CodeNotFound",
      `No code with the hash ${hash} is on the chain. On PolkaVM \`new C()\` holds only C's hash: upload or deploy C first.`,
    );
  }
}
