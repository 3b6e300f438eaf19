import { z } from "zod";

import { Peer, PeerError, RETURN_GRACE_MS } from "../../../protocol/peer";
import type { Ending } from "../../../protocol/simulation";
import { method } from "../method";
import type { Push } from "./json-rpc";

const ORPHANED: Ending = { kind: "fail", reason: "The process that set this agent's responder has disconnected." };

const readAttachment = method([z.string().max(64), z.boolean()], (_: undefined, name, isBack) => ({ name, isBack }));

/** One connection's use of a peer. */
export interface Line {
  peer: Peer;
  serve: Peer["serveOnce"];
  close(): void;
}

interface NamedClient {
  peer: Peer;
  /** Absent while it has no socket. */
  push?: Push;
  expiry?: NodeJS.Timeout;
}

/** The node's ends of its clients' calls and functions. */
export class Peers {
  private readonly named = new Map<string, NamedClient>();

  /** A peer that ends with its connection. */
  open(push: Push | undefined): Line {
    const peer = createPeer(push);
    return { peer, serve: (_id, ...call) => peer.serve(...call), close: () => disconnect(peer) };
  }

  /** A peer that waits a while for its client to come back on another socket. */
  attach(push: Push, params: readonly unknown[]): Line {
    const { name, isBack } = readAttachment(undefined, params) as { name: string; isBack: boolean };
    // A client that is back sends its open calls again, and only its own peer knows which of them have run.
    if (isBack && !this.named.has(name)) throw new PeerError("it has restarted, or the connection was down too long");
    const client: NamedClient = this.named.get(name) ?? { peer: createPeer((message) => client.push?.(message)) };
    const { peer } = client;
    const own: Push = (message) => push(message);
    this.named.set(name, client);
    clearTimeout(client.expiry);
    client.push = own;
    peer.resend();

    const close = (): void => {
      if (client.push !== own) return;
      client.push = undefined;
      client.expiry = setTimeout(() => {
        this.named.delete(name);
        disconnect(peer);
      }, RETURN_GRACE_MS).unref();
    };
    return { peer, serve: (...call) => peer.serveOnce(...call), close };
  }
}

function createPeer(send: Push | undefined): Peer {
  return new Peer({ send, orphanedResult: () => ORPHANED });
}

function disconnect(peer: Peer): void {
  peer.close(new PeerError("The client has disconnected."));
}
