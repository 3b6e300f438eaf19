import { isLoopbackUrl } from "../../protocol/loopback";

const LOCAL_POLL_INTERVAL = 25;
const REMOTE_POLL_INTERVAL = 1000;

export function isWebSocketUrl(url: string): boolean {
  return /^wss?:\/\//i.test(url) && URL.canParse(url);
}

export function isHttpUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export function pollIntervalFor(url: string): number {
  return isLoopbackUrl(url) ? LOCAL_POLL_INTERVAL : REMOTE_POLL_INTERVAL;
}
