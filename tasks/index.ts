import { scope, types } from "hardhat/config";
import type { ConfigurableTaskDefinition } from "hardhat/types";

import "./node";

// This only declares the tasks. Each is loaded from the file of its name when it runs, so `hardhat` starts quickly.

const theseus = scope("theseus", "Work with Theseus agents and contracts");

const AGENT = "The agent's SS58 address, hex id, recorded name or directory";
const AMOUNT = 'With a unit, such as "1.5 THE"';

type Options = (task: ConfigurableTaskDefinition) => ConfigurableTaskDefinition;

const sends: Options = (task) =>
  task.addFlag("fresh", "Send anew, even if an earlier run of this command is unfinished");
const confirms: Options = (task) => task.addFlag("yes", "Accept what a real chain asks you to confirm");
const compiles: Options = (task) => task.addFlag("noCompile", "Use the artifacts as they are");
const namesAgent: Options = (task) => task.addParam("agent", AGENT);
const namesRun: Options = (task) => namesAgent(task).addParam("run", "The run's number among its agent's runs");

const waits: Options = (task) =>
  task
    .addFlag("noWait", "End once it is sent, without the answer")
    .addOptionalParam("timeout", "Seconds to wait for the answer", undefined, types.float);

const takesInput: Options = (task) =>
  task
    .addOptionalParam("prompt", "The text to ask")
    .addOptionalParam("input", "The run's input as hex, in place of --prompt");

const usesModels: Options = (task) =>
  task.addOptionalParam("models", "Have a real model answer: live; record, which keeps the answer; or replay");

const buildsAgent: Options = (task) =>
  task
    .addOptionalPositionalParam("directory", "The directory that holds THESEUS.md")
    .addOptionalParam("payload", "A file with a payload that was built elsewhere, in place of a directory")
    .addOptionalParam("compiler", "The directory of Theseus's own WebAssembly compiler");

const setsTerms: Options = (task) =>
  task
    .addOptionalParam("mode", "managed, autonomous or sovereign; by default THESEUS.md's")
    .addOptionalParam("salt", "Hex or text. Another salt makes another agent");

const setsProfile: Options = (task) =>
  task
    .addOptionalParam("description", "The explorer's text")
    .addOptionalParam("avatar", "The URI of the explorer's picture")
    .addOptionalParam("tags", "The explorer's tags, separated by commas");

const callsMethod: Options = (task) =>
  task
    .addPositionalParam("contract", "The contract's name")
    .addPositionalParam("method", "The method's name or signature")
    .addOptionalVariadicPositionalParam("args", "Its arguments. A list or a struct is JSON", [])
    .addOptionalParam("at", "The contract's address; by default its last recorded deployment")
    .addOptionalParam("value", `What to send with it. ${AMOUNT}`);

function declare(name: string, description: string, ...options: Options[]): ConfigurableTaskDefinition {
  const task = theseus.task(name, description).addFlag("json", "Print JSON");
  for (const add of options) add(task);
  return task.setAction((args, hre) =>
    (require("./support/run") as typeof import("./support/run")).run(name, require(`./${name}`)[name], args, hre),
  );
}

declare("build", "Check an agent offline, and show its payload's hash and its address", buildsAgent, setsTerms)
  .addOptionalParam("deployer", "The account that will register it; by default the Substrate key's")
  .addOptionalParam("out", "A file to write the payload to, as hex");

declare("register", "Register an agent", buildsAgent, setsTerms, setsProfile, sends, confirms)
  .addOptionalParam("endowment", `Its first funds. ${AMOUNT}`)
  .addFlag("dryRun", "Check everything, and send nothing");

declare(
  "request",
  "Ask an agent as a contract does, and wait for the callback",
  takesInput,
  waits,
  sends,
  compiles,
  usesModels,
)
  .addOptionalParam("agent", AGENT)
  .addOptionalParam("contract", "A consumer to ask through; by default the Agents precompile is called directly")
  .addOptionalParam("method", "The consumer's method, if it has several that take a prompt")
  .addOptionalParam("at", "The consumer's address; by default its last recorded deployment")
  .addOptionalParam("value", `What to send to the consumer. ${AMOUNT}`)
  .addOptionalParam("ttl", "Blocks within which the run must start, with no consumer", undefined, types.int);

declare(
  "call",
  "Ask an agent through call_agent, and wait for its answer",
  namesAgent,
  takesInput,
  waits,
  sends,
  usesModels,
).addOptionalParam("value", `What to give the agent first. ${AMOUNT}`);

declare("agents", "List the chain's agents").addFlag(
  "mine",
  "Only those that the Substrate key owns or this project registered",
);

declare("inspect", "Show an agent or a request")
  .addOptionalPositionalParam("subject", "An agent, or a request's id")
  .addOptionalParam("agent", AGENT)
  .addOptionalParam("request", "A request's id, or the hash of the transaction that made it");

declare("watch", "Follow runs and callbacks as they happen")
  .addOptionalParam("agent", `Only this agent's runs. ${AGENT}`)
  .addOptionalParam("fromBlock", "The first block; by default the next one", undefined, types.int)
  .addOptionalParam("toBlock", "The last block; by default it goes on until Ctrl-C", undefined, types.int);

declare("update", "Change an agent that you own", namesAgent, buildsAgent, sends, confirms)
  .addOptionalParam("name", "Its new name")
  .addOptionalParam("systemPrompt", "Its new system prompt")
  .addOptionalParam("active", "true or false", undefined, types.boolean)
  .addOptionalParam("schedule", "Blocks between its heartbeat runs; 0 for none", undefined, types.int)
  .addOptionalParam("toolOperator", "The account that serves its own tools");

declare("metadata", "Set the explorer profile of an agent that you own", namesAgent, setsProfile, sends);

declare("cancel", "Cancel a run", namesRun, sends);

declare("resume", "Give input to a run that waits for it", namesRun, takesInput, waits, sends);

declare("deploy", "Deploy a contract, and record its address", sends, compiles)
  .addPositionalParam("contract", "The contract's name")
  .addOptionalVariadicPositionalParam("args", "The constructor's arguments. A list or a struct is JSON", [])
  .addOptionalParam("value", `What to send with it. ${AMOUNT}`);

declare("send", "Call a contract's method, and follow any request that it makes", callsMethod, waits, sends, compiles);

declare("read", "Call a contract's method without sending a transaction", callsMethod, compiles).addOptionalParam(
  "from",
  "The address to call as; by default that of your key",
);

declare("account", "Show your Substrate and Ethereum accounts");

declare("fund", "Move THE between your two accounts, or to an agent", sends)
  .addParam("amount", AMOUNT)
  .addOptionalParam("to", "ethereum or substrate: which of your accounts is paid by the other")
  .addOptionalParam("agent", `Paid by the Substrate key. ${AGENT}`);

declare("doctor", "Check the compiler, the node, your keys and their funds", sends, confirms)
  .addFlag("probe", "Also deploy a probe, and report what the chain does for each of the kit's assumptions")
  .addOptionalParam("endowment", `Of each of the probe's two agents, by default 5 THE. ${AMOUNT}`)
  .addOptionalParam("timeout", "Seconds to wait for each round of the probe's runs", undefined, types.float);

declare("size", "Show each contract's PolkaVM code against the chain's limits");
