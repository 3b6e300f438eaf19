import { expect } from "chai";
import fs from "node:fs";
import { z } from "zod";

import { fileStore } from "../../../plugin/client/operations/store";
import { useFolders } from "../../agents/folders";

const SAVED = '{\n  "format": 1,\n  "name": "Judge"\n}\n';

describe("a store of records", () => {
  const { folder } = useFolders();
  const storeIn = (directory: string) => fileStore(directory, z.object({ name: z.string() }), "Mend it.");
  const read = (content: string) => storeIn(folder({ "a.json": content })).all();

  it("writes a format version", () => {
    const directory = folder({});
    storeIn(directory).write("a", { name: "Judge" });
    expect(fs.readFileSync(`${directory}/a.json`, "utf8")).to.equal(SAVED);
  });

  it("reads a file as editors and git save it, and passes over what a crash or a file manager leaves", () => {
    const files = { "a.json": `\ufeff${SAVED.replaceAll("\n", "\r\n")}\r\n`, "b.json.1234": "{", "._a.json": "\0" };
    expect(storeIn(folder(files)).all()).to.deep.equal([{ name: "Judge" }]);
  });

  it("names a file that is cut short anywhere", () => {
    for (let length = 0; length < SAVED.trim().length; length++) {
      expect(() => read(SAVED.slice(0, length))).to.throw(/a\.json is damaged .* Mend it/);
    }
  });

  it("tells a later format from a damaged file", () => {
    expect(() => read('{ "format": 2 }')).to.throw("has format 2, and this version reads 1");
    expect(() => read('{ "format": 1 }')).to.throw("is damaged (name: Required)");
    expect(() => read("null")).to.throw("no format version");
  });
});
