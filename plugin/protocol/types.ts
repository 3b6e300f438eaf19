export type Hex = `0x${string}`;

/** A 20-byte Ethereum address (H160). */
export type Address = Hex;

/** A 32-byte Substrate account. */
export type AccountId = Hex;

/** Substrate's two dimensions of cost: picoseconds of execution, and bytes of storage proof. */
export interface Weight {
  refTime: bigint;
  proofSize: bigint;
}
