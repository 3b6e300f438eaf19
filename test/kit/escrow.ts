import hre from "hardhat";

/** `ArbitratedEscrow.Stage`. */
export enum Stage {
  Unknown,
  Open,
  Disputed,
  Arbitrating,
  Escalated,
  PaidToBuyer,
  PaidToSeller,
}

export async function deployEscrow(evidenceBlocks: number) {
  const [stranger, buyer, seller, arbiter] = await hre.viem.getWalletClients();
  const agent = await hre.theseus.registerAgent("agents/arbiter", { respond: hre.theseus.inject.manual() });
  const escrow = await hre.viem.deployContract("ArbitratedEscrow", [agent.id, arbiter.account.address, evidenceBlocks]);
  const chain = await hre.viem.getPublicClient();
  const dealAt = async (dealId: bigint) => {
    const [, stage, attempts, evidenceDeadline] = await escrow.read.deals([dealId]);
    return { stage: stage as Stage, attempts, evidenceDeadline };
  };

  return {
    escrow,
    agent,
    chain,
    dealAt,
    stranger: stranger.account,
    buyer: buyer.account,
    seller: seller.account,
    arbiter: arbiter.account,
  };
}

export type EscrowFixture = Awaited<ReturnType<typeof deployEscrow>>;
