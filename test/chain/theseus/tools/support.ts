import { expect } from "chai";
import hre from "hardhat";

import { rejection } from "../../../support/callbacks";

export const THE = 10n ** 12n;
export const RUN_FEE = THE / 100n;
export const STRANGER = `0x${"12".repeat(20)}` as const;

/** An agent with every native tool, whose runs take one block and those that their tools need. */
export const registerActor = (name = "Actor", options = {}, fields = {}) =>
  hre.theseus.registerAgent(
    { name, prompt: "You act.", nativeTools: "all", ...fields },
    { delayBlocks: 1, ...options },
  );

/** Runs the agent once, and returns what `work(tools, run)` returns. */
export async function act(agent, work) {
  let returned;
  await agent.respond(async (run) => {
    returned = await work(run.tools, run);
    return "done";
  });
  expect((await agent.run("Act.")).text).to.equal("done");
  return returned;
}

export const use = (agent, name, args?) => act(agent, (tools) => tools.call(name, args));

/** The message with which a tool refuses. */
export const refusal = (agent, name, args?) =>
  act(agent, async (tools) => (await rejection(tools.call(name, args), "ToolError")).message);

/** Creates asset 7 and gives the holder 1,000 of it. */
export async function createAsset(holder) {
  await hre.theseus.appoint({ router: (await hre.viem.getWalletClients())[0] });
  const assets = await hre.theseus.getForeignAsset();
  await assets.write.createForeignAsset([7n, "Dollar", "USD", 6]);
  await assets.write.mintForeign([7n, holder.address, 1000n]);
  return assets;
}
