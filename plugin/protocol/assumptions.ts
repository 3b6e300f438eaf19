import { TheseusError } from "./errors";

/**
 * What nobody outside Theseus knows, each guess written once. The first reading of a row is the embedded chain's
 * default: the less convenient one, so that a pass there is likely to hold on a real chain.
 */
export const ASSUMPTIONS = {
  callbackSender: {
    question: "Who is msg.sender of the callback?",
    readings: ["agent", "precompile", "requester", "root", "pallet", "asker"],
  },
  agentCanPoseAsCallback: {
    question: "Can an agent that is allowed contracts.call call onAgentCallback itself?",
    readings: [true, false],
  },
  callbackTarget: {
    question: "Which contract may a request name for its callback?",
    readings: ["any", "requester"],
  },
  firstRequestId: { question: "What is the first requestId?", readings: [0, 1] },
  runIdScope: { question: "Is runId counted per agent or globally?", readings: ["agent", "global"] },
  input: {
    question: "Must the input be { prompt } as a StructuredValue, or is bare UTF-8 read too?",
    readings: ["structured", "lenient"],
  },
  output: { question: "Is the output bare UTF-8, or wrapped as a StructuredValue?", readings: ["bare", "wrapped"] },
  latencyBlocks: { question: "How many blocks after its request does a run end?", readings: [10, 1, 40] },
  ttlBounds: { question: "Does the TTL bound the start of the run, or its end?", readings: ["start", "end"] },
  expiry: { question: "Is an expired request silent, or called back as failed?", readings: ["silent", "callback"] },
  runPayer: { question: "Who pays for a requested run?", readings: ["agent", "asker"] },
  agentMapped: { question: "Is an agent's H160 mapped to its account?", readings: [true, false] },
  theTokenDecimals: { question: "How many decimals do TheToken's amounts have?", readings: [12, 18] },
  callbackAttempts: { question: "How many times is a failing callback tried?", readings: [1, 3] },
  callbackLogs: { question: "Are a callback's logs visible to eth_getLogs?", readings: ["hidden", "visible"] },
  callbackValueUnit: { question: "What is the unit of callbackValue?", readings: ["wei", "planck"] },
  callbackValuePayer: { question: "Who pays callbackValue?", readings: ["requester", "agent"] },
  zeroDepositLimit: { question: "What does a deposit limit of 0 mean?", readings: ["unlimited", "zero"] },
  callbackCostFactor: {
    question: "How much do a callback's weight and deposit come to, as a multiple of the embedded chain's figures?",
    readings: [1, 2],
  },
  describeUnlocksTools: {
    question: "Can capabilities.describe give a run a native tool that its allowlist leaves out?",
    readings: [false, true],
  },
  maxRunSteps: { question: "How many steps may a run take?", readings: [64] },
  maxAgentHops: { question: "How long may a chain of agents.call be?", readings: [2] },
} as const;

export type AssumptionName = keyof typeof ASSUMPTIONS;

type Reading<Name extends AssumptionName> = (typeof ASSUMPTIONS)[Name]["readings"][number];

/** Rows that take any count, of which the listed readings are samples. */
const COUNTS = ["latencyBlocks", "callbackAttempts", "callbackCostFactor", "maxRunSteps", "maxAgentHops"] as const;

export type Assumptions = {
  [Name in AssumptionName]: Name extends (typeof COUNTS)[number] ? number : Reading<Name>;
};

export const DEFAULT_ASSUMPTIONS = Object.fromEntries(
  Object.entries(ASSUMPTIONS).map(([name, { readings }]) => [name, readings[0]]),
) as Readonly<Assumptions>;

/** What the embedded chain charges for a run, in planck: 0.01 THE. The real figure is unknown. */
export const RUN_FEE = 10_000_000_000n;

/** What a heartbeat's run is asked. What a real one gets is unknown. */
export const HEARTBEAT_PROMPT = "This is your scheduled run.";

/** The sender under the `pallet` reading: the account of a pallet whose id is `py/agent`. The real id is unknown. */
export const AGENTS_PALLET_ACCOUNT = "0x6d6f646c70792f6167656e740000000000000000000000000000000000000000";

export class InvalidAssumptionError extends TheseusError {}

export function assertAssumptions(changes: object): asserts changes is Partial<Assumptions> {
  for (const [name, value] of Object.entries(changes)) {
    if (!Object.hasOwn(ASSUMPTIONS, name)) {
      throw new InvalidAssumptionError(
        `There is no assumption ${JSON.stringify(name)}. Use one of: ${Object.keys(ASSUMPTIONS).join(", ")}.`,
      );
    }
    const readings: readonly unknown[] = ASSUMPTIONS[name as AssumptionName].readings;
    const isCount = (COUNTS as readonly string[]).includes(name);
    if (isCount ? Number.isSafeInteger(value) && value >= 1 : readings.includes(value)) continue;
    const expected = isCount ? "a whole number from 1" : `one of: ${readings.map((r) => JSON.stringify(r)).join(", ")}`;
    throw new InvalidAssumptionError(`The assumption ${name} cannot be ${String(value)}. Use ${expected}.`);
  }
}
