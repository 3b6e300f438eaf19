import { theTokenAbi } from "../../../protocol/abis";
import { accountIdToAddress } from "../../../protocol/account-id";
import { THE_TOKEN_ADDRESS } from "../../../protocol/addresses";
import { formatThe, formatWei } from "../../../protocol/amounts";
import { NATIVE_DECIMALS, WEI_PER_PLANCK } from "../../../protocol/chain";
import type { AccountId } from "../../../protocol/types";
import { findMethod } from "../abi-arguments";
import { accountBehind, getFreeBalance } from "../accounts";
import { readMethod } from "../contracts";
import { TransactionFailedError } from "../errors";
import type { Operator } from "../operator";
import type { Trial } from "./experiment";
import type { Readers } from "./findings";
import { CALLBACK_VALUE } from "./trials";

/** The assumptions about who pays what, and in which unit. */
export const MONEY_READERS = {
  async runPayer({ operator, trials: { lone } }) {
    const { agent, requestedAt, end } = lone;
    if (end === undefined) return { evidence: "the run did not end" };
    const byAgent = await spentBy(operator, agent, requestedAt - 1, end.blockNumber);
    if (byAgent > 0n) return { found: "agent", evidence: `the agent paid ${formatThe(byAgent)} for a run` };
    // What the asker spent in the request's own block cannot be told from the transaction's fee.
    const asker = await accountBehind(operator.client.getSubstrate(), await operator.getSender());
    const byAsker = await spentBy(operator, asker, requestedAt, end.blockNumber);
    if (byAsker > 0n) return { found: "asker", evidence: `the asker paid ${formatThe(byAsker)} during the run` };
    return { evidence: "the agent paid nothing, and the asker nothing after its transaction" };
  },

  async agentMapped({ operator, plain }) {
    const account = await accountBehind(operator.client.getSubstrate(), accountIdToAddress(plain));
    return {
      found: account === plain,
      evidence: `the agent's address leads to ${account === plain ? "its own" : "another"} account`,
    };
  },

  async theTokenDecimals({ operator }) {
    const substrate = operator.client.getSubstrate();
    const sender = await operator.getSender();
    const planck = await getFreeBalance(substrate, await accountBehind(substrate, sender));
    const call = { address: THE_TOKEN_ADDRESS, method: findMethod(theTokenAbi, "balanceOf") } as const;
    try {
      const [amount] = await readMethod(operator, { ...call, args: [sender] }, sender);
      const found = NATIVE_DECIMALS + Math.round(Math.log10(Number(amount) / Number(planck)));
      return {
        found: Number.isFinite(found) ? found : undefined,
        evidence: `balanceOf gave ${amount} for ${planck} planck`,
      };
    } catch (error) {
      if (error instanceof TransactionFailedError) return { evidence: "balanceOf failed" };
      throw error;
    }
  },

  callbackValueUnit({ trials: { valued } }) {
    const received = receivedBy(valued);
    if (received === undefined) return { evidence: "a request with a value was refused, or had no callback" };
    const found = new Map([
      [CALLBACK_VALUE, "wei"],
      [CALLBACK_VALUE * WEI_PER_PLANCK, "planck"],
    ]).get(received);
    return { found, evidence: `a callbackValue of ${CALLBACK_VALUE} brought the contract ${received} wei` };
  },

  async callbackValuePayer({ operator, trials: { valued } }) {
    const { request, agent, requestedAt } = valued;
    if (request === undefined) return { evidence: "a request with a value was refused" };
    const held = request.balanceBefore - request.balanceAfter;
    if (held > 0n) return { found: "requester", evidence: `requestAgent took ${formatWei(held)} from the contract` };
    const byAgent = await spentBy(operator, agent, requestedAt - 1, requestedAt);
    if (byAgent > 0n && byAgent * WEI_PER_PLANCK === receivedBy(valued)) {
      return { found: "agent", evidence: `requestAgent took ${formatThe(byAgent)} from the agent` };
    }
    return { evidence: "requestAgent took the value from neither the contract nor the agent" };
  },
} satisfies Readers;

/** In wei. It goes by the balance, because Root can send no value with its call. */
function receivedBy({ request, callback }: Trial): bigint | undefined {
  return request && callback && callback.balance - request.balanceAfter;
}

/** The planck that left an account between the ends of two blocks. */
async function spentBy({ client }: Operator, account: AccountId, from: number, to: number): Promise<bigint> {
  const substrate = client.getSubstrate();
  const balanceAt = async (block: number) =>
    getFreeBalance(substrate, account, { at: await substrate.getBlockHash(block) });
  return (await balanceAt(from)) - (await balanceAt(to));
}
