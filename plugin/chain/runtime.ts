import { addressToAccountId } from "../protocol/account-id";
import { AGENTS_ADDRESS, BRIDGE_ADDRESS, FOREIGN_ASSET_ADDRESS, THE_TOKEN_ADDRESS } from "../protocol/addresses";
import { AGENTS_PALLET_ACCOUNT, type Assumptions, DEFAULT_ASSUMPTIONS } from "../protocol/assumptions";
import type { Address } from "../protocol/types";
import { DEV_ADDRESSES, DEV_BALANCE, DEV_SUBSTRATE_ACCOUNTS } from "./dev-accounts";
import { Balances } from "./ledger/balances";
import { Blocks, EMPTY_BODY } from "./ledger/blocks";
import type { RuntimeEvent } from "./ledger/events";
import { State } from "./ledger/state";
import { Revive } from "./revive";
import { EXISTENTIAL_DEPOSIT } from "./revive/config";
import type { Precompile } from "./revive/types";
import { Agents } from "./theseus/agents";
import { agentsPrecompile } from "./theseus/agents-precompile";
import { Bridge } from "./theseus/bridge";
import { bridgePrecompile } from "./theseus/bridge-precompile";
import type { TheseusEnvironment } from "./theseus/environment";
import { foreignAssetPrecompile } from "./theseus/foreign-asset-precompile";
import { ForeignAssets } from "./theseus/foreign-assets";
import { Heartbeats } from "./theseus/heartbeats";
import { Requests } from "./theseus/requests";
import { Runs } from "./theseus/runs";
import { Scripts } from "./theseus/scripts";
import { LockedThe } from "./theseus/the-token";
import { theTokenPrecompile } from "./theseus/the-token-precompile";
import type { Toolbox } from "./theseus/tools/toolbox";

/** The chain's state and the pallets that change it. Everything here is synchronous. */
export interface Runtime extends TheseusEnvironment {
  agents: Agents;
  scripts: Scripts;
  runs: Runs;
  requests: Requests;
  assets: ForeignAssets;
  bridge: Bridge;
  lockedThe: LockedThe;
  heartbeats: Heartbeats;
  /** Absent until a responder first uses a tool. */
  toolbox?: Toolbox;
}

/** Builds a runtime and its genesis block. */
export function createRuntime(assumed: Partial<Assumptions> = {}, funded: readonly Address[] = []): Runtime {
  const state = new State();
  const events = state.list<RuntimeEvent>();
  const balances = new Balances(state, events);
  const blocks = new Blocks(state, events);
  const precompiles = new Map<Address, Precompile>();
  const revive = new Revive({ state, events, balances, block: blocks, precompiles });
  const assumptions = state.cell<Assumptions>({ ...DEFAULT_ASSUMPTIONS, ...assumed });
  const env: TheseusEnvironment = { state, events, balances, blocks, revive, assumptions };

  const agents = new Agents(env);
  const scripts = new Scripts(state);
  const runs = new Runs(env, agents, scripts);
  const requests = new Requests(env, runs);
  const heartbeats = new Heartbeats(env, agents, runs);
  precompiles.set(AGENTS_ADDRESS, agentsPrecompile(requests));

  const assets = new ForeignAssets(state);
  const bridge = new Bridge(env);
  const lockedThe = new LockedThe(env);
  precompiles.set(BRIDGE_ADDRESS, bridgePrecompile(bridge));
  precompiles.set(THE_TOKEN_ADDRESS, theTokenPrecompile(env, bridge, lockedThe));
  precompiles.set(FOREIGN_ASSET_ADDRESS, foreignAssetPrecompile(env, bridge, assets));

  fundGenesisAccounts(env, [...DEV_ADDRESSES, ...funded]);
  blocks.append(() => EMPTY_BODY);
  return { ...env, agents, scripts, runs, requests, assets, bridge, lockedThe, heartbeats };
}

function fundGenesisAccounts({ balances, revive }: TheseusEnvironment, addresses: Address[]): void {
  for (const account of [...addresses.map(addressToAccountId), ...Object.values(DEV_SUBSTRATE_ACCOUNTS)]) {
    balances.setFree(account, DEV_BALANCE);
  }
  // Both can be the sender of a callback, so both must exist.
  balances.setFree(addressToAccountId(AGENTS_ADDRESS), EXISTENTIAL_DEPOSIT);
  balances.setFree(AGENTS_PALLET_ACCOUNT, EXISTENTIAL_DEPOSIT);
  revive.mapAccount(AGENTS_PALLET_ACCOUNT, { free: true });
}
