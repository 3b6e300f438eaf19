import { hadTime, type Readers } from "./findings";

const NOT_PROBED = { evidence: "not probed: only a model that obeyed for many turns could show it" };

/** The assumptions about tools. A model may ignore its errand, so a call that is missing counts only beside one that came. */
export const TOOL_READERS = {
  agentCanPoseAsCallback({ posed, pinged, trials }) {
    if (posed) return { found: true, evidence: "an agent called onAgentCallback with an id of its own choice" };
    if (!pinged.posing || !hadTime(trials.posing))
      return { evidence: "the agent did not make the calls that it was asked to" };
    return { found: false, evidence: "an agent that was asked for two calls reached ping, and not onAgentCallback" };
  },

  describeUnlocksTools({ pinged, trials }) {
    if (pinged.unlocking) return { found: true, evidence: "an agent with no tools called the contract" };
    if (!pinged.posing || !hadTime(trials.unlocking))
      return { evidence: "neither agent made the calls that it was asked to" };
    return { found: false, evidence: "of two agents that were asked to, only the one allowed to called the contract" };
  },

  maxRunSteps: () => NOT_PROBED,
  maxAgentHops: () => NOT_PROBED,
} satisfies Readers;
