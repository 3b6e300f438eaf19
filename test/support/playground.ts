import hre from "hardhat";

/** `Playground`'s faults. */
export const Fault = { None: 0, Message: 1, Custom: 2, Panic: 3, Silent: 4, Heap: 5, Depth: 6 };

/** Returns the lines that `work` gave to `console.log`, in place of printing them. */
export async function printedBy(work: () => Promise<unknown>) {
  const [lines, { log }] = [[] as string[], console];
  console.log = (line) => lines.push(line);
  try {
    await work();
  } finally {
    console.log = log;
  }
  return lines;
}

export async function deployPlayground() {
  let playground;
  await printedBy(async () => (playground = await hre.viem.deployContract("Playground", [Fault.None])));
  return playground;
}
