import { expect } from "chai";

import { errorOf } from "../../plugin/client/callback-result";
import { describeValue } from "../../plugin/client/substrate/describe-value";

describe("text from a node's metadata", () => {
  it("is escaped as the cause of a callback's trap", async () => {
    const failure = { kind: "halted", error: "ContractTrapped", detail: "\u001b[2J" } as const;
    const { message } = await errorOf({} as never, { requestId: 0n } as never, failure);
    expect(message).to.contain("trapped: ContractTrapped: \\u001b[2J");
  });

  it("is escaped as the name of a field", () => {
    expect(describeValue({ "\u001b[2J": 1 })).to.equal("{ \\u001b[2J }");
  });
});
