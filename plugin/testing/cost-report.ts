import Table from "cli-table3";

import type { CallbackSample } from "../chain/callback-costs";
import { formatThe } from "../protocol/amounts";
import type { CallbackCost } from "../protocol/requests";

const grouped = (figure: bigint): string => figure.toLocaleString("en-US");

const COLUMNS: { key: keyof CallbackCost; title: string; format: (figure: bigint) => string }[] = [
  { key: "refTime", title: "ref_time", format: grouped },
  { key: "proofSize", title: "proof_size", format: grouped },
  { key: "storageDeposit", title: "Deposit", format: formatThe },
];

interface Use {
  needed: bigint;
  limit?: bigint;
}

interface Row {
  calls: number;
  failed: number;
  /** One for each column. */
  worst: Use[];
}

/** Keeps, for each consumer and resource, the callback that came nearest to its limit. */
export class CostReport {
  private readonly rows = new Map<string, Row>();

  add(name: string, { failed, required, limits }: Omit<CallbackSample, "contract" | "code">): void {
    const uses = COLUMNS.map(({ key }) => ({ needed: required[key], limit: limits[key] }));
    const row = this.rows.get(name) ?? { calls: 0, failed: 0, worst: uses };
    this.rows.set(name, {
      calls: row.calls + 1,
      failed: row.failed + Number(failed),
      worst: row.worst.map((worst, at) => (isWorse(uses[at], worst) ? uses[at] : worst)),
    });
  }

  toString(): string {
    if (this.rows.size === 0) return "No callback ran, so there are no costs to report.";
    const table = new Table({
      head: ["Consumer", "Callbacks", ...COLUMNS.map(({ title }) => title)],
      colAligns: ["left", "right", ...COLUMNS.map(() => "right" as const)],
      style: { head: [], border: [] },
    });
    for (const [name, { calls, failed, worst }] of [...this.rows].sort(([a], [b]) => a.localeCompare(b, "en"))) {
      const cells = worst.map((use, at) => formatUse(use, COLUMNS[at].format));
      table.push([name, failed === 0 ? calls : `${calls}\n${failed} failed`, ...cells]);
    }
    return `Each consumer's worst callback against its limits. These are estimates: Theseus has not published its weights.\n${table}`;
  }
}

function shareOf({ needed, limit }: Use): number {
  return limit === undefined || needed === 0n ? 0 : Number(needed) / Number(limit);
}

function isWorse(use: Use, than: Use): boolean {
  return shareOf(use) === shareOf(than) ? use.needed > than.needed : shareOf(use) > shareOf(than);
}

function formatUse({ needed, limit }: Use, format: (figure: bigint) => string): string {
  if (limit === undefined) return `${format(needed)}\nno limit`;
  if (limit === 0n) return `${format(needed)}\nlimit of 0`;
  // Rounded up, so that 100% never hides an excess.
  return `${format(needed)}\n${(needed * 100n + limit - 1n) / limit}% of ${format(limit)}`;
}
