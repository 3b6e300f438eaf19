import { z } from "zod/v4";

import type { AgentSkill } from "../../../protocol/compiled-agent";
import { emitAgentsEvent } from "../environment";
import { eventId } from "../runs";
import type { Capability } from "./capabilities";
import { tool } from "./tool";

const MAX_QUERY_LENGTH = 1024;
/** A word in a capability's name counts for this many in its description. */
const NAME_WEIGHT = 3;

export const CAPABILITY_TOOLS = {
  "capabilities.list": tool(
    "inline",
    "List every native tool, external tool and skill, with its status.",
    {},
    {
      handle: (_args, { capabilities }) => ({ capabilities: capabilities().all }),
    },
  ),

  "capabilities.describe": tool(
    "inline",
    "Get a tool's schema or a skill's instructions, and activate it for the rest of the run.",
    { name: z.string().describe("The name of a tool or a skill") },
    {
      handle({ name }, context) {
        const capabilities = context.capabilities();
        const found = capabilities.get(name);
        if (found.class !== "skill") return { class: found.class, ...capabilities.specOf(found) };
        const { description, instructions, allowedTools } = context.run.definition?.skills.find(
          (skill) => skill.name === name,
        ) as AgentSkill;
        if (found.status === "inactive")
          emitAgentsEvent(context, "SkillActivated", { run_id: eventId(context.run), name });
        return { class: "skill", name, description, instructions, allowed_tools: allowedTools };
      },
    },
  ),

  "capabilities.search": tool(
    "inline",
    "Find tools and skills by keyword, best match first.",
    { query: z.string().max(MAX_QUERY_LENGTH).regex(/\S/, "must have a keyword").describe("Keywords") },
    {
      handle({ query }, { capabilities }) {
        const words = query.toLowerCase().match(/\S+/g) ?? [];
        const scored = capabilities().all.map((each) => ({ each, score: scoreOf(each, words) }));
        const ranked = scored.filter(({ score }) => score > 0).sort((first, second) => second.score - first.score);
        return { capabilities: ranked.map(({ each }) => each) };
      },
    },
  ),
};

function scoreOf({ name, description }: Capability, words: string[]): number {
  const hitsIn = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length;
  return NAME_WEIGHT * hitsIn(name) + hitsIn(description);
}
