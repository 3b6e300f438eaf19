import type { Journal } from "../../plugin/client/operations/journal";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const HOW_TO_RESUME = "Run the same command again to resume it without paying twice, or add --fresh to send anew.";

/** Errors that tell how the sends ended. After any other, something may still be under way. */
const OUTCOMES = [
  "AllowlistMismatchError",
  "CallbackDepositError",
  "CallbackOutOfWeightError",
  "CallbackRevertedError",
  "CallbackUnconfirmedError",
  "NothingRequestedError",
  "RequestExpiredError",
];

/** The journals of a running command. Each is kept until the user has been told its outcome. */
export class OpenJournals {
  private journals: Journal[] = [];

  constructor(private readonly tell: (message: string) => void) {}

  add(journal: Journal): Journal {
    if (journal.hasSends) this.tell(`Resuming the same command from ${journal.startedAt}. To send anew, add --fresh`);
    if (this.journals.length === 0) for (const signal of STOP_SIGNALS) process.on(signal, this.interrupt);
    this.journals.push(journal);
    return journal;
  }

  close(): void {
    for (const journal of this.release()) journal.close();
  }

  endWith(error: unknown): void {
    if (OUTCOMES.includes((error as Error).name)) this.close();
    else this.keep("The command is unfinished.");
  }

  private keep(cause: string): void {
    if (this.release().some(({ hasSends }) => hasSends)) this.tell(`${cause} ${HOW_TO_RESUME}`);
  }

  private release(): Journal[] {
    for (const signal of STOP_SIGNALS) process.off(signal, this.interrupt);
    return this.journals.splice(0);
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    this.keep("Interrupted. What was sent may still take effect.");
    process.kill(process.pid, signal);
  };
}
