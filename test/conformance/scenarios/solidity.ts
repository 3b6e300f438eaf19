import assert from "node:assert/strict";

import { artifacts } from "hardhat";
import { type Abi, encodeDeployData, encodeFunctionData, getContractAddress, toFunctionSelector, zeroHash } from "viem";

import { SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Address, Hex } from "../../../plugin/protocol/types";
import { BOB, type Scenario, type Session, STRANGER, THE } from "../session";
import { word } from "../syscalls";

const ALL_GAS = 2n ** 256n - 1n;

function artifact(name: string) {
  const { abi, bytecode } = artifacts.readArtifactSync(`test/contracts/conformance/Workbench.sol:${name}`);
  return { abi: abi as Abi, bytecode: bytecode as Hex };
}

function method(functionName: string, ...args: unknown[]): Hex {
  return encodeFunctionData({ abi: artifact("Workbench").abi, functionName, args });
}

function deployWorkbench(chain: Session): Promise<Address> {
  return chain.deploy("deploy", { data: encodeDeployData({ ...artifact("Workbench"), args: [1000n] }), value: THE });
}

async function makeOffshoot(chain: Session, to: Address): Promise<Address> {
  await chain.upload("upload the child", artifact("Offshoot").bytecode);
  await chain.send("new", { to, data: method("make", false, zeroHash), value: 5n });
  return getContractAddress({ from: to, nonce: 1n }).toLowerCase() as Address;
}

export const solidity: Record<string, Scenario> = {
  async "state and events"(chain) {
    const to = await deployWorkbench(chain);
    const gas = await chain.estimate("estimate a move", { to, data: method("move", BOB.address, 10n) });
    await chain.send("move to a new holder", { to, data: method("move", BOB.address, 10n), gas });
    await chain.send("move again", { to, data: method("move", BOB.address, 10n) });
    await chain.send("move everything", { to, data: method("move", STRANGER.address, 20n), from: BOB });
    await chain.dryRun("read a balance", { to, data: method("balances", STRANGER.address) });
    await chain.send("a long string", { to, data: method("write", "long ".repeat(30)) });
    await chain.dryRun("read it", { to, data: method("note") });
    await chain.send("a short one", { to, data: method("write", "short") });
    await chain.send("the context", { to, data: method("context"), value: 7n });
  },

  async "ways to fail"(chain) {
    const to = await deployWorkbench(chain);
    await chain.send("a custom error", { to, data: method("move", BOB.address, 1001n), ends: "revert" });
    await chain.send("a panic", { to, data: method("churn", 0n, 0n), ends: "revert" });
    await chain.send("an unknown selector", { to, data: "0x01020304", ends: "revert" });
    await chain.send("value to a function that takes none", { to, data: method("note"), value: 1n, ends: "revert" });
    await chain.send("the INVALID opcode", { to, data: method("stop"), ends: "somehow" });
    await chain.send("within the heap", { to, data: method("digest", 60_000n) });
    await chain.send("past it", { to, data: method("digest", 200_000n), ends: "ContractTrapped" });
    await chain.send("a loop", { to, data: method("churn", 20n, 7n) });
    await chain.send("one that runs out of gas", {
      to,
      data: method("churn", 10n ** 9n, 7n),
      gas: 8_000n,
      ends: "OutOfGas",
    });
    await chain.send("25 calls deep", { to, data: method("recurse", 25n) });
    await chain.send("26 calls deep", { to, data: method("recurse", 26n), ends: "revert" });
  },

  async "a factory"(chain) {
    const to = await deployWorkbench(chain);
    await chain.send("before the child is uploaded", {
      to,
      data: method("make", false, zeroHash),
      ends: "CodeNotFound",
    });
    await makeOffshoot(chain, to);
    await chain.send("new with a salt", { to, data: method("make", false, word(1)) });
    await chain.send("the same again", { to, data: method("make", false, word(1)), ends: "revert" });
    await chain.send("a constructor that reverts", { to, data: method("make", true, zeroHash), ends: "revert" });
  },

  async "calls and a proxy"(chain) {
    const to = await deployWorkbench(chain);
    const proxy = await makeOffshoot(chain, to);
    await chain.send("value with the stipend alone", { to, data: method("relay", proxy, 9n, 0n, "0x") });
    await chain.send("value to a new account", { to, data: method("relay", STRANGER.address, 9n, 0n, "0x") });
    await chain.send("too much value", { to, data: method("relay", proxy, 2n * THE, ALL_GAS, "0x") });
    await chain.send("a call with little gas", { to, data: method("relay", proxy, 0n, 50n, method("write", "a")) });
    await chain.send("a static call that writes", { to, data: method("peek", proxy, method("write", "b")) });
    await chain.send("a write through the proxy", { to: proxy, data: method("write", "c") });
    await chain.send("the context there", { to: proxy, data: method("context"), value: 7n });

    const callerIsRoot = method("peek", SYSTEM_ADDRESS, toFunctionSelector("callerIsRoot()"));
    for (const [route, address] of Object.entries({ directly: to, "through the proxy": proxy })) {
      await chain.call(`the runtime calls ${route}, signed`, address, method("context"), { origin: BOB.id });
      const { result } = await chain.call(`Root asks callerIsRoot ${route}`, address, callerIsRoot, { origin: "root" });
      assert.equal(result.data!.endsWith("01"), address === to);
      await chain.call(`Root reads msg.sender ${route}`, address, method("context"), {
        origin: "root",
        ends: "somehow",
      });
    }
  },
};
