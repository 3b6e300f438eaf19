import type { Address } from "../../protocol/types";
import { MissingKeyError } from "../substrate/errors";
import type { Substrate } from "../substrate/types";

/** The Substrate keys that stand in for Ethereum accounts. Each is known by its H160. */
export class Accounts {
  private readonly mappings = new Map<Substrate, Promise<void>>();

  constructor(private readonly getSigners: () => Substrate[]) {}

  async addresses(): Promise<Address[]> {
    return Promise.all(this.getSigners().map(async (signer) => (await signer.getSigner()).address));
  }

  async find(address: Address): Promise<Substrate | undefined> {
    return this.getSigners()[(await this.addresses()).indexOf(address.toLowerCase() as Address)];
  }

  async get(address: Address | undefined): Promise<Substrate> {
    const signer = address === undefined ? this.getSigners()[0] : await this.find(address);
    if (signer !== undefined) return signer;
    const known = (await this.addresses()).join(", ") || "none";
    throw new MissingKeyError(
      `No Substrate key here can sign as ${address ?? "the sender"}. The keys' addresses: ${known}.`,
    );
  }

  /** Maps the account unless it is mapped. Sends that start together share one mapping. */
  map(signer: Substrate): Promise<void> {
    const mapping = this.mappings.get(signer) ?? mapAccount(signer).finally(() => this.mappings.delete(signer));
    this.mappings.set(signer, mapping);
    return mapping;
  }
}

export async function isMapped(signer: Substrate): Promise<boolean> {
  const { address } = await signer.getSigner();
  return (await signer.query("Revive", "OriginalAccount", [address])) !== undefined;
}

async function mapAccount(signer: Substrate): Promise<void> {
  if (!(await isMapped(signer))) await signer.send("Revive", "map_account", {});
}
