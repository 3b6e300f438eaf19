import { expect } from "chai";

import { DEV_SUBSTRATE_ACCOUNTS } from "../../../plugin/chain/dev-accounts";
import { installedResolcs } from "../../../plugin/compiler";
import { skillMd } from "../../agents/folders";
import type { Stage } from "../stage";

const ALICE = DEV_SUBSTRATE_ACCOUNTS["//Alice"];
const TRUST_INSTALLED_RESOLC = { resolc: { version: installedResolcs(__dirname)[0].version } };

/** The stage's node is taken for a real one, and has no Ethereum port. Its state lasts from test to test. */
export function describeRealChain(stage: Stage): void {
  it("needs a confirmation for a sovereign agent, and for one that may call contracts", async () => {
    const { project } = stage;
    const nonce = await stage.nonceOf(ALICE);
    await project.fails(/will be sovereign[^]*pass --yes/, "register agents/judge --mode sovereign --salt king");
    await project.fails(/will be allowed contracts\.call[^]*pass --yes/, "register agents/free");
    expect(await stage.nonceOf(ALICE)).to.equal(nonce);
    const { endowment } = await project.json("register agents/free --mode sovereign --yes");
    expect(endowment).to.equal("1 THE");
    expect(await project.text("inspect Free")).to.match(/Owner +none/);
  });

  it("has blocks that nobody asked for, and was told which network reaches them", async () => {
    const { substrate, node } = stage;
    expect(node.output()).to.contain(`{ substrateUrl: "${node.substrateUrl}" }`);
    const next = (await substrate.getHead()) + 1;
    const blocks = substrate.followBlocks(next, AbortSignal.timeout(60_000))[Symbol.asyncIterator]();
    expect((await blocks.next()).value).to.include({ number: next });
  });

  it("guesses no layout for a skill", async () => {
    stage.project.write({ "agents/judge/skills/look/SKILL.md": skillMd() });
    await stage.project.fails(/has skills \(look\)[^]*--compiler/, "register agents/judge");
  });

  it("deploys, asks and reads with the Substrate key alone", async () => {
    const { project, node } = stage;
    await project.json("register agents/judge");
    if (TRUST_INSTALLED_RESOLC.resolc.version.startsWith("0.")) {
      await project.fails(/was compiled by resolc .* not deployed/, "deploy QuestionOracle Judge");
    }
    project.connect(node, TRUST_INSTALLED_RESOLC);
    await project.json("deploy QuestionOracle Judge");
    const { results } = await project.json("send QuestionOracle ask Well?");
    expect(await project.json(`read QuestionOracle answers ${results[0].requestId}`)).to.deep.equal({
      result: results[0].text,
    });
    expect(await project.json("request --agent Judge --prompt Well?")).to.include({ success: true });
    expect(await project.json("call --agent Judge --prompt Well?")).to.include({ success: true, run: "2" });
    expect(await project.json("account")).to.include({ ethereum: null });
    await project.fails(/no second account/, "fund --to ethereum --amount 1THE");
  });
}
