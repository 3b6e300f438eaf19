import { encodeFunctionData } from "viem";

import { defineAgent, encodeAgent } from "../../../agents";
import { WEI_PER_PLANCK } from "../../../protocol/chain";
import type { AccountId, Address, Hex } from "../../../protocol/types";
import { findMethod } from "../abi-arguments";
import { type CompiledContract, readMethod } from "../contracts";
import type { Journal } from "../journal";
import type { Operator } from "../operator";
import { register } from "../register";
import { followBlocks, runEventsIn } from "../runs";
import { sendExtrinsic } from "../send-extrinsic";
import { sendTransaction } from "../send-transaction";
import {
  CALLBACK_VALUE,
  type Cast,
  GATES,
  LONG_TTL,
  orderOf,
  PING_TAGS,
  SHORT_TTL,
  type TrialName,
  TRIALS,
} from "./trials";

/** A callback that has not come this many blocks after it was due is taken never to come. */
export const GRACE_BLOCKS = 8;
/** A run may wait out its TTL, and an inference job then lives as long again. */
const MAX_BLOCKS = 2 * LONG_TTL;

export interface ProbeSetup {
  contract: CompiledContract;
  /** Of each agent, in planck. */
  endowment: bigint;
  /** Milliseconds to wait for each round of runs. */
  timeout: number;
  /** Where no model answers, this has the agents run their errands. */
  script?(cast: Cast): Promise<void>;
}

/** What became of one request. */
export interface Trial {
  agent: AccountId;
  requestedAt: number;
  /** Absent if the chain refused it. The balances are the contract's, in wei. */
  request?: { requestId: bigint; runId: bigint; balanceBefore: bigint; balanceAfter: bigint };
  seq?: bigint;
  hasStarted?: boolean;
  end?: { blockNumber: number; success: boolean };
  callback?: {
    blockNumber: bigint;
    success: boolean;
    byRoot: boolean;
    sender: Address;
    refTimeLeft: bigint;
    refTimeOfWork: bigint;
    balance: bigint;
    output: Hex;
  };
  /** The last block that was searched for it. */
  watchedTo: number;
}

export interface Observations extends Cast {
  trials: Record<TrialName, Trial>;
  pinged: Record<keyof typeof PING_TAGS, boolean>;
  posed: boolean;
}

/** Deploys the probe, registers its agents and makes its requests. A rerun takes each step up where it stopped. */
export async function runExperiment(operator: Operator, setup: ProbeSetup): Promise<Observations> {
  const { contract } = setup;
  const journal = await operator.openJournal("probe the chain", [
    "probe",
    await operator.getSender(),
    contract.bytecode,
  ]);
  const address = (await sendTransaction(operator, journal, "deploy", { data: contract.bytecode }))
    .contractAddress as Address;
  const cast = {
    address,
    plain: await registerProbeAgent(operator, setup, address, "Assumption Probe", []),
    poser: await registerProbeAgent(operator, setup, address, "Assumption Probe Caller", ["contracts.call"]),
  };
  await setup.script?.(cast);
  const experiment = new Experiment(operator, journal, setup, cast);

  // It goes alone, so that nothing else moves a balance while it runs.
  await experiment.ask(["lone"]);
  await experiment.watch(["lone"], 0);

  const awaited = ["plain", "bare", "undeposited", "valued", ...GATES, "posing", "unlocking"] as const;
  await experiment.ask(["hurried", ...awaited], 2n * CALLBACK_VALUE * WEI_PER_PLANCK);
  await experiment.watch(awaited, GRACE_BLOCKS);

  // This also leaves no agent behind that strangers could make call contracts.
  await sendExtrinsic(operator, journal, "deactivate", [
    "Agents",
    "update_agent",
    { agent_id: cast.poser, maybe_active: false },
  ]);
  await experiment.ask(["stale"]);
  await experiment.watch([], SHORT_TTL + GRACE_BLOCKS);
  return experiment.collect();
}

async function registerProbeAgent(
  operator: Operator,
  { endowment }: ProbeSetup,
  salt: Hex,
  name: string,
  nativeTools: ["contracts.call"] | [],
): Promise<AccountId> {
  const definition = defineAgent({
    name,
    prompt: "You help to test this chain. Do as you are asked, briefly.",
    nativeTools,
  });
  const agent = { ...definition, ...encodeAgent(definition) };
  return (await register(operator, { agent, source: "doctor --probe", endowment, salt })).id;
}

class Experiment {
  private readonly trials = {} as Record<TrialName, Trial>;
  /** The block of the latest requests, and the last block that was read. */
  private askedAt = 0;
  private readTo?: number;

  constructor(
    private readonly operator: Operator,
    private readonly journal: Journal,
    private readonly setup: ProbeSetup,
    private readonly cast: Cast,
  ) {}

  async ask(names: TrialName[], value: bigint = 0n): Promise<void> {
    const orders = names.map((name) => orderOf(name, this.cast));
    const data = encodeFunctionData({ abi: this.setup.contract.abi, functionName: "ask", args: [orders] });
    const transaction = { to: this.cast.address, data, value };
    this.askedAt = (await sendTransaction(this.operator, this.journal, names[0], transaction)).blockNumber;

    for (const [index, name] of names.entries()) {
      const { agent } = orders[index];
      const { request } = await this.outcomeOf(name);
      // The agents are new and nobody else knows them, so their runs are numbered as these requests are made.
      const earlier = Object.values(this.trials).filter(
        (trial) => trial.agent === agent && trial.request !== undefined,
      );
      this.trials[name] = {
        agent,
        request,
        seq: request && BigInt(earlier.length),
        requestedAt: this.askedAt,
        watchedTo: 0,
      };
    }
  }

  /** Reads blocks until the named runs have ended and `grace` more have passed, or until it is time to give up. */
  async watch(names: readonly TrialName[], grace: number): Promise<void> {
    const { operator, trials, askedAt } = this;
    const awaited = names.map((name) => trials[name]).filter(({ request }) => request !== undefined);
    operator.progress(`Watching the chain from block ${askedAt}, until its runs have ended`);
    const from = Math.min(this.readTo ?? askedAt, askedAt);
    for await (const { number, events } of followBlocks(operator, from, AbortSignal.timeout(this.setup.timeout))) {
      for (const { kind, agent, seq } of runEventsIn(events)) {
        const trial = Object.values(trials).find((each) => each.agent === agent && each.seq === seq);
        if (trial !== undefined && kind === "started") trial.hasStarted = true;
        else if (trial !== undefined) trial.end = { blockNumber: number, success: kind === "completed" };
      }
      this.readTo = number;
      const lastEnd = Math.max(askedAt, ...awaited.map(({ end }) => end?.blockNumber ?? Infinity));
      if (number >= Math.min(lastEnd + grace, askedAt + MAX_BLOCKS)) return;
    }
  }

  async collect(): Promise<Observations> {
    for (const name of TRIALS) {
      Object.assign(this.trials[name], {
        callback: (await this.outcomeOf(name)).callback,
        watchedTo: this.readTo ?? 0,
      });
    }
    const isSet = async (name: string, ...args: unknown[]) => (await this.read(name, ...args))[0] === true;
    const pinged = {
      posing: await isSet("pinged", PING_TAGS.posing),
      unlocking: await isSet("pinged", PING_TAGS.unlocking),
    };
    return { ...this.cast, trials: this.trials, pinged, posed: await isSet("posed") };
  }

  private async outcomeOf(name: TrialName): Promise<Pick<Trial, "request" | "callback">> {
    const [request, callback] = (await this.read("outcomeOf", TRIALS.indexOf(name))) as [
      Trial["request"] & { accepted: boolean },
      Required<Trial>["callback"],
    ];
    return {
      request: request.accepted ? request : undefined,
      callback: callback.blockNumber === 0n ? undefined : callback,
    };
  }

  private async read(name: string, ...args: unknown[]): Promise<unknown[]> {
    const method = findMethod(this.setup.contract.abi, name);
    return readMethod(this.operator, { address: this.cast.address, method, args }, await this.operator.getSender());
  }
}
