import { expect } from "chai";

import { compileAgent, defineAgent, encodeAgent, InvalidAgentError } from "../../plugin/agents";
import { useFolders } from "./folders";

describe("an inline agent", () => {
  const { agentFolder } = useFolders();
  const judge = { name: "Judge", prompt: "You judge.\nAnswer YES or NO.\n" };

  it("is managed and has no native tools by default", () => {
    expect(defineAgent(judge)).to.deep.include({ id: "Judge", mode: "managed", nativeTools: [], tags: [] });
  });

  it("has the payload of the same agent in a directory", () => {
    const { payload } = encodeAgent(defineAgent({ ...judge, id: "judge-v1", nativeTools: "all" }));
    expect(payload).to.equal(compileAgent(agentFolder()).payload);
  });

  const refused = [
    [undefined, "is an object such as"],
    [{ name: "Judge" }, "prompt must be text that is not empty, but is undefined"],
    [{ ...judge, name: " " }, "name must be text"],
    [{ ...judge, nativetools: [] }, 'Did you mean "nativeTools"?'],
    [{ ...judge, nativeTools: "contracts.call" }, 'a list of names, or "all"'],
    [{ ...judge, nativeTools: null }, 'a list of names, or "all"'],
    [{ ...judge, mode: "owned" }, "one of managed, autonomous, sovereign"],
    [{ ...judge, schedule: 0.5 }, "whole number of blocks"],
  ] as const;
  for (const [agent, message] of refused) {
    it(`is refused as ${JSON.stringify(agent)}`, () => {
      expect(() => defineAgent(agent as never)).to.throw(InvalidAgentError, message);
    });
  }
});
