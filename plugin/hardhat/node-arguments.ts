import type { HardhatRuntimeEnvironment } from "hardhat/types";

import type { NodeOptions } from "../chain/rpc/server";
import type { Assumptions } from "../protocol/assumptions";
import { DEVNET_SUBSTRATE_URL } from "../protocol/chain";
import { chosenMode } from "../testing/models/mode";
import { parseReadings } from "../testing/readings";
import { toScript } from "../testing/responder";
import { chainOptionsOf } from "./chain-options";
import { modelsOf } from "./models";
import { isTheseusNetwork } from "./networks";
import { pluginError } from "./plugin-error";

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

export function assertOnlyHardhatFlags(args: NodeArguments): void {
  const given = THESEUS_FLAGS.find((name) => args[name] !== undefined && args[name] !== false);
  if (given === undefined) return;
  const flag = given.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw pluginError(`--${flag} is for the Theseus node. Drop it, or drop --network hardhat.`);
}

export function readNodeOptions(args: NodeArguments, hre: HardhatRuntimeEnvironment): NodeOptions {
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
