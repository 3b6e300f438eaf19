import { expect } from "chai";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { ContentCache } from "../../plugin/compiler/cache";
import { diagnostic } from "../../plugin/compiler/diagnostics";

describe("ContentCache", () => {
  let directory: string;
  const remember = (cache, blob, errors = []) => cache.remember("key", async () => ({ blob, errors }));
  const entries = () => fs.readdirSync(directory).map((name) => path.join(directory, name));

  beforeEach(() => (directory = fs.mkdtempSync(path.join(os.tmpdir(), "content-cache-"))));
  afterEach(() => fs.rmSync(directory, { recursive: true }));

  it("returns what another build stored, unless told to ignore it", async () => {
    await remember(new ContentCache(directory), "first");
    expect((await remember(new ContentCache(directory), "second")).blob).to.equal("first");
    expect((await remember(new ContentCache(directory, true), "forced")).blob).to.equal("forced");
    expect((await remember(new ContentCache(directory), "third")).blob).to.equal("forced");
  });

  const damages = {
    "cut short": (text) => text.slice(0, -9),
    emptied: () => "",
    altered: (text) => text.replace("first", "worst"),
  };
  for (const [name, damage] of Object.entries(damages)) {
    it(`rebuilds an entry that was ${name}`, async () => {
      const cache = new ContentCache(directory);
      await remember(cache, "first");
      const [file] = entries();
      fs.writeFileSync(file, damage(fs.readFileSync(file, "utf8")));
      expect((await remember(cache, "rebuilt")).blob).to.equal("rebuilt");
      expect((await remember(cache, "again")).blob).to.equal("rebuilt");
    });
  }

  it("leaves one whole entry when builds write at once", async () => {
    const blobs = [..."abcdefgh"].map((letter) => letter.repeat(600_000));
    await Promise.all(blobs.map((blob) => remember(new ContentCache(directory), blob)));
    expect(entries()).to.have.length(1);
    expect(blobs.includes((await remember(new ContentCache(directory), "lost")).blob)).to.equal(true);
  });

  it("does not store a failure", async () => {
    await remember(new ContentCache(directory), "", [diagnostic("error", "CompilerError", "out of memory")]);
    expect(entries()).to.deep.equal([]);
  });
});
