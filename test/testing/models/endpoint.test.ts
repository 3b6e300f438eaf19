import { expect } from "chai";

import { resolveEndpoint } from "../../../plugin/testing/models/endpoint";
import { mergeOptions } from "../../../plugin/testing/models/options";

// Nothing here dials: these functions only decide.
const KEYS = { ANTHROPIC_API_KEY: "ant", OPENAI_API_KEY: "oai", OTHER_KEY: "other", THESEUS_ETH_KEY: "0x11" };
const OTHER = "https://models.invalid/v1";

function resolve(model, options = {}, variables = {}) {
  const { provider, baseUrl, key } = resolveEndpoint(model, options, (name) => ({ ...KEYS, ...variables })[name]);
  return [provider, baseUrl.href, key?.value];
}

describe("a model's endpoint", () => {
  it("is its maker's, with that maker's key", () => {
    expect(resolve("claude-sonnet-4-6")).to.deep.equal(["anthropic", "https://api.anthropic.com/v1", "ant"]);
    expect(resolve("gpt-5.1")).to.deep.equal(["openai", "https://api.openai.com/v1", "oai"]);
  });

  it("has only the key that was named for it, when it is another", () => {
    expect(resolve("claude-sonnet-4-6", { baseUrl: OTHER })).to.deep.equal(["openai", OTHER, undefined]);
    expect(resolve("x", { baseUrl: OTHER, provider: "anthropic" })).to.deep.equal(["anthropic", OTHER, undefined]);
    expect(resolve("x", { baseUrl: OTHER, keyVariable: "OTHER_KEY" })).to.deep.equal(["openai", OTHER, "other"]);
  });

  it("keeps a key with the URL that the environment pairs it with", () => {
    expect(resolve("gpt-5.1", {}, { OPENAI_BASE_URL: OTHER })).to.deep.equal(["openai", OTHER, "oai"]);
    expect(resolve("claude-x", {}, { ANTHROPIC_BASE_URL: "https://models.invalid/" })[1]).to.equal(OTHER);
    expect(resolve("gpt-5.1", { baseUrl: "https://api.openai.com/v1" }, { OPENAI_BASE_URL: OTHER })[2]).to.equal(
      undefined,
    );
  });

  const REFUSALS = [
    ["deepseek-chat", {}, {}, /No endpoint is known for the model "deepseek-chat". Give a baseUrl/],
    [
      "gpt-5.1",
      {},
      { OPENAI_API_KEY: undefined },
      /no key for api.openai.com. Run `npx hardhat vars set OPENAI_API_KEY`/,
    ],
    ["gpt-5.1", {}, { OPENAI_API_KEY: "secret\nline" }, /has a character that no key has/],
    ["x", { baseUrl: OTHER, keyVariable: "ANTHROPIC_API_KEY" }, {}, /is not a key for models.invalid/],
    ["x", { provider: "openai", keyVariable: "ANTHROPIC_API_KEY" }, {}, /is not a key for api.openai.com/],
    ["x", { baseUrl: OTHER, keyVariable: "THESEUS_ETH_KEY" }, {}, /is not a key for/],
    ["x", { baseUrl: "http://models.invalid/v1", keyVariable: "OTHER_KEY" }, {}, /unencrypted/],
    ["x", { baseUrl: "https://me:secret@models.invalid" }, {}, /no password or query/],
    ["x", { baseUrl: `${OTHER}?key=secret` }, {}, /no password or query/],
    ["x", { baseUrl: "localhost:11434" }, {}, /baseUrl must be an http/],
  ] as const;
  for (const [model, options, variables, message] of REFUSALS) {
    it(`refuses ${model} with ${JSON.stringify({ ...options, ...variables })}`, () => {
      expect(() => resolve(model, options, variables))
        .to.throw(message)
        .with.property("message")
        .that.does.not.contain("secret");
    });
  }

  it("does not inherit the config's key along with another URL", () => {
    const configured = { baseUrl: OTHER, keyVariable: "OTHER_KEY", maxOutputTokens: 9 };
    expect(mergeOptions(configured, { model: "x", baseUrl: undefined })).to.deep.equal({ ...configured, model: "x" });
    expect(mergeOptions(configured, { baseUrl: "http://127.0.0.1:1" })).to.include({ keyVariable: undefined });
    expect(mergeOptions(configured, { provider: "openai" })).to.include({ keyVariable: undefined, baseUrl: undefined });
  });

  it("refuses bad options without quoting them", () => {
    for (const [options, message] of [
      [{ apiKey: "secret" }, /Unrecognized key.*apiKey/],
      [{ baseUrl: OTHER, keyVariable: "sk-secret" }, /not the key itself/],
      [{ keyVariable: "OTHER_KEY" }, /Needs a baseUrl or a provider/],
      [{ provider: "secret" }, /Expected "anthropic" or "openai"/],
      ["secret", /Expected object/],
    ] as const) {
      expect(() => mergeOptions({}, options as never))
        .to.throw(message)
        .with.property("message")
        .that.does.not.contain("secret");
    }
  });
});
