// Compares the engine with the polkavm crate on a multiple of the recorded cases. It needs Rust:
//
//     npx ts-node --transpile-only test/conformance/machine/compare.ts 150

import { generateCases, SUITES } from "./cases";
import { observe } from "./observe";
import { askPolkavm } from "./recording";

const BATCH_SIZE = 1000;

function compare(multiple: number): void {
  for (const suite of SUITES) {
    const total = suite.size * multiple;
    for (let first = 0; first < total; first += BATCH_SIZE) {
      const cases = generateCases(suite, first, Math.min(BATCH_SIZE, total - first));
      askPolkavm(cases).forEach((expected, i) => {
        const actual = observe(cases[i]);
        if (actual !== expected) throw new Error(`${suite.name}, seed ${first + i}: "${actual}", not "${expected}"`);
      });
    }
    console.log(`${total} ${suite.name} match polkavm.`);
  }
}

if (require.main === module) compare(Number(process.argv[2] ?? 10));
