import { foreignAssetAbi } from "../../protocol/abis";
import type { AccountId, Address } from "../../protocol/types";
import type { Precompile } from "../revive";
import type { Bridge } from "./bridge";
import { gatedPrecompile } from "./bridge-gate";
import type { TheseusEnvironment } from "./environment";
import type { ForeignAssets } from "./foreign-assets";

export function foreignAssetPrecompile(env: TheseusEnvironment, bridge: Bridge, assets: ForeignAssets): Precompile {
  const account = (address: Address): AccountId => env.revive.toAccountId(address);

  return gatedPrecompile(bridge, "router", foreignAssetAbi, {
    createForeignAsset: ([id, name, symbol, decimals]) => assets.create(id, { name, symbol, decimals }),
    mintForeign: ([id, to, amount]) => assets.mint(id, account(to), amount),
    burnForeign: ([id, from, amount]) => assets.burn(id, account(from), amount),
    foreignTransfer: ([id, from, to, amount]) => assets.transfer(id, account(from), account(to), amount),
    foreignApprove: ([id, owner, spender, amount]) => assets.approve(id, account(owner), account(spender), amount),
    foreignTransferFrom: ([id, owner, spender, to, amount]) =>
      assets.transferFrom(id, account(owner), account(spender), account(to), amount),
    registerAssetERC20: ([id, erc20]) => assets.registerErc20(id, erc20),
    foreignBalanceOf: ([id, holder]) => assets.balance(id, account(holder)),
    foreignTotalSupply: ([id]) => assets.find(id)?.supply ?? 0n,
    foreignAssetExists: ([id]) => assets.find(id) !== undefined,
    foreignAllowance: ([id, owner, spender]) => assets.allowance(id, account(owner), account(spender)),
    getAssetIdForERC20: ([erc20]) => assets.idOf(erc20),
  });
}
