import type { HardhatRuntimeEnvironment, Network } from "hardhat/types";
import { execFileSync } from "node:child_process";

import { ConnectionError } from "../client/substrate/errors";
import { isLoopbackUrl } from "../protocol/loopback";
import { type Endpoints, endpointsOf, isLocal } from "./networks";
import { askFirst, type NodeReply } from "./identify-process";

export interface NodeIdentity extends Endpoints {
  isSimulated: boolean;
}

const replies = new WeakMap<Network, NodeReply>();

/** Saves `identifyNode` a process, where the caller can wait. */
export async function askNodeEarly(hre: HardhatRuntimeEnvironment): Promise<void> {
  if (!isLocal(endpointsOf(hre))) return;
  const reply = await askFirst(urlsOf(hre));
  if (reply.failure === undefined) replies.set(hre.network, reply);
}

/**
 * Tells `hardhat node` from a real node. Tests read `isSimulated` as a plain property, even outside any hook, and Node
 * has no synchronous request, so another process asks.
 */
export function identifyNode(hre: HardhatRuntimeEnvironment): NodeIdentity {
  const endpoints = endpointsOf(hre);
  if (!isLocal(endpoints)) return { ...endpoints, isSimulated: false };

  const { info, failure } = replies.get(hre.network) ?? askInAnotherProcess(urlsOf(hre));
  if (failure !== undefined) {
    throw new ConnectionError(`${hre.network.name}: ${failure} \`npx hardhat node\` starts a simulated one.`, false);
  }
  if (info?.simulated !== true) return { ...endpoints, isSimulated: false };
  // It knows its own ports, so one URL is enough to find it, and a closed Ethereum port needs no other config.
  return {
    isSimulated: true,
    ethereumUrl: info.ethUrl === undefined ? undefined : endpoints.ethereumUrl,
    substrateUrl: chosenUrlOf(hre) ?? (isLoopbackUrl(info.substrateUrl) ? info.substrateUrl : endpoints.substrateUrl),
  };
}

function chosenUrlOf({ userConfig, network }: HardhatRuntimeEnvironment): string | undefined {
  return userConfig.theseus?.networks?.[network.name]?.substrateUrl;
}

function urlsOf(hre: HardhatRuntimeEnvironment): string[] {
  const { ethereumUrl, substrateUrl } = endpointsOf(hre);
  return [...new Set([chosenUrlOf(hre), ethereumUrl, substrateUrl].filter((url) => url !== undefined))];
}

function askInAnotherProcess(urls: string[]): NodeReply {
  // What the user preloads, such as ts-node, would only slow it.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const program = require.resolve("./identify-process");
  return JSON.parse(execFileSync(process.execPath, [program, ...urls], { env, encoding: "utf8" }));
}
