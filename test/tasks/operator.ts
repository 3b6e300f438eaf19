import { DEV_ADDRESSES } from "../../plugin/chain/dev-accounts";
import { LiveBackend } from "../../plugin/client/live/backend";
import { Journal } from "../../plugin/client/operations/journal";
import type { Operator } from "../../plugin/client/operations/operator";
import type { Records } from "../../plugin/client/operations/records";
import { createSubstrateProvider } from "../../plugin/client/provider/provider";
import { openNodeSocket } from "../../plugin/client/substrate/node-socket";
import { createRpcSocket } from "../../plugin/client/substrate/socket";
import { RpcSubstrate } from "../../plugin/client/substrate/substrate";
import type { RpcRequest } from "../../plugin/client/substrate/types";
import { EmbeddedProvider } from "../../plugin/chain";
import type { TestNode } from "../support/node";

/** Each node's metadata is decoded once. */
const runtimes = new WeakMap<TestNode, Map<number, never>>();

/** Stands between an operator and its node. */
export type Relay = (method: string, forward: () => Promise<unknown>) => Promise<unknown>;

/** What a task is given, for a node in this process that is taken for a real chain. `close` is a task's clean end. */
export function operatorOn(node: TestNode, records: Records, relay: Relay = (_, forward) => forward()) {
  runtimes.set(node, runtimes.get(node) ?? new Map<number, never>());
  const socket = createRpcSocket(node.substrateUrl, openNodeSocket);
  const request: RpcRequest = (method, params) => relay(method, () => socket.request(method, params));
  const substrate = new RpcSubstrate(
    request,
    1,
    () => ({ secretUri: "//Alice", source: "the test" }),
    runtimes.get(node),
  );
  const hasEthereumRpc = node.ethUrl !== undefined;
  const provider = hasEthereumRpc
    ? new EmbeddedProvider(node.chain)
    : createSubstrateProvider(substrate, () => [substrate]);
  const journals: Journal[] = [];
  const operator: Operator = {
    client: {
      backend: new LiveBackend(substrate),
      getSubstrate: () => substrate,
      isSimulated: false,
      getErrorAbi: async () => [],
      warn() {},
    },
    ethereum: (method, params) => relay(method, () => provider.request({ method, params })),
    hasEthereumRpc,
    getSender: async () => (hasEthereumRpc ? DEV_ADDRESSES[0] : (await substrate.getSigner()).address),
    hurry: async () => void (await node.chain.miner.mine(1)),
    getRecords: async () => records,
    openJournal: async (title, intent) =>
      journals[journals.push(new Journal(records.journal, title, intent, { fresh: false })) - 1],
    progress() {},
    async confirm() {},
  };
  return { ...operator, close: () => journals.forEach((journal) => journal.close()), hangUp: socket.close };
}
