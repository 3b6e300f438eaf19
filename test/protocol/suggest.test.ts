import { expect } from "chai";

import { suggest } from "../../plugin/protocol/suggest";

describe("suggest", () => {
  it("escapes the candidates, which may be names from an agent's files", () => {
    expect(suggest("weather", ["weather\u202e"])).to.equal('Did you mean "weather\\u202e"?');
    expect(suggest("x", ["price", "clear\u001b[2J"])).to.equal("Use one of: price, clear\\u001b[2J.");
  });
});
