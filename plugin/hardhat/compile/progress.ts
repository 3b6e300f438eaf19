import type { Progress } from "../../compiler";

const SILENCE_MS = 2_000;
const LOG_INTERVAL_MS = 10_000;

/** Says nothing during a short build. Then it keeps one line up to date in a terminal, or adds a line now and then. */
export class ProgressLine {
  private readonly started = Date.now();
  private readonly timer = setInterval(() => this.show(), 1_000).unref();
  private progress: Progress = { finished: 0, total: 0 };
  private lastShown: number | undefined;

  constructor(private readonly stream: NodeJS.WriteStream = process.stderr) {}

  update(progress: Progress): void {
    this.progress = progress;
  }

  stop(): void {
    clearInterval(this.timer);
    if (this.lastShown !== undefined && this.stream.isTTY) this.erase();
  }

  private show(): void {
    const now = Date.now();
    const { finished, total } = this.progress;
    if (total === 0 || now - this.started < SILENCE_MS) return;
    const text = `Building for PolkaVM: ${finished} of ${total} contracts done, ${Math.round((now - this.started) / 1000)} s`;
    if (this.stream.isTTY) {
      this.erase();
      this.stream.write(text);
    } else if (now - (this.lastShown ?? 0) >= LOG_INTERVAL_MS) {
      this.stream.write(`${text}\n`);
    } else {
      return;
    }
    this.lastShown = now;
  }

  private erase(): void {
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
  }
}
