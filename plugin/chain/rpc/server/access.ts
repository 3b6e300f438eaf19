import type { IncomingHttpHeaders } from "node:http";

import { TheseusError } from "../../../protocol/errors";
import { isLoopbackHost } from "../../../protocol/loopback";
import { quote } from "../../../protocol/terminal-text";

export class InvalidOriginError extends TheseusError {}

/**
 * Keeps web pages out. A browser names the page's origin on every POST and WebSocket, and programs name none. The
 * `Host` check stops a page whose own domain has been pointed at loopback.
 */
export class Access {
  private readonly origins: Set<string>;

  constructor(
    private readonly boundTo: string,
    allowedOrigins: readonly string[],
  ) {
    this.origins = new Set(allowedOrigins.map(parseOrigin));
  }

  /** Undefined when the request may pass. */
  refusalOf({ origin, host = "" }: IncomingHttpHeaders): string | undefined {
    if (isLoopbackHost(this.boundTo) && !isLoopbackHost(host.replace(/:\d+$/, ""))) {
      return `Refused a request for the host ${quote(host)}. Address the node as 127.0.0.1 or localhost.`;
    }
    if (origin === undefined || this.origins.has(origin.toLowerCase())) return undefined;
    return `Refused a request from the origin ${quote(origin)}. To let it in, start the node with --allow-origin and that origin.`;
  }
}

/** Takes an origin as it is copied from an address bar, with a slash at its end or its default port. */
function parseOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || url.host === "" || url.host.includes("*") || url.pathname.length > 1) {
    throw new InvalidOriginError(
      `${quote(text)} is not an origin. Give a scheme and a host, such as http://localhost:3000.`,
    );
  }
  return `${url.protocol}//${url.host}`.toLowerCase();
}
