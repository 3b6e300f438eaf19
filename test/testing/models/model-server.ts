import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** What the server does with one request. */
export type Move =
  | string
  | { text?: string; calls?: [name: string, input: unknown][]; stop?: string }
  | { status: number; message?: string; headers?: Record<string, string>; raw?: string };

/** A request, in terms that both APIs share. */
export interface Seen {
  key?: string;
  model: string;
  system: string;
  prompt: string;
  tools: string[];
  /** The tool results so far, as text. */
  results: string[];
  headers;
  body;
}

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const textOf = (content) => (typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join(""));
const blocksOf = ({ content }, type) => (Array.isArray(content) ? content.filter((block) => block.type === type) : []);

const ANTHROPIC_ERRORS = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

/** Anthropic's Messages API. */
const anthropic = {
  read: (headers, { system, messages, tools = [] }) => ({
    key: headers["x-api-key"] || undefined,
    system: textOf(system),
    prompt: textOf(messages[0].content),
    tools: tools.map(({ name }) => name),
    results: messages.flatMap((message) => blocksOf(message, "tool_result")).map(({ content }) => textOf(content)),
  }),
  objection(headers, { max_tokens, messages, tools = [] }) {
    if (headers["anthropic-version"] === undefined) return "anthropic-version: header is required";
    if (max_tokens === undefined) return "max_tokens: Field required";
    if (tools.some(({ input_schema }) => input_schema?.type !== "object")) return "input_schema.type: must be object";
    for (const [at, message] of messages.entries()) {
      if (blocksOf(message, "text").some(({ text }) => text === "")) return "text content blocks must be non-empty";
      const answered = blocksOf(messages[at + 1] ?? {}, "tool_result").map((block) => block.tool_use_id);
      for (const { id, name, input } of blocksOf(message, "tool_use")) {
        if (!TOOL_NAME.test(name) || typeof input !== "object") return "tool_use: invalid name or input";
        if (!answered.includes(id)) return "tool_use ids were found without tool_result blocks immediately after";
      }
    }
  },
  reply: (model, id, { text, calls = [], stop = calls.length > 0 ? "tool_use" : "end_turn" }) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(([name, input], at) => ({ type: "tool_use", id: `toolu_${id}_${at}`, name, input })),
    ],
    stop_reason: stop === "length" ? "max_tokens" : stop,
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
  error: (status, message) => ({ type: "error", error: { type: ANTHROPIC_ERRORS[status], message } }),
};

/** OpenAI's Chat Completions API. */
const openai = {
  read: (headers, { messages, tools = [] }) => ({
    key: headers.authorization?.replace(/^Bearer /, ""),
    system: textOf(messages.find(({ role }) => role === "system")?.content),
    prompt: textOf(messages.find(({ role }) => role === "user").content),
    tools: tools.map((tool) => tool.function.name),
    results: messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  }),
  objection(_headers, { messages, tools }) {
    if (tools?.length === 0) return "Invalid 'tools': empty array";
    const answered = messages.map((message) => message.tool_call_id);
    if (messages.flatMap((message) => message.tool_calls ?? []).some(({ id }) => !answered.includes(id))) {
      return "An assistant message with 'tool_calls' must be followed by tool messages for each 'tool_call_id'";
    }
  },
  reply: (model, id, { text = null, calls = [], stop = calls.length > 0 ? "tool_calls" : "stop" }) => {
    const toolCalls = calls.map(([name, input], at) => ({
      id: `call_${id}x${at}`,
      type: "function",
      function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
    }));
    const message = { role: "assistant", content: text, tool_calls: calls.length > 0 ? toolCalls : undefined };
    return {
      id: `chatcmpl-${id}`,
      object: "chat.completion",
      created: 1_700_000_000,
      model,
      choices: [{ index: 0, message, finish_reason: stop }],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    };
  },
  error: (_status, message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
};

const ROUTES = { "/v1/messages": anthropic, "/v1/chat/completions": openai };

/** Both APIs on a free loopback port. It refuses a malformed request as they do, and otherwise plays `play`'s move. */
export async function startModelServer(play: (seen: Seen) => Move | Promise<Move> = () => "YES") {
  const requests: Seen[] = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const send = (status, body, more = {}) =>
      response.writeHead(status, { "content-type": "application/json", connection: "close", ...more }).end(body);
    const api = ROUTES[url];
    if (api === undefined) return send(404, JSON.stringify(openai.error(404, `Invalid URL (POST ${url})`)));

    const body = (await json(request)) as { model: string };
    const seen = { ...api.read(headers, body), model: body.model, headers, body };
    const id = requests.push(seen);
    const hasBadName = seen.tools.some((name) => !TOOL_NAME.test(name)) || new Set(seen.tools).size < seen.tools.length;
    const objection = hasBadName ? `tools: names must be unique and match ${TOOL_NAME}` : api.objection(headers, body);
    const move = objection === undefined ? await handle.play(seen) : { status: 400, message: objection };
    if (typeof move === "object" && "status" in move) {
      return send(move.status, move.raw ?? JSON.stringify(api.error(move.status, move.message)), move.headers);
    }
    send(200, JSON.stringify(api.reply(body.model, id, typeof move === "string" ? { text: move } : move)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const handle = {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    play,
    /** Plays these moves in turn, and the last from then on. */
    script: (...moves: Move[]) => void (handle.play = () => (moves.length > 1 ? moves.shift() : moves[0])),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return handle;
}
