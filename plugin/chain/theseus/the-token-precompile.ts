import { theTokenAbi } from "../../protocol/abis";
import { NATIVE_DECIMALS } from "../../protocol/chain";
import { KEEP_ALIVE } from "../ledger/balances";
import { type Precompile, PrecompileRevert } from "../revive";
import type { Bridge } from "./bridge";
import { gatedPrecompile } from "./bridge-gate";
import type { TheseusEnvironment } from "./environment";
import type { LockedThe } from "./the-token";

export function theTokenPrecompile(env: TheseusEnvironment, bridge: Bridge, locked: LockedThe): Precompile {
  const { balances, revive, assumptions } = env;
  const unitsPerPlanck = (): bigint => 10n ** BigInt(assumptions.get().theTokenDecimals - NATIVE_DECIMALS);

  function toPlanck(amount: bigint): bigint {
    const units = unitsPerPlanck();
    if (amount % units === 0n) return amount / units;
    throw new PrecompileRevert(`${amount} is not a whole number of planck. Use a multiple of ${units}.`);
  }

  return gatedPrecompile(bridge, "oft", theTokenAbi, {
    lockTokens: ([from, amount]) => locked.lock(revive.toAccountId(from), toPlanck(amount)),
    unlockTokens: ([to, amount]) => locked.unlock(revive.toAccountId(to), toPlanck(amount)),
    transfer: ([from, to, amount]) =>
      balances.transfer(revive.toAccountId(from), revive.toAccountId(to), toPlanck(amount), KEEP_ALIVE),
    balanceOf: ([account]) => balances.free(revive.toAccountId(account)) * unitsPerPlanck(),
    totalSupply: () => balances.totalIssuance() * unitsPerPlanck(),
  });
}
