/** Remembers the results of a pure function, up to `capacity` of them, dropping the oldest first. */
export class Memo<K, V> {
  private readonly values = new Map<K, V>();

  constructor(private readonly capacity: number) {}

  get(key: K, compute: (key: K) => V): V {
    let value = this.values.get(key);
    if (value === undefined) {
      value = compute(key);
      if (this.values.size === this.capacity) this.values.delete(this.values.keys().next().value as K);
      this.values.set(key, value);
    }
    return value;
  }
}
