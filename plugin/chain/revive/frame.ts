import { MAX_TRANSIENT_STORAGE_BYTES } from "../../protocol/limits";
import type { Address } from "../../protocol/types";
import { NO_BYTES } from "../bytes";
import type { Actor } from "./accounts";
import type { CallStack } from "./call-stack";
import type { Contract, StorageChange } from "./contract";
import { withChange } from "./contract";
import type { Meter } from "./meter";
import type { FailedFrame, FrameKind } from "./types";

/** Who asks whom for what. */
export interface Message {
  readonly kind: FrameKind;
  /** `msg.sender`, which is absent for Root. */
  readonly caller: Actor | undefined;
  /** The account whose storage and balance are used. */
  readonly self: Actor;
  readonly codeAddress: Address;
  readonly value: bigint;
  readonly input: Uint8Array;
  readonly isReadOnly: boolean;
}

/** One running contract or precompile. */
export class Frame {
  readonly self: Actor;
  readonly depth: number;
  readonly change: StorageChange = { bytes: 0, items: 0 };
  readonly transientLimit: number;
  transientUsed = 0;
  allowsReentry = true;
  /** What the last call from this frame returned. */
  returnData = NO_BYTES;
  /** How the last call from this frame failed. */
  failedCall: FailedFrame[] = [];

  constructor(
    readonly stack: CallStack,
    readonly parent: Frame | undefined,
    readonly message: Message,
    readonly meter: Meter,
    /**
     * The contract without this frame's `change`. It is dropped when a frame above has saved a newer one. The pallet
     * then counts the change twice in the contract's totals, and since refunds round by those totals, so do we.
     */
    public cachedContract: Contract | undefined,
  ) {
    this.self = message.self;
    this.depth = parent === undefined ? 0 : parent.depth + 1;
    // A callee cannot take the last sixteenth of its caller's transient storage.
    const room = parent === undefined ? undefined : parent.transientLimit - parent.transientUsed;
    this.transientLimit = room === undefined ? MAX_TRANSIENT_STORAGE_BYTES : room - Math.floor(room / 16);
  }

  get isConstructor(): boolean {
    return this.message.kind === "create" || this.message.kind === "create2";
  }

  get isDelegateCall(): boolean {
    return this.message.kind === "delegatecall";
  }

  /** Only for a frame that runs on a contract's behalf. */
  get contract(): Contract {
    return this.reloadContract() as Contract;
  }

  reloadContract(): Contract | undefined {
    return (this.cachedContract ??= this.stack.world.contracts.get(this.self.address));
  }

  /** The contract as a frame above should see it. */
  get contractSoFar(): Contract | undefined {
    return this.cachedContract && withChange(this.cachedContract, this.change);
  }

  /** The first of this frame and those below it that runs as `address` and passes `test`. */
  find(address: Address, test: (frame: Frame) => boolean = () => true): Frame | undefined {
    return this.self.address === address && test(this) ? this : this.parent?.find(address, test);
  }
}
