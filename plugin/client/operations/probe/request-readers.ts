import type { Hex } from "../../../protocol/types";
import { TransactionFailedError } from "../errors";
import { callContract } from "../ethereum";
import { requestTransaction } from "../runs";
import { GRACE_BLOCKS } from "./experiment";
import type { Readers } from "./findings";
import { QUESTION, SHORT_TTL } from "./trials";

const REFUSED = { evidence: "the chain refused the request" };

/** The assumptions about requests and their runs. */
export const REQUEST_READERS = {
  async callbackTarget({ operator, plain, address }) {
    const sender = await operator.getSender();
    const isAccepted = (callback?: Hex): Promise<boolean> =>
      callContract(operator, requestTransaction({ agent: plain, input: QUESTION, callback }), sender).then(
        () => true,
        (error) => (error instanceof TransactionFailedError ? false : Promise.reject(error)),
      );
    if (await isAccepted(address))
      return { found: "any", evidence: "an account could name the probe for its callback" };
    if (!(await isAccepted())) return { evidence: "an account's request was refused even with no callback" };
    return { found: "requester", evidence: "an account's request was refused only when it named the probe" };
  },

  async firstRequestId({ operator, trials, plain, poser }) {
    const { request } = trials.lone;
    if (request === undefined) return REFUSED;
    const evidence = `the probe's first request had id ${request.requestId}`;
    if (request.requestId === 0n) return { found: 0, evidence };
    const counters = await operator.client.getSubstrate().queryAll("Agents", "NextRunSeq");
    const wasFirst = counters.every(
      ({ keys: [agent], value }) => agent === plain || agent === poser || Number(value) === 0,
    );
    return wasFirst
      ? { found: Number(request.requestId), evidence }
      : { evidence: `${evidence}, and other agents had run before` };
  },

  runIdScope({ trials: { lone, posing } }) {
    if (lone.request === undefined || posing.request === undefined) return REFUSED;
    const [first, second] = [lone.request.runId, posing.request.runId];
    return {
      found: first === second ? "agent" : "global",
      evidence: `two agents' first runs had ids ${first} and ${second}`,
    };
  },

  input({ trials: { plain, bare } }) {
    if (bare.end?.success) return { found: "lenient", evidence: "a run with bare UTF-8 completed" };
    if (!plain.end?.success) return { evidence: "a run with a structured prompt did not complete either" };
    if (bare.request !== undefined && bare.end === undefined) return { evidence: "a run with bare UTF-8 did not end" };
    return {
      found: "structured",
      evidence: `a run with bare UTF-8 ${bare.end === undefined ? "was refused" : "failed"}`,
    };
  },

  latencyBlocks({ trials: { lone } }) {
    const { end, requestedAt } = lone;
    if (!end?.success) return { evidence: "the run did not complete" };
    return {
      found: end.blockNumber - requestedAt,
      evidence: `asked in block ${requestedAt}, answered in block ${end.blockNumber}`,
    };
  },

  ttlBounds({ trials: { hurried, plain } }) {
    const { end, requestedAt, hasStarted } = hurried;
    const subject = `a run with a TTL of ${SHORT_TTL}`;
    if (end?.success) {
      const took = end.blockNumber - requestedAt;
      return took > SHORT_TTL
        ? { found: "start", evidence: `${subject} completed after ${took} blocks` }
        : { evidence: `${subject} completed within it` };
    }
    if (!hasStarted || !plain.end?.success)
      return { evidence: `${subject} did not start, or others did not complete either` };
    return { found: "end", evidence: `${subject} started and never completed, though later ones did` };
  },

  expiry({ trials: { stale } }) {
    const subject = "a request to an inactive agent";
    if (stale.request === undefined || stale.hasStarted)
      return { evidence: `${subject} was refused or run, so it could not expire` };
    if (stale.callback !== undefined)
      return { found: "callback", evidence: `${subject} was called back in block ${stale.callback.blockNumber}` };
    const waited = stale.watchedTo - stale.requestedAt - SHORT_TTL;
    if (waited < GRACE_BLOCKS) return { evidence: "too few blocks came" };
    return { found: "silent", evidence: `${subject} had no callback ${waited} blocks after its TTL` };
  },
} satisfies Readers;
