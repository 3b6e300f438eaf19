import { ConnectionError } from "./errors";

/**
 * Repeats `look` until it gives a value, or gives undefined once `signal` aborts. A lost connection counts as no value
 * yet, so `look` must only read, and must keep its own place. It always looks once.
 */
export async function poll<T>(
  look: () => Promise<T | undefined>,
  interval: number,
  signal: AbortSignal,
): Promise<T | undefined> {
  do {
    try {
      const found = await look();
      if (found !== undefined) return found;
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
    }
    await sleep(interval, signal);
  } while (!signal.aborted);
  return undefined;
}

function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}
