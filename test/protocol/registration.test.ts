import { expect } from "chai";

import type { CompiledAgent } from "../../plugin/protocol/compiled-agent";
import { NATIVE_TOOL_NAMES } from "../../plugin/protocol/native-tools";
import { findRegistrationError } from "../../plugin/protocol/registration";
import { sampleAgent, sampleSkill, sampleTool } from "./sample-agent";

const schedule = { intervalBlocks: 10, allowParallel: false };
const errorOf = (parts: Partial<CompiledAgent>) => findRegistrationError(sampleAgent(parts), "managed")?.name;

describe("the checks at registration", () => {
  it("pass the standard agent, with all 31 native tools or none", () => {
    expect(new Set(NATIVE_TOOL_NAMES).size).to.equal(31);
    for (const nativeAllowlist of [undefined, [], [...NATIVE_TOOL_NAMES]]) {
      expect(errorOf({ nativeAllowlist })).to.equal(undefined);
    }
  });

  it("refuse a broken graph", () => {
    expect(errorOf({ nodes: [] })).to.equal("EmptyNodes");
    expect(errorOf({ entry: 4 })).to.equal("InvalidEntry");
    expect(errorOf({ nodes: sampleAgent().nodes.slice(0, 3) })).to.equal("InvalidEntry");
  });

  it("refuse a schedule only for a managed agent", () => {
    expect(errorOf({ schedule })).to.equal("ManagedAgentCannotSchedule");
    expect(findRegistrationError(sampleAgent({ schedule }), "autonomous")).to.equal(undefined);
    expect(findRegistrationError(sampleAgent({ schedule }), "sovereign")).to.equal(undefined);
  });

  it("refuse an unknown or a 33rd native tool", () => {
    expect(errorOf({ nativeAllowlist: ["chain.balanse"] })).to.equal("NativeAllowlistContainsUnknown");
    expect(errorOf({ nativeAllowlist: Array(32).fill("abi.encode") })).to.equal(undefined);
    expect(errorOf({ nativeAllowlist: Array(33).fill("abi.encode") })).to.equal("TooManyNativeAllowlistEntries");
  });

  it("refuse a tool with a native tool's name", () => {
    expect(errorOf({ tools: [sampleTool("chain.balance", "byo")] })).to.equal("ToolNameCollidesWithNative");
  });

  it("let a skill name only the tools that its agent has", () => {
    const has = {
      tools: [sampleTool("web_fetch", "common"), sampleTool("own", "byo")],
      nativeAllowlist: ["abi.encode"],
    };
    const skill = sampleSkill("web_fetch", "offchain.web_fetch", "own", "abi.encode", "capabilities.list");
    expect(errorOf({ ...has, skills: [skill] })).to.equal(undefined);
    for (const tool of ["web_search", "offchain.own", "contracts.call"]) {
      expect(errorOf({ ...has, skills: [sampleSkill(tool)] })).to.equal("SkillReferencesUnknownTool");
    }
  });
});
