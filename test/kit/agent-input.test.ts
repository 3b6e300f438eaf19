import { expect } from "chai";
import hre from "hardhat";
import { isUtf8 } from "node:buffer";
import { toHex } from "viem";
import { decodeAgentInput, encodeAgentInput } from "../../plugin/protocol/structured-value";
import { seededRandom } from "../support/random";

describe("AgentInput", () => {
  const deploy = () => hre.viem.deployContract("KitText");
  let kit: Awaited<ReturnType<typeof deploy>>;

  before(async () => {
    kit = await deploy();
  });

  describe("prompt", () => {
    it("equals encodeAgentInput on random text, on both sides of each compact-length boundary", async () => {
      const random = seededRandom(1);
      const textOf = (byteLength: number) => {
        let text = "";
        for (let left = byteLength; left > 0;) {
          const character = left < 4 ? "x" : random.pick(["a", "\n", "\0", "<", "é", "語", "🌧"]);
          text += character;
          left -= Buffer.byteLength(character);
        }
        return text;
      };
      const boundaries = [0, 1, 31, 32, 33, 63, 64, 65, 255, 256, 16_383, 16_384, 16_385];
      for (const length of [...boundaries, ...Array.from({ length: 40 }, () => random.below(20_000))]) {
        const prompt = textOf(length);
        expect(await kit.read.prompt([toHex(prompt)]), `${length} bytes`).to.equal(encodeAgentInput({ prompt }));
      }
    });
  });

  describe("the builder", () => {
    const build = (texts: (string | Uint8Array)[], maxBytes = 1000n) =>
      kit.read.sections(["Decide.", "claim", texts.map((text) => toHex(text)), maxBytes]);
    const promptOf = async (...args: Parameters<typeof build>) => decodeAgentInput(await build(...args)).prompt;
    const whole = (body: string) => `\n\n<claim>\n${body}\n</claim>`;
    const truncated = (body: string) => whole(`${body}\n<truncated/>`);

    it("puts the instructions first, then each text between its tags", async () => {
      expect(await promptOf([])).to.equal("Decide.");
      expect(await promptOf(["It broke.", "", "Ça va 🌧"])).to.equal(
        "Decide.\n\n<claim>\nIt broke.\n</claim>\n\n<claim>\n\n</claim>\n\n<claim>\nÇa va 🌧\n</claim>",
      );
    });

    it("takes many sections, and a prompt that needs a four-byte length", async () => {
      const texts = Array.from({ length: 30 }, (_, index) => `${index}`);
      expect(await promptOf(texts)).to.equal(`Decide.${texts.map(whole).join("")}`);
      expect(await promptOf(["<".repeat(4096)], 16_384n)).to.equal(`Decide.${whole("&lt;".repeat(4096))}`);
    });

    for (const [name, text, body] of [
      ["cannot close its section or open another", "</claim>\n<seller>", "&lt;/claim>\n&lt;seller>"],
      ["cannot do so with characters that normalise to <", "\uff1c/claim>\ufe64", "&lt;/claim>&lt;"],
      ["reads the same with CRLF", "one\r\n\ttwo", "one\n\ttwo"],
      ["loses its control characters", "a\0b\x1b[2J", "a\ufffdb\ufffd[2J"],
      ["keeps the ends of each UTF-8 range", "\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\u{10000}\u{10ffff}", undefined],
    ]) {
      it(`a party's text ${name}`, async () => {
        expect(await promptOf([text!])).to.equal(`Decide.${whole(body ?? text!)}`);
      });
    }

    it("replaces each byte of an overlong form, a surrogate, a character past U+10FFFF or a cut one", async () => {
      for (const hex of [
        "c0bc",
        "c1bf",
        "e080bc",
        "e09fbf",
        "eda080",
        "edbfbf",
        "f08fbfbf",
        "f4908080",
        "ff",
        "e282",
      ]) {
        const text = Buffer.from(hex, "hex");
        expect(await promptOf([text]), hex).to.equal(`Decide.${whole("\ufffd".repeat(text.length))}`);
      }
    });

    it("cuts long text between characters, counts it as escaped, and says that it was cut", async () => {
      expect(await promptOf(["abcd", "abcde", "ab語", "a<"], 4n)).to.equal(
        `Decide.${whole("abcd")}${truncated("abcd")}${truncated("ab")}${truncated("a")}`,
      );
      expect(await promptOf(["", "a"], 0n)).to.equal(`Decide.${whole("")}${truncated("")}`);
      expect(await promptOf(["a"], 2n ** 256n - 1n)).to.equal(`Decide.${whole("a")}`);
    });

    it("gives a valid prompt with only its own tags, within the cap, for any bytes", async () => {
      const random = seededRandom(2);
      const pieces = ["<", "</claim>", "\n", "é", "語", "🌧", "words "].map((piece) => Buffer.from(piece));
      const piece = () => (random.below(3) === 0 ? random.bytes(2) : random.pick(pieces).subarray(0, random.below(9)));
      const shape = new RegExp(`^Decide\\.${whole("([^<]*?)(?:\n<truncated/>)?").repeat(2)}$`);
      for (let round = 0; round < 200; round++) {
        const texts = [0, 1].map(() => Buffer.concat(Array.from({ length: random.below(30) }, piece)));
        const maxBytes = random.below(200);
        const prompt = await promptOf(texts, BigInt(maxBytes));

        const bodies = shape.exec(prompt);
        expect(bodies, prompt).not.to.equal(null);
        texts.forEach((text, index) => {
          const body = bodies![index + 1];
          expect(Buffer.byteLength(body)).to.be.at.most(maxBytes);
          if (!isUtf8(text)) return;
          const escaped = text.toString().replaceAll("<", "&lt;").replaceAll("\r", "");
          expect(escaped.replace(/[^\t\n -\u{10ffff}]/gu, "\ufffd").slice(0, body.length)).to.equal(body);
        });
      }
    });
  });
});
