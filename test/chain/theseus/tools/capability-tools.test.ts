import { expect } from "chai";
import hre from "hardhat";
import { ToolError } from "hardhat-theseus/client";

import { NATIVE_TOOL_NAMES } from "../../../../plugin/protocol/native-tools";
import { isolateTests, rejection } from "../../../support/callbacks";
import { act, refusal, registerActor, use } from "./support";

const DIRECTORY = "test/chain/theseus/tools/researcher";
const ALWAYS = ["capabilities.list", "capabilities.describe", "capabilities.search"];
const namesOffered = async (tools) => (await tools.list()).map(({ name }) => name);

describe("what a run may call", () => {
  const supplied = {
    web_search: ({ q }) => [`about ${q}`],
    quote: async ({ symbol }) => ({ symbol, price: 5n }),
    clock: () => "noon",
  };
  const registerResearcher = (tools = supplied) => hre.theseus.registerAgent(DIRECTORY, { tools, delayBlocks: 1 });
  isolateTests();

  it("is all 31 native tools when there is no allowlist, each with a schema", async () => {
    const offered = await act(await registerActor(), (tools) => tools.list());
    expect(offered.map(({ name }) => name))
      .to.deep.equal(NATIVE_TOOL_NAMES)
      .and.to.have.length(31);
    for (const { parameters } of offered) expect(parameters).to.include({ type: "object" });
    const { parameters } = offered.find(({ name }) => name === "tokens.transfer");
    expect(parameters.required).to.deep.equal(["asset_id", "to", "amount"]);
    expect(parameters.properties.amount.type).to.equal("string");
  });

  it("is only capabilities.* under an empty allowlist, which describing does not lift", async () => {
    const agent = await registerActor("Bare", {}, { nativeTools: [] });
    expect(await act(agent, namesOffered)).to.deep.equal(ALWAYS);
    expect(await refusal(agent, "chain.balance")).to.contain("not in the agent's allowlist");
    expect(await refusal(agent, "capabilities.describe", { name: "chain.balance" })).to.contain("allowlist");
  });

  it("grows past the allowlist under describeUnlocksTools", async () => {
    await hre.theseus.assume({ describeUnlocksTools: true });
    const agent = await registerActor("Bare", {}, { nativeTools: [] });
    const result = await act(agent, async (tools) => {
      await rejection(tools.call("chain.evm_address"), "ToolError");
      await tools.call("capabilities.describe", { name: "chain.evm_address" });
      return tools.call("chain.evm_address");
    });
    expect(result).to.deep.equal({ address: agent.address });
  });

  it("includes a skill's tools from the round after it is described, for that run only", async () => {
    const agent = await registerResearcher();
    await act(agent, async (tools) => {
      const before = ["chain.balance", ...ALWAYS, "offchain.web_search", "clock"];
      expect(await namesOffered(tools)).to.deep.equal(before);
      const [skill, early] = await Promise.all([
        tools.call("capabilities.describe", { name: "quoting" }),
        rejection(tools.call("quote", { symbol: "ETH" }), "ToolError"),
      ]);
      expect(skill).to.deep.include({ class: "skill", instructions: "Quote in dollars.", allowed_tools: ["quote"] });
      expect(early.message).to.contain("is not active");
      expect(await namesOffered(tools)).to.have.members([...before, "quote"]);
      expect(await tools.call("quote", { symbol: "ETH" })).to.deep.equal({ symbol: "ETH", price: "5" });
    });
    expect(await refusal(agent, "quote")).to.contain("is not active");
    expect(await refusal(agent, "quoting")).to.contain("is a skill");
  });

  it("capabilities.describe gives a tool's schema and activates it", async () => {
    const agent = await registerResearcher();
    await act(agent, async (tools) => {
      const { parameters } = await tools.call("capabilities.describe", { name: "quote" });
      expect(parameters.required).to.deep.equal(["symbol"]);
      expect(await namesOffered(tools)).to.contain("quote");
    });
    expect(await refusal(agent, "capabilities.describe", { name: "quotes" })).to.contain('Did you mean "quote"?');
  });

  it("capabilities.list tags each tool and skill", async () => {
    const agent = await registerResearcher();
    const { capabilities } = await use(agent, "capabilities.list");
    expect(capabilities.map((each) => `${each.name} ${each.class} ${each.status}`)).to.include.members([
      "chain.balance native active",
      "chain.transfer native unavailable",
      "offchain.web_search common active",
      "offchain.web_fetch common unavailable",
      "quote byo inactive",
      "clock byo active",
      "quoting skill inactive",
    ]);
    expect(await refusal(agent, "capabilities.list", [])).to.contain("must be an object");
  });

  it("capabilities.search ranks by keyword", async () => {
    const agent = await registerResearcher();
    const { capabilities } = await use(agent, "capabilities.search", { query: "QUOTE price" });
    expect(capabilities.map(({ name }) => name)).to.deep.equal(["quote", "quoting"]);
    expect(await refusal(agent, "capabilities.search", { query: " " })).to.contain("query must have a keyword");
  });

  it("reaches a common tool by either name, if the test supplied it", async () => {
    const agent = await registerResearcher();
    for (const name of ["web_search", "offchain.web_search"])
      expect(await use(agent, name, { q: "rain" })).to.deep.equal(["about rain"]);
    expect(await refusal(agent, "web_fetch")).to.contain("Pass a function for it in the tools option");
  });

  it("takes a supplied tool's ToolError as a refusal, and any other exception as a broken test", async () => {
    const [bug, fail] = [new TypeError("bug"), (error) => () => Promise.reject(error)];
    const agent = await registerResearcher({ web_search: fail(new ToolError("rate limited")), clock: fail(bug) });
    expect(await refusal(agent, "web_search")).to.contain("rate limited");
    expect(await rejection(use(agent, "clock"))).to.equal(bug);
  });

  it("refuses a function for a tool that the agent does not declare", async () => {
    const error = await rejection(registerResearcher({ websearch() {} }), "InvalidArgumentError");
    expect(error.message).to.contain('Did you mean "web_search"?');
    await rejection(registerResearcher({ clock: "noon" }), "InvalidArgumentError");
  });

  it("is told with the agent's definition and the step limit", async () => {
    const { definition, maxSteps, trigger } = await act(await registerResearcher(), (_tools, run) => run);
    expect(definition).to.include({ name: "Researcher", systemPrompt: "You research.", model: "gpt-5.1" });
    expect([definition.skills[0].name, maxSteps, trigger]).to.deep.equal(["quoting", 64, "Extrinsic"]);
  });
});
