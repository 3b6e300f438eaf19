import type { HardhatRuntimeEnvironment } from "hardhat/types";

import type { Journal } from "../../plugin/client/operations/journal";
import type { Operator } from "../../plugin/client/operations/operator";
import type { Records } from "../../plugin/client/operations/records";
import type { RpcRequest } from "../../plugin/client/substrate/types";
import { sessionOf } from "../../plugin/hardhat/environment";
import { EMBEDDED_NETWORK } from "../../plugin/hardhat/networks";
import { once } from "../../plugin/hardhat/once";
import { printable } from "../../plugin/protocol/terminal-text";
import type { Address } from "../../plugin/protocol/types";
import type { Connection } from "../../plugin/testing/connection";
import { confirm } from "./confirm";
import { OpenJournals } from "./open-journals";

/** A node finishes runs by itself, only later. So a run that never ends need not fill its chain with blocks. */
const MAX_MINED_ON_NODE = 50;

export interface CommonArguments {
  json: boolean;
  fresh?: boolean;
  yes?: boolean;
  models?: string;
}

/** One run of a task on the selected network. Nothing is loaded or dialled until it is used. */
export class Command implements Operator {
  readonly journals: OpenJournals;
  /** Whether the chain starts and ends with this command. */
  readonly isEmbedded: boolean;
  private minedBlocks = 0;

  constructor(
    readonly hre: HardhatRuntimeEnvironment,
    private readonly args: CommonArguments,
  ) {
    this.isEmbedded = hre.network.name === EMBEDDED_NETWORK;
    this.journals = new OpenJournals(this.isEmbedded ? () => {} : this.progress);
  }

  get client(): Connection {
    return sessionOf(this.hre).connection;
  }

  get hasEthereumRpc(): boolean {
    return sessionOf(this.hre).hasEthereumRpc();
  }

  readonly ethereum: RpcRequest = (method, params) =>
    (require("../../plugin/hardhat/url-link") as typeof import("../../plugin/hardhat/url-link")).askEthereum(
      this.hre,
      method,
      params,
    );

  readonly getSender = once(async (): Promise<Address> => {
    const [first] = (await this.ethereum("eth_accounts", [])) as Address[];
    const sender = this.hre.network.config.from ?? first;
    if (sender !== undefined) return sender.toLowerCase() as Address;
    const keys = require("../../plugin/hardhat/keys") as typeof import("../../plugin/hardhat/keys");
    throw keys.missingKey(this.hre, this.hasEthereumRpc ? keys.ETH_KEY_VARIABLE : keys.SUBSTRATE_KEY_VARIABLE);
  });

  readonly getRecords = once(async (): Promise<Records> => {
    const { openRecords, transientRecords } =
      require("../../plugin/client/operations/records") as typeof import("../../plugin/client/operations/records");
    if (this.isEmbedded) return transientRecords();
    const { config, network } = this.hre;
    const records = openRecords(config.paths.root, network.name, await this.client.getSubstrate().getGenesisHash());
    if (records.resetNotice !== undefined) this.client.warn(records.resetNotice);
    return records;
  });

  async openJournal(title: string, intent: unknown): Promise<Journal> {
    const { Journal } =
      require("../../plugin/client/operations/journal") as typeof import("../../plugin/client/operations/journal");
    const { journal: store } = await this.getRecords();
    return this.journals.add(new Journal(store, title, intent, { fresh: this.args.fresh ?? false }));
  }

  async hurry(): Promise<void> {
    if (this.isEmbedded) return void (await this.ethereum("evm_mine", []));
    if (!this.client.isSimulated || this.minedBlocks++ >= MAX_MINED_ON_NODE) return;
    // Over the socket that is already open.
    const { request } = this.client.getSubstrate();
    if (await request("hardhat_getAutomine", [])) await request("evm_mine", []);
  }

  progress(message: string): void {
    console.error(printable(message));
  }

  async confirm(consequences: string[]): Promise<void> {
    if (this.args.yes) consequences.forEach(this.client.warn);
    else if (consequences.length > 0) await confirm(consequences, process.stdin, process.stderr);
  }
}
