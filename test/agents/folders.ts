import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export type Files = Record<string, string | Uint8Array>;

/** A THESEUS.md whose `extra` keys start on line 5. */
export function theseusMd(extra = "", body = "You judge.\nAnswer YES or NO."): string {
  return `---\nname: Judge\nid: judge-v1\nmodel: claude-sonnet-4-6\n${extra}${extra && "\n"}---\n\n${body}\n`;
}

/** A SKILL.md whose `extra` keys start on line 3. */
export function skillMd(extra = ""): string {
  return `---\ndescription: Looks things up.\n${extra}\n---\nLook it up.\n`;
}

/** Call inside `describe`. What it returns writes files to a new folder, which is removed after the suite. */
export function useFolders() {
  let root: string;
  before(() => (root = fs.mkdtempSync(path.join(os.tmpdir(), "hardhat-theseus-agents-"))));
  after(() => fs.rmSync(root, { recursive: true }));

  const folder = (files: Files): string => {
    const directory = fs.mkdtempSync(path.join(root, "folder-"));
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
      fs.writeFileSync(path.join(directory, name), content);
    }
    return directory;
  };
  return { folder, agentFolder: (files: Files = {}) => folder({ "THESEUS.md": theseusMd(), ...files }) };
}
