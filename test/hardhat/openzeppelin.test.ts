import { expect } from "chai";
import hre from "hardhat";
import { encodeAgentInput } from "hardhat-theseus/client";
import { createProvider } from "hardhat/internal/core/providers/construction";
import fs from "node:fs";
import solc from "solc";
import { createWalletClient, custom, decodeErrorResult, encodeDeployData, encodeFunctionData } from "viem";
import { decodeFunctionResult, getAddress, parseEventLogs, zeroAddress } from "viem";

import { DEV_ADDRESSES } from "../../plugin/chain/dev-accounts";
import { isolateTests } from "../support/callbacks";

const SOURCES = ["test/contracts/tokens/Tokens.sol", "test/contracts/tokens/UpgradeableOracle.sol"];
const NAMES = ["Coin", "CoinVault", "Badge", "UpgradeableOracle", "ERC1967Proxy"];
const [ALICE, BOB] = DEV_ADDRESSES.map((address) => getAddress(address));

function compileForEvm(): Record<string, string> {
  const read = (name) => fs.readFileSync(name.startsWith("@") ? require.resolve(name) : name, "utf8");
  const input = {
    language: "Solidity",
    sources: Object.fromEntries(SOURCES.map((name) => [name, { content: read(name) }])),
    settings: {
      evmVersion: "cancun",
      outputSelection: { "*": Object.fromEntries(NAMES.map((name) => [name, ["evm.bytecode.object"]])) },
    },
  };
  const output = JSON.parse(solc.compile(JSON.stringify(input), { import: (name) => ({ contents: read(name) }) }));
  const contracts = Object.assign({}, ...Object.values(output.contracts));
  return Object.fromEntries(NAMES.map((name) => [name, `0x${contracts[name].evm.bytecode.object}`]));
}

/** Runs a story on one chain, and writes down all that a user can see: results, events and errors. */
class Witness {
  readonly seen: unknown[] = [];
  private readonly names = new Map<string, string>();
  private readonly abi = NAMES.flatMap((name) => hre.artifacts.readArtifactSync(name).abi);
  private readonly wallet;

  constructor(
    provider,
    private readonly bytecodeOf: (name: string) => string,
  ) {
    this.wallet = createWalletClient({ transport: custom(provider, { retryCount: 0 }) });
  }

  async deploy(name, ...args) {
    const { abi } = hre.artifacts.readArtifactSync(name);
    const receipt = await this.send({
      from: ALICE,
      data: encodeDeployData({ abi, bytecode: this.bytecodeOf(name), args }),
    });
    this.names.set(getAddress(receipt.contractAddress), `${name}#${this.names.size}`);
    this.note(name, this.eventsOf(receipt));
    return receipt.contractAddress;
  }

  /** Returns the function's result, or its error's name. */
  async call(from, to, functionName, ...args) {
    const abi = this.abi.filter(({ name, inputs }) => name === functionName && inputs.length === args.length);
    const transaction = { from, to, data: encodeFunctionData({ abi, functionName, args }) };
    let data;
    try {
      data = await this.wallet.request({ method: "eth_call", params: [transaction, "latest"] });
    } catch (error) {
      const { errorName, args } = decodeErrorResult({ abi: this.abi, data: error.walk().data });
      this.note(functionName, errorName, args);
      return errorName;
    }
    const result = data === "0x" ? undefined : decodeFunctionResult({ abi, functionName, data });
    this.note(functionName, result, this.eventsOf(await this.send(transaction)));
    return result;
  }

  private async send(transaction) {
    const hash = await this.wallet.request({ method: "eth_sendTransaction", params: [transaction] });
    return this.wallet.request({ method: "eth_getTransactionReceipt", params: [hash] });
  }

  private eventsOf({ logs }) {
    return logs.map(({ address, topics, data }) => {
      const [{ eventName, args }] = parseEventLogs({ abi: this.abi, logs: [{ topics, data }] });
      return [getAddress(address), eventName, args];
    });
  }

  private note(...facts) {
    this.seen.push(
      JSON.stringify(facts, (_, value) => (typeof value === "bigint" ? `${value}` : (this.names.get(value) ?? value))),
    );
  }
}

async function deployProxy(chain: Witness) {
  const initialize = encodeFunctionData({
    ...hre.artifacts.readArtifactSync("UpgradeableOracle"),
    functionName: "initialize",
  });
  return chain.deploy("ERC1967Proxy", await chain.deploy("UpgradeableOracle", 1n), initialize);
}

const STORIES: Record<string, (chain: Witness) => Promise<void>> = {
  async "ERC-20"(chain) {
    const coin = await chain.deploy("Coin", 1000n);
    expect(await chain.call(ALICE, coin, "name")).to.equal("Coin");
    await chain.call(ALICE, coin, "approve", BOB, 300n);
    await chain.call(BOB, coin, "transferFrom", ALICE, BOB, 200n);
    expect(await chain.call(BOB, coin, "transferFrom", ALICE, BOB, 200n)).to.equal("ERC20InsufficientAllowance");
    expect(await chain.call(BOB, coin, "transfer", ALICE, 201n)).to.equal("ERC20InsufficientBalance");
    expect(await chain.call(BOB, coin, "transfer", zeroAddress, 1n)).to.equal("ERC20InvalidReceiver");
    expect(await chain.call(BOB, coin, "balanceOf", ALICE)).to.equal(800n);
  },

  async "ERC-721"(chain) {
    const [badge, noReceiver] = [await chain.deploy("Badge"), await chain.deploy("Coin", 0n)];
    expect(await chain.call(BOB, badge, "transferFrom", ALICE, BOB, 1n)).to.equal("ERC721InsufficientApproval");
    await chain.call(ALICE, badge, "setApprovalForAll", BOB, true);
    await chain.call(BOB, badge, "safeTransferFrom", ALICE, BOB, 1n);
    expect(await chain.call(BOB, badge, "safeTransferFrom", ALICE, noReceiver, 2n)).to.equal("ERC721InvalidReceiver");
    expect(await chain.call(BOB, badge, "ownerOf", 1n)).to.equal(BOB);
    expect(await chain.call(BOB, badge, "ownerOf", 3n)).to.equal("ERC721NonexistentToken");
    expect(await chain.call(BOB, badge, "supportsInterface", "0x80ac58cd")).to.equal(true);
  },

  async "ERC-4626"(chain) {
    // Amounts whose products need 512 bits.
    const unit = 2n ** 200n;
    const coin = await chain.deploy("Coin", 100n * unit);
    const vault = await chain.deploy("CoinVault", coin);
    await chain.call(ALICE, coin, "approve", vault, 100n * unit);
    expect(await chain.call(ALICE, vault, "deposit", 7n * unit, ALICE)).to.equal(7n * unit);
    await chain.call(ALICE, coin, "transfer", vault, 3n * unit + 1n);
    await chain.call(ALICE, vault, "mint", unit + 5n, BOB);
    await chain.call(BOB, vault, "withdraw", unit / 3n, BOB, BOB);
    expect(await chain.call(BOB, vault, "redeem", 2n * unit, BOB, BOB)).to.equal("ERC4626ExceededMaxRedeem");
    expect((await chain.call(ALICE, vault, "redeem", 7n * unit, ALICE, ALICE)) > 9n * unit).to.equal(true);
  },

  async "UUPS proxy"(chain) {
    const [proxy, next] = [await deployProxy(chain), await chain.deploy("UpgradeableOracle", 2n)];
    expect(await chain.call(BOB, proxy, "initialize")).to.equal("InvalidInitialization");
    expect(await chain.call(BOB, proxy, "upgradeToAndCall", next, "0x")).to.equal("NotOwner");
    expect(await chain.call(ALICE, next, "upgradeToAndCall", next, "0x")).to.equal("UUPSUnauthorizedCallContext");
    await chain.call(ALICE, proxy, "upgradeToAndCall", next, "0x");
    expect([await chain.call(BOB, proxy, "version"), await chain.call(BOB, proxy, "owner")]).to.deep.equal([2n, ALICE]);
  },
};

describe("OpenZeppelin's contracts", function () {
  this.timeout(120_000);
  isolateTests();
  const onTheseus = () => new Witness(hre.network.provider, (name) => hre.artifacts.readArtifactSync(name).bytecode);
  let evm, evmCode;
  before(async () => ([evm, evmCode] = [await createProvider(hre.config, "hardhat"), compileForEvm()]));

  for (const [name, story] of Object.entries(STORIES)) {
    it(`give the ${name} the results, events and errors that it has on Hardhat Network`, async () => {
      const chains = [onTheseus(), new Witness(evm, (name) => evmCode[name])];
      for (const chain of chains) await story(chain);
      expect(chains[0].seen).to.deep.equal(chains[1].seen);
    });
  }

  it("deliver an answer to the version that a consumer was upgraded to while it waited", async () => {
    const agent = await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { respond: "YES" });
    const oracle = await hre.viem.getContractAt("UpgradeableOracle", await deployProxy(onTheseus()));
    const next = await hre.viem.deployContract("UpgradeableOracle", [2n]);

    const hash = await oracle.write.ask([agent.id, encodeAgentInput({ prompt: "Well?" })]);
    await oracle.write.upgradeToAndCall([next.address, "0x"]);

    expect((await hre.theseus.waitForCallback(hash)).text).to.equal("YES");
    expect(await oracle.read.answeredBy()).to.equal(2n);
  });
});
