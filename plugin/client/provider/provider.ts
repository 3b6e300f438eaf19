import { numberToHex, zeroHash } from "viem";

import { encodeHex } from "../../protocol/hex";
import { INVALID_PARAMS, METHOD_NOT_FOUND } from "../../protocol/rpc-codes";
import { quote } from "../../protocol/terminal-text";
import type { Address, Hex } from "../../protocol/types";
import { BlockUnavailableError } from "../substrate/errors";
import { getWeiPerPlanck, readU256 } from "../substrate/revive";
import type { At, CallOptions, ChainValue, Substrate } from "../substrate/types";
import { Accounts, isMapped } from "./accounts";
import { ProviderRpcError, returnedBy } from "./errors";
import { sendTransaction, simulate } from "./execute";
import { formatBlock, formatReceipt, formatTransaction, getLogs } from "./history";
import { assertParams } from "./params";

const DEVELOPMENT_METHOD = /^(evm_|hardhat_|theseus_|web3_clientVersion$)/;

/** The part of EIP-1193 that viem's `custom` transport and ethers' `BrowserProvider` need. */
export interface Eip1193Provider {
  request(args: { method: string; params?: unknown }): Promise<unknown>;
}

interface Context {
  substrate: Substrate;
  accounts: Accounts;
  /** Where a send is tried first. A real node can try it only in its last block, one before it will run. */
  pending: CallOptions;
}

type Method = (context: Context, params: ChainValue[]) => Promise<unknown>;

const getAccounts: Method = ({ accounts }) => accounts.addresses();
const getBlock: Method = async ({ substrate }, [block, withTransactions]) => {
  try {
    const id = String(block).length === zeroHash.length ? block : await numberOf(substrate, block);
    return await formatBlock(substrate, await substrate.getBlock(id), withTransactions);
  } catch (error) {
    if (error instanceof BlockUnavailableError && error.cause === undefined) return null;
    throw error;
  }
};

export const METHODS: Record<string, Method> = {
  eth_accounts: getAccounts,
  eth_requestAccounts: getAccounts,
  eth_chainId: async ({ substrate }) => numberToHex(await substrate.getConstant("Revive", "ChainId")),
  net_version: async ({ substrate }) => String(await substrate.getConstant("Revive", "ChainId")),
  eth_blockNumber: async ({ substrate }) => numberToHex(await substrate.getHead()),
  eth_gasPrice: async ({ substrate }) => numberToHex(readU256(await read(substrate, "gas_price", []))),

  eth_getBalance: async (context, [address, block]) => numberToHex(await balanceOf(context, address, block)),
  eth_getTransactionCount: async ({ substrate }, [address, block]) =>
    numberToHex(await read(substrate, "nonce", [address], block)),
  eth_getCode: async ({ substrate }, [address, block]) => encodeHex(await read(substrate, "code", [address], block)),
  async eth_getStorageAt({ substrate }, [address, slot, block]) {
    const key = numberToHex(BigInt(slot), { size: 32 });
    const { success, value } = await read(substrate, "get_storage", [address, key], block);
    return success && value !== undefined ? encodeHex(value) : zeroHash;
  },

  eth_call: async ({ substrate }, [call, block]) =>
    returnedBy(await simulate(substrate, call, await stateOf(substrate, block))),
  async eth_estimateGas({ substrate, accounts, pending }, [call, block = "pending"]) {
    // An estimate comes before a send, and an unmapped account can pay for nothing even in a dry run.
    const sender = call.from && (await accounts.find(call.from));
    if (sender) await accounts.map(sender);
    const rehearsal = await simulate(substrate, call, block === "pending" ? pending : await stateOf(substrate, block));
    returnedBy(rehearsal);
    return numberToHex(rehearsal.gas);
  },
  eth_sendTransaction: ({ accounts, pending }, [transaction]) => sendTransaction(accounts, transaction, pending),

  eth_getBlockByNumber: getBlock,
  eth_getBlockByHash: getBlock,
  async eth_getTransactionByHash({ substrate }, [hash]) {
    const inclusion = await substrate.findExtrinsic(hash.toLowerCase());
    return inclusion === undefined ? null : formatTransaction(substrate, inclusion.bytes, inclusion);
  },
  async eth_getTransactionReceipt({ substrate }, [hash]) {
    const inclusion = await substrate.findExtrinsic(hash.toLowerCase());
    return inclusion === undefined ? null : formatReceipt(substrate, inclusion);
  },
  async eth_getLogs({ substrate }, [filter]) {
    const only = filter.blockHash && (await substrate.getBlock(filter.blockHash)).number;
    const [from, to] = await Promise.all(
      [filter.fromBlock, filter.toBlock].map((each) => only ?? numberOf(substrate, each)),
    );
    return getLogs(substrate, from, Math.min(to, await substrate.getHead()), filter);
  },
};

/**
 * Serves Ethereum RPC from a node's Substrate RPC, with `getSigners` as its accounts. A simulated node's development
 * methods pass through.
 */
export function createSubstrateProvider(
  substrate: Substrate,
  getSigners: () => Substrate[],
  isSimulated: boolean = false,
): Eip1193Provider {
  const context = { substrate, accounts: new Accounts(getSigners), pending: { inNextBlock: isSimulated } };
  return {
    async request({ method, params = [] }) {
      if (!Array.isArray(params))
        throw new ProviderRpcError(INVALID_PARAMS, `The params of ${quote(method)} must be a list.`);
      if (isSimulated && DEVELOPMENT_METHOD.test(method)) return substrate.request(method, params);
      if (!Object.hasOwn(METHODS, method)) {
        throw new ProviderRpcError(
          METHOD_NOT_FOUND,
          `The method ${quote(method)} is not available without an Ethereum URL.`,
        );
      }
      assertParams(method, params);
      return METHODS[method](context, params);
    },
  };
}

/** Until its first send maps it, one of our accounts has funds that its address does not show. */
async function balanceOf({ substrate, accounts }: Context, address: Address, block?: string): Promise<bigint> {
  const signer = await accounts.find(address);
  if (signer === undefined || (await isMapped(signer)))
    return readU256(await read(substrate, "balance", [address], block));
  const { id } = await signer.getSigner();
  const { data } = await substrate.query("System", "Account", [id], await stateOf(substrate, block));
  const spendable: bigint = BigInt(data.free) - (await substrate.getConstant("Balances", "ExistentialDeposit"));
  return spendable > 0n ? spendable * (await getWeiPerPlanck(substrate)) : 0n;
}

async function read(substrate: Substrate, method: string, args: unknown[], block?: string): Promise<ChainValue> {
  return substrate.callApi("ReviveApi", method, args, await stateOf(substrate, block));
}

async function stateOf(substrate: Substrate, block: string = "latest"): Promise<At> {
  if (block === "latest" || block === "pending") return {};
  return { at: await substrate.getBlockHash(await numberOf(substrate, block)) };
}

/** Only finalized blocks are served, so every tag but `earliest` names the last of them. */
async function numberOf(substrate: Substrate, block: string = "latest"): Promise<number> {
  if (block === "earliest") return 0;
  if (["latest", "pending", "safe", "finalized"].includes(block)) return substrate.getHead();
  if (/^0x[0-9a-f]{1,8}$/i.test(block)) return Number(block as Hex);
  throw new ProviderRpcError(INVALID_PARAMS, `${quote(block)} is neither a block's number nor a tag.`);
}
