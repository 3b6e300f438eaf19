import { expect } from "chai";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";

import { DEV_ADDRESSES, DEV_SUBSTRATE_ACCOUNTS } from "../../plugin/chain/dev-accounts";
import { PLANCK_PER_THE } from "../../plugin/client";
import { callNode } from "../support/node";
import { until } from "../support/processes";
import { useStage } from "./stage";
import { argumentsOf, CommandWorkspace } from "./workspace";

describe("a task that is interrupted", function () {
  this.timeout(900_000);
  const stage = useStage(CommandWorkspace);

  function launch(line: string) {
    const { project } = stage;
    const env = { ...project.env, ...project.variables };
    const child = spawn(process.execPath, project.hardhatArgs(...argumentsOf(line)), { cwd: project.root, env });
    const printed = { text: "" };
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (printed.text += text));
    return { child, printed, ended: once(child, "close") };
  }

  /** Each step is the nth request of a method, which kills the command before it reaches the node or just after. */
  const STEPS: [string, string, number, "before" | "after"][] = [
    ["before it signs", "system_accountNextIndex", 1, "before"],
    ["once the registration is journalled", "author_submitExtrinsic", 1, "before"],
    ["once the node has the registration", "author_submitExtrinsic", 1, "after"],
    ["when it finds the registration in a block", "chain_getBlock", 1, "after"],
    ["once the agent is recorded", "system_accountNextIndex", 2, "before"],
    ["once the profile is journalled", "author_submitExtrinsic", 2, "before"],
    ["once the node has the profile", "author_submitExtrinsic", 2, "after"],
  ];
  for (const [name, method, nth, when] of STEPS) {
    it(`leaves one agent and one endowment when register is killed ${name}`, async () => {
      const { project, node } = stage;
      const relay = new WebSocketServer({ host: "127.0.0.1", port: 0 });
      await once(relay, "listening");
      project.connect({ substrateUrl: `ws://127.0.0.1:${(relay.address() as AddressInfo).port}` });
      const { child, ended } = launch("register agents/judge");
      let seen = 0;
      relay.on("connection", (socket) =>
        relayCalls(socket, node.substrateUrl, child, (asked) => asked === method && ++seen === nth && when),
      );
      expect((await ended)[1]).to.equal("SIGKILL");
      relay.close();

      project.connect(node);
      const { id } = await project.json("register agents/judge");
      expect((await project.json("agents")).agents).to.have.length(1);
      expect(await stage.balanceOf(id)).to.equal(1000n * PLANCK_PER_THE);
      expect(await stage.nonceOf(DEV_SUBSTRATE_ACCOUNTS["//Alice"])).to.equal(2);
      expect([project.records("agents").length, project.records("journal").length]).to.deep.equal([1, 0]);
    });
  }

  it("says on Ctrl-C during a send how to resume, and then pays once", async () => {
    const { project, node } = stage;
    const [sender, seller] = DEV_ADDRESSES;
    const ask = (method, ...params) => callNode(node.ethUrl, method, ...params);
    const { address } = await project.json(`deploy ArbitratedEscrow 0x${"11".repeat(32)} ${seller} 10`);
    await ask("evm_setAutomine", false);
    const line = `send ArbitratedEscrow open ${seller} bike --value 1THE`;
    const { child, printed, ended } = launch(line);
    await until(async () => (await ask("eth_getTransactionCount", sender, "pending")) === "0x2");
    child.kill("SIGINT");
    expect((await ended)[1]).to.equal("SIGINT");
    expect(printed.text).to.contain("Interrupted").and.contain("Run the same command again");
    expect(await project.text("doctor")).to.match(/warning +Records +Unfinished.*send open/);

    const rerun = launch(line);
    await until(() => rerun.printed.text.includes("again, which can be included only once"));
    await ask("evm_mine");
    expect((await rerun.ended)[0], rerun.printed.text).to.equal(0);
    await ask("evm_mine");
    expect(BigInt(await ask("eth_getBalance", address, "latest"))).to.equal(10n ** 18n);
    expect(project.records("journal")).to.deep.equal([]);
  });

  it("ends a watch cleanly on Ctrl-C", async () => {
    await stage.project.json("register agents/judge");
    const { child, printed, ended } = launch("watch");
    await until(() => printed.text.includes("Watching"));
    await stage.project.json("call --agent Judge --prompt Well?");
    await until(() => printed.text.includes("completed"));
    child.kill("SIGINT");
    expect((await ended)[0]).to.equal(0);
  });
});

function relayCalls(
  socket: WebSocket,
  nodeUrl: string,
  child: ChildProcess,
  killsAt: (method: string) => string | false,
): void {
  socket.on("error", () => {});
  socket.on("message", async (message) => {
    const { id, method, params } = JSON.parse(String(message));
    const when = killsAt(method);
    if (when === "before") return child.kill("SIGKILL");
    const reply = await callNode(nodeUrl, method, ...params).then(
      (result) => ({ result }),
      ({ code, message }) => ({ error: { code, message } }),
    );
    if (when === "after") child.kill("SIGKILL");
    else socket.send(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  });
}
