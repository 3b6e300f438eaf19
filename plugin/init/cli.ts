#!/usr/bin/env node
import { scaffold } from "./scaffold";

const USAGE = `Usage: npx hardhat-theseus init

Adds a Hardhat config, a consumer contract, its agent and a test to this folder. It overwrites nothing.
Everything else is a Hardhat task: see npx hardhat theseus --help.`;

function main(args: string[]): number {
  if (args.length !== 1 || args[0] !== "init") {
    const isHelp = args.includes("--help") || args.includes("-h");
    (isHelp ? console.log : console.error)(USAGE);
    return isHelp ? 0 : 1;
  }
  try {
    const { written, kept, nextSteps } = scaffold(process.cwd());
    for (const name of written) console.log(`Wrote ${name}`);
    for (const name of kept) console.log(`Kept your ${name}`);
    console.log(`\nNext:\n${nextSteps.map((step) => `  ${step}`).join("\n")}`);
    return 0;
  } catch (error) {
    console.error(`Could not write the project: ${(error as Error).message}. Mend that and run init again.`);
    return 1;
  }
}

process.exitCode = main(process.argv.slice(2));
