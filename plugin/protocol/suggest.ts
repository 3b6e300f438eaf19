import { closest, distance } from "fastest-levenshtein";

import { printable, quote } from "./terminal-text";

const MAX_WORD_LENGTH = 100;

/** The candidate that `word` is probably a misspelling of. Letter case and the choice of `.`, `_` or `-` are free. */
export function findIntended(word: string, candidates: readonly string[]): string | undefined {
  if (word.length > MAX_WORD_LENGTH || candidates.length === 0) return undefined;
  const simplified = candidates.map(simplify);
  const typed = simplify(word);
  const nearest = closest(typed, simplified);
  const allowedEdits = Math.min(3, Math.floor(nearest.length / 4));
  // Swapped letters count as two edits, which a short word does not have.
  const isAnagram = [...typed].sort().join() === [...nearest].sort().join();
  return isAnagram || distance(typed, nearest) <= allowedEdits ? candidates[simplified.indexOf(nearest)] : undefined;
}

/** "Did you mean …?" if a candidate is close, and `otherwise` if none is. Safe to print. */
export function suggest(word: string, candidates: readonly string[], otherwise?: string): string {
  const intended = findIntended(word, candidates);
  if (intended !== undefined) return `Did you mean ${quote(intended)}?`;
  return otherwise ?? `Use one of: ${printable(candidates.join(", "))}.`;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[._\s]/g, "-");
}
