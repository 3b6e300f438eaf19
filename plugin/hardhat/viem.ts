import type { KeyedClient } from "@nomicfoundation/hardhat-viem/types";
import type { HardhatRuntimeEnvironment } from "hardhat/types";
import type { Chain, CustomTransport } from "viem";

import { theseus } from "../client/viem-chain";
import { EMBEDDED_NETWORK, endpointsOf, isLocal } from "./networks";

type ViemHelpers = HardhatRuntimeEnvironment["viem"];

/**
 * hardhat-viem refuses a chain that viem does not list, and treats any id but 31337 as a slow public one: it would
 * cache block numbers, poll every 4 s and retry. This gives each of its helpers our chain and settings as defaults.
 */
export function wrapViem(hre: HardhatRuntimeEnvironment): ViemHelpers {
  const { viem: stock, network } = hre;
  const defaults = (): { chain: Chain; transport: CustomTransport; cacheTime: number; pollingInterval: number } => ({
    chain: theseus,
    transport: (require("viem") as typeof import("viem")).custom(network.provider, { retryCount: 0 }),
    cacheTime: 0,
    pollingInterval: network.name === EMBEDDED_NETWORK ? 10 : isLocal(endpointsOf(hre)) ? 100 : 1000,
  });

  const clients = {
    getPublicClient: (config) => stock.getPublicClient({ ...defaults(), ...config }),
    getWalletClients: (config) => stock.getWalletClients({ ...defaults(), ...config }),
    getWalletClient: (address, config) => stock.getWalletClient(address, { ...defaults(), ...config }),
    getTestClient: (config) => stock.getTestClient({ ...defaults(), ...config }),
  } satisfies Partial<ViemHelpers>;

  // Making a client costs more than a transaction does, so contracts share the default pair.
  const shared: Partial<KeyedClient> = {};
  async function withClients<Config extends { client?: KeyedClient }>(config: Config | undefined): Promise<Config> {
    const client = {
      public: config?.client?.public ?? (shared.public ??= await clients.getPublicClient(undefined)),
      wallet: config?.client?.wallet ?? (shared.wallet ??= await firstWallet()),
    };
    return { ...config, client } as Config;
  }

  async function firstWallet(): Promise<KeyedClient["wallet"]> {
    const [account] = await network.provider.send("eth_accounts");
    if (account !== undefined) return clients.getWalletClient(account, undefined);
    // Reading needs no key, so the lack of one is reported only when something is sent.
    const { custom, zeroAddress } = require("viem") as typeof import("viem");
    const { missingWalletKey } = require("./keys") as typeof import("./keys");
    const transport = custom({ request: () => Promise.reject(missingWalletKey(hre)) }, { retryCount: 0 });
    return clients.getWalletClient(zeroAddress, { transport });
  }

  return {
    ...stock,
    ...clients,
    deployContract: async (name: string, args?: unknown[], config?: object) =>
      stock.deployContract(name, args, await withClients(config)),
    sendDeploymentTransaction: async (name: string, args?: unknown[], config?: object) =>
      stock.sendDeploymentTransaction(name, args, await withClients(config)),
    getContractAt: async (name: string, address: `0x${string}`, config?: object) =>
      stock.getContractAt(name, address, await withClients(config)),
  } as ViemHelpers;
}
