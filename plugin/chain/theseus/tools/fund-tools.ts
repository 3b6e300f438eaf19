import { accountIdToSs58 } from "../../../protocol/account-id";
import { KEEP_ALIVE } from "../../ledger/balances";
import { accountOf, party, resource, tool, unsigned } from "./tool";

export const asset_id = unsigned(128, "The asset's id");
export const tokenAmount = unsigned(128, "The amount, in the asset's smallest unit");
export const planck = unsigned(128, "The amount in planck, 10^12 to one THE");

const account = party("Whose balance, by default your own").default("self");

export const CHAIN_TOOLS = {
  "chain.evm_address": tool(
    "inline",
    "Get your own H160, by which contracts know you.",
    {},
    {
      handle: (_args, { self, revive }) => ({ address: revive.toAddress(self) }),
    },
  ),

  "chain.balance": tool(
    "inline",
    "Get the native THE that an account can spend, in planck.",
    { account },
    {
      resources: (args, context) =>
        accountOf(args.account, context) === context.self ? [resource.ownBalance(context)] : [],
      handle: (args, context) => ({ balance: String(context.balances.spendable(accountOf(args.account, context))) }),
    },
  ),

  "chain.transfer": tool(
    "queued-sync",
    "Send native THE from your own balance.",
    { to: party("The recipient"), amount: planck },
    {
      resources: (_args, context) => [resource.ownBalance(context)],
      handle({ to, amount }, context) {
        const recipient = accountOf(to, context);
        context.balances.transfer(context.self, recipient, amount, KEEP_ALIVE);
        return { to: accountIdToSs58(recipient), amount: String(amount) };
      },
    },
  ),
};

export const TOKEN_TOOLS = {
  "tokens.list": tool(
    "inline",
    "List the assets that you hold, with their balances.",
    {},
    {
      resources: (_args, context) => context.assets.all().map(({ id }) => resource.ownTokens(id, context)),
      handle: (_args, { assets, self }) => ({
        tokens: assets
          .all()
          .map(({ id, symbol, decimals }) => ({
            asset_id: String(id),
            symbol,
            decimals,
            balance: String(assets.balance(id, self)),
          }))
          .filter(({ balance }) => balance !== "0"),
      }),
    },
  ),

  "tokens.balance": tool(
    "inline",
    "Get an account's balance of one asset.",
    { asset_id, account },
    {
      resources: (args, context) =>
        accountOf(args.account, context) === context.self ? [resource.ownTokens(args.asset_id, context)] : [],
      handle(args, context) {
        const { id } = context.assets.get(args.asset_id);
        return { balance: String(context.assets.balance(id, accountOf(args.account, context))) };
      },
    },
  ),

  "tokens.info": tool(
    "inline",
    "Get an asset's name, symbol, decimals and total supply.",
    { asset_id },
    {
      handle(args, { assets }) {
        const { name, symbol, decimals, supply } = assets.get(args.asset_id);
        return { name, symbol, decimals, total_supply: String(supply) };
      },
    },
  ),

  "tokens.get_allowance": tool(
    "inline",
    "Get how much of an owner's asset a spender may move.",
    { asset_id, owner: party("The owner, by default you").default("self"), spender: party("The spender") },
    {
      handle({ asset_id, owner, spender }, context) {
        const { id } = context.assets.get(asset_id);
        return {
          allowance: String(context.assets.allowance(id, accountOf(owner, context), accountOf(spender, context))),
        };
      },
    },
  ),

  "tokens.transfer": tool(
    "queued-sync",
    "Transfer an asset that you hold.",
    { asset_id, to: party("The recipient"), amount: tokenAmount },
    {
      resources: (args, context) => [resource.ownTokens(args.asset_id, context)],
      handle({ asset_id, to, amount }, context) {
        const recipient = accountOf(to, context);
        context.assets.transfer(asset_id, context.self, recipient, amount);
        return { to: accountIdToSs58(recipient), amount: String(amount) };
      },
    },
  ),

  "tokens.approve": tool(
    "queued-sync",
    "Set how much of your asset a spender may move.",
    { asset_id, spender: party("The spender"), amount: tokenAmount },
    {
      resources: (args, context) => [resource.ownTokens(args.asset_id, context)],
      handle({ asset_id, spender, amount }, context) {
        context.assets.approve(asset_id, context.self, accountOf(spender, context), amount);
        return { allowance: String(amount) };
      },
    },
  ),
};
