import type { HardhatRuntimeEnvironment } from "hardhat/types";
import { execFileSync } from "node:child_process";

import { ConnectionError } from "../client/substrate/errors";
import { isLoopbackUrl } from "../protocol/loopback";
import { type Endpoints, endpointsOf, isLocal } from "./networks";
import type { NodeReply } from "./identify-process";

export interface NodeIdentity extends Endpoints {
  isSimulated: boolean;
}

/**
 * Tells `hardhat node` from a real node. Tests read `isSimulated` as a plain property, even outside any hook, and Node
 * has no synchronous request, so another process asks.
 */
export function identifyNode(hre: HardhatRuntimeEnvironment): NodeIdentity {
  const endpoints = endpointsOf(hre);
  if (!isLocal(endpoints)) return { ...endpoints, isSimulated: false };

  const chosenUrl = hre.userConfig.theseus?.networks?.[hre.network.name]?.substrateUrl;
  const urls = new Set([chosenUrl, endpoints.ethereumUrl, endpoints.substrateUrl].filter((url) => url !== undefined));
  // What the user preloads, such as ts-node, would only slow it.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const output = execFileSync(process.execPath, [require.resolve("./identify-process"), ...urls], {
    env,
    encoding: "utf8",
  });
  const { info, failure }: NodeReply = JSON.parse(output);
  if (failure !== undefined) {
    throw new ConnectionError(`${hre.network.name}: ${failure} \`npx hardhat node\` starts a simulated one.`, false);
  }
  if (info?.simulated !== true) return { ...endpoints, isSimulated: false };
  // It knows its own ports, so one URL is enough to find it, and a closed Ethereum port needs no other config.
  return {
    isSimulated: true,
    ethereumUrl: info.ethUrl === undefined ? undefined : endpoints.ethereumUrl,
    substrateUrl: chosenUrl ?? (isLoopbackUrl(info.substrateUrl) ? info.substrateUrl : endpoints.substrateUrl),
  };
}
