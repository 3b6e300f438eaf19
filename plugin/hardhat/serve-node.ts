import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { DEV_ADDRESSES, DEV_BALANCE, DEV_MNEMONIC, DEV_SUBSTRATE_ACCOUNTS } from "../chain/dev-accounts";
import { type NodeOptions, type RunningNode, startNode } from "../chain/rpc/server";
import { formatThe } from "../protocol/amounts";
import type { Assumptions } from "../protocol/assumptions";
import { CHAIN_ID, DEVNET_SUBSTRATE_URL } from "../protocol/chain";
import { isLoopbackHost } from "../protocol/loopback";
import { chosenMode, mayAskModels, type ModelMode, withModeFlag } from "../testing/models/mode";
import { parseReadings } from "../testing/readings";
import { toScript } from "../testing/responder";
import { chainOptionsOf } from "./chain-options";
import { modelsOf } from "./models";
import { DEVNET_NETWORK, isTheseusNetwork } from "./networks";
import { asPluginError, pluginError } from "./plugin-error";

const MAX_PORT = 65_535;
const MIN_BLOCK_TIME = 0.01;
const MAX_BLOCK_TIME = 86_400;
const THESEUS_FLAGS = [
  "substratePort",
  "noEthRpc",
  "blockTime",
  "allowOrigin",
  "assume",
  "strict",
  "shuffle",
  "models",
] as const;
const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const WHO_ANSWERS: Record<ModelMode | "none", string> = {
  none: "No model is asked: an agent with no responder gives a placeholder.",
  replay: "No model is asked: an agent with no responder replays its recordings.",
  record: "An agent with no responder asks a real model for whatever is not yet recorded.",
  live: "An agent with no responder asks a real model.",
};

export interface NodeArguments {
  hostname?: string;
  port: number;
  fork?: string;
  forkBlockNumber?: number;
  substratePort?: number;
  noEthRpc: boolean;
  blockTime?: number;
  allowOrigin?: string;
  assume?: string;
  strict: boolean;
  shuffle?: number;
  models?: string;
}

/** Serves until the process is told to stop. */
export async function serveNode(args: NodeArguments, hre: HardhatRuntimeEnvironment): Promise<void> {
  try {
    await withModeFlag(args.models, () => serve(args, hre));
  } catch (error) {
    throw asPluginError(error);
  }
}

async function serve(args: NodeArguments, hre: HardhatRuntimeEnvironment): Promise<void> {
  const node = await startNode(readOptions(args, hre));
  const stopped = untilStopped();
  console.log(bannerOf(node, args));
  await stopped;
  await node.close();
}

export function assertOnlyHardhatFlags(args: NodeArguments): void {
  const given = THESEUS_FLAGS.find((name) => args[name] !== undefined && args[name] !== false);
  if (given === undefined) return;
  const flag = given.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw pluginError(`--${flag} is for the Theseus node. Drop it, or drop --network hardhat.`);
}

function readOptions(args: NodeArguments, hre: HardhatRuntimeEnvironment): NodeOptions {
  const { network, hardhatArguments } = hre;
  const { hostname, port, substratePort = Number(new URL(DEVNET_SUBSTRATE_URL).port), blockTime } = args;
  if (hardhatArguments.network !== undefined && !isTheseusNetwork(network.config)) {
    throw pluginError(
      `The node cannot serve ${network.name}. Drop --network for Theseus, or use --network hardhat for an EVM.`,
    );
  }
  if (args.fork !== undefined || args.forkBlockNumber !== undefined) {
    throw pluginError("The Theseus node cannot fork a chain. To fork an EVM chain, add --network hardhat.");
  }
  // An empty name would listen on every interface.
  if (hostname?.trim() === "") throw pluginError("--hostname is empty. Give an address, or drop it for 127.0.0.1.");
  assertWithin("--port", port, 0, MAX_PORT);
  assertWithin("--substrate-port", substratePort, 0, MAX_PORT);
  if (blockTime !== undefined) assertWithin("--block-time", blockTime, MIN_BLOCK_TIME, MAX_BLOCK_TIME);

  const embedded = chainOptionsOf(hre);
  return {
    hostname,
    port: args.noEthRpc ? undefined : port,
    substratePort,
    blockTime,
    allowedOrigins: itemsOf(args.allowOrigin),
    strict: args.strict,
    shuffleSeed: args.shuffle,
    chain: { ...embedded, assumptions: { ...embedded.assumptions, ...readAssumptions(args.assume) } },
    unscripted: chosenMode() && toScript(modelsOf(hre).unattendedResponder()).rest,
    log: (line) => console.log(line),
  };
}

function readAssumptions(list: string | undefined): Partial<Assumptions> {
  const items = itemsOf(list);
  return items.length === 0 ? {} : parseReadings("--assume", items.join());
}

function itemsOf(list: string = ""): string[] {
  return list
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");
}

function assertWithin(flag: string, value: number, least: number, most: number): void {
  if (!(value >= least && value <= most)) throw pluginError(`${flag} must be from ${least} to ${most}, not ${value}.`);
}

function bannerOf({ ethUrl, substrateUrl }: RunningNode, { hostname, blockTime }: NodeArguments): string {
  const exposure = `Warning: anyone who can reach ${hostname} can use this node${mayAskModels() ? ", your model's key" : ""} and its accounts.`;
  return [
    `Simulated Theseus chain ${CHAIN_ID}. ${WHO_ANSWERS[chosenMode() ?? "none"]}`,
    `Ethereum RPC   ${ethUrl ?? "closed"}`,
    `Substrate RPC  ${substrateUrl}`,
    `Blocks         ${blockTime === undefined ? "one for each transaction" : `every ${blockTime} s`}`,
    "",
    `These accounts have ${formatThe(DEV_BALANCE)} each. Their keys are public: never send them real funds.`,
    `Ethereum       ${DEV_ADDRESSES[0]} and the next ${DEV_ADDRESSES.length - 1} of "${DEV_MNEMONIC}"`,
    `Substrate      ${Object.keys(DEV_SUBSTRATE_ACCOUNTS).join(", ")}`,
    "",
    ...(hostname === undefined || isLoopbackHost(hostname) ? [] : [exposure]),
    `Ready. On the default ports, use it with --network ${DEVNET_NETWORK}.`,
  ].join("\n");
}

function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}
