import type { AgentNode, CompiledAgent, Expression, TypeSpec } from "../protocol/compiled-agent";
import type { Hex } from "../protocol/types";

const [INIT, THINK, ACT, DONE] = [0, 1, 2, 3];
const STRING: TypeSpec = { tag: "String", value: undefined };

type Graph = Pick<CompiledAgent, "entry" | "stateFields" | "nodes" | "opaqueTypes" | "inputSchema">;

/** What Theseus's stock `agent.rs` builds: take the prompt, ask the model, and run its tool calls until it has none. */
export function standardGraph(modelId: Hex): Graph {
  return {
    entry: INIT,
    stateFields: [
      { id: 0, name: "messages", type: { tag: "Array", value: STRING } },
      { id: 1, name: "model_out", type: STRING },
    ],
    nodes: standardNodes(modelId),
    opaqueTypes: "0x00",
    inputSchema: { tag: "Record", value: [{ name: "prompt", type: STRING, optional: false }] },
  };
}

function standardNodes(modelId: Hex): AgentNode[] {
  return [
    {
      id: INIT,
      name: "init",
      role: "Code",
      opaqueHead: "0x0000000000",
      actions: [
        {
          tag: "MessagesAppend",
          value: { opaqueHead: "0x0201", content: path("input", "prompt"), opaqueTail: "0x00" },
        },
      ],
      terminator: { tag: "Goto", value: THINK },
      opaqueTail: "0x00",
    },
    {
      id: THINK,
      name: "think",
      role: "Model",
      opaqueHead: "0x0000000001",
      actions: [
        {
          tag: "ModelInvoke",
          value: { modelId, opaqueHead: "0x00", messages: path("messages"), opaqueTail: "0x00000100000000" },
        },
      ],
      terminator: {
        tag: "If",
        value: { condition: path("state", "model_out", "tool_calls"), thenNode: ACT, elseNode: DONE },
      },
      opaqueTail: "0x00",
    },
    {
      id: ACT,
      name: "act",
      role: "Tool",
      opaqueHead: "0x0000000101",
      actions: [{ tag: "ToolsDispatch", value: { opaque: "0x000000" } }],
      terminator: { tag: "Goto", value: THINK },
      opaqueTail: "0x00",
    },
    {
      id: DONE,
      name: "done",
      role: "Code",
      opaqueHead: "0x0000000000",
      actions: [],
      terminator: { tag: "End", value: undefined },
      opaqueTail: "0x00",
    },
  ];
}

function path(variable: string, ...fields: string[]): Expression {
  return fields.reduce<Expression>((of, name) => ({ tag: "Field", value: { of, name } }), {
    tag: "Variable",
    value: variable,
  });
}
