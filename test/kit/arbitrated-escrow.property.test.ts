import { expect } from "chai";
import hre from "hardhat";
import { seededRandom } from "../support/random";
import { deployEscrow, type EscrowFixture, Stage } from "./escrow";
import { isolateTests, mineUntilNextIs, revertOf, snapshot, timeOut } from "./support";

const STEPS = 250;
const PAYEE = "0x00000000000000000000000000000000000b0b00";

type Party = "buyer" | "seller";
const PARTIES = ["buyer", "seller"] as const;

/** What the escrow should hold, worked out apart from it. */
interface Model {
  deals: { amount: bigint; stage: Stage; attempts: number }[];
  /** `ended` is the chain's side of a request, and `settled` the contract's. */
  requests: { id: bigint; deal: number; deadline: bigint; ended: boolean; settled: boolean }[];
  owed: Record<Party, bigint>;
  withdrawn: bigint;
}

/** Each method does one thing to the escrow, allowed or not, and checks that it was taken or refused as it should be. */
class Walk {
  model: Model = { deals: [], requests: [], owed: { buyer: 0n, seller: 0n }, withdrawn: 0n };

  constructor(private readonly fixture: EscrowFixture) {}

  async open(amount: bigint) {
    const { escrow, buyer, seller } = this.fixture;
    await escrow.write.open([seller.address, "Terms."], { account: buyer, value: amount });
    this.model.deals.push({ amount, stage: Stage.Open, attempts: 0 });
  }

  async dispute(deal: number, party: Party) {
    const sent = this.fixture.escrow.write.dispute([BigInt(deal)], { account: this.fixture[party] });
    if (await this.takenIn(deal, [Stage.Open], sent)) this.model.deals[deal].stage = Stage.Disputed;
  }

  async concede(deal: number, party: Party) {
    const sent = this.fixture.escrow.write.concede([BigInt(deal)], { account: this.fixture[party] });
    const unpaid = [Stage.Open, Stage.Disputed, Stage.Arbitrating, Stage.Escalated];
    if (await this.takenIn(deal, unpaid, sent)) this.award(deal, party === "buyer" ? "seller" : "buyer");
  }

  async arbitrate(deal: number) {
    const { escrow } = this.fixture;
    const sent = escrow.write.arbitrate([BigInt(deal)]);
    if (!(await this.takenIn(deal, [Stage.Disputed], sent))) return;
    const { requestId: id } = await hre.theseus.getRequest(sent);
    const deadline = await escrow.read.agentRequestDeadline([id]);
    this.model.requests.push({ id, deal, deadline, ended: false, settled: false });
    this.model.deals[deal].stage = Stage.Arbitrating;
    this.model.deals[deal].attempts++;
  }

  async rule(deal: number, winner: Party) {
    const { escrow, arbiter } = this.fixture;
    const sent = escrow.write.rule([BigInt(deal), winner === "buyer"], { account: arbiter });
    if (await this.takenIn(deal, [Stage.Escalated], sent)) this.award(deal, winner);
  }

  async answer(request: Model["requests"][number], reply: Party | "unclear" | "failure") {
    const failure = hre.theseus.inject.failedRun("BUYER");
    const isLate = (await this.fixture.chain.getBlockNumber()) >= request.deadline;
    const sent = hre.theseus.answerRequest(request.id, reply === "failure" ? failure : `RULING: ${reply}`);
    request.ended = true;
    if (!(await this.taken(!request.settled && !isLate, sent, "AgentRequestNotPending"))) return;
    this.settle(request, reply === "buyer" || reply === "seller" ? reply : undefined);
  }

  async timeOut(request: Model["requests"][number]) {
    const sent = timeOut(this.fixture.escrow, request.id);
    if (await this.taken(!request.settled, sent, "AgentRequestNotOverdue")) this.settle(request);
  }

  async withdraw(party: Party) {
    await this.fixture.escrow.write.withdraw([PAYEE], { account: this.fixture[party] });
    this.model.withdrawn += this.model.owed[party];
    this.model.owed[party] = 0n;
  }

  async check() {
    const { escrow, chain, dealAt } = this.fixture;
    const { deals, owed, withdrawn } = this.model;
    for (const [index, { stage, attempts }] of deals.entries()) {
      expect(await dealAt(BigInt(index)), `deal ${index}`).to.include({ stage, attempts });
    }
    for (const party of PARTIES) expect(await escrow.read.owed([this.fixture[party].address])).to.equal(owed[party]);
    const deposited = deals.reduce((sum, { amount }) => sum + amount, 0n);
    expect(await chain.getBalance(escrow)).to.equal(deposited - withdrawn);
    expect(await chain.getBalance({ address: PAYEE })).to.equal(withdrawn);
  }

  /** Ends every deal with no help from the agent or from the party that loses. */
  async finish() {
    for (const [index, deal] of this.model.deals.entries()) {
      await this.dispute(index, "seller");
      while (deal.stage === Stage.Disputed || deal.stage === Stage.Arbitrating) {
        await this.arbitrate(index);
        await this.timeOut(this.model.requests.findLast((request) => request.deal === index)!);
      }
      await this.rule(index, "seller");
    }
    for (const party of PARTIES) await this.withdraw(party);
  }

  private settle(request: Model["requests"][number], winner?: Party) {
    request.settled = true;
    const deal = this.model.deals[request.deal];
    if (deal.stage !== Stage.Arbitrating) return;
    if (winner !== undefined) this.award(request.deal, winner);
    else deal.stage = deal.attempts < 3 ? Stage.Disputed : Stage.Escalated;
  }

  private award(deal: number, winner: Party) {
    this.model.owed[winner] += this.model.deals[deal].amount;
    this.model.deals[deal].stage = winner === "buyer" ? Stage.PaidToBuyer : Stage.PaidToSeller;
  }

  private takenIn(deal: number, stages: Stage[], sent: Promise<unknown>) {
    return this.taken(stages.includes(this.model.deals[deal].stage), sent, "WrongStage");
  }

  private async taken(allowed: boolean, sent: Promise<unknown>, refusal: string) {
    if (allowed) await sent;
    else expect((await revertOf(this.fixture.escrow.abi, sent))[0]).to.equal(refusal);
    return allowed;
  }
}

describe("ArbitratedEscrow under random use", () => {
  isolateTests();

  for (const [seed, callbackSender] of (["agent", "precompile", "requester", "root"] as const).entries()) {
    it(`settles nothing twice, and loses and strands no funds (seed ${seed}, sender ${callbackSender})`, async () => {
      await hre.theseus.assume({ callbackSender });
      const fixture = await deployEscrow(0);
      const random = seededRandom(seed);
      const walk = new Walk(fixture);
      const saved: { model: Model; restore: () => Promise<void> }[] = [];

      const recent = <T>(items: T[]) => random.pick(items.slice(-3));
      /** Mostly a deal at a stage where the action is allowed, so that the walk gets somewhere. */
      const deal = (stage?: Stage) => {
        const all = [...walk.model.deals.keys()];
        const ready = all.filter((index) => walk.model.deals[index].stage === stage);
        return recent(ready.length > 0 && random.below(5) > 0 ? ready : all);
      };
      const party = () => random.pick(PARTIES);
      const withRequest = (pool: Model["requests"], act: (request: Model["requests"][number]) => Promise<void>) =>
        pool.length > 0 ? act(recent(pool)) : undefined;
      const open = () => walk.open(BigInt(1 + random.below(1e9)) * 999_999_937n);
      const answer = () =>
        withRequest(
          walk.model.requests.filter(({ ended }) => !ended),
          (request) => walk.answer(request, random.pick([party(), "unclear", "failure"] as const)),
        );
      const rewind = async () => {
        const [earlier] = saved.splice(-1);
        await earlier?.restore();
        walk.model = earlier?.model ?? walk.model;
      };
      const weightedActions: [number, () => unknown][] = [
        [4, open],
        [5, () => walk.dispute(deal(Stage.Open), party())],
        [9, () => walk.arbitrate(deal(Stage.Disputed))],
        [9, answer],
        [2, () => withRequest(walk.model.requests, (request) => walk.timeOut(request))],
        [1, async () => mineUntilNextIs((await fixture.chain.getBlockNumber()) + BigInt(random.below(1200)))],
        [1, () => walk.concede(deal(), party())],
        [2, () => walk.rule(deal(Stage.Escalated), party())],
        [1, () => walk.withdraw(party())],
        [3, async () => saved.push({ model: structuredClone(walk.model), restore: await snapshot() })],
        [1, rewind],
      ];
      const actions = weightedActions.flatMap(([weight, action]) => Array<typeof action>(weight).fill(action));

      const stagesSeen = new Set<Stage>();
      await open();
      for (let step = 0; step < STEPS; step++) {
        await random.pick(actions)();
        await walk.check();
        for (const { stage } of walk.model.deals) stagesSeen.add(stage);
      }
      expect(stagesSeen.size, "the stages that the walk reached").to.equal(6);
      expect(walk.model.requests.length).to.be.above(10);
      await walk.finish();
      await walk.check();
      expect(await fixture.chain.getBalance(fixture.escrow)).to.equal(0n);
    }).timeout(120_000);
  }
});
