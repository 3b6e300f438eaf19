import { NATIVE_DECIMALS, WEI_PER_PLANCK } from "./chain";
import { TheseusError } from "./errors";
import { quote } from "./terminal-text";

const WEI_DECIMALS = 18;
const MAX_WEI = 2n ** 256n - 1n;
const MAX_TEXT_LENGTH = 200;

/** The decimal places from each unit down to a wei. */
const UNIT_DECIMALS = new Map([
  ["the", WEI_DECIMALS],
  ["planck", WEI_DECIMALS - NATIVE_DECIMALS],
  ["wei", 0],
]);

const AMOUNT = /^(?<whole>\d+(?:_\d+)*)?(?:\.(?<fraction>\d+(?:_\d+)*))?\s*(?<unit>[a-z]*)$/i;
const HOW_TO_WRITE = 'Write a number and a unit, such as "1.5 THE", "100 planck" or "1 wei".';

/** An amount of THE is malformed, ambiguous or too fine to be exact. */
export class InvalidAmountError extends TheseusError {}

/**
 * Reads an amount with its unit (THE, planck or wei, in any letter case) and returns it in wei. Only zero may come
 * without a unit. Nothing is rounded.
 *
 * @example
 * parseAmount("1.5 THE"); // 1500000000000000000n
 */
export function parseAmount(text: string): bigint {
  const refuse = (cause: string) => new InvalidAmountError(`The amount ${quote(text)} ${cause}`);
  if (typeof text !== "string") throw refuse(`is not text. ${HOW_TO_WRITE}`);
  if (text.length > MAX_TEXT_LENGTH) throw refuse(`is longer than ${MAX_TEXT_LENGTH} characters.`);
  if (text.includes(",")) throw refuse('has a comma, which can be read two ways. Write "1000 THE" or "1.5 THE".');

  const { whole = "", fraction = "", unit = "" } = AMOUNT.exec(text.trim())?.groups ?? {};
  if (whole + fraction === "") throw refuse(`is not a plain decimal of zero or more. ${HOW_TO_WRITE}`);
  if (unit === "" && !/[1-9]/.test(text)) return 0n;
  const decimals = UNIT_DECIMALS.get(unit.toLowerCase());
  if (decimals === undefined) throw refuse(`has ${unit === "" ? "no" : "an unknown"} unit. ${HOW_TO_WRITE}`);

  const places = fraction.replaceAll("_", "").replace(/0+$/, "");
  if (places.length > decimals) throw refuse(`is finer than one wei. Use at most ${decimals} decimal places.`);
  const wei = BigInt(whole.replaceAll("_", "") + places.padEnd(decimals, "0"));
  if (wei > MAX_WEI) throw refuse("does not fit in 256 bits.");
  return wei;
}

/** Converts to the native side's unit. An amount that is not a whole number of planck is refused, not rounded. */
export function weiToPlanck(wei: bigint): bigint {
  if (wei % WEI_PER_PLANCK !== 0n) {
    throw new InvalidAmountError(
      `${formatWei(wei)} is not a whole number of planck. Native amounts have at most ${NATIVE_DECIMALS} decimal places.`,
    );
  }
  return wei / WEI_PER_PLANCK;
}

/** Shows planck exactly, as in "1.5 THE". */
export function formatThe(planck: bigint): string {
  return formatWei(planck * WEI_PER_PLANCK);
}

/** Shows wei exactly, as in "1.5 THE". */
export function formatWei(wei: bigint): string {
  if (wei < 0n) return `-${formatWei(-wei)}`;
  const digits = wei.toString().padStart(WEI_DECIMALS + 1, "0");
  const fraction = digits.slice(-WEI_DECIMALS).replace(/0+$/, "");
  return `${digits.slice(0, -WEI_DECIMALS)}${fraction === "" ? "" : `.${fraction}`} THE`;
}
