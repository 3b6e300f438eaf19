import { expect } from "chai";

import { modelIdFromTag } from "../../plugin/protocol/agent-id";
import {
  decodeAgentHeader,
  decodeCompiledAgent,
  encodeCompiledAgent,
  InvalidPayloadError,
  MAX_PAYLOAD_BYTES,
  modelIdsOf,
  type TypeSpec,
} from "../../plugin/protocol/compiled-agent";
import { encodeHex, toBytes } from "../../plugin/protocol/hex";
import type { Hex } from "../../plugin/protocol/types";
import { mutations } from "../support/mutations";
import { sampleAgent, sampleSkill, sampleTool } from "./sample-agent";

const fullAgent = () =>
  sampleAgent({
    name: "\uFEFFJügé",
    tools: [sampleTool("web_fetch", "common"), { ...sampleTool("lookup", "byo"), parameters: "{}" }],
    skills: [sampleSkill("lookup")],
    schedule: { intervalBlocks: 600, allowParallel: true },
    nativeAllowlist: ["chain.balance"],
  });

describe("a CompiledAgent", () => {
  it("round-trips with every optional part", () => {
    expect(decodeCompiledAgent(encodeCompiledAgent(fullAgent()))).to.deep.equal(fullAgent());
  });

  it("is read from the middle of a larger buffer", () => {
    const padded = Buffer.from(`ff${encodeCompiledAgent(sampleAgent()).slice(2)}ff`, "hex");
    expect(decodeCompiledAgent(padded.subarray(1, -1))).to.deep.equal(sampleAgent());
  });

  it("lists each model once", () => {
    const { nodes } = sampleAgent();
    expect(modelIdsOf({ nodes: [...nodes, ...nodes] })).to.deep.equal([modelIdFromTag("claude-sonnet-4-6")]);
  });

  const edits: [what: string, edit: (payload: string) => string, reason: string][] = [
    ["trailing bytes", (payload) => `${payload}0000`, "2 bytes follow its end"],
    ["a long-form length", (payload) => payload.replace("0x14", "0x1500"), "canonical"],
    ["a boolean of 2", (payload) => payload.replace("0c312e3001", "0c312e3002"), "canonical"],
    ["bad UTF-8", (payload) => payload.replace("4a75", "c328"), "not UTF-8"],
    ["an unknown variant", (payload) => payload.replace("0d0714", "0e0714"), "unknown variant"],
    ["an unknown role", (payload) => payload.replace("696e697402", "696e697403"), "none of Model, Tool, Code"],
    ["a huge list", (payload) => `${payload.slice(0, -2)}01feffffff`, "a list claims 1073741823 items"],
    ["a skill in another layout", (payload) => `${payload.slice(0, -4)}04046104620000`, "layout that is not public"],
  ];
  for (const [what, edit, reason] of edits) {
    it(`is refused for ${what}`, () => {
      const payload = edit(encodeCompiledAgent(sampleAgent())) as Hex;
      expect(() => decodeCompiledAgent(payload)).to.throw(InvalidPayloadError, reason);
    });
  }

  it("is refused when cut anywhere", () => {
    const bytes = toBytes(encodeCompiledAgent(fullAgent()), "payload");
    for (let length = 0; length < bytes.length; length++) {
      expect(() => decodeCompiledAgent(bytes.subarray(0, length))).to.throw(InvalidPayloadError);
    }
  });

  it("is refused when too large or too deep, and the next one is still read", () => {
    expect(() => decodeCompiledAgent(new Uint8Array(MAX_PAYLOAD_BYTES + 1))).to.throw(InvalidPayloadError, "block");
    let inputSchema: TypeSpec = { tag: "String", value: undefined };
    for (let depth = 0; depth < 40; depth++) inputSchema = { tag: "Array", value: inputSchema };
    expect(() => decodeCompiledAgent(encodeCompiledAgent(sampleAgent({ inputSchema })))).to.throw("deeper than 32");
    expect(decodeCompiledAgent(encodeCompiledAgent(sampleAgent())).name).to.equal("Judge");
  });

  it("gives its header even when the rest is unreadable", () => {
    const payload = `${encodeCompiledAgent(sampleAgent()).slice(0, 60)}ff` as Hex;
    expect(decodeAgentHeader(payload)).to.include({ id: "Judge", version: 1, shipVersion: "1.0", active: true });
  });

  it("is accepted only as its own exact encoding", () => {
    let accepted = 0;
    for (const mutant of mutations(toBytes(encodeCompiledAgent(fullAgent()), "payload"), 4, 1000)) {
      let agent;
      try {
        agent = decodeCompiledAgent(mutant);
      } catch (error) {
        expect(error).to.be.instanceOf(InvalidPayloadError);
        continue;
      }
      expect(encodeCompiledAgent(agent)).to.equal(encodeHex(mutant));
      accepted++;
    }
    expect(accepted).to.be.within(1, 999);
  });
});
