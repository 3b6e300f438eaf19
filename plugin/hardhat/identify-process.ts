import { RpcError } from "../client/substrate/errors";
import { openNodeSocket } from "../client/substrate/node-socket";
import { createRpcSocket } from "../client/substrate/socket";
import { NODE_INFO, type NodeInfo } from "../protocol/simulation";

// A program: it asks the first of its arguments' URLs that answers what it is, and prints a `NodeReply`.

/** With neither field, a real node answered. */
export interface NodeReply {
  info?: NodeInfo;
  /** Why none answered. */
  failure?: string;
}

async function askFirst([url, ...others]: string[]): Promise<NodeReply> {
  try {
    return { info: (await createRpcSocket(url, openNodeSocket).request(NODE_INFO, [])) as NodeInfo };
  } catch (error) {
    if (error instanceof RpcError) return {};
    return others.length > 0 ? askFirst(others) : { failure: (error as Error).message };
  }
}

void askFirst(process.argv.slice(2)).then((result) => console.log(JSON.stringify(result)));
