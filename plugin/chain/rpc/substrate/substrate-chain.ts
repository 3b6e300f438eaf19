import { CLIENT_ERROR } from "../../../protocol/rpc-codes";
import { quote } from "../../../protocol/terminal-text";
import type { Hex } from "../../../protocol/types";
import type { EmbeddedChain } from "../../chain";
import type { Block } from "../../ledger/blocks";
import type { Runtime } from "../../runtime";
import { RpcError } from "../errors";
import { agentsApi, modelsApi } from "./apis/agents";
import { systemApis } from "./apis/system";
import { reviveApi } from "./apis/revive";
import { Bodies } from "./bodies";
import type { ApiMethod, RuntimeApi, View } from "./definitions";
import { Executive } from "./executive";
import { decodeExactly, type Extrinsic, ExtrinsicFormat } from "./extrinsic-format";
import { Headers } from "./headers";
import { Layout, type LayoutOptions } from "./layout";
import { encodeMetadata } from "./metadata";
import { Pool } from "./pool";
import { codecOf } from "./scale";
import { Storage } from "./storage";
import { runtimeVersionOf } from "./version";

const APIS: Record<string, RuntimeApi> = {
  ...systemApis,
  AgentsApi: agentsApi,
  ModelsApi: modelsApi,
  ReviveApi: reviveApi,
};

const API_METHODS = new Map(
  Object.entries(APIS).flatMap(([api, { methods }]) =>
    Object.entries(methods).map(([name, method]) => [`${api}_${name}`, method as ApiMethod<unknown>]),
  ),
);

/** Substrate's code. */
const BAD_EXTRINSIC_FORMAT = 1001;

export interface SubstrateOptions extends LayoutOptions {
  /** Told of an error that is the node's own fault, and that no request is waiting for. */
  onFault(error: unknown): void;
}

/** The embedded chain as a Substrate node knows it. */
export class SubstrateChain {
  readonly runtime: Runtime;
  readonly version = runtimeVersionOf(APIS);
  readonly layout: Layout;
  readonly format: ExtrinsicFormat;
  readonly headers: Headers;
  readonly bodies: Bodies;
  readonly executive: Executive;
  readonly pool: Pool;
  readonly onFault: SubstrateOptions["onFault"];
  private encodedMetadata?: Map<number, Uint8Array>;
  private openedStorage?: Storage;

  constructor(
    readonly embedded: EmbeddedChain,
    options: SubstrateOptions,
  ) {
    this.runtime = embedded.runtime;
    this.onFault = options.onFault;
    this.layout = new Layout(options, this.version);
    this.format = new ExtrinsicFormat(this.layout.call);
    this.headers = new Headers(this.runtime.blocks);
    this.bodies = new Bodies(this.runtime, this.format);
    this.executive = new Executive(this.runtime, this.layout, this.format, this.headers);
    this.pool = new Pool(embedded, this.executive, this.bodies);
    embedded.miner.extrinsics = this.pool;
    this.runtime.revive.setUploadCodeIndex(this.layout.callIndexOf("Revive", "upload_code"));
  }

  get storage(): Storage {
    return (this.openedStorage ??= new Storage(this));
  }

  metadata(version: number): Uint8Array | undefined {
    return (this.encodedMetadata ??= encodeMetadata(this.layout, APIS)).get(version);
  }

  /** By default the latest. */
  block(hash?: Hex): Block {
    const block = hash === undefined ? this.runtime.blocks.latest : this.headers.blockOf(hash);
    if (block !== undefined) return block;
    throw new RpcError(CLIENT_ERROR, `Client error: UnknownBlock: this chain has no block ${hash}.`);
  }

  viewOf(block: Block): View {
    return { chain: this, runtime: this.runtime, block };
  }

  /** Runs `work` on the state as the block left it, and keeps nothing. */
  at<T>(block: Block, work: (view: View) => T): T {
    return this.runtime.blocks.dryRunAt(block, () => work(this.viewOf(block)));
  }

  callApi(block: Block | "pending", name: string, encodedArgs: Uint8Array): Uint8Array {
    const method = API_METHODS.get(name);
    if (method === undefined) {
      throw new RpcError(CLIENT_ERROR, `Client error: Execution failed: Exported method ${quote(name)} is not found`);
    }
    let args: unknown;
    try {
      args = decodeExactly(codecOf(method.inputs), encodedArgs);
    } catch (error) {
      throw new RpcError(CLIENT_ERROR, `Client error: bad input for ${name}: ${(error as Error).message}.`);
    }
    const run = (view: View): Uint8Array => method.output.codec.enc(method.run(view, args));
    if (block === "pending") return this.runtime.blocks.dryRunAt(block, () => run(this.viewOf(this.block())));
    return method.isReplay ? run(this.viewOf(block)) : this.at(block, run);
  }

  decode(bytes: Uint8Array): Extrinsic {
    try {
      return this.format.decode(bytes);
    } catch (error) {
      throw new RpcError(BAD_EXTRINSIC_FORMAT, `Extrinsic has invalid format: ${(error as Error).message}.`);
    }
  }

  /** Gives the pool's ready extrinsics a block, unless blocks come by the clock or by hand. */
  async minePool(): Promise<void> {
    const { miner } = this.embedded;
    if (miner.isAutomining && this.pool.hasReady) await miner.mineWith(() => {});
  }
}
