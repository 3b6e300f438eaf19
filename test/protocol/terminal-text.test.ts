import { expect } from "chai";

import { printable, quote } from "../../plugin/protocol/terminal-text";

describe("text for a terminal", () => {
  it("shows controls, escapes and direction overrides as escapes", () => {
    expect(printable("\x1b[2Ja\rb\n\t\0\x7f\x9b\u202e\u2066\u2028\ud800")).to.equal(
      "\\u001b[2Ja\\rb\\n\\t\\u0000\\u007f\\u009b\\u202e\\u2066\\u2028\\ud800",
    );
  });

  it("leaves every language and emoji alone", () => {
    const text = 'Zürich 雨 مطر 👩‍🔬 "C:\\agents"';
    expect(printable(text)).to.equal(text);
  });

  it("keeps only line feeds and tabs when asked for several lines", () => {
    expect(printable("a\r\n\tb\x1b", { multiline: true })).to.equal("a\\r\n\tb\\u001b");
  });

  it("quotes a value on one short line", () => {
    expect([quote("a\nb"), quote(5), quote(undefined)]).to.deep.equal(['"a\\nb"', "5", "undefined"]);
    expect(quote("x".repeat(1000))).to.equal(`"${"x".repeat(80)}…"`);
  });
});
