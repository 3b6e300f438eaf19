import { TASK_NODE } from "hardhat/builtin-tasks/task-names";
import { task, types } from "hardhat/config";
import { HARDHAT_NETWORK_NAME } from "hardhat/plugins";

import type { NodeArguments } from "../plugin/hardhat/node-arguments";

// Hardhat's own task brings --hostname, --port, --fork and --fork-block-number.
task(TASK_NODE, "Serves the embedded Theseus chain over Ethereum RPC and Substrate RPC")
  .addOptionalParam(
    "substratePort",
    "The port of Substrate RPC, 9944 by default; 0 picks a free one",
    undefined,
    types.int,
  )
  .addFlag("noEthRpc", "Leave the Ethereum port closed, as on the public testnet")
  .addOptionalParam("blockTime", "Seconds between blocks; by default each transaction gets one", undefined, types.float)
  .addOptionalParam("allowOrigin", "Origins of web pages that may use the node, separated by commas")
  .addOptionalParam("assume", "Other readings of the chain's assumptions, as name=value, separated by commas")
  .addOptionalParam("models", "Have real models answer for agents with no responder: live, record or replay")
  .addFlag("strict", "Hide the development methods, and the events that a real node may lack")
  .addOptionalParam("shuffle", "A seed by which to renumber pallets, calls and events", undefined, types.int)
  .setAction(async (args: NodeArguments, hre, runSuper) => {
    if (hre.hardhatArguments.network !== HARDHAT_NETWORK_NAME) {
      const { serveNode } = require("../plugin/hardhat/serve-node") as typeof import("../plugin/hardhat/serve-node");
      return serveNode(args, hre);
    }
    const { assertOnlyHardhatFlags } =
      require("../plugin/hardhat/node-arguments") as typeof import("../plugin/hardhat/node-arguments");
    assertOnlyHardhatFlags(args);
    return runSuper(args);
  });
