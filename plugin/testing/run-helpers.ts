import { InvalidArgumentError } from "../client/errors";
import { limitsOf, type WaitOptions } from "../client/get-requests";
import { assertOptions } from "../client/options";
import { readAmount, type RegisteredAgent } from "../client/register-agent";
import { explainReverts } from "../client/transcript";
import { isBlockInterval } from "../agents/definition";
import { formatThe } from "../protocol/amounts";
import { RUN_FEE } from "../protocol/assumptions";
import { TheseusError } from "../protocol/errors";
import type { AgentRun, AgentUpdate, Heartbeat, SkipReason } from "../protocol/lifecycle";
import { isSettled } from "../protocol/requests";
import { decodeAgentOutput, encodeAgentInput } from "../protocol/structured-value";
import { printable, quote } from "../protocol/terminal-text";
import { withTranscript } from "../protocol/tool-calls";
import type { Hex } from "../protocol/types";
import { type Connection, simulationFor } from "./connection";

/** A run that has answered or failed. */
export interface FinishedRun extends Omit<AgentRun, "result"> {
  success: boolean;
  output: Hex;
  /** `output` as text. */
  text: string;
  /** The block in which it ended. */
  blockNumber: bigint;
}

export interface StartOptions {
  /** Paid to the agent first: text such as `"5 THE"`, or planck. Default: nothing. */
  value?: string | bigint;
}

/** What `update` replaces. */
export interface AgentChanges {
  name?: string;
  /** The system prompt. */
  prompt?: string;
  active?: boolean;
  /** The blocks between heartbeats, counted from now. `0` stops them. */
  schedule?: number;
}

/** The part of an agent that serves runs which no contract asked for. Simulated chains only. */
export interface RunHelpers {
  /** Calls the agent as `call_agent` does, and waits for the run. */
  run(prompt: string, options?: StartOptions & WaitOptions): Promise<FinishedRun>;
  /** As `run`, but it does not wait. It returns the run's `seq`. */
  startRun(prompt: string, options?: StartOptions): Promise<bigint>;
  /** Waits for one of its runs, whatever started it. */
  waitForRun(seq: bigint, options?: WaitOptions): Promise<FinishedRun>;
  /** Mines up to its next heartbeat and waits for that run. If the heartbeat is skipped, it rejects with why. */
  waitForHeartbeat(options?: WaitOptions): Promise<FinishedRun>;
  /** Its runs, oldest first. It mines nothing. */
  getRuns(): Promise<AgentRun[]>;
  /** Its heartbeats so far, the skipped ones too. */
  getHeartbeats(): Promise<Heartbeat[]>;
  /** `cancel_run`, signed by the deployer. */
  cancelRun(seq: bigint): Promise<void>;
  /** `update_agent`, signed by the deployer. */
  update(changes: AgentChanges): Promise<void>;
  /** What it can spend, in planck. */
  getBalance(): Promise<bigint>;
}

/** The run was cancelled or expired, or the wait gave up on it. */
export class RunUnfinishedError extends TheseusError {
  declare readonly run: AgentRun;
  readonly status: AgentRun["status"];
  readonly reason?: string;

  constructor(name: string, run: AgentRun) {
    const { seq, status, reason, transcript } = run;
    const state = `${isSettled(run) ? "is" : "is still"} ${status}${reason === undefined ? "" : `: ${printable(reason)}`}`;
    super(withTranscript(`Run ${seq} of ${quote(name)} has no answer, and ${state}.`, transcript));
    this.status = status;
    this.reason = reason;
    Object.defineProperty(this, "run", { value: run });
  }
}

const SKIP_ADVICE: Record<SkipReason, string> = {
  InsufficientAgentBalance: `A run costs ${formatThe(RUN_FEE)}. Fund the agent.`,
  PreviousRunInProgress: "Lengthen its schedule, shorten its runs, or set allow_parallel.",
};

export class HeartbeatSkippedError extends TheseusError {
  constructor(
    name: string,
    readonly reason: SkipReason,
    readonly blockNumber: bigint,
  ) {
    super(`The heartbeat of ${quote(name)} in block ${blockNumber} was skipped: ${reason}. ${SKIP_ADVICE[reason]}`);
  }
}

export class NoHeartbeatError extends TheseusError {
  constructor(name: string) {
    super(
      `No heartbeat of ${quote(name)} is to come: it is inactive or has no schedule. Set one with update({ schedule }).`,
    );
  }
}

const CHANGES: Record<
  keyof AgentChanges,
  { field: keyof AgentUpdate; expected: string; accepts(value: unknown): boolean }
> = {
  name: { field: "name", expected: "text", accepts: (value) => typeof value === "string" },
  prompt: { field: "systemPrompt", expected: "text", accepts: (value) => typeof value === "string" },
  active: { field: "active", expected: "true or false", accepts: (value) => typeof value === "boolean" },
  schedule: {
    field: "scheduleIntervalBlocks",
    expected: "a whole number of blocks",
    accepts: (value) => value === 0 || isBlockInterval(value),
  },
};

export function createRunHelpers(connection: Connection, { id: agent, name }: RegisteredAgent): RunHelpers {
  const simulation = (helper: keyof RunHelpers) => simulationFor(connection, helper);
  const explained = async (run: AgentRun): Promise<AgentRun> => ({
    ...run,
    transcript: await explainReverts(connection, run.transcript),
  });

  async function startRun(prompt: string, options: StartOptions = {}): Promise<bigint> {
    assertOptions("startRun", options, ["value"]);
    const { value = 0n } = options;
    return (await simulation("startRun").startRun(agent, readAmount(value), encodeAgentInput({ prompt }))).seq;
  }

  async function waitForRun(seq: bigint, options: WaitOptions = {}): Promise<FinishedRun> {
    const { result, ...run } = await explained(
      await simulation("waitForRun").waitForRun({ agent, seq: readSeq(seq) }, limitsOf(connection, options)),
    );
    if (result === undefined) throw new RunUnfinishedError(name, run);
    return { ...run, ...result, text: decodeAgentOutput(result.output) };
  }

  return {
    startRun,
    waitForRun,
    run: async (prompt, { value, ...options } = {}) => waitForRun(await startRun(prompt, { value }), options),
    async waitForHeartbeat(options = {}) {
      const heartbeat = await simulation("waitForHeartbeat").mineToHeartbeat(agent, limitsOf(connection, options));
      if (heartbeat === undefined) throw new NoHeartbeatError(name);
      if (heartbeat.skipped !== undefined)
        throw new HeartbeatSkippedError(name, heartbeat.skipped, heartbeat.blockNumber);
      return waitForRun(heartbeat.seq, options);
    },
    getRuns: async () => Promise.all((await simulation("getRuns").getRuns(agent)).map(explained)),
    getHeartbeats: async () => simulation("getHeartbeats").getHeartbeats(agent),
    cancelRun: async (seq) => simulation("cancelRun").cancelRun({ agent, seq: readSeq(seq) }),
    update: async (changes) => simulation("update").updateAgent(agent, readChanges(changes)),
    getBalance: async () => simulation("getBalance").getAgentBalance(agent),
  };
}

function readSeq(seq: bigint): bigint {
  if (typeof seq === "bigint") return seq;
  throw new InvalidArgumentError(`A run's seq is a bigint, such as 0n, not ${quote(seq)}.`);
}

function readChanges(changes: AgentChanges): AgentUpdate {
  const fields = Object.entries(changes).map(([key, value]) => {
    if (!Object.hasOwn(CHANGES, key))
      throw new InvalidArgumentError(`update has no field ${quote(key)}. Use ${Object.keys(CHANGES).join(", ")}.`);
    const { field, expected, accepts } = CHANGES[key as keyof AgentChanges];
    if (value !== undefined && !accepts(value))
      throw new InvalidArgumentError(`An agent's ${key} must be ${expected}, not ${quote(value)}.`);
    return [field, value];
  });
  return Object.fromEntries(fields);
}
