import type { EIP1193Provider } from "hardhat/types";

import type { EmbeddedChain } from "../chain";
import type { Address, Hex } from "../protocol/types";
import type { Connection } from "../testing/connection";

/** How one kind of network is reached. Each part may be a getter that connects on first use. */
export interface Link extends Pick<Connection, "backend" | "simulation" | "isSimulated" | "getSubstrate"> {
  chain?: EmbeddedChain;
  /** Whether an Ethereum key signs contract transactions. Otherwise the Substrate key does. */
  hasEthereumRpc(): boolean;
  /** Gives the provider to use, given the one that Hardhat made for the network's URL, if it has one. */
  serve(http?: EIP1193Provider): EIP1193Provider;
  /** Uploads a contract's code for a deployment by `deployer`, unless the chain has it. */
  uploadCode(blob: Hex, deployer: Address | undefined): Promise<void>;
}
