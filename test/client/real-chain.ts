import hre from "hardhat";
import { createPublicClient, createWalletClient, custom, getContract, http } from "viem";
import { mnemonicToAccount } from "viem/accounts";

import { EmbeddedSimulation } from "../../plugin/chain";
import { DEV_MNEMONIC } from "../../plugin/chain/dev-accounts";
import { createTheseusClient, encodeAgentInput, theseus } from "../../plugin/client";
import { type Responder, toScript } from "../../plugin/testing/responder";
import { startTestNode } from "../support/node";

const TERMS = { value: 0n, refTime: 10n ** 11n, proofSize: 2_500_000n, deposit: 5n * 10n ** 12n, ttl: 50 };

/**
 * A node that shows only what a real one is known to, with its indices shuffled, and a client and an agent on it.
 * The test plays the model and the block author from behind the node.
 */
export async function startRealChain({ withEthereum = false, assumptions = {} } = {}) {
  const node = await startTestNode({
    strict: true,
    shuffleSeed: 3,
    chain: { assumptions },
    ...(withEthereum ? {} : { port: undefined }),
  });
  const backstage = new EmbeddedSimulation(node.chain);
  const { abi } = await hre.artifacts.readArtifact("SpecConsumer");
  const options = { substrateUrl: node.substrateUrl, ethereumUrl: node.ethUrl, substrateKey: "//Alice", abi };
  const client = createTheseusClient(options);
  const transport = withEthereum ? http(node.ethUrl, { retryCount: 0 }) : custom(client.provider, { retryCount: 0 });
  const chain = createPublicClient({ chain: theseus, transport, cacheTime: 0 });
  const account = withEthereum ? mnemonicToAccount(DEV_MNEMONIC) : (await client.substrate.getSigner()).address;
  const wallet = createWalletClient({ chain: theseus, transport, account });
  const agent = await client.registerAgent({ name: "Judge", prompt: "You judge." }, { endowment: "100 THE" });

  async function deploy(name: string, args: unknown[] = []) {
    const { abi, bytecode } = await hre.artifacts.readArtifact(name);
    const hash = await wallet.deployContract({ abi, bytecode: bytecode as `0x${string}`, args });
    const { contractAddress } = await chain.getTransactionReceipt({ hash });
    return getContract({ abi, address: contractAddress!, client: { public: chain, wallet } });
  }

  const consumer = await deploy("SpecConsumer");
  const mine = (blocks: number) => node.chain.miner.mine(blocks);
  return {
    node,
    backstage,
    options,
    client,
    chain,
    wallet,
    agent,
    consumer,
    deploy,
    mine,
    respond: (responder: Responder, id = agent.id) => backstage.setScript(id, toScript(responder)),
    /** Has the `SpecConsumer` make a request for each prompt. */
    ask(prompts = ["Well?"], terms = {}) {
      const inputs = prompts.map((prompt) => encodeAgentInput({ prompt }));
      return consumer.write.ask([agent.id, inputs, { ...TERMS, callback: consumer.address, ...terms }]);
    },
    /** Lets a transaction's runs end, and the blocks pass in which their callbacks are looked for. */
    async afterRuns(sent, blocks = 16) {
      const hash = await sent;
      await mine(blocks);
      return hash;
    },
  };
}

export type RealChain = Awaited<ReturnType<typeof startRealChain>>;
