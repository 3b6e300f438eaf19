import { expect } from "chai";

import { DEV_ADDRESSES, DEV_SUBSTRATE_ACCOUNTS } from "../../../plugin/chain/dev-accounts";
import { accountIdToSs58, encodeAgentInput, parseWei, PLANCK_PER_THE } from "../../../plugin/client";
import { callNode } from "../../support/node";
import type { Stage } from "../stage";

const ALICE = DEV_SUBSTRATE_ACCOUNTS["//Alice"];
const [SENDER, SELLER] = DEV_ADDRESSES;

export function describeContractTasks(stage: Stage): void {
  describe("deploy, send and read", () => {
    const deployEscrow = () => stage.project.json(`deploy ArbitratedEscrow 0x${"11".repeat(32)} ${SELLER} 1_0`);

    it("pass arguments and an exact value", async () => {
      const { project, node } = stage;
      const { address } = await deployEscrow();
      const { events, requestIds } = await project.json(
        `send ArbitratedEscrow open ${SELLER} --value 1.000000000000000001THE`,
        "A bike",
      );
      expect(events[0].text).to.contain('"A bike"');
      expect(requestIds).to.deep.equal([]);
      expect(BigInt(await callNode(node.ethUrl, "eth_getBalance", address, "latest"))).to.equal(10n ** 18n + 1n);
      expect(await project.text("read ArbitratedEscrow evidenceBlocks")).to.equal("10\n");
      expect((await project.json(`read ArbitratedEscrow deals 0 --at ${address}`)).result).to.include(
        String(10n ** 18n + 1n),
      );
    });

    it("send follows each request that it makes, and fails with a callback that reverts", async () => {
      const { project } = stage;
      const judge = await project.json("register agents/judge");
      await stage.respond(judge, ({ prompt }) => prompt.toUpperCase());
      const { address } = await project.json("deploy SpecConsumer");
      const inputs = JSON.stringify(["a", "b"].map((prompt) => encodeAgentInput({ prompt })));
      const terms = JSON.stringify({
        callback: address,
        value: 0,
        refTime: 1e11,
        proofSize: 2e6,
        deposit: "5000000000000",
        ttl: 50,
      });
      const { results } = await project.json("send SpecConsumer ask Judge", inputs, terms);
      expect(results.map(({ text }) => text)).to.deep.equal(["A", "B"]);
      expect(await project.json("read SpecConsumer outputs 1")).to.deep.equal({ result: "0x42" });

      await project.json("send SpecConsumer setMode 2 0");
      await project.fails(/reverted: Refused\(2, "no"\)/, "send SpecConsumer ask Judge", inputs, terms);
      expect(project.records("journal")).to.deep.equal([]);
    });

    it("never call what took a recorded address after the chain was wiped", async () => {
      const { project, node, substrate } = stage;
      const { address } = await deployEscrow();
      const [path] = project.records("contracts");
      const record = project.read(path);
      await callNode(node.substrateUrl, "hardhat_reset");
      expect(await project.json("deploy SpecConsumer")).to.include({ address });
      project.write({ [path]: record });
      await project.fails(
        /is gone: the chain has been reset/,
        `send ArbitratedEscrow open ${SELLER} terms --value 1THE`,
      );
      expect(await substrate.getHead()).to.equal(1);
    });

    it("refuse bad input before they send", async () => {
      const { project, node } = stage;
      await deployEscrow();
      await project.fails(/takes 1 argument, not 0/, "deploy QuestionOracle");
      await project.fails(/must be 0x and 64 hex digits/, "deploy QuestionOracle 0x11");
      await project.fails(/A bytes32 is hex or an agent/, "deploy QuestionOracle nobody");
      await project.fails(/abstract or an interface/, "deploy AgentConsumer");
      await project.fails(/is not payable/, "deploy SpecConsumer --value 1THE");
      await project.fails(/Did you mean "QuestionOracle"/, "deploy QuestionOracel");
      await project.fails(/Did you mean "concede"/, "send ArbitratedEscrow conceed 0");
      await project.fails(/changes nothing/, "send ArbitratedEscrow evidenceBlocks");
      await project.fails(/The call reverts: \w+\(.*Nothing was sent/, "send ArbitratedEscrow concede 7");
      await project.fails(/"1" has no unit/, `send ArbitratedEscrow open ${SELLER} terms --value 1`);
      await project.fails(/Fund it first/, `send ArbitratedEscrow open ${SELLER} terms --value 9000000000THE`);
      await project.fails(/no contract at/, `read ArbitratedEscrow deals 0 --at ${SELLER}`);
      await project.fails(/is not an address/, "read ArbitratedEscrow deals 0 --from me");
      await project.fails(/hardhat node/, "read ArbitratedEscrow deals 0 --network theseus-embedded");
      expect(await callNode(node.ethUrl, "eth_getTransactionCount", SENDER, "latest")).to.equal("0x1");
    });
  });

  describe("account and fund", () => {
    it("show both identities, and move THE each way", async () => {
      const { project } = stage;
      project.variables = { THESEUS_ETH_KEY: `0x${"42".repeat(32)}`, THESEUS_SUBSTRATE_KEY: "" };
      const before = await project.json("account");
      expect(before.substrate).to.include({ ss58: accountIdToSs58(ALICE), isMapped: false });
      expect(before.ethereum).to.include({ balance: "0 THE" });

      await project.json("fund --to ethereum --amount 10THE");
      await project.json("fund --to substrate --amount 3THE");
      const { substrate, ethereum } = await project.json("account");
      expect(substrate.isMapped).to.equal(true);
      const inThe = (amount) => Number(parseWei(amount) / 10n ** 12n) / 1e6;
      expect(inThe(ethereum.balance)).to.be.within(6.9, 7);
      expect(inThe(before.substrate.balance) - inThe(substrate.balance)).to.be.within(7, 7.5);
      expect((await project.run("account")).output)
        .to.contain(ethereum.address)
        .and.not.contain("4242");
    });

    it("fund pays an agent through its account, mapped or not", async () => {
      await stage.simulation.setAssumptions({ agentMapped: false });
      const { id, ss58 } = await stage.project.json("register agents/free --endowment 1THE");
      expect(await stage.project.text("fund --agent Free --amount", "1.5 the")).to.match(
        new RegExp(`^Sent 1.5 THE .* to ${ss58}`),
      );
      expect(await stage.balanceOf(id)).to.equal((25n * PLANCK_PER_THE) / 10n);
    });

    it("refuse bad input, and never repeat a key", async () => {
      const { project } = stage;
      await project.fails(/Give one of/, "fund --amount 1THE");
      await project.fails(/Give one of/, "fund --amount 1THE --to ethereum --agent Judge");
      await project.fails(/--to must be one of/, "fund --amount 1THE --to bob");
      await project.fails(/has a comma/, "fund --amount 1,5THE --to ethereum");
      await project.fails(/is zero/, "fund --amount 0 --to ethereum");
      project.variables.THESEUS_SUBSTRATE_KEY = "hunter2 is my phrase";
      expect((await project.fails(/THESEUS_SUBSTRATE_KEY is neither/, "account")).output).not.to.contain("hunter2");
      expect(await stage.nonceOf(ALICE)).to.equal(0);
    });
  });
}
