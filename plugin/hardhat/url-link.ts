import { ERRORS } from "hardhat/internal/core/errors-list";
import { HardhatError } from "hardhat/internal/core/errors";
import type { HardhatRuntimeEnvironment } from "hardhat/types";
import { EventEmitter } from "node:events";

import { LiveBackend } from "../client/live/backend";
import { uploadCall } from "../client/live/pallet-calls";
import { createSubstrateProvider } from "../client/provider/provider";
import { ConnectionError } from "../client/substrate/errors";
import { openNodeSocket } from "../client/substrate/node-socket";
import { createRpcSocket } from "../client/substrate/socket";
import { RpcSubstrate } from "../client/substrate/substrate";
import type { RpcRequest } from "../client/substrate/types";
import { pollIntervalFor } from "../client/substrate/urls";
import { RUNTIME_PALLETS_ADDRESS } from "../protocol/addresses";
import type { AgentsBackend } from "../protocol/backend";
import { TheseusError } from "../protocol/errors";
import type { Simulation } from "../protocol/simulation";
import type { Address, Hex } from "../protocol/types";
import { connectSimulation } from "../testing/remote-simulation";
import { UNPRICED } from "./config";
import { missingKey, SUBSTRATE_KEY_VARIABLE, substrateKeysOf, withEthereumKey } from "./keys";
import type { Link } from "./link";
import { identifyNode } from "./identify-node";
import { type Endpoints, substrateOnlyAdvice } from "./networks";
import { once } from "./once";

/** The work needs the chain's Substrate RPC, and the config does not say where that is. */
export class MissingUrlError extends TheseusError {}

/** A network with a URL: a real chain, or the embedded one behind `hardhat node`. */
export function linkByUrl(hre: HardhatRuntimeEnvironment): Link {
  const getNode = once(() => identifyNode(hre));
  const getKeys = once(() => substrateKeysOf(hre));
  const getSubstrate = once(() => {
    const url = substrateUrlOf(hre, getNode());
    return new RpcSubstrate(createRpcSocket(url, openNodeSocket).request, pollIntervalFor(url), () => {
      if (getKeys().length === 0) throw missingKey(hre, SUBSTRATE_KEY_VARIABLE);
      return getKeys()[0]();
    });
  });
  // The deployer is one handle, so that its sends take their nonces in turn.
  const getSigners = once(() => getKeys().map((key, at) => (at === 0 ? getSubstrate() : getSubstrate().withKey(key))));
  const getSimulation = once(() =>
    getNode().isSimulated ? connectSimulation(substrateUrlOf(hre, getNode())) : undefined,
  );
  const getBackend = once(() => {
    const ethereum: RpcRequest = (method, params) => askEthereum(hre, method, params);
    const live = new LiveBackend(getSubstrate(), getNode().ethereumUrl === undefined ? undefined : ethereum);
    const simulation = getSimulation();
    return simulation === undefined ? live : signedOver(simulation, live);
  });

  return {
    get isSimulated() {
      return getNode().isSimulated;
    },
    get simulation() {
      return getSimulation();
    },
    get backend() {
      return getBackend();
    },
    getSubstrate,
    hasEthereumRpc: () => getNode().ethereumUrl !== undefined,
    serve(http) {
      if (getNode().isSimulated) skipPricing(hre);
      if (http !== undefined && getNode().ethereumUrl !== undefined) return withEthereumKey(hre, http);
      return Object.assign(
        new EventEmitter(),
        createSubstrateProvider(getSubstrate(), getSigners, getNode().isSimulated),
      );
    },
    async uploadCode(blob, deployer) {
      if (getKeys().length > 0 || deployer === undefined) await getBackend().uploadCode(blob);
      else await uploadAs(hre, getSubstrate(), deployer, blob);
    },
  };
}

/** Hardhat reads these settings once it has the provider. Sends then behave as in process, with three calls fewer. */
function skipPricing({ network, userConfig }: HardhatRuntimeEnvironment): void {
  const { gas = UNPRICED.gas, gasPrice = UNPRICED.gasPrice } = userConfig.networks?.[network.name] ?? {};
  Object.assign(network.config, { gas, gasPrice });
}

/** A simulated node knows each request exactly. Registering is still signed, as on a real chain. */
function signedOver(simulation: Simulation, live: LiveBackend): AgentsBackend {
  return {
    getDeployer: () => live.getDeployer(),
    getAgent: (id) => live.getAgent(id),
    registerAgent: (registration) => live.registerAgent(registration),
    uploadCode: (blob) => simulation.uploadCode(blob),
    getTransactionRequests: (hash, limits) => simulation.getTransactionRequests(hash, limits),
    getRequest: (requestId) => simulation.getRequest(requestId),
    waitForRequest: (request, limits) => simulation.waitForRequest(request, limits),
  };
}

function substrateUrlOf({ network }: HardhatRuntimeEnvironment, { substrateUrl }: Endpoints): string {
  if (substrateUrl !== undefined) return substrateUrl;
  throw new MissingUrlError(
    `Agents, callbacks and factories need the chain's Substrate RPC. Add it to the config: ` +
      `theseus: { networks: { ${JSON.stringify(network.name)}: { substrateUrl: "wss://…" } } }.`,
  );
}

/** Names a failure to connect, which a wait rides out. The node's own errors have a numeric code. */
export async function askEthereum(
  { network }: HardhatRuntimeEnvironment,
  method: string,
  params: unknown[],
): Promise<unknown> {
  try {
    return await network.provider.request({ method, params });
  } catch (error) {
    const isDown = HardhatError.isHardhatErrorType(error, ERRORS.NETWORK.NODE_IS_NOT_RUNNING);
    if (!isDown && typeof (error as NodeJS.ErrnoException).code !== "string") throw error;
    throw new ConnectionError(
      `The Ethereum RPC of ${network.name} does not answer. Check the URL, and that the node is running. ` +
        `Does it serve only Substrate RPC? ${substrateOnlyAdvice("ws://…")}`,
      true,
    );
  }
}

/** With no Substrate key, the deployer uploads: a transaction to the runtime's own address runs a pallet's call. */
async function uploadAs(
  hre: HardhatRuntimeEnvironment,
  substrate: RpcSubstrate,
  deployer: Address,
  blob: Hex,
): Promise<void> {
  const call = await uploadCall(substrate, await substrate.callApi("ReviveApi", "account_id", [deployer]), blob);
  if (call === undefined) return;
  const transaction = { from: deployer, to: RUNTIME_PALLETS_ADDRESS, data: await substrate.encodeCall(...call) };
  const hash = (await hre.network.provider.request({ method: "eth_sendTransaction", params: [transaction] })) as Hex;
  const { status } = await (await hre.viem.getPublicClient()).waitForTransactionReceipt({ hash });
  if (status !== "success") throw new TheseusError(`Transaction ${hash}, which uploads a child's code, failed.`);
}
