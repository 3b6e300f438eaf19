import type { ProbeReport } from "../plugin/client/operations/probe";
import { readAmount } from "../plugin/client/register-agent";
import { accountIdToSs58 } from "../plugin/protocol/account-id";
import { DEFAULT_ASSUMPTIONS } from "../plugin/protocol/assumptions";
import { assertAbsent, readWait } from "./support/arguments";
import { runChecks } from "./support/checks";
import type { Command } from "./support/command";
import { formatTable, type Report } from "./support/report";

/** Callers of the testnet give an agent 1 to 5 THE for a batch of runs. */
const DEFAULT_ENDOWMENT = "5 THE";
/** Ten runs of 90 s each, if the chain takes them one at a time. */
const DEFAULT_TIMEOUT = 1_200_000;

/** What the probe may find that a consumer built on the kit has to act on. */
const SENDER_ADVICE: Record<string, string | undefined> = {
  pallet: "AgentConsumer refuses this sender until you override _isAgentCallbackSender to accept its address.",
  asker:
    "AgentConsumer refuses this sender, since whoever asks could forge the answer. No consumer is safe on this chain.",
};

interface Arguments {
  probe: boolean;
  endowment?: string;
  timeout?: number;
}

export async function doctor(args: Arguments, command: Command): Promise<Report> {
  if (!args.probe) assertAbsent({ "--endowment": args.endowment, "--timeout": args.timeout }, "needs --probe.");
  const terms = {
    endowment: readAmount(args.endowment ?? DEFAULT_ENDOWMENT),
    timeout: readWait(args).timeout ?? DEFAULT_TIMEOUT,
  };
  // Opening the session refuses an EVM network, on which no check would mean anything.
  void command.client;
  const checks = await runChecks(command);
  const text = formatTable(checks.map(({ status, name, detail }) => [status, name, detail]));
  const failed = checks.some(({ status }) => status === "failed");
  if (!args.probe) return { data: { checks }, text, failed };
  if (failed) return { data: { checks }, text: `${text}\n\nThe probe was not run. Mend what failed first.`, failed };

  const { probe } = require("./support/probe") as typeof import("./support/probe");
  const report = reportProbe(await probe(command, terms), command);
  return { data: { checks, probe: report.data }, text: `${text}\n\n${report.text}`, failed: report.failed };
}

function reportProbe({ address, plain, poser, findings }: ProbeReport, { hre }: Command): Report {
  const assumed = { ...DEFAULT_ASSUMPTIONS, ...hre.config.theseus.embedded.assumptions };
  const rows = findings.map(({ name, found = null, evidence }) => ({ name, assumed: assumed[name], found, evidence }));
  const different = rows.filter((row) => row.found !== null && row.found !== row.assumed);
  const sender = rows.find(({ name }) => name === "callbackSender")?.found;
  const advice =
    sender === null ? "No callback came, so no consumer would have had its answer." : SENDER_ADVICE[String(sender)];

  // The embedded chain takes only whole multiples.
  const readings = different.map(({ name, found }) => [name, typeof found === "number" ? Math.ceil(found) : found]);
  const setting = `theseus: { embedded: { assumptions: ${JSON.stringify({ ...hre.config.theseus.embedded.assumptions, ...Object.fromEntries(readings) })} } }`;
  const table = rows.map((row) => [
    different.includes(row) ? "!" : "",
    row.name,
    row.assumed,
    row.found ?? "unknown",
    row.evidence,
  ]);
  return {
    data: { contract: address, agents: [plain, poser].map(accountIdToSs58), assumptions: rows, advice },
    text: [
      formatTable([["", "Assumption", "Assumed", "Found", "Evidence"], ...table]),
      different.length === 0
        ? "Nothing that was found differs from what your tests assume."
        : `To test as this chain behaves, set ${setting}`,
      ...(advice === undefined ? [] : [advice]),
    ].join("\n\n"),
    failed: advice !== undefined,
  };
}
