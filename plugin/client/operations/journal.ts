import { sha256, stringify, stringToBytes } from "viem";

import type { JournalEntry } from "./schemas";
import type { Store } from "./store";

type Send = JournalEntry["sends"][string];

/**
 * The sends of one command, each stored before it leaves. The entry lasts until the command has reported its outcome,
 * so the same command, run again after a crash, finds what was sent and does not pay for it again.
 */
export class Journal {
  private readonly key: string;
  private entry: JournalEntry;

  /** Two commands are the same when their intents are. */
  constructor(
    private readonly store: Store<JournalEntry>,
    title: string,
    intent: unknown,
    { fresh }: { fresh: boolean },
  ) {
    this.key = sha256(stringToBytes(stringify(intent))).slice(2, 34);
    if (fresh) this.close();
    this.entry = store.read(this.key) ?? { title, startedAt: new Date().toISOString(), sends: {} };
  }

  get hasSends(): boolean {
    return Object.keys(this.entry.sends).length > 0;
  }

  get startedAt(): string {
    return this.entry.startedAt;
  }

  find<Kind extends Send["kind"]>(step: string, kind: Kind): Extract<Send, { kind: Kind }> | undefined {
    const send = this.entry.sends[step];
    return send?.kind === kind ? (send as Extract<Send, { kind: Kind }>) : undefined;
  }

  record(step: string, send: Send): void {
    this.save({ ...this.entry.sends, [step]: send });
  }

  /** For a send that is known to have had no effect. */
  forget(step: string): void {
    this.save(Object.fromEntries(Object.entries(this.entry.sends).filter(([name]) => name !== step)));
  }

  close(): void {
    this.store.remove(this.key);
  }

  private save(sends: JournalEntry["sends"]): void {
    this.entry = { ...this.entry, sends };
    if (this.hasSends) this.store.write(this.key, this.entry);
    else this.close();
  }
}
