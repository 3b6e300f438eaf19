import { z } from "zod";

import type { TransactionRequests } from "../../../protocol/backend";
import { BRIDGE_TOOL_NAMES } from "../../../protocol/bridge";
import { AGENT_MODES } from "../../../protocol/compiled-agent";
import type { Ending, Simulation, Step } from "../../../protocol/simulation";
import type { Hex } from "../../../protocol/types";
import { EmbeddedSimulation } from "../../simulation";
import type { Request } from "../../theseus/requests";
import { method } from "../method";
import { hash, hexData } from "../params";
import type { SubstrateChain } from "../substrate/substrate-chain";

/** The embedded chain's controls, which here also know transactions that came as Substrate extrinsics. */
export class NodeSimulation extends EmbeddedSimulation {
  constructor(private readonly substrate: SubstrateChain) {
    super(substrate.embedded);
  }

  override async getTransactionRequests(
    ...args: Parameters<EmbeddedSimulation["getTransactionRequests"]>
  ): Promise<TransactionRequests | undefined> {
    const { pool, bodies, embedded, runtime } = this.substrate;
    const hash: Hex = args[0];
    if (pool.extrinsics.some((waiting) => waiting.hash === hash)) await embedded.miner.mine(1);
    const applied = bodies.find(hash);
    if (applied === undefined) return super.getTransactionRequests(...args);
    if (applied.error !== undefined) return { requests: [], failure: { detail: applied.error.message } };
    return {
      requests: applied.requestIds.map((id) => runtime.requests.describe(runtime.requests.find(id) as Request)),
    };
  }
}

const amount = z
  .bigint()
  .nonnegative()
  .lt(2n ** 128n);
const whole = z.number().int().nonnegative().safe();

const waitLimits = z.object({ timeout: z.number().nonnegative(), timeoutBlocks: whole.optional() }).passthrough();

function oneKindOf(fieldsByKind: Record<string, z.ZodRawShape>, shared: z.ZodRawShape = {}): z.ZodTypeAny {
  const [first, ...rest] = Object.entries(fieldsByKind).map(([kind, fields]) =>
    z.object({ ...fields, ...shared, kind: z.literal(kind) }).passthrough(),
  );
  return z.discriminatedUnion("kind", [first, ...rest]);
}

const ENDINGS: Record<Ending["kind"], z.ZodRawShape> = {
  answer: { output: z.instanceof(Uint8Array) },
  fail: { reason: z.string() },
  never: {},
};
const ending = oneKindOf(ENDINGS);

const STEPS: Record<Step["kind"], z.ZodRawShape> = {
  ...ENDINGS,
  expire: {},
  manual: {},
  function: { respond: z.function().returns(z.promise(ending)) },
};
const step = oneKindOf(STEPS, { delayBlocks: whole.positive().optional() });

/** Arguments that reach the chain's state, where a malformed one would break later blocks. Others fail by themselves. */
const CHECKED_ARGUMENTS: Partial<Record<keyof Simulation, z.ZodTypeAny[]>> = {
  registerAgent: [
    z.object({ mode: z.enum(AGENT_MODES), endowment: amount, payload: hexData, salt: hexData }).passthrough(),
  ],
  waitForRequest: [z.object({ requestId: z.bigint() }).passthrough(), waitLimits],
  setScript: [hash, z.object({ steps: z.array(step), rest: step })],
  equipAgent: [hash, z.object({ model: z.string().optional(), tools: z.record(z.function()).optional() })],
  startRun: [hash, amount, hexData],
  updateAgent: [
    hash,
    z
      .object({
        name: z.string(),
        systemPrompt: z.string(),
        active: z.boolean(),
        scheduleIntervalBlocks: whole.lt(2 ** 32),
      })
      .partial()
      .strict(),
  ],
  waitForRun: [z.object({ agent: hash, seq: z.bigint() }), waitLimits],
  stageBridgeResult: [
    z.enum(BRIDGE_TOOL_NAMES),
    z.union([z.object({ result: hexData }), z.object({ error: z.string() })]),
  ],
  setAgentActive: [hash, z.boolean()],
  setAgentBalance: [hash, amount],
  endRequest: [z.bigint(), ending],
};

/** Any method of the simulation, so that one added to it needs nothing here. */
export function findMethod(simulation: Simulation, name: string): ((...args: unknown[]) => unknown) | undefined {
  const found: unknown = name in Object.prototype ? undefined : Reflect.get(simulation, name);
  if (typeof found !== "function") return undefined;
  const schemas = CHECKED_ARGUMENTS[name as keyof Simulation];
  if (schemas === undefined) return found.bind(simulation);
  const check = method(schemas, (_context: undefined, ...checked: unknown[]) => checked);
  return (...args) => found.call(simulation, ...(check(undefined, args) as unknown[]), ...args.slice(schemas.length));
}
