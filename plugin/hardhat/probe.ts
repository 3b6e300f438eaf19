import { RpcError } from "../client/substrate/errors";
import { openNodeSocket } from "../client/substrate/node-socket";
import { createRpcSocket } from "../client/substrate/socket";
import { NODE_INFO, type NodeInfo } from "../protocol/simulation";

// A program: it asks the first of its arguments' URLs that answers what it is, and prints a `ProbeResult`.

/** With neither field, a real node answered. */
export interface ProbeResult {
  info?: NodeInfo;
  /** Why none answered. */
  failure?: string;
}

async function probe([url, ...others]: string[]): Promise<ProbeResult> {
  try {
    return { info: (await createRpcSocket(url, openNodeSocket).request(NODE_INFO, [])) as NodeInfo };
  } catch (error) {
    if (error instanceof RpcError) return {};
    return others.length > 0 ? probe(others) : { failure: (error as Error).message };
  }
}

void probe(process.argv.slice(2)).then((result) => console.log(JSON.stringify(result)));
