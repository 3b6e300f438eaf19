import type { Project } from "../support/project";
import { timeCommand } from "./contenders";
import { ratioRow, type Row, sideBySide, type Sides } from "./rows";

/** Whole processes, from start to exit. */
export async function* benchCommands(projects: Sides<Project>): AsyncGenerator<Row> {
  const time = (args: string[], env = {}) =>
    sideBySide((side) => timeCommand(() => projects[side].with(env).hardhat(...args)));

  yield ratioRow("hardhat test, 200 tests that each deploy", await time(["test", "suite.js"]), 2);
  yield ratioRow("hardhat test, the same under loadFixture", await time(["test", "suite.js"], { FIXTURES: "1" }), 1);

  for (const [work, task] of [
    ["hardhat help", "help"],
    ["hardhat compile with nothing changed", "compile"],
  ]) {
    const { theseus, baseline } = await time([task]);
    yield { work, theseus, baseline, target: "at most 0.1 s more", reached: theseus <= baseline + 100 };
  }
}
