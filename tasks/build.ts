import { writeFileSync } from "node:fs";

import { AgentNeedsCompilerError } from "../plugin/agents";
import { InvalidArgumentError } from "../plugin/client/errors";
import { describeTools } from "../plugin/client/operations/agent-details";
import { buildAgent } from "../plugin/client/operations/agent-source";
import { readTerms } from "../plugin/client/register-agent";
import { accountIdToAddress, accountIdToSs58, parseAccountId } from "../plugin/protocol/account-id";
import { deriveAgentId } from "../plugin/protocol/agent-id";
import { quote } from "../plugin/protocol/terminal-text";
import type { AccountId, Hex } from "../plugin/protocol/types";
import { type BuildArguments, readMode } from "./support/arguments";
import type { Command } from "./support/command";
import { formatFields, type Report } from "./support/report";

interface Arguments extends BuildArguments {
  deployer?: string;
  out?: string;
}

/** It dials nothing, so it takes every network but the embedded one for a real chain. */
export async function build(args: Arguments, command: Command): Promise<Report> {
  const simulated = command.isEmbedded;
  const agent = await buildAgent(args, { mode: readMode(args), simulated });
  const { name, mode, model, nativeTools, compiledHash, payload } = agent;
  const { salt } = readTerms(mode, { salt: args.salt }, simulated);
  const warnings = [...agent.warnings, ...(simulated && args.compiler === undefined ? await findObstacles(args) : [])];
  for (const warning of warnings) console.warn(`Warning: ${warning}`);

  const deployer = args.deployer === undefined ? findDeployer(command) : parseAccountId(args.deployer);
  const id = deployer && deriveAgentId({ deployer, compiledHash, salt });
  const [ss58, address] = id === undefined ? [] : [accountIdToSs58(id), accountIdToAddress(id)];
  if (args.out !== undefined) writePayload(args.out, payload);
  return {
    data: { name, mode, model, nativeTools, compiledHash, deployer, salt, id, ss58, address, payload, warnings },
    text: formatFields([
      ["Agent", quote(name)],
      ["Mode", mode],
      ["Model", model],
      ["Native tools", describeTools(nativeTools)],
      ["Payload", `${(payload.length - 2) / 2} bytes`],
      ["Payload hash", compiledHash],
      ["Deployer", deployer ? accountIdToSs58(deployer) : "unknown: give --deployer to predict the address"],
      ["SS58", ss58],
      ["Id", id],
      ["Address", address],
    ]),
  };
}

/** What would stop the same directory from going to a real chain. */
async function findObstacles(args: Arguments): Promise<string[]> {
  if (args.directory === undefined) return [];
  try {
    await buildAgent(args, { mode: readMode(args), simulated: false });
    return [];
  } catch (error) {
    if (error instanceof AgentNeedsCompilerError)
      return [`This payload is for the simulated chain only. ${error.message}`];
    throw error;
  }
}

function findDeployer({ hre, isEmbedded }: Command): AccountId | undefined {
  const { DEV_SUBSTRATE_ACCOUNTS } =
    require("../plugin/chain/dev-accounts") as typeof import("../plugin/chain/dev-accounts");
  if (isEmbedded) return DEV_SUBSTRATE_ACCOUNTS["//Alice"];
  const { substrateKeysOf } = require("../plugin/hardhat/keys") as typeof import("../plugin/hardhat/keys");
  const { createSigner } =
    require("../plugin/client/substrate/keys") as typeof import("../plugin/client/substrate/keys");
  const key = substrateKeysOf(hre).at(0)?.();
  return key && createSigner(key.secretUri, key.source).id;
}

function writePayload(path: string, payload: Hex): void {
  try {
    writeFileSync(path, `${payload}\n`);
  } catch (error) {
    throw new InvalidArgumentError(
      `--out ${quote(path)} cannot be written (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
}
