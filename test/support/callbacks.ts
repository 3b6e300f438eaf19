import { expect } from "chai";
import hre from "hardhat";
import { encodeAgentInput } from "hardhat-theseus/client";

/** `SpecConsumer`'s modes. */
export const Mode = { Store: 0, RevertMessage: 1, RevertCustom: 2, Panic: 3, Loop: 4, AskAgain: 5, NoteSender: 6 };

export const rpc = (method, ...params) => hre.network.provider.request({ method, params });

export const blockNumber = async () => BigInt((await rpc("eth_blockNumber")) as string);

/** Gives each test of the enclosing suite the chain as the suite found it. */
export function isolateTests() {
  let snapshot;
  beforeEach(async () => (snapshot = await rpc("evm_snapshot")));
  afterEach(() => rpc("evm_revert", snapshot));
}

/** Returns the error that `promise` rejects with, having checked its name. */
export async function rejection(promise, name?) {
  const error = await promise.then(
    () => expect.fail(`expected a rejection with ${name ?? "an error"}`),
    (error) => error,
  );
  if (name !== undefined) expect(error.name, error.stack).to.equal(name);
  return error;
}

/** An agent, a `SpecConsumer`, and `ask(prompts, terms)`, which has the one ask the other. */
export async function setUpConsumer(agentOptions = {}) {
  const agent = await hre.theseus.registerAgent(
    { name: "Judge", prompt: "You judge." },
    { respond: "YES", ...agentOptions },
  );
  const consumer = await hre.viem.deployContract("SpecConsumer");
  const argsOf = (prompts = "Well?" as string | string[], terms = {}) =>
    [
      agent.id,
      [prompts].flat().map((prompt) => encodeAgentInput({ prompt })),
      {
        callback: consumer.address,
        value: 0n,
        refTime: 10n ** 11n,
        proofSize: 2_500_000n,
        deposit: 5n * 10n ** 12n,
        ttl: 50,
        ...terms,
      },
    ] as const;
  return { agent, consumer, argsOf, ask: (prompts?, terms?) => consumer.write.ask(argsOf(prompts, terms)) };
}
