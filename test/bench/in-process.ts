import type { Project } from "../support/project";
import { type Contenders, Worker } from "./contenders";
import { ratioRow, type Row, sideBySide } from "./rows";

const WORK = [
  { work: "Request → callback round trip", workload: "roundTrip", count: 300, ratio: 2 },
  { work: "Round trip with a stored 2 kB answer", workload: "longRoundTrip", count: 100, ratio: 2 },
  { work: "ERC-20 transfer", workload: "transfer", count: 500, ratio: 2 },
  { work: "ERC-20 deployment", workload: "deploy", count: 60, ratio: 2 },
  { work: "Contract read", workload: "read", count: 1000, ratio: 1.3 },
  { work: "20,000-step 256-bit loop", workload: "compute", count: 4, ratio: 50 },
];

/** Calls through `hre.viem`, on the embedded chain and on Hardhat Network. */
export async function* benchInProcess(projects: Contenders<Project>): AsyncGenerator<Row> {
  const workers = { theseus: new Worker(projects.theseus), baseline: new Worker(projects.baseline) };
  try {
    for (const { work, workload, count, ratio } of WORK) {
      yield ratioRow(work, await sideBySide((side) => workers[side].time(workload, count)), ratio);
    }
  } finally {
    for (const worker of Object.values(workers)) worker.stop();
  }
}
