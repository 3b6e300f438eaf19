import path from "node:path";

import { expect } from "chai";

import { type ForeignPayloadOptions, InvalidAgentError, readPayloadFile } from "../../plugin/agents";
import { hashPayload } from "../../plugin/protocol/agent-id";
import { encodeCompiledAgent } from "../../plugin/protocol/compiled-agent";
import { sampleAgent, sampleSkill } from "../protocol/sample-agent";
import { useFolders } from "./folders";

describe("a payload file", () => {
  const { folder } = useFolders();
  const read = (content: string | Uint8Array, options?: ForeignPayloadOptions) =>
    readPayloadFile(path.join(folder({ payload: content }), "payload"), options);
  const payload = encodeCompiledAgent(sampleAgent({ nativeAllowlist: ["abi.encode"] }));
  const digits = payload.slice(2);

  it("is binary, or hex as people save it", () => {
    const wrapped = `\uFEFF${digits.toUpperCase().replace(/.{60}/g, "$&\r\n")}`;
    for (const content of [Buffer.from(digits, "hex"), `${payload}\n`, wrapped]) {
      expect(read(content)).to.deep.include({
        payload,
        compiledHash: hashPayload(payload),
        name: "Judge",
        nativeTools: ["abi.encode"],
        warnings: [],
      });
    }
  });

  it("is refused when it holds something else", () => {
    for (const content of [payload.slice(0, -1), `{"scaleHex":"${payload}"}`]) {
      expect(() => read(content)).to.throw(InvalidAgentError, "not whole bytes of hex");
    }
    const utf16 = [payload, `\uFEFF${payload}`].map((text) => Buffer.from(text, "utf16le"));
    for (const content of ["", "0x1234", Buffer.alloc(100), ...utf16]) {
      expect(() => read(content)).to.throw(InvalidAgentError, "not an agent's payload");
    }
  });

  it("gets the chain's checks", () => {
    expect(() => read(encodeCompiledAgent(sampleAgent({ nodes: [] })))).to.throw(InvalidAgentError, "EmptyNodes");
  });

  it("in a layout that is not public goes only to a real chain, with a warning", () => {
    const foreign = `${encodeCompiledAgent(sampleAgent()).slice(0, -4)}04046104620000`;
    const result = read(foreign);
    expect(result).to.include({ payload: foreign, name: "Judge", nativeTools: "unknown" });
    expect(result.warnings.join()).to.include("may allow any native tool");
    expect(() => read(foreign, { simulated: true })).to.throw(InvalidAgentError, "register the agent's directory");
  });

  it("in the simulated chain's layout never goes to a real chain", () => {
    const simulated = encodeCompiledAgent(sampleAgent({ skills: [sampleSkill()] }));
    expect(read(simulated, { simulated: true }).agent?.skills).to.have.length(1);
    expect(() => read(simulated)).to.throw(InvalidAgentError, "built for the simulated chain");
  });
});
