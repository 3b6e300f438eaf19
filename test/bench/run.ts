import os from "node:os";

import { benchEndurance, benchEthers, benchLargeChain, benchNode, benchViem } from "./calls";
import { benchCommands } from "./commands";
import { benchCompile } from "./compile";
import { createProjects } from "./contenders";
import { formatCells, formatRow } from "./rows";
import { benchTasks } from "./tasks";

const GROUPS = {
  viem: benchViem,
  ethers: benchEthers,
  large: benchLargeChain,
  node: benchNode,
  endurance: benchEndurance,
  commands: benchCommands,
  tasks: benchTasks,
  compile: benchCompile,
};

/** `npm run bench` runs every group, and `npm run bench -- viem` just that one. */
async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(GROUPS, name));
  if (unknown !== undefined) throw new Error(`No group ${unknown}. Use any of: ${Object.keys(GROUPS).join(", ")}.`);

  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`);
  const projects = await createProjects();
  try {
    console.log(formatCells(["Work", "Theseus", "Baseline", "Ratio", "Target"]));
    for (const name of names.length > 0 ? names : Object.keys(GROUPS)) {
      for await (const row of GROUPS[name](projects)) console.log(formatRow(row));
    }
  } finally {
    for (const project of Object.values(projects)) project.remove();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
