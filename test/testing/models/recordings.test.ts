import { expect } from "chai";
import hre from "hardhat";
import fs from "node:fs";
import path from "node:path";

import { rejection, rpc } from "../../support/callbacks";
import { KEY, setMode, useBench } from "./support";

const HOW = "THESEUS_MODELS=record";

describe("recordings", () => {
  const bench = useBench();
  const { register, ask } = bench;

  async function recordThenReplay(agent = {}, prompt?) {
    const registered = await register(agent);
    await ask(registered, prompt);
    setMode("replay");
    return registered;
  }

  async function failureOf(agent, name, prompt?) {
    const asked = bench.server.requests.length;
    const { message } = await rejection(ask(agent, prompt), name);
    expect(message).to.contain(HOW);
    expect(bench.server.requests).to.have.length(asked);
    return message;
  }

  it("are readable, with a line of text on each line", async () => {
    bench.server.script("It did.\nYES");
    await ask(await register());

    expect(path.relative(bench.folder, bench.files()[0])).to.match(/^judge.did-it-rain-\w{8}-\w{8}\.json$/);
    // The digests are part of the format: a release that changes them makes every recording stale.
    expect(bench.read()[0]).to.deep.equal({
      format: "hardhat-theseus/recording",
      version: 1,
      agent: { name: "Judge", systemPrompt: "0c645c9b", tools: "37496a6e", skills: "4f53cda1" },
      model: "claude-sonnet-4-6",
      prompt: "Did it rain?",
      source: "openai",
      turns: [],
      answer: ["It did.", "YES"],
    });
    expect(bench.notices.join("\n")).to.match(/^Asking "claude-sonnet-4-6" at 127.0.0.1:\d+ for "Judge"\nRecorded /);
  });

  it("keep any text exactly, under a safe name", async () => {
    const text = "\ufeff../CON \r\n\u001b[2J\u202e\u2028 雨 🌧\t\n\n";
    bench.server.script(text);
    const agent = await recordThenReplay({ name: "../裁判" }, text);

    expect(Buffer.from((await ask(agent, text)).output.slice(2), "hex")).to.deep.equal(Buffer.from(text));
    expect(path.relative(bench.folder, bench.files()[0])).to.match(/^agent.con-2j-\w{8}-\w{8}\.json$/);
    expect(fs.readFileSync(bench.files()[0], "utf8")).not.to.match(/[\r\u202e\u2028]/);
  });

  it("ask no model unless told to, though a key and a server are there", async () => {
    delete process.env.THESEUS_MODELS;
    const message = await failureOf(await register(), "RecordingMissingError");
    expect(message).to.contain('Nothing is recorded for the agent "Judge" and the prompt "Did it rain?"');
  });

  it("refuse an unknown mode", async () => {
    const agent = await register();
    const transaction = await bench.send(agent, "Well?");
    setMode("true");
    const { message } = await rejection(hre.theseus.waitForCallback(transaction), "ModelSetupError");
    expect(message).to.contain('THESEUS_MODELS must be one of replay, record, live, not "true"');
  });

  it("are made once under record, and neither read nor written under live", async () => {
    bench.server.script("first", "second");
    const agent = await register();
    expect([(await ask(agent)).text, (await ask(agent)).text]).to.deep.equal(["first", "first"]);
    setMode("live");
    expect([(await ask(agent)).text, (await ask(agent, "Other?")).text]).to.deep.equal(["second", "second"]);
    expect(bench.read().map(({ answer }) => answer)).to.deep.equal(["first"]);
  });

  it("give runs that were recorded at once the answer that their replay will give", async () => {
    bench.server.script("first", "second");
    const results = await hre.theseus.waitForCallbacks(bench.send(await register(), ["Same?", "Same?"]));
    const [{ answer }, ...others] = bench.read();
    expect(results.map(({ text }) => text)).to.deep.equal([answer, answer]);
    expect(others).to.deep.equal([]);
  });

  it("never hold the key, even when the prompt does", async () => {
    await rejection(ask(await register(), `Is ${KEY} valid?`), "ModelRequestError");
    expect([bench.files(), bench.server.requests]).to.deep.equal([[], []]);
  });

  for (const [what, agent, options] of [
    ["this agent with another system prompt", { prompt: "You decide." }, {}],
    ["this agent with other tools", { nativeTools: ["chain.balance"] }, {}],
    ['the model "claude-sonnet-4-6", not "gpt-5.1"', { model: "gpt-5.1" }, {}],
    ['the model "claude-sonnet-4-6", not "small"', {}, { model: "small" }],
    ['the agent "Judge"', { name: "judge" }, {}],
  ] as const) {
    it(`are stale when made for ${what}, and are recorded beside the old one`, async () => {
      await recordThenReplay();
      const changed = await register(agent, options);
      expect(await failureOf(changed, "RecordingStaleError")).to.contain(`was made for ${what}`);
      setMode("record");
      await ask(changed);
      expect(bench.files()).to.have.length(2);
    });
  }

  it("show where a prompt differs from the nearest", async () => {
    const opening = "Considering all of the evidence that both parties have given, did it rain at";
    const agent = await recordThenReplay({}, `${opening} 1700000000?`);
    const message = await failureOf(agent, "RecordingMissingError", `${opening} 1700000006?`);
    expect(message).to.contain('rain at 1700000000?" where this one has "…it rain at 1700000006?"');
  });

  describe("of a run with tools", () => {
    beforeEach(() => {
      bench.server.play = ({ results }) => results[0] ?? { calls: [["chain_balance", {}]] };
    });
    const banker = { nativeTools: ["chain.balance"] };

    async function askWithBalance(agent, balance) {
      await agent.setBalance(balance);
      return (await ask(agent)).text;
    }

    it("are stale when a tool gives another result, unless that is waived", async () => {
      const agent = await register(banker);
      const recorded = await askWithBalance(agent, "5 THE");
      setMode("replay");
      await agent.setBalance("7 THE");
      const message = await failureOf(agent, "RecordingStaleError");
      expect(message).to.match(/"chain.balance" now gives .*699.*the model saw .*499/);
      expect((await ask(await register(banker, { checkToolResults: false }))).text).to.equal(recorded);
    });

    it("hold one answer for each result", async () => {
      const agent = await register(banker);
      const recorded = [await askWithBalance(agent, "5 THE"), await askWithBalance(agent, "7 THE")];
      setMode("replay");
      expect(await askWithBalance(agent, "7 THE")).to.equal(recorded[1]);
      expect(await askWithBalance(agent, "5 THE")).to.equal(recorded[0]);
      expect(recorded[0]).not.to.equal(recorded[1]);
    });

    it("are completed after a revert to a snapshot cut their run short", async () => {
      const agent = await register(banker);
      await agent.setBalance("5 THE");
      const transaction = await bench.send(agent, "Did it rain?");
      const snapshot = await rpc("evm_snapshot");
      const { play } = bench.server;
      bench.server.play = async (seen) => {
        bench.server.play = play;
        await rpc("evm_revert", snapshot);
        return play(seen);
      };
      const { text } = await hre.theseus.waitForCallback(transaction);
      setMode("replay");
      expect(await askWithBalance(agent, "5 THE")).to.equal(text);
    });
  });

  it("of an agent with skills and a tool of its own show the model both", async () => {
    const directory = path.join(bench.folder, "agent");
    const files = {
      "THESEUS.md": "---\nname: Scout\nid: scout\nmodel: claude-sonnet-4-6\n---\nYou scout.\n",
      "tools.yaml": "native-tools: []\nbyo-tools:\n  weather:\n    description: Reads a gauge\n",
      "skills/rain/SKILL.md":
        "---\nname: rain\ndescription: Judges rain\nallowed-tools: weather\n---\nRead the gauge.\n",
    };
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
      fs.writeFileSync(path.join(directory, name), content);
    }
    bench.server.script({ calls: [["capabilities_describe", { name: "rain" }]] }, { calls: [["weather", {}]] }, "YES");
    let readings = 0;
    const tools = { weather: () => (readings++, { mm: 4n }) };
    const agent = await register(directory, {}, { tools });
    await ask(agent);

    const [first, second, third] = bench.server.requests;
    expect(first.system).to.match(/^You scout\.\n\n# Skills\n[^]*- rain: Judges rain$/);
    expect(first.tools).not.to.include("weather");
    expect(second.results[0]).to.contain("Read the gauge.");
    expect(second.tools).to.include("weather");
    expect(third.results[1]).to.equal('{"mm":"4"}');

    setMode("replay");
    expect([(await ask(agent)).text, readings]).to.deep.equal(["YES", 2]);
    fs.appendFileSync(path.join(directory, "skills/rain/SKILL.md"), "Twice.\n");
    const changed = await register(directory, {}, { tools });
    expect(await failureOf(changed, "RecordingStaleError")).to.contain("other skills");
  });

  describe("as files", () => {
    async function edited(edit) {
      bench.server.script("It did.\nYES");
      const agent = await recordThenReplay();
      const [file] = bench.files();
      fs.writeFileSync(file, edit(fs.readFileSync(file, "utf8")));
      return agent;
    }

    for (const [name, edit] of Object.entries({
      "CRLF and a BOM": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
      "no white space and sorted keys": (text) =>
        JSON.stringify(JSON.parse(text), (_, value) =>
          value.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
        ),
    })) {
      it(`replay with ${name}`, async () => expect((await ask(await edited(edit))).text).to.equal("It did.\nYES"));
    }

    for (const [name, edit, message] of [
      ["cut short", (text) => text.slice(0, -20), /is cut short or is not JSON/],
      ["empty", () => "", /is cut short or is not JSON/],
      ["in UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), /Save it as UTF-8/],
      ["in conflict", (text) => `<<<<<<< HEAD\n${text}=======\n>>>>>>> other\n`, /merge conflict/],
      [
        "newer",
        (text) => text.replace('"version": 1', '"version": 2, "more": 0'),
        /version 2.*Upgrade hardhat-theseus/,
      ],
      ["misspelt", (text) => text.replace('"answer"', '"answr"'), /is damaged .*answr/],
      ["another kind of JSON", () => "null", /is damaged/],
    ] as const) {
      it(`are refused when ${name}, and not overwritten`, async () => {
        const agent = await edited(edit);
        const content = fs.readFileSync(bench.files()[0]);
        expect(await failureOf(agent, "RecordingUnreadableError")).to.match(message);
        setMode("record");
        await failureOf(agent, "RecordingUnreadableError");
        expect(fs.readFileSync(bench.files()[0])).to.deep.equal(content);
      });
    }

    it("are refused when their prompt has been edited", async () => {
      const agent = await edited((text) => text.replace("rain", "snow"));
      expect(await failureOf(agent, "RecordingStaleError")).to.contain("edited or renamed");
    });

    it("name a folder that is no folder, before a model is paid for", async () => {
      fs.writeFileSync(path.join(bench.folder, "judge"), "");
      expect((await rejection(ask(await register()), "RecordingError")).message).to.contain("set another recordings");
      expect(bench.server.requests).to.deep.equal([]);
    });
  });
});
