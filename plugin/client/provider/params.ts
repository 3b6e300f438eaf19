import { isAddress, isHash } from "viem";

import { isHex } from "../../protocol/hex";
import { INVALID_PARAMS } from "../../protocol/rpc-codes";
import { quote } from "../../protocol/terminal-text";
import { ProviderRpcError } from "./errors";

type Check = (value: unknown, name: string) => void;

function expecting(expected: string, test: (text: string) => boolean): Check {
  return (value, name) => {
    if (typeof value === "string" && test(value)) return;
    throw new ProviderRpcError(INVALID_PARAMS, `Expected ${name} to be ${expected}, not ${quote(value)}.`);
  };
}

/** An object whose fields are all optional. */
function having(fields: Record<string, Check>): Check {
  return (value, name) => {
    if (typeof value !== "object" || value === null) {
      throw new ProviderRpcError(INVALID_PARAMS, `Expected ${name} to be an object, not ${quote(value)}.`);
    }
    for (const [field, check] of Object.entries(fields)) {
      const given = Reflect.get(value, field);
      if (given !== undefined && given !== null) check(given, field);
    }
  };
}

/** One, a list, or lists in a list, where null is a wildcard. */
function any(check: Check): Check {
  return (value, name) => [value].flat(2).forEach((item) => item === null || check(item, name));
}

const address = expecting("a 20-byte address", (text) => isAddress(text, { strict: false }));
const hash = expecting("32 bytes of hex", isHash);
const quantity = expecting("a hex quantity", (text) => /^0x[0-9a-f]{1,64}$/i.test(text));
const bytes = expecting("hex bytes", isHex);
const transaction = having({
  from: address,
  to: address,
  value: quantity,
  data: bytes,
  input: bytes,
  nonce: quantity,
  chainId: quantity,
});

/** Each method's leading parameters. A block's tag is checked where it is read. */
const PARAMS: Record<string, Check[]> = {
  eth_getBalance: [address],
  eth_getTransactionCount: [address],
  eth_getCode: [address],
  eth_getStorageAt: [address, quantity],
  eth_call: [transaction],
  eth_estimateGas: [transaction],
  eth_sendTransaction: [transaction],
  eth_getBlockByHash: [hash],
  eth_getTransactionByHash: [hash],
  eth_getTransactionReceipt: [hash],
  eth_getLogs: [having({ address: any(address), topics: any(hash), blockHash: hash })],
};

export function assertParams(method: string, params: unknown[]): void {
  PARAMS[method]?.forEach((check, at) => check(params[at], `parameter ${at + 1} of ${method}`));
}
