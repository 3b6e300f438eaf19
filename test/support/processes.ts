import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** The test's own time-out ends a wait that never holds. */
export async function until(condition: () => unknown) {
  while (!(await condition())) await sleep(20);
}

export function isRunning(pid: number) {
  try {
    // Without an init process to reap it, an orphan stays behind as a zombie.
    if (fs.existsSync("/proc/self")) return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
