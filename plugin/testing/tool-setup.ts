import type { AgentDefinition, InlineAgent } from "../agents";
import type { ClientContext } from "../client/context";
import { InvalidArgumentError } from "../client/errors";
import { explainReverts } from "../client/transcript";
import { COMMON_TOOL_PREFIX } from "../protocol/registration";
import type { DueRun, Script, Step } from "../protocol/simulation";
import { suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import type { SuppliedTool } from "../protocol/tool-calls";

/** Checks a test's functions against the tools that the agent declares, and keys them by their bare names. */
export function readSuppliedTools(
  agent: InlineAgent | AgentDefinition,
  supplied: Record<string, SuppliedTool>,
): Record<string, SuppliedTool> {
  const declared = "tools" in agent ? agent.tools.map(({ name }) => name) : [];
  const entries = Object.entries(Object(supplied)).map(([key, tool]) => {
    const name = declared.find((each) => each === key || COMMON_TOOL_PREFIX + each === key);
    if (name === undefined) {
      const advice = suggest(
        key,
        declared,
        "List it under common-tools or byo-tools, in the tools.yaml of an agent's directory.",
      );
      throw new InvalidArgumentError(`The agent declares no tool ${quote(key)}. ${advice}`);
    }
    if (typeof tool !== "function")
      throw new InvalidArgumentError(`The tool ${quote(key)} must be a function, not ${quote(tool)}.`);
    return [name, tool];
  });
  return Object.fromEntries(entries);
}

/** Has the script's responders told of a contract's custom errors by name. */
export function explainingReverts(context: ClientContext, { steps, rest }: Script): Script {
  const explaining = (run: DueRun): DueRun => ({
    ...run,
    async dispatch(round) {
      const calls = await run.dispatch(round);
      return calls && explainReverts(context, calls);
    },
  });
  const adapt = (step: Step): Step =>
    step.kind === "function" ? { ...step, respond: (run) => step.respond(explaining(run)) } : step;
  return { steps: steps.map(adapt), rest: adapt(rest) };
}
