import { z } from "zod";

import { parseAccountId } from "../../../../protocol/account-id";
import { NATIVE_DECIMALS, SS58_PREFIX } from "../../../../protocol/chain";
import { INVALID_PARAMS } from "../../../../protocol/rpc-codes";
import { RpcError } from "../../errors";
import { method, type Methods } from "../../method";
import { bytes, hash } from "../../params";
import { queryInfo } from "../apis/system";
import type { Caller } from "../subscriptions";
import { IMPLEMENTATION } from "../version";

const CHAIN_NAME = "Theseus Development (simulated)";
const PROPERTIES = { ss58Format: SS58_PREFIX, tokenDecimals: NATIVE_DECIMALS, tokenSymbol: "THE" };

const nextIndex = method([z.string()], ({ chain }: Caller, account) => {
  try {
    return chain.pool.nextNonce(parseAccountId(account));
  } catch (error) {
    throw new RpcError(INVALID_PARAMS, (error as Error).message);
  }
});

export const systemMethods: Methods<Caller> = {
  system_name: () => IMPLEMENTATION,
  system_version: ({ chain }) => String(chain.version.impl_version),
  system_chain: () => CHAIN_NAME,
  system_chainType: () => "Development",
  system_properties: () => PROPERTIES,
  system_health: () => ({ peers: 0, isSyncing: false, shouldHavePeers: false }),
  system_accountNextIndex: nextIndex,
  account_nextIndex: nextIndex,

  chainSpec_v1_chainName: () => CHAIN_NAME,
  chainSpec_v1_properties: () => PROPERTIES,
  chainSpec_v1_genesisHash: ({ chain }) => chain.headers.at(0).hash,

  payment_queryInfo: method([bytes, hash.optional()], ({ chain }, extrinsic) => {
    const { weight, partial_fee } = queryInfo(chain, extrinsic, extrinsic.length);
    const shown = { ref_time: Number(weight.refTime), proof_size: Number(weight.proofSize) };
    return { weight: shown, class: "normal", partialFee: String(partial_fee) };
  }),
};
