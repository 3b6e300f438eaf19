import { encodeHex } from "../../protocol/hex";
import { CLIENT_ERROR } from "../../protocol/rpc-codes";
import { CALL_IN_NEXT_BLOCK } from "../../protocol/simulation";
import type { Hex } from "../../protocol/types";
import { BlockUnavailableError, ConnectionError, RpcError } from "./errors";
import { poll } from "./poll";
import type { Runtime } from "./runtime";
import type {
  At,
  Block,
  BlockEvents,
  CallOptions,
  ChainEvent,
  ChainValue,
  DecodedExtrinsic,
  DispatchFailure,
  ItemKind,
  RpcRequest,
} from "./types";

/** Version 15, as a SCALE u32: the first that describes runtime APIs. */
const METADATA_VERSION = "0x0f000000";
const KEYS_PER_PAGE = 500;

/** These and the metadata's codecs load on first use, since work over Ethereum RPC needs neither. */
export function extrinsicCodecs(): typeof import("./extrinsic") {
  return require("./extrinsic");
}

/** The reading half of `Substrate`. It holds no subscription, so a dropped socket or a rewound chain leaves it right. */
export class SubstrateReader {
  constructor(
    readonly request: RpcRequest,
    readonly pollInterval: number,
    /** By spec version. */
    protected readonly runtimes: Map<number, Runtime>,
  ) {}

  getGenesisHash(): Promise<Hex> {
    return this.getBlockHash(0);
  }

  async getHead(): Promise<number> {
    const { number } = await this.read("chain_getHeader", await this.read("chain_getFinalizedHead"));
    return Number(number);
  }

  async getBlockHash(number: number): Promise<Hex> {
    const hash = await this.read("chain_getBlockHash", number);
    if (hash === null) throw new BlockUnavailableError(`The node has no block ${number}.`);
    return hash;
  }

  async has(kind: ItemKind, owner: string, name: string): Promise<boolean> {
    return (await this.getRuntime()).has(kind, owner, name);
  }

  async describeCall(pallet: string, call: string): Promise<{ name: string; type: string }[]> {
    return (await this.getRuntime()).describeCall(pallet, call);
  }

  async encodeCall(pallet: string, call: string, args: Record<string, unknown>): Promise<Hex> {
    return encodeHex((await this.getRuntime()).encodeCall(pallet, call, args));
  }

  async describeFailure(error: ChainValue): Promise<DispatchFailure> {
    return (await this.getRuntime()).describeFailure(error);
  }

  async getConstant(pallet: string, name: string): Promise<ChainValue> {
    return (await this.getRuntime()).constant(pallet, name);
  }

  async query(pallet: string, item: string, keys: unknown[] = [], { at }: At = {}): Promise<ChainValue> {
    const storage = (await this.getRuntime(at)).storage(pallet, item);
    return storage.decodeValue(await this.read("state_getStorage", storage.encodeKey(keys), at));
  }

  async queryAll(pallet: string, item: string): Promise<{ keys: ChainValue[]; value: ChainValue }[]> {
    const at = await this.read("chain_getBlockHash");
    const { encodeKey, decodeKey, decodeValue } = (await this.getRuntime(at)).storage(pallet, item);
    const entries = [];
    let page: Hex[] = [];
    do {
      page = await this.read("state_getKeysPaged", encodeKey([]), KEYS_PER_PAGE, page.at(-1) ?? null, at);
      const [{ changes = [] } = {}] = page.length === 0 ? [] : await this.read("state_queryStorageAt", page, at);
      for (const [key, value] of changes) entries.push({ keys: decodeKey(key), value: decodeValue(value) });
    } while (page.length === KEYS_PER_PAGE);
    return entries;
  }

  async callApi(
    api: string,
    method: string,
    args: unknown[],
    { at, inNextBlock }: CallOptions = {},
  ): Promise<ChainValue> {
    const { input, decodeOutput } = (await this.getRuntime(at)).method(api, method, args);
    return decodeOutput(
      await this.read(inNextBlock ? CALL_IN_NEXT_BLOCK : "state_call", `${api}_${method}`, input, at),
    );
  }

  async getBlock(numberOrHash: number | Hex): Promise<Block> {
    const hash = typeof numberOrHash === "number" ? await this.getBlockHash(numberOrHash) : numberOrHash;
    const found = await this.read("chain_getBlock", hash);
    if (found === null) throw new BlockUnavailableError(`The node has no block ${hash}.`);
    return { ...found.block, hash, number: Number(found.block.header.number) };
  }

  async decodeExtrinsic(bytes: Hex): Promise<DecodedExtrinsic> {
    return extrinsicCodecs().decodeExtrinsic(await this.getRuntime(), bytes);
  }

  async replayBlock(api: string, method: string, number: number, args: unknown[]): Promise<ChainValue> {
    const block = await this.getBlock(number);
    const at = block.header.parentHash;
    const { input, decodeOutput } = (await this.getRuntime(at)).method(api, method, args, [
      extrinsicCodecs().encodeUnsealedBlock(block),
    ]);
    return decodeOutput(await this.read("state_call", `${api}_${method}`, input, at));
  }

  async getBlockEvents(number: number): Promise<BlockEvents> {
    const [parent, hash] = await Promise.all([this.getBlockHash(Math.max(number - 1, 0)), this.getBlockHash(number)]);
    // A block is executed by its parent's runtime, even the block that upgrades it.
    const { encodeKey, decodeValue } = (await this.getRuntime(parent)).storage("System", "Events");
    const records: ChainValue[] = decodeValue(await this.read("state_getStorage", encodeKey([]), hash));
    return { number, hash, events: records.map(toChainEvent) };
  }

  async *followBlocks(from: number, signal: AbortSignal): AsyncIterable<BlockEvents> {
    let head = -1;
    let firstGenesis: Hex | undefined;
    for (let number = from; !signal.aborted; number++) {
      const look = async (): Promise<BlockEvents | undefined> => {
        const genesis = await this.getGenesisHash();
        if (genesis !== (firstGenesis ??= genesis)) {
          throw new BlockUnavailableError(
            `The node was restarted or wiped before block ${number}, and now has another chain. ` +
              "Register the agents and deploy the contracts again, and then start over.",
          );
        }
        if (number > head) head = await this.getHead();
        return number > head ? undefined : this.getBlockEvents(number);
      };
      const block = await poll(look, this.pollInterval, signal);
      if (block !== undefined && !signal.aborted) yield block;
    }
  }

  protected async getRuntime(at?: Hex): Promise<Runtime> {
    const version = await this.read("state_getRuntimeVersion", at);
    let runtime = this.runtimes.get(version.specVersion);
    if (runtime === undefined) {
      const metadata = await this.read("state_call", "Metadata_metadata_at_version", METADATA_VERSION, at);
      const { Runtime } = require("./runtime") as typeof import("./runtime");
      runtime = new Runtime(metadata === "0x00" ? await this.read("state_getMetadata", at) : metadata, version);
      this.runtimes.set(version.specVersion, runtime);
    }
    return runtime;
  }

  /** For methods that change nothing, which may be asked again if an idle socket turns out to have dropped. */
  protected async read(method: string, ...params: unknown[]): Promise<ChainValue> {
    const given = params.filter((param) => param !== undefined);
    try {
      return await this.request(method, given);
    } catch (error) {
      if (error instanceof ConnectionError && error.wasSent) return this.request(method, given);
      if (error instanceof RpcError && error.code === CLIENT_ERROR && /discarded/i.test(error.message)) {
        throw new BlockUnavailableError(
          "The node has pruned the state of a block that is needed, as nodes do after 256 blocks. Use an archive node.",
          { cause: error },
        );
      }
      throw error;
    }
  }
}

function toChainEvent({ phase, event }: ChainValue): ChainEvent {
  const extrinsicIndex = phase.type === "ApplyExtrinsic" ? phase.value : undefined;
  return { pallet: event.type, name: event.value.type, fields: event.value.value, extrinsicIndex };
}
