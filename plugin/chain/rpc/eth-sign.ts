import type { HDAccount, TypedDataDefinition } from "viem";
import { z } from "zod";

import { INVALID_PARAMS, INVALID_REQUEST } from "../../protocol/rpc-codes";
import { printable } from "../../protocol/terminal-text";
import type { Address } from "../../protocol/types";
import { DEV_ADDRESSES, DEV_MNEMONIC } from "../dev-accounts";
import { RpcError } from "./errors";
import { method, type Methods } from "./method";
import { address, hexData } from "./params";

const typedData = z.preprocess(
  parseIfText,
  z.object({
    // As text, viem would leave it out of the domain's type.
    domain: z.object({ chainId: z.coerce.bigint().optional() }).passthrough().default({}),
    types: z.record(z.array(z.object({ name: z.string(), type: z.string() }))),
    primaryType: z.string(),
    message: z.record(z.unknown()).default({}),
  }),
);

function parseIfText(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const signers: (HDAccount | undefined)[] = [];

function signerOf(account: Address): HDAccount {
  const addressIndex = DEV_ADDRESSES.indexOf(account);
  if (addressIndex < 0) {
    throw new RpcError(
      INVALID_REQUEST,
      `Account not found for address ${account}. The chain has keys only for its development accounts.`,
    );
  }
  const { mnemonicToAccount } = require("viem/accounts") as typeof import("viem/accounts");
  return (signers[addressIndex] ??= mnemonicToAccount(DEV_MNEMONIC, { addressIndex }));
}

export const signMethods: Methods = {
  personal_sign: method([hexData, address], (_, raw, account) => signerOf(account).signMessage({ message: { raw } })),
  eth_sign: method([address, hexData], (_, account, raw) => signerOf(account).signMessage({ message: { raw } })),

  eth_signTypedData_v4: method([address, typedData], (_, account, data) =>
    signerOf(account)
      .signTypedData(data as unknown as TypedDataDefinition)
      .catch(({ shortMessage, message }) => {
        throw new RpcError(INVALID_PARAMS, `Invalid typed data: ${printable(shortMessage ?? message)}`);
      }),
  ),
};
