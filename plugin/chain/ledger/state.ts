/** A position in the journal of writes. */
export type Checkpoint = number;

type Rows = Map<unknown, unknown>;

/**
 * All of the chain's state, as tables that share one journal of writes. The journal is never cut, so one mechanism
 * serves a frame's rollback, a dry run, a snapshot and a read at a past block. Stored values must not be mutated.
 */
export class State {
  // Three entries a write: the rows, the key, the value before. Flat, because there are millions.
  private readonly journal: unknown[] = [];

  table<K extends string | number | bigint, V>(): Table<K, V> {
    return new Table(this.journal);
  }

  cell<V>(initial: V): Cell<V> {
    return new Cell(this.table(), initial);
  }

  list<V>(): List<V> {
    return new List(this.table());
  }

  checkpoint(): Checkpoint {
    return this.journal.length;
  }

  /** Undoes every write since `checkpoint`. To keep the writes, do nothing. */
  revert(checkpoint: Checkpoint): void {
    for (let at = this.journal.length - 3; at >= checkpoint; at -= 3) {
      put(this.journal[at] as Rows, this.journal[at + 1], this.journal[at + 2]);
    }
    this.journal.length = checkpoint;
  }

  /** Runs `work` and undoes its writes if it throws. */
  atomically<T>(work: () => T): T {
    const checkpoint = this.checkpoint();
    try {
      return work();
    } catch (error) {
      this.revert(checkpoint);
      throw error;
    }
  }

  /** Runs `work` on the state as it was at `at`, by default now, and leaves no trace of it. */
  dryRun<T>(work: () => T, at: Checkpoint = this.checkpoint()): T {
    const end = this.checkpoint();
    for (let entry = end - 3; entry >= at; entry -= 3) this.swap(entry);
    try {
      return work();
    } finally {
      this.revert(end);
      for (let entry = at; entry < end; entry += 3) this.swap(entry);
    }
  }

  /** Exchanges a journal entry's value with the live one, which turns an undo into a redo and back. */
  private swap(entry: number): void {
    const rows = this.journal[entry] as Rows;
    const key = this.journal[entry + 1];
    const live = rows.get(key);
    put(rows, key, this.journal[entry + 2]);
    this.journal[entry + 2] = live;
  }
}

function put(rows: Rows, key: unknown, value: unknown): void {
  if (value === undefined) rows.delete(key);
  else rows.set(key, value);
}

export class Table<K, V> {
  private readonly rows = new Map<K, V>();

  constructor(private readonly journal: unknown[]) {}

  get size(): number {
    return this.rows.size;
  }

  get(key: K): V | undefined {
    return this.rows.get(key);
  }

  has(key: K): boolean {
    return this.rows.has(key);
  }

  /** Setting `undefined` deletes the row. */
  set(key: K, value: V | undefined): void {
    this.journal.push(this.rows, key, this.rows.get(key));
    put(this.rows, key, value);
  }

  delete(key: K): void {
    this.set(key, undefined);
  }

  /** In no dependable order, since a revert re-inserts rows. */
  entries(): IterableIterator<[K, V]> {
    return this.rows.entries();
  }

  /** In no dependable order, since a revert re-inserts rows. */
  values(): IterableIterator<V> {
    return this.rows.values();
  }
}

export class Cell<V> {
  constructor(
    private readonly table: Table<0, V>,
    private readonly initial: V,
  ) {}

  get(): V {
    return this.table.get(0) ?? this.initial;
  }

  set(value: V): void {
    this.table.set(0, value);
  }
}

/** Grows only at its end. */
export class List<V> {
  constructor(private readonly table: Table<number, V>) {}

  get length(): number {
    return this.table.size;
  }

  at(index: number): V | undefined {
    return this.table.get(index < 0 ? this.length + index : index);
  }

  push(value: V): void {
    this.table.set(this.length, value);
  }

  set(index: number, value: V): void {
    this.table.set(index, value);
  }

  slice(start: number, end: number = this.length): V[] {
    const values: V[] = [];
    for (let index = start; index < end; index++) values.push(this.table.get(index) as V);
    return values;
  }
}
