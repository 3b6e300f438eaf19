import { expect } from "chai";
import hre from "hardhat";
import * as client from "hardhat-theseus/client";
import { decodeErrorResult, encodeFunctionData, getAddress, pad, parseEther, toHex, zeroAddress } from "viem";

import { fromHex } from "../../../plugin/chain/bytes";
import { blockNumber, isolateTests, rejection, rpc, setUpConsumer } from "../../support/callbacks";
import { ALL_GAS, DATA, pack, program, SCRATCH, syscall, ZEROS } from "../revive/programs";

const THE = client.PLANCK_PER_THE;
const [ALICE, BOB, TOKEN] = ["0xa1", "0xb0", "0x70"].map((byte) => getAddress(pad(byte as never, { size: 20 })));
const GUID = pad("0x01");

const refusal = async (promise, reason) => expect((await rejection(promise)).message).to.contain(reason);

describe("TheToken, ForeignAsset and Bridge", () => {
  let holder, stranger, token, assets, bridge;
  isolateTests();

  beforeEach(async () => {
    [holder, stranger] = await hre.viem.getWalletClients();
    await hre.theseus.appoint({ oft: holder, oapp: holder, router: holder });
    token = await hre.theseus.getTheToken();
    assets = await hre.theseus.getForeignAsset();
    bridge = await hre.theseus.getBridge();
  });

  describe("callers", () => {
    const PRECOMPILES = [
      ["oft", "TheOFT", client.THE_TOKEN_ADDRESS, client.theTokenAbi],
      ["oapp", "TheseusOApp", client.BRIDGE_ADDRESS, client.bridgeAbi],
      ["router", "ForeignAssetRouter", client.FOREIGN_ASSET_ADDRESS, client.foreignAssetAbi],
    ] as const;
    const SAMPLES = { address: ALICE, string: "", bytes: "0x", bytes32: GUID };
    const writesOf = (abi) =>
      abi
        .filter(({ stateMutability }) => stateMutability !== "view")
        .map(({ name, inputs }) =>
          encodeFunctionData({ abi, functionName: name, args: inputs.map(({ type }) => SAMPLES[type] ?? 0n) }),
        );

    for (const [role, title, to, abi] of PRECOMPILES) {
      it(`lets only ${title} write, and no holder of another role`, async () => {
        await hre.theseus.appoint({ [role]: stranger });
        for (const data of writesOf(abi))
          await refusal(holder.sendTransaction({ to, data }), `only ${title} can call this`);
      });

      it(`refuses ${title}'s writes in a static call, and value`, async () => {
        const { consumer } = await setUpConsumer();
        await hre.theseus.appoint({ [role]: consumer });
        for (const data of writesOf(abi)) {
          const [ok, out] = (await consumer.simulate.attempt([to, data, true])).result;
          expect(ok).to.equal(false);
          expect(decodeErrorResult({ abi: [], data: out }).args[0]).to.contain("static call");
          await refusal(holder.sendTransaction({ to, data, value: parseEther("1") }), "is not payable");
        }
      });
    }

    it("does not let a contract that the holder calls act as the holder by delegating", async () => {
      const call = fromHex(
        encodeFunctionData({ abi: client.bridgeAbi, functionName: "notifySend", args: [1, BOB, GUID] }),
      );
      const [input, output] = [pack(call.length, DATA + 20), pack(SCRATCH, 0xffffffff)];
      const forwarding = async (...code) => {
        const blob = program(code, Buffer.concat([fromHex(client.BRIDGE_ADDRESS), call]));
        await rpc("hardhat_setCode", TOKEN, toHex(blob));
        await holder.sendTransaction({ to: TOKEN });
        return hre.theseus.getBridgeSends();
      };
      expect(await forwarding(...syscall("delegate_call_evm", 0, DATA, ALL_GAS, input, output))).to.have.length(0);
      await hre.theseus.appoint({ oapp: TOKEN });
      expect(await forwarding(...syscall("call_evm", 0, DATA, ZEROS, ALL_GAS, input, output))).to.have.length(1);
    });

    it("lets anyone read, through the client's handles too", async () => {
      const reader = await hre.viem.getPublicClient();
      expect(await client.getBridge(reader).read.getReadChannelId()).to.equal(4294967295);
      expect(await client.getForeignAsset(reader).read.foreignAssetExists([1n])).to.equal(false);
      expect(await client.getTheToken(reader).read.balanceOf([ALICE])).to.equal(0n);
    });

    it("writes as the wallet given", async () => {
      await refusal((await hre.theseus.getTheToken(stranger)).write.lockTokens([ALICE, 0n]), "only TheOFT");
    });
  });

  describe("TheToken", () => {
    it("moves native balances, also an agent's", async () => {
      const { agent } = await setUpConsumer();
      const reader = await hre.viem.getPublicClient();
      const before = await reader.getBalance(agent);
      await token.write.transfer([agent.address, ALICE, 5n * THE]);
      expect(await reader.getBalance(agent)).to.equal(before - parseEther("5"));
      expect(await token.read.balanceOf([ALICE])).to.equal(5n * THE);
    });

    it("unlocks no more than is locked, and keeps locked THE in the supply", async () => {
      const from = stranger.account.address;
      const unowned = async () =>
        (await token.read.totalSupply()) -
        (await token.read.balanceOf([from])) -
        (await token.read.balanceOf([holder.account.address]));
      const before = await unowned();
      await token.write.lockTokens([from, 3n * THE]);
      expect(await unowned()).to.equal(before + 3n * THE);
      await token.write.unlockTokens([BOB, 2n * THE]);
      expect(await token.read.balanceOf([BOB])).to.equal(2n * THE);
      await refusal(token.write.unlockTokens([BOB, 2n * THE]), "1 THE is locked, not 2 THE");
    });

    it("refuses what would overdraw, reap or fail to create an account", async () => {
      await token.write.transfer([stranger.account.address, ALICE, THE]);
      await refusal(token.write.lockTokens([ALICE, 2n * THE]), "FundsUnavailable");
      await refusal(token.write.transfer([ALICE, BOB, THE - 1n]), "existential deposit");
      await refusal(token.write.transfer([ALICE, BOB, 1n]), "BelowMinimum");
      expect(await token.read.balanceOf([ALICE])).to.equal(THE);
    });

    it("counts in wei under 18 decimals, and refuses to round", async () => {
      await hre.theseus.assume({ theTokenDecimals: 18 });
      await token.write.transfer([stranger.account.address, ALICE, parseEther("2")]);
      expect(await token.read.balanceOf([ALICE])).to.equal(parseEther("2"));
      await refusal(token.write.lockTokens([ALICE, parseEther("1") + 1n]), "not a whole number of planck");
      await hre.theseus.assume({ theTokenDecimals: 12 });
      expect(await token.read.balanceOf([ALICE])).to.equal(2n * THE);
    });
  });

  describe("ForeignAsset", () => {
    const ledger = async (id = 7n) => [
      await assets.read.foreignBalanceOf([id, ALICE]),
      await assets.read.foreignBalanceOf([id, BOB]),
      await assets.read.foreignTotalSupply([id]),
    ];

    beforeEach(async () => {
      await assets.write.createForeignAsset([7n, "USD Coin", "USDC", 6]);
      await assets.write.mintForeign([7n, ALICE, 100n]);
    });

    it("mints, transfers and burns, each asset apart", async () => {
      await assets.write.foreignTransfer([7n, ALICE, BOB, 30n]);
      await assets.write.foreignTransfer([7n, ALICE, ALICE, 70n]);
      await assets.write.burnForeign([7n, BOB, 10n]);
      expect(await ledger()).to.deep.equal([70n, 20n, 90n]);
      expect(await ledger(8n)).to.deep.equal([0n, 0n, 0n]);
      expect(await assets.read.foreignAssetExists([7n])).to.equal(true);
    });

    it("replaces an allowance, and spends it only with a transfer that succeeds", async () => {
      await assets.write.foreignApprove([7n, ALICE, TOKEN, 5n]);
      await assets.write.foreignApprove([7n, ALICE, TOKEN, 150n]);
      await assets.write.foreignTransferFrom([7n, ALICE, TOKEN, BOB, 40n]);
      await refusal(assets.write.foreignTransferFrom([7n, ALICE, TOKEN, BOB, 61n]), "BalanceLow");
      await refusal(assets.write.foreignTransferFrom([7n, ALICE, BOB, BOB, 1n]), "Unapproved");
      expect(await assets.read.foreignAllowance([7n, ALICE, TOKEN])).to.equal(110n);
      expect(await ledger()).to.deep.equal([60n, 40n, 100n]);
    });

    it("refuses a used id, an unknown asset, an overdraft and a supply past 128 bits", async () => {
      await refusal(assets.write.createForeignAsset([7n, "", "", 0]), "InUse");
      await refusal(assets.write.mintForeign([8n, ALICE, 1n]), "There is no asset 8");
      await refusal(assets.write.burnForeign([7n, ALICE, 101n]), "BalanceLow");
      await refusal(assets.write.mintForeign([7n, BOB, 2n ** 128n - 100n]), "Overflow");
      expect(await ledger()).to.deep.equal([100n, 0n, 100n]);
    });

    it("pairs one ERC-20 with one asset", async () => {
      await refusal(assets.read.getAssetIdForERC20([TOKEN]), "stands for no asset");
      await assets.write.registerAssetERC20([7n, TOKEN]);
      expect(await assets.read.getAssetIdForERC20([TOKEN])).to.equal(7n);
      await assets.write.createForeignAsset([0n, "", "", 0]);
      await refusal(assets.write.registerAssetERC20([0n, TOKEN]), "already stands for asset 7");
      await refusal(assets.write.registerAssetERC20([7n, BOB]), "already stands for asset 7");
    });
  });

  describe("Bridge", () => {
    const inbound = (message) => [30101, pad("0x02"), 9n, GUID, message];

    it("takes inbound messages, with the outcome staged for their payload", async () => {
      await hre.theseus.stageInboundMessage("0xAB", { composeTo: BOB, composeMsg: Uint8Array.of(1) });
      await hre.theseus.stageInboundMessage("0xcd", { revert: "unknown message type" });
      const resultOf = async (message) =>
        (await bridge.simulate.receiveXCMessage(inbound(message), { account: holder.account })).result;
      expect(await resultOf("0xab")).to.deep.equal([true, BOB, "0x01"]);
      expect(await resultOf("0xef")).to.deep.equal([false, zeroAddress, "0x"]);
      await refusal(bridge.write.receiveXCMessage(inbound("0xcd")), "unknown message type");
      await bridge.write.receiveXCMessage(inbound("0xab"));
      expect(await hre.theseus.getInboundMessages()).to.deep.equal([
        {
          srcEid: 30101,
          sender: pad("0x02"),
          nonce: 9n,
          guid: GUID,
          message: "0xab",
          blockNumber: await blockNumber(),
        },
      ]);
    });

    it("records sends and serves staged results, and a snapshot rewinds both", async () => {
      const snapshot = await rpc("evm_snapshot");
      await bridge.write.notifySend([30184, ALICE, GUID]);
      await hre.theseus.stageQueryResult(0n, "0x");
      expect(await hre.theseus.getBridgeSends()).to.deep.equal([
        { dstEid: 30184, sender: ALICE.toLowerCase(), guid: GUID, blockNumber: await blockNumber() },
      ]);
      expect(await bridge.read.getXCQueryResult([0n])).to.deep.equal([true, "0x"]);
      await rpc("evm_revert", snapshot);
      expect(await hre.theseus.getBridgeSends()).to.deep.equal([]);
      expect(await bridge.read.getXCQueryResult([0n])).to.deep.equal([false, "0x"]);
    });
  });
});
