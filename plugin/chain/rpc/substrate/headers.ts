import { blake2b256 } from "../../../protocol/blake2";
import { ZERO_HASH } from "../../../protocol/hex";
import type { Hex } from "../../../protocol/types";
import type { Block, Blocks } from "../../ledger/blocks";
import { header as headerType, type Header } from "./types";

/** How far back one look-up hashes. `hardhat_mine` can add a billion blocks that nobody will ask for. */
const MAX_UNHASHED_ANCESTORS = 4096;

export interface SealedHeader {
  header: Header;
  encoded: Uint8Array;
  hash: Hex;
}

/**
 * Substrate's headers for the chain's blocks, made on demand. Clients hash a header themselves, so a block's hash here
 * is not the one that Ethereum RPC shows, just as on a real node. There is no trie: that hash stands in for both roots.
 */
export class Headers {
  private readonly byEthHash = new Map<Hex, SealedHeader>();
  private readonly ethHashes = new Map<Hex, Hex>();

  constructor(private readonly blocks: Blocks) {}

  /** The block must exist. */
  at(number: number): SealedHeader {
    const unhashed: Hex[] = [];
    let parent: SealedHeader | undefined;
    while (unhashed.length <= Math.min(number, MAX_UNHASHED_ANCESTORS)) {
      const ethHash = this.blocks.hashOf(number - unhashed.length) as Hex;
      if ((parent = this.byEthHash.get(ethHash)) !== undefined) break;
      unhashed.push(ethHash);
    }
    for (let age = unhashed.length - 1; age >= 0; age--) parent = this.seal(number - age, unhashed[age], parent);
    return parent as SealedHeader;
  }

  /** Undefined for a block that a revert to a snapshot has removed. */
  blockOf(hash: Hex): Block | undefined {
    return this.blocks.getByHash(this.ethHashes.get(hash) ?? hash);
  }

  private seal(number: number, ethHash: Hex, parent: SealedHeader | undefined): SealedHeader {
    const header: Header = {
      parent_hash: parent?.hash ?? this.blocks.hashOf(number - 1) ?? ZERO_HASH,
      number,
      state_root: ethHash,
      extrinsics_root: ethHash,
      digest: { logs: [] },
    };
    const encoded = headerType.codec.enc(header);
    const sealed = { header, encoded, hash: blake2b256(encoded) };
    this.byEthHash.set(ethHash, sealed);
    this.ethHashes.set(sealed.hash, ethHash);
    return sealed;
  }
}
