import { RpcError } from "../client/substrate/errors";
import { openNodeSocket } from "../client/substrate/node-socket";
import { createRpcSocket } from "../client/substrate/socket";
import { NODE_INFO, type NodeInfo } from "../protocol/simulation";

// Also a program, which takes the URLs as its arguments and prints the reply.

/** With neither field, a real node answered. */
export interface NodeReply {
  info?: NodeInfo;
  /** Why none answered. */
  failure?: string;
}

/** Asks the first node that answers what it is. */
export async function askFirst([url, ...others]: string[]): Promise<NodeReply> {
  const socket = createRpcSocket(url, openNodeSocket);
  try {
    return { info: (await socket.request(NODE_INFO, [])) as NodeInfo };
  } catch (error) {
    if (error instanceof RpcError) return {};
    return others.length > 0 ? askFirst(others) : { failure: (error as Error).message };
  } finally {
    socket.close();
  }
}

if (require.main === module) void askFirst(process.argv.slice(2)).then((result) => console.log(JSON.stringify(result)));
