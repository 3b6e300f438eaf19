import { expect } from "chai";
import hre from "hardhat";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { createWalletClient, http, publicActions } from "viem";

import { DEV_ADDRESSES } from "../../plugin/chain/dev-accounts";
import { createTheseusClient, theseus } from "../../plugin/client";
import { connectSimulation } from "../../plugin/testing/remote-simulation";
import { toScript } from "../../plugin/testing/responder";
import { type ChildNode, spawnNode } from "../support/node";
import { Project } from "../support/project";

const PAGE = `<!doctype html><input><button>Ask</button><output></output><script type="module" src="/page.js"></script>`;

const SCRIPT = `
import { createTheseusClient, theseus } from "hardhat-theseus/client";
import { createWalletClient, custom, http, parseAbi } from "viem";

const { substrateUrl, ethereumUrl, substrateKey, address } = Object.fromEntries(new URLSearchParams(location.search));
const client = createTheseusClient({ substrateUrl, ethereumUrl, substrateKey });
const wallet = createWalletClient({ chain: theseus, transport: ethereumUrl ? http(ethereumUrl) : custom(client.provider) });

async function ask(question) {
  const [account] = await wallet.getAddresses();
  const abi = parseAbi(["function ask(string question) returns (uint256)"]);
  const sent = wallet.writeContract({ account, address, abi, functionName: "ask", args: [question] });
  return (await client.waitForCallback(sent)).text;
}

document.querySelector("button").onclick = async () => {
  document.querySelector("output").textContent = await ask(document.querySelector("input").value).catch(String);
};`;

const BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium(): string {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  return found ?? expect.fail("Install chromium, or set CHROMIUM to a browser's path.");
}

async function deployOracle({ ethUrl, substrateUrl }: ChildNode) {
  const client = createTheseusClient({ substrateUrl, substrateKey: "//Alice" });
  const agent = await client.registerAgent({ name: "Judge", prompt: "You judge." });
  const script = toScript(({ prompt }) => `${prompt} <b>Yes.</b>`);
  await connectSimulation(substrateUrl).setScript(agent.id, script);
  const { abi, bytecode } = await hre.artifacts.readArtifact("QuestionOracle");
  const wallet = createWalletClient({ chain: theseus, transport: http(ethUrl), account: DEV_ADDRESSES[0] });
  const hash = await wallet.deployContract({ abi, bytecode, args: [agent.id] });
  return (await wallet.extend(publicActions).getTransactionReceipt({ hash })).contractAddress;
}

describe("a page bundled with Vite, in Chromium", function () {
  this.timeout(600_000);
  let project: Project, server, origin: string, node: ChildNode, browser, address;

  before(async () => {
    const executablePath = findChromium();
    project = new Project({ "index.html": PAGE, "page.js": SCRIPT });
    // A copy, as npm installs it: Vite treats a linked package as the project's own source.
    project.uninstall("hardhat-theseus");
    for (const name of ["package.json", "dist"]) {
      const copy = project.path(`node_modules/hardhat-theseus/${name}`);
      fs.cpSync(path.join(hre.config.paths.root, name), copy, { recursive: true });
    }
    const { status, output } = await project.node("node_modules/vite/bin/vite.js", "build");
    expect(status, output).to.equal(0);
    expect(output).not.to.contain("externalized for browser");

    const { preview } = await import("vite");
    server = await preview({ root: project.root, logLevel: "silent", preview: { host: "127.0.0.1", port: 0 } });
    origin = server.resolvedUrls.local[0];
    node = await spawnNode("--allow-origin", origin);
    address = await deployOracle(node);
    browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
  });

  after(async () => {
    await Promise.all([browser?.close(), node?.close(), server?.close()]);
    project?.remove();
  });

  async function ask(pageUrl: string, settings: object) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(`${pageUrl}?${new URLSearchParams({ substrateUrl: node.substrateUrl, address, ...settings })}`);
    await page.fill("input", "Did it rain?");
    await page.click("button");
    return page.textContent("output:not(:empty)");
  }

  it("asks an agent through a contract on hardhat node, and shows the answer", async () => {
    expect(await ask(origin, { ethereumUrl: node.ethUrl })).to.equal("Did it rain? <b>Yes.</b>");
  });

  it("does the same over Substrate RPC alone", async () => {
    expect(await ask(origin, { substrateKey: "//Bob" })).to.equal("Did it rain? <b>Yes.</b>");
  });

  it("is kept out when its origin was not allowed", async () => {
    const other = origin.replace("127.0.0.1", "localhost");
    expect(await ask(other, { substrateKey: "//Bob" })).to.contain("No Substrate node answers");
    expect(node.output()).to.contain(`Refused a request from the origin "${new URL(other).origin}"`);
  });
});
