import type { EIP1193Provider, HardhatRuntimeEnvironment } from "hardhat/types";

import type { EmbeddedChain } from "../chain";
import { CHAIN_ID } from "../protocol/chain";
import { TheseusError } from "../protocol/errors";
import type { Connection } from "../testing/connection";
import { createHelpers, type TheseusHelpers } from "../testing/helpers";
import type { Models } from "../testing/models";
import { mayAskModels, MODEL_RUN_TIMEOUT } from "../testing/models/mode";
import { loadCatalog } from "./catalog";
import { DeploymentPreparer } from "./deployments";
import type { Link } from "./link";
import { modelsOf } from "./models";
import { DEVNET_NETWORK, EMBEDDED_NETWORK, isTheseusNetwork } from "./networks";

/** This process's link to the selected Theseus network. Opening one dials nothing. */
export interface Session extends Pick<Link, "hasEthereumRpc"> {
  /** What the client's actions take. `getSubstrate()` reaches any pallet by name. */
  connection: Connection;
  helpers: TheseusHelpers;
  models: Models;
  /** Present when the chain runs in this process. */
  chain?: EmbeddedChain;
  /** Gives the provider to use, given the one that Hardhat made for the network's URL, if it has one. */
  serve(http?: EIP1193Provider): EIP1193Provider;
}

export class UnsupportedNetworkError extends TheseusError {}

export function openSession(hre: HardhatRuntimeEnvironment): Session {
  const link = linkTo(hre);
  const models = modelsOf(hre);
  const connection: Connection = Object.assign(link, {
    getErrorAbi: async () => (await loadCatalog(hre.artifacts)).errorAbi,
    getContracts: async () => (await loadCatalog(hre.artifacts)).known,
    warn: warnOnce(),
    getDefaultTimeout: () => (mayAskModels() ? MODEL_RUN_TIMEOUT : undefined),
    onWaited: models.observe.bind(models),
  });
  return {
    connection,
    helpers: createHelpers(connection, hre.config.paths.root, hre.viem, models),
    models,
    chain: link.chain,
    hasEthereumRpc: link.hasEthereumRpc,
    serve: (http) => new DeploymentPreparer(link.serve(http), hre, link),
  };
}

function linkTo(hre: HardhatRuntimeEnvironment): Link {
  const { name, config } = hre.network;
  if (!isTheseusNetwork(config)) {
    throw new UnsupportedNetworkError(
      `hre.theseus needs a Theseus network, and ${name} is an EVM one, which has no agents. ` +
        `Pass --network ${DEVNET_NETWORK} for a running \`hardhat node\`, or --network ${EMBEDDED_NETWORK} for none. ` +
        `If ${name} is a Theseus chain, give it chainId: ${CHAIN_ID}.`,
    );
  }
  return name === EMBEDDED_NETWORK
    ? (require("./embedded-link") as typeof import("./embedded-link")).linkEmbedded(hre)
    : (require("./url-link") as typeof import("./url-link")).linkByUrl(hre);
}

function warnOnce(): (message: string) => void {
  const shown = new Set<string>();
  return (message) => {
    if (!shown.has(message)) console.warn(`Warning: ${message}`);
    shown.add(message);
  };
}
