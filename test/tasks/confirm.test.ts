import { rejects } from "node:assert/strict";
import { PassThrough, Readable } from "node:stream";

import { expect } from "chai";

import { confirm } from "../../tasks/support/confirm";

describe("a confirmation", () => {
  const answer = (typed: string, isTTY = true, output = new PassThrough()) =>
    confirm(["It is for good."], Object.assign(Readable.from([typed]), { isTTY }), output);

  it("shows the consequences, and takes yes", async () => {
    const output = new PassThrough();
    await answer(" Yes\r\n", true, output);
    expect(String(output.read())).to.equal("It is for good.\nType yes to go on: ");
  });

  it("takes nothing else, and nothing from a pipe", async () => {
    for (const typed of ["\n", "y\n", "no\nyes\n", ""]) await rejects(answer(typed), { name: "NotConfirmedError" });
    await rejects(answer("yes\n", false), /pass --yes/);
  });
});
