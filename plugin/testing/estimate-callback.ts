import { errorOf } from "../client/callback-result";
import { InvalidArgumentError } from "../client/errors";
import { getRequest, type TransactionLike } from "../client/get-requests";
import { PLANCK_PER_THE } from "../protocol/chain";
import type { CallbackCost } from "../protocol/requests";
import { type Connection, simulationFor } from "./connection";
import { type Reply, toEnding } from "./responder";

/** Theseus's own weights and deposits are unpublished, so the margin is wide. */
const HEADROOM = 2n;
/** A limit of 0 has two readings, so none is recommended. */
const LEAST_DEPOSIT_LIMIT = PLANCK_PER_THE / 10n;

export interface CallbackEstimate {
  /** What the callback would use. */
  cost: CallbackCost;
  /** The limits that its request set. */
  limits: CallbackCost;
  /** Twice its peak needs, rounded up. */
  recommended: CallbackCost;
}

export async function estimateCallback(
  connection: Connection,
  source: bigint | TransactionLike,
  answer: Reply,
): Promise<CallbackEstimate> {
  const simulation = simulationFor(connection, "estimateCallback");
  const request = await getRequest(connection, source);
  const ending = toEnding(answer);
  if (ending.kind === "never" || request.callback === undefined) {
    throw new InvalidArgumentError(
      "There is no callback to estimate: the request must name one, and the run must end.",
    );
  }

  const { cost, required, failure } = await simulation.tryCallback(request.requestId, ending);
  if (failure !== undefined) throw await errorOf(connection, request, failure);
  const deposit = withHeadroom(required.storageDeposit);
  return {
    cost,
    limits: request.callback.limits,
    recommended: {
      refTime: withHeadroom(required.refTime),
      proofSize: withHeadroom(required.proofSize),
      storageDeposit: deposit > LEAST_DEPOSIT_LIMIT ? deposit : LEAST_DEPOSIT_LIMIT,
    },
  };
}

/** Rounds up to two significant digits. */
function withHeadroom(needed: bigint): bigint {
  const wanted = needed * HEADROOM;
  const unit = 10n ** BigInt(Math.max(wanted.toString().length - 2, 0));
  return ((wanted + unit - 1n) / unit) * unit;
}
