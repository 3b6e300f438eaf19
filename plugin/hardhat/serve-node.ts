import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { DEV_ADDRESSES, DEV_BALANCE, DEV_MNEMONIC, DEV_SUBSTRATE_ACCOUNTS } from "../chain/dev-accounts";
import { type RunningNode, startNode } from "../chain/rpc/server";
import { formatThe } from "../protocol/amounts";
import { CHAIN_ID } from "../protocol/chain";
import { isLoopbackHost } from "../protocol/loopback";
import { chosenMode, mayAskModels, type ModelMode, withModeFlag } from "../testing/models/mode";
import { DEVNET_NETWORK, substrateOnlyAdvice } from "./networks";
import { type NodeArguments, readNodeOptions } from "./node-arguments";
import { asPluginError } from "./plugin-error";

/** Seconds. Clients of a real chain wait for blocks. It outlasts the pause after which a node finishes its runs. */
const STRICT_IDLE_BLOCK_TIME = 1.5;
const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const WHO_ANSWERS: Record<ModelMode | "none", string> = {
  none: "No model is asked: an agent with no responder gives a placeholder.",
  replay: "No model is asked: an agent with no responder replays its recordings.",
  record: "An agent with no responder asks a real model for whatever is not yet recorded.",
  live: "An agent with no responder asks a real model.",
};

/** Serves until the process is told to stop. */
export async function serveNode(args: NodeArguments, hre: HardhatRuntimeEnvironment): Promise<void> {
  try {
    await withModeFlag(args.models, () => serve(args, hre));
  } catch (error) {
    throw asPluginError(error);
  }
}

async function serve(args: NodeArguments, hre: HardhatRuntimeEnvironment): Promise<void> {
  const node = await startNode(readNodeOptions(args, hre));
  if (args.strict && args.blockTime === undefined) node.chain.miner.mineEvery(STRICT_IDLE_BLOCK_TIME * 1000);
  const stopped = untilStopped();
  console.log(bannerOf(node, args));
  await stopped;
  await node.close();
}

function bannerOf({ ethUrl, substrateUrl }: RunningNode, { hostname, blockTime, strict }: NodeArguments): string {
  const onDemand = `one for each transaction${strict ? `, and one every ${STRICT_IDLE_BLOCK_TIME} s` : ""}`;
  const exposure = `Warning: anyone who can reach ${hostname} can use this node${mayAskModels() ? ", your model's key" : ""} and its accounts.`;
  return [
    `Simulated Theseus chain ${CHAIN_ID}. ${WHO_ANSWERS[chosenMode() ?? "none"]}`,
    `Ethereum RPC   ${ethUrl ?? "closed"}`,
    `Substrate RPC  ${substrateUrl}`,
    `Blocks         ${blockTime === undefined ? onDemand : `every ${blockTime} s`}`,
    "",
    `These accounts have ${formatThe(DEV_BALANCE)} each. Their keys are public: never send them real funds.`,
    `Ethereum       ${DEV_ADDRESSES[0]} and the next ${DEV_ADDRESSES.length - 1} of "${DEV_MNEMONIC}"`,
    `Substrate      ${Object.keys(DEV_SUBSTRATE_ACCOUNTS).join(", ")}`,
    "",
    ...(hostname === undefined || isLoopbackHost(hostname) ? [] : [exposure]),
    // A strict node does not tell clients that its Ethereum port is closed.
    strict && ethUrl === undefined
      ? `Ready. ${substrateOnlyAdvice(substrateUrl)}`
      : `Ready. On the default ports, use it with --network ${DEVNET_NETWORK}.`,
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
