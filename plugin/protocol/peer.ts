import { TheseusError } from "./errors";
import { quote } from "./terminal-text";

/** A node serves each method of `Simulation` under this prefix. */
export const CONTROL_PREFIX = "theseus_";
/** Names a connection's client, so that its calls and functions outlive the socket. Its params: a name, `isBack`. */
export const ATTACH = `${CONTROL_PREFIX}attach`;
/** How long a client whose socket has dropped has to come back. */
export const RETURN_GRACE_MS = 3000;
const INVOKE = `${CONTROL_PREFIX}invoke`;
const RELEASE = `${CONTROL_PREFIX}release`;

/** The JSON-RPC error code under which `data` is what a method threw. */
const THROWN = -32099;
const MAX_DEPTH = 64;

type Callable = (...args: unknown[]) => unknown;

export interface PeerResponse {
  id?: unknown;
  result?: unknown;
  error?: { code?: number; message?: string; data?: unknown };
}

/** Values that JSON lacks travel as `{ $: kind, value }`. */
type Tagged =
  | { $: "undefined" }
  | { $: "bigint" | "number" | "bytes"; value: string }
  /** An object that has a `$` key of its own. */
  | { $: "object"; value: [string, unknown][] }
  | { $: "function" | "yours"; value: number }
  | { $: "error"; value: number; fields: unknown };

interface OpenCall {
  message: object;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export class PeerError extends TheseusError {}

/** What a served method threw, as a JSON-RPC error. */
export class PeerFailure extends TheseusError {
  readonly code = THROWN;

  constructor(
    message: string,
    readonly data: unknown,
  ) {
    super(message);
  }
}

export interface PeerOptions {
  /** Absent where the other side cannot be called, as over HTTP. */
  send?(message: object): void;
  /** Told whether any call of this side's awaits its answer. */
  onBusy?(isBusy: boolean): void;
  /** What a function of the other side's returns once that side has gone. By default it throws. */
  orphanedResult?(): unknown;
}

/**
 * One end of calls between two processes, over JSON-RPC. Data is copied. A function or an error is lent: calling the
 * function runs it where it was made, and an error that comes home is the very object that was thrown.
 */
export class Peer {
  private readonly lent = new Map<number, unknown>();
  private readonly borrowed = new WeakMap<object, number>();
  private readonly unused = new FinalizationRegistry<number>((id) => this.send({ method: RELEASE, params: [id] }));
  private readonly pending = new Map<unknown, OpenCall>();
  private readonly answers = new Map<number, Promise<unknown>>();
  private lastServed = 0;
  private nextId = 1;
  private closedBy?: Error;

  constructor(private readonly options: PeerOptions) {}

  async call(method: string, args: readonly unknown[]): Promise<unknown> {
    if (this.closedBy !== undefined) throw this.closedBy;
    const message = { id: this.nextId++, method, params: this.encode(args) };
    return new Promise((resolve, reject) => {
      this.pending.set(message.id, { message, resolve, reject });
      this.options.onBusy?.(true);
      this.send(message);
    });
  }

  /** Sends the open calls again, on a new socket. The other side must serve them with `serveOnce`. */
  resend(): void {
    for (const { message } of this.pending.values()) this.send(message);
  }

  /** Takes the answer to one of this side's calls. */
  settle({ id, result, error }: PeerResponse): void {
    const call = this.pending.get(id);
    if (call === undefined) return;
    this.pending.delete(id);
    this.options.onBusy?.(this.pending.size > 0);
    try {
      if (error === undefined) call.resolve(this.decode(result));
      else call.reject(error.code === THROWN ? this.decode(error.data) : new PeerError(String(error.message)));
    } catch (malformed) {
      call.reject(malformed);
    }
  }

  /** The peer's own methods, which each side must serve. */
  builtIn(method: string): Callable | undefined {
    if (method === RELEASE) return (id) => this.lent.delete(id as number);
    return method === INVOKE ? (id, ...args) => (this.lentAs(id) as Callable)(...args) : undefined;
  }

  /** Answers a call from the other side. It rejects with a `PeerFailure` only. */
  async serve(handle: Callable, params: readonly unknown[]): Promise<unknown> {
    try {
      return this.encode(await handle(...(this.decode(params) as unknown[])));
    } catch (thrown) {
      const message = thrown instanceof Error ? thrown.message : quote(thrown);
      throw new PeerFailure(message, this.encodeThrown(thrown));
    }
  }

  /** As `serve`, but a call that comes again gets the answer of its one execution. */
  async serveOnce(id: unknown, handle: Callable, params: readonly unknown[]): Promise<unknown> {
    if (typeof id !== "number") return this.serve(handle, params);
    if (id > this.lastServed) {
      this.lastServed = id;
      const forget = (): unknown => setTimeout(() => this.answers.delete(id), 2 * RETURN_GRACE_MS).unref();
      this.answers.set(id, this.serve(handle, params).finally(forget));
    }
    if (!this.answers.has(id)) throw new PeerError("The call was made, but its answer was lost with the connection.");
    return this.answers.get(id);
  }

  close(cause: Error): void {
    this.closedBy ??= cause;
    for (const { reject } of this.pending.values()) reject(cause);
    this.pending.clear();
    this.lent.clear();
  }

  private send(message: object): void {
    if (this.closedBy === undefined) this.options.send?.({ jsonrpc: "2.0", ...message });
  }

  /** Anything can be thrown, also what cannot be copied. */
  private encodeThrown(thrown: unknown): unknown {
    return typeof thrown === "object" && thrown !== null ? this.lendError(thrown) : this.encode(thrown);
  }

  private encode(value: unknown, depth: number = 0): unknown {
    assertDepth(depth);
    if (value === undefined) return { $: "undefined" };
    if (typeof value === "bigint") return { $: "bigint", value: String(value) };
    if (typeof value === "number" && !Number.isFinite(value)) return { $: "number", value: String(value) };
    if (typeof value === "function") return this.homecoming(value) ?? { $: "function", value: this.lend(value) };
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Uint8Array) return { $: "bytes", value: Buffer.from(value).toString("base64") };
    if (value instanceof Error) return this.lendError(value);
    if (Array.isArray(value)) return Array.from(value, (item) => this.encode(item, depth + 1));
    const entries = Object.entries(value).map(([key, item]) => [key, this.encode(item, depth + 1)]);
    return "$" in value ? { $: "object", value: entries } : Object.fromEntries(entries);
  }

  private decode(value: unknown, depth: number = 0): unknown {
    assertDepth(depth);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.decode(item, depth + 1));
    const objectOf = (entries: [string, unknown][]): object =>
      Object.fromEntries(entries.map(([key, item]) => [key, this.decode(item, depth + 1)]));
    if (!("$" in value)) return objectOf(Object.entries(value));

    const tagged = value as Tagged;
    switch (tagged.$) {
      case "undefined":
        return undefined;
      case "bigint":
        if (!/^-?\d{1,1000}$/.test(tagged.value)) throw new PeerError(`${quote(tagged.value)} is not an integer.`);
        return BigInt(tagged.value);
      case "number":
        return Number(tagged.value);
      case "bytes":
        return Buffer.from(String(tagged.value), "base64");
      case "object":
        return objectOf(tagged.value);
      case "yours":
        return this.lentAs(tagged.value);
      case "function":
        return this.borrow(tagged.value, this.stubOf(tagged.value));
      case "error":
        return this.borrow(tagged.value, errorOf(this.decode(tagged.fields, depth + 1)));
      default:
        throw new PeerError(`${quote(value.$)} is not a kind of value.`);
    }
  }

  private stubOf(id: number): Callable {
    const { send, orphanedResult } = this.options;
    if (send === undefined) throw new PeerError("A function can be passed only over a WebSocket.");
    return (...args) =>
      this.call(INVOKE, [id, ...args]).catch((error: unknown) => {
        if (this.closedBy === undefined || error !== this.closedBy || orphanedResult === undefined) throw error;
        return orphanedResult();
      });
  }

  /** The other side sees its name, its message and its fields that hold no object. */
  private lendError(error: object): unknown {
    const { name = "Error", message = "" } = error as Partial<Error>;
    const plain = Object.entries(error).filter(([, field]) => Object(field) !== field);
    const fields = this.encode({ ...Object.fromEntries(plain), name: String(name), message: String(message) });
    return this.homecoming(error) ?? { $: "error", value: this.lend(error), fields };
  }

  private lend(value: unknown): number {
    this.lent.set(this.nextId, value);
    return this.nextId++;
  }

  private lentAs(id: unknown): unknown {
    if (!this.lent.has(id as number)) throw new PeerError(`This connection was lent nothing as ${quote(id)}.`);
    return this.lent.get(id as number);
  }

  private borrow(id: number, stub: object): object {
    this.borrowed.set(stub, id);
    this.unused.register(stub, id);
    return stub;
  }

  private homecoming(value: object): Tagged | undefined {
    const id = this.borrowed.get(value);
    return id === undefined ? undefined : { $: "yours", value: id };
  }
}

function errorOf(fields: unknown): Error {
  const { message, ...rest } = Object(fields);
  return Object.assign(new TheseusError(String(message)), rest);
}

function assertDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new PeerError(`A value nests deeper than ${MAX_DEPTH} levels, or contains itself.`);
}
