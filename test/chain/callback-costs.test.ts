import { expect } from "chai";
import hre from "hardhat";
import { pad, toHex } from "viem";

// The built module, which holds the session that `hre` uses.
import { sessionOf } from "../../dist/plugin/hardhat/environment";
import { watchCallbacks } from "../../plugin/chain/callback-costs";
import { isolateTests, Mode, rejection, rpc, setUpConsumer } from "../support/callbacks";
import { program } from "./revive/programs";

const IMPLEMENTATION_SLOT = "0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc";
const IMPLEMENTATION = pad("0x1967", { size: 20 });

describe("watchCallbacks", () => {
  isolateTests();

  it("reports each callback once, failed or rewound, with a proxy's implementation as its code", async () => {
    const { consumer, ask } = await setUpConsumer();
    const samples = [];
    const stop = watchCallbacks(sessionOf(hre).chain as never, (sample) => samples.push(sample));

    const snapshot = await rpc("evm_snapshot");
    await consumer.write.setMode([Mode.RevertMessage, 0n]);
    await rejection(hre.theseus.waitForCallback(ask()), "CallbackRevertedError");
    await rpc("evm_revert", snapshot);

    await rpc("hardhat_setCode", IMPLEMENTATION, toHex(program([])));
    await rpc("hardhat_setStorageAt", consumer.address, IMPLEMENTATION_SLOT, pad(IMPLEMENTATION));
    await hre.theseus.waitForCallback(ask());
    stop();
    await hre.theseus.waitForCallback(ask());

    expect(samples.map(({ failed, code }) => [failed, toHex(code)])).to.deep.equal([
      [true, (await hre.artifacts.readArtifact("SpecConsumer")).bytecode],
      [false, toHex(program([]))],
    ]);
  });
});
