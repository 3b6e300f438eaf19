import { ALREADY_IMPORTED } from "../../protocol/rpc-codes";
import type { Hex } from "../../protocol/types";
import {
  assertTheseusChain,
  ConnectionError,
  ExtrinsicFailedError,
  ExtrinsicPendingError,
  ExtrinsicRejectedError,
  RpcError,
} from "./errors";
import { hashExtrinsic } from "./extrinsic-hash";
import type { Signer } from "./keys";
import { poll } from "./poll";
import { extrinsicCodecs, SubstrateReader } from "./reader";
import type { Runtime } from "./runtime";
import { RECENT_BLOCKS, searchBack } from "./scan";
import type { ExtrinsicStatus, Identity, Inclusion, RpcRequest, SignedExtrinsic, Substrate } from "./types";

const INCLUSION_TIMEOUT = 180_000;

/** Gives the secret URI and the name of its source, or throws `MissingKeyError`. It is asked only to sign. */
export type GetKey = () => { secretUri: string; source: string };

/** `Substrate` over any transport: a socket, or the embedded chain's handler in this process. */
export class RpcSubstrate extends SubstrateReader implements Substrate {
  private signer?: Signer;
  private lastSend: Promise<unknown> = Promise.resolve();

  constructor(
    request: RpcRequest,
    pollInterval: number,
    private readonly getKey: GetKey,
    runtimes: Map<number, Runtime> = new Map(),
    /** The block of each extrinsic that was seen included. */
    private readonly seenIn: Map<Hex, number> = new Map(),
  ) {
    super(request, pollInterval, runtimes);
  }

  /** The same connection, signing with another key. */
  withKey(getKey: GetKey): Substrate {
    return new RpcSubstrate(this.request, this.pollInterval, getKey, this.runtimes, this.seenIn);
  }

  async getSigner(): Promise<Identity> {
    const { id, ss58, address } = this.loadSigner();
    return { id, ss58, address };
  }

  async sign(pallet: string, call: string, args: Record<string, unknown>): Promise<SignedExtrinsic> {
    const signer = this.loadSigner();
    const runtime = await this.getRuntime();
    assertTheseusChain(runtime.constant("Revive", "ChainId"));

    const encodedCall = runtime.encodeCall(pallet, call, args);
    const number = await this.getHead();
    const [hash, genesisHash, nonce] = await Promise.all([
      this.getBlockHash(number),
      this.getGenesisHash(),
      this.read("system_accountNextIndex", signer.ss58),
    ]);
    return extrinsicCodecs().signExtrinsic(
      { runtime, signer, nonce, genesisHash, birth: { number, hash } },
      encodedCall,
    );
  }

  async submit(extrinsic: SignedExtrinsic): Promise<Inclusion> {
    await this.broadcast(extrinsic);
    return this.waitForSuccess(extrinsic);
  }

  async send(pallet: string, call: string, args: Record<string, unknown>): Promise<Inclusion> {
    // The next nonce is known only once the node has the extrinsic before it.
    const sent = this.lastSend.then(async () => {
      const extrinsic = await this.sign(pallet, call, args);
      await this.broadcast(extrinsic);
      return extrinsic;
    });
    this.lastSend = sent.catch(() => undefined);
    return this.waitForSuccess(await sent);
  }

  getExtrinsicStatus(extrinsic: SignedExtrinsic): Promise<ExtrinsicStatus> {
    return this.track(extrinsic)();
  }

  async findExtrinsic(hash: Hex, depth: number = RECENT_BLOCKS): Promise<Inclusion | undefined> {
    const head = await this.getHead();
    const known = this.seenIn.get(hash);
    // It is looked up again, because a simulated chain may have gone back to a snapshot.
    if (known !== undefined) return known > head ? undefined : this.findInBlock(hash, known);
    return searchBack(head, depth, (number) => this.findInBlock(hash, number));
  }

  private loadSigner(): Signer {
    if (this.signer === undefined) {
      const { secretUri, source } = this.getKey();
      this.signer = (require("./keys") as typeof import("./keys")).createSigner(secretUri, source);
    }
    return this.signer;
  }

  private async broadcast({ bytes }: SignedExtrinsic): Promise<void> {
    try {
      await this.request("author_submitExtrinsic", [bytes]);
    } catch (error) {
      // Only the reply may be lost. The chain will tell.
      if (error instanceof ConnectionError && error.wasSent) return;
      if (!(error instanceof RpcError)) throw error;
      if (error.code === ALREADY_IMPORTED) return;
      const advice = /pay some fees/.test(error.message) ? ` Fund ${this.loadSigner().ss58}.` : "";
      throw new ExtrinsicRejectedError(`${error.message}.${advice}`, { cause: error });
    }
  }

  private async waitForSuccess(extrinsic: SignedExtrinsic): Promise<Inclusion> {
    const { hash, diesAt } = extrinsic;
    const getStatus = this.track(extrinsic);
    const look = () => getStatus().then((found) => (found.status === "pending" ? undefined : found));
    const found = await poll(look, this.pollInterval, AbortSignal.timeout(INCLUSION_TIMEOUT));
    if (found === undefined) throw new ExtrinsicPendingError(hash, diesAt);
    if (found.status !== "included") {
      throw new ExtrinsicRejectedError(
        `Extrinsic ${hash} will never be included: it expired, or another took its nonce. It is safe to send again.`,
      );
    }
    if (found.inclusion.failure !== undefined) throw new ExtrinsicFailedError(found.inclusion);
    return found.inclusion;
  }

  /** Gives a function that reads the extrinsic's status, and searches each block only once. */
  private track({ hash, signer, nonce, bornAt, diesAt }: SignedExtrinsic): () => Promise<ExtrinsicStatus> {
    let next = bornAt + 1;
    return async () => {
      const head = await this.getHead();
      for (; next <= Math.min(head, diesAt); next++) {
        const inclusion = await this.findInBlock(hash, next);
        if (inclusion !== undefined) return { status: "included", inclusion };
      }
      const account = await this.query("System", "Account", [signer], { at: await this.getBlockHash(head) });
      return { status: head >= diesAt || account.nonce > nonce ? "dead" : "pending" };
    };
  }

  private async findInBlock(hash: Hex, blockNumber: number): Promise<Inclusion | undefined> {
    const { hash: blockHash, extrinsics } = await this.getBlock(blockNumber);
    const index = extrinsics.findIndex((bytes) => hashExtrinsic(bytes) === hash);
    if (index === -1) return undefined;
    this.seenIn.set(hash, blockNumber);

    const events = (await this.getBlockEvents(blockNumber)).events.filter((event) => event.extrinsicIndex === index);
    const failed = events.find(({ pallet, name }) => pallet === "System" && name === "ExtrinsicFailed");
    const failure = failed && (await this.describeFailure(failed.fields.dispatch_error));
    return { hash, bytes: extrinsics[index], blockNumber, blockHash, index, events, failure };
  }
}
