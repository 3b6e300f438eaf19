import type { Project } from "../support/project";
import { Worker } from "./contenders";
import { withNodes } from "./nodes";
import { ratioRow, type Row, sideBySide, type Sides } from "./rows";

type Work = [title: string, workload: string, count: number, ratio: number];

async function* compare(projects: Sides<Project>, work: Work[], env: Partial<Sides<NodeJS.ProcessEnv>> = {}) {
  const workers = {
    theseus: new Worker(projects.theseus, env.theseus),
    baseline: new Worker(projects.baseline, env.baseline),
  };
  try {
    for (const [title, workload, count, ratio] of work) {
      yield ratioRow(title, await sideBySide((side) => workers[side].time(workload, count)), ratio);
    }
  } finally {
    for (const worker of Object.values(workers)) worker.stop();
  }
}

export function benchViem(projects: Sides<Project>): AsyncGenerator<Row> {
  return compare(projects, [
    ["Request → callback round trip", "roundTrip", 300, 2],
    ["Round trip with a stored 2 kB answer", "longRoundTrip", 100, 2],
    ["ERC-20 transfer", "transfer", 500, 2],
    ["ERC-721 mint", "mint", 300, 2],
    ["ERC-20 deployment", "deploy", 60, 2],
    ["Contract read", "read", 1000, 1.3],
    ["20,000-step 256-bit loop", "compute", 4, 50],
  ]);
}

export function benchEthers(projects: Sides<Project>): AsyncGenerator<Row> {
  const work: Work[] = [
    ["Round trip with ethers", "ethersRoundTrip", 200, 1],
    ["ERC-20 transfer with ethers", "ethersTransfer", 300, 1],
  ];
  return compare(projects, work, { theseus: { ETHERS: "1" }, baseline: { ETHERS: "1" } });
}

/** The first row's set-up makes the large state that the others run on. */
export function benchLargeChain(projects: Sides<Project>): AsyncGenerator<Row> {
  return compare(projects, [
    ["eth_getLogs over 10,000 blocks", "logs", 1, 1],
    ["Snapshot, transfer, revert; 10,000 holders", "snapshot", 50, 1],
    ["Mining 100,000 empty blocks", "mine", 5, 1],
  ]);
}

export function benchNode(projects: Sides<Project>): AsyncGenerator<Row> {
  const work: Work[] = [
    ["Round trip over hardhat node", "roundTrip", 40, 1],
    ["ERC-20 transfer over hardhat node", "transfer", 80, 1],
    ["Contract read over hardhat node", "read", 200, 1],
  ];
  return withNodes(projects, (env) => compare(projects, work, env));
}

/** Here the baseline is the same process's first thousand. */
export async function* benchEndurance(projects: Sides<Project>): AsyncGenerator<Row> {
  const worker = new Worker(projects.theseus);
  try {
    const baseline = await worker.time("roundTrip", 1000);
    await worker.time("roundTrip", 8000);
    const theseus = await worker.time("roundTrip", 1000);
    yield {
      work: `Last 1,000 of 10,000 round trips, in ${Math.round(worker.peakBytes / 1e6)} MB`,
      theseus,
      baseline,
      target: "at most 20% slower, under 1 GB",
      reached: theseus <= baseline * 1.2 && worker.peakBytes < 1e9,
    };
  } finally {
    worker.stop();
  }
}
