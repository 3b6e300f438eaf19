import type { PalletCall } from "../live/pallet-calls";
import { ExtrinsicFailedError, ExtrinsicPendingError, ExtrinsicRejectedError } from "../substrate/errors";
import { poll } from "../substrate/poll";
import type { Inclusion, Substrate } from "../substrate/types";
import type { Journal } from "./journal";
import type { Operator } from "./operator";
import type { ExtrinsicSend } from "./schemas";

/** Long enough for a block that holds an extrinsic to be finalized. */
const FINALITY_TIMEOUT = 60_000;
/** Substrate's words for a nonce that is taken: in its pool, or in a block. */
const NONCE_TAKEN = /Priority is too low|outdated/;

/** Makes a pallet's call at most once, however often its command is run. `step` names it within the journal. */
export async function sendExtrinsic(
  operator: Operator,
  journal: Journal,
  step: string,
  call: PalletCall,
): Promise<Inclusion> {
  const resumed = await resumeExtrinsic(operator, journal, step);
  if (resumed !== undefined) return resumed;

  const substrate = operator.client.getSubstrate();
  const extrinsic = await substrate.sign(...call);
  const anchor = { number: extrinsic.bornAt, hash: await substrate.getBlockHash(extrinsic.bornAt) };
  journal.record(step, { kind: "extrinsic", anchor, extrinsic });
  operator.progress(`Sending ${call[0]}.${call[1]} as ${extrinsic.hash}`);
  try {
    return await substrate.submit(extrinsic);
  } catch (error) {
    if (error instanceof ExtrinsicRejectedError || error instanceof ExtrinsicFailedError) journal.forget(step);
    if (!(error instanceof ExtrinsicRejectedError && NONCE_TAKEN.test(error.message))) throw error;
    throw new ExtrinsicRejectedError(
      "Another send from the same key took this one's nonce. This one cost nothing, so it is safe to run it again.",
      { cause: error },
    );
  }
}

/** Sees an earlier run's extrinsic through. Undefined when there is none, or none that can still be included. */
export async function resumeExtrinsic(
  operator: Operator,
  journal: Journal,
  step: string,
): Promise<Inclusion | undefined> {
  const send = journal.find(step, "extrinsic");
  if (send === undefined) return undefined;
  const inclusion = await findInclusion(operator, send);
  if (inclusion === undefined || inclusion.failure !== undefined) journal.forget(step);
  if (inclusion?.failure !== undefined) throw new ExtrinsicFailedError(inclusion);
  const { hash } = send.extrinsic;
  operator.progress(
    inclusion === undefined
      ? `${hash} is not on this chain and never can be, so it cost nothing`
      : `${hash} is in block ${inclusion.blockNumber}`,
  );
  return inclusion;
}

async function findInclusion(operator: Operator, { anchor, extrinsic }: ExtrinsicSend): Promise<Inclusion | undefined> {
  const substrate = operator.client.getSubstrate();
  if (await wasReset(substrate, anchor)) return undefined;
  const look = () =>
    substrate.getExtrinsicStatus(extrinsic).then((found) => (found.status === "pending" ? undefined : found));

  let found = await look();
  if (found === undefined) {
    operator.progress(`Sending the same signed bytes again, which can be included only once: ${extrinsic.hash}`);
    try {
      return await substrate.submit(extrinsic);
    } catch (error) {
      if (error instanceof ExtrinsicFailedError) return error.inclusion;
      if (!(error instanceof ExtrinsicRejectedError)) throw error;
      // A node also refuses bytes that are in a block which is not yet finalized.
      operator.progress(`${error.message} Waiting to see whether the first copy is finalized`);
      found = await poll(look, substrate.pollInterval, AbortSignal.timeout(FINALITY_TIMEOUT));
    }
  }
  if (found === undefined) throw new ExtrinsicPendingError(extrinsic.hash, extrinsic.diesAt);
  return found.status === "included" ? found.inclusion : undefined;
}

async function wasReset(substrate: Substrate, { number, hash }: ExtrinsicSend["anchor"]): Promise<boolean> {
  return (await substrate.request("chain_getBlockHash", [number])) !== hash;
}
