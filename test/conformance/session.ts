import assert from "node:assert/strict";

import { keccak256, toHex } from "viem";
import { privateKeyToAccount } from "viem/accounts";

import { CHAIN_ID, PLANCK_PER_THE } from "../../plugin/protocol/chain";
import type { AccountId, Address, Hex } from "../../plugin/protocol/types";
import { encodeScript, type Input, probeCode } from "./probe";
import { digest, type Effect, effectOf } from "./recording";
import type { Backend, Bare, Genesis, Observation, Step, Transaction, World } from "./steps";

function wallet(name: string) {
  const signer = privateKeyToAccount(keccak256(toHex(name)));
  const address = signer.address.toLowerCase() as Address;
  return { signer, address, id: fallbackAccount(address) };
}

export function fallbackAccount(address: Address): AccountId {
  return `${address}${"ee".repeat(12)}`;
}

export const ALICE = wallet("alice");
export const BOB = wallet("bob");
/** Has a fiftieth of a THE: enough for fees, but not for a storage slot. */
export const POOR = wallet("poor");
/** Has no account. */
export const STRANGER = wallet("stranger");
/** A funded Substrate account, unmapped at first. */
export const NATIVE: AccountId = `0x${"d4".repeat(32)}`;

export const GAS_PRICE = 800_000_000_000n;
export const THE = 10n ** 18n;

export const GENESIS: Genesis = {
  balances: [
    [ALICE.id, 1_000_000n * PLANCK_PER_THE],
    [BOB.id, 1_000n * PLANCK_PER_THE],
    [POOR.id, PLANCK_PER_THE / 50n],
    [NATIVE, 1_000n * PLANCK_PER_THE],
  ],
  blockNumber: 300,
  timestamp: 1_800_000_000,
  author: `0x${"a7".repeat(20)}`,
};

const AMPLE = { refTime: 500_000_000_000n, proofSize: 5_000_000n, depositLimit: 1_000n * PLANCK_PER_THE };

/** How the step must end: `revert`, an error's name, or `somehow` where the recording alone says. Success if absent. */
interface Expectation {
  ends?: string;
}

export type BareOptions = Partial<Omit<Bare, "data">> & Expectation;

export type SendOptions = Omit<Transaction, "from" | "data"> &
  Expectation & { from?: typeof ALICE; data?: Input; type?: "legacy" | "eip2930" | "eip1559" };

export type Scenario = (chain: Session) => Promise<void>;

export interface StepReport {
  step: string;
  input: string;
  effect: Effect;
  reached?: string[];
}

/** What a scenario drives. It runs each step on one backend and reports the effect, to be recorded or compared. */
export class Session {
  private world: World = {};

  private constructor(
    private readonly backend: Backend,
    private readonly report: (report: StepReport) => void,
  ) {}

  static async play(scenario: Scenario, backend: Backend, report: (report: StepReport) => void): Promise<void> {
    const session = new Session(backend, report);
    session.world = await backend.reset(GENESIS);
    await scenario(session);
  }

  call(label: string, to: Address, input: Input, { ends, ...options }: BareOptions = {}): Promise<Observation> {
    return this.run(label, { kind: "call", to, ...bare(input, options) }, ends);
  }

  /** `code` is a blob or its hash. Gives the new contract's address. */
  async instantiate(label: string, code: Hex, input: Input = "0x", options: BareOptions & { salt?: Hex } = {}) {
    const { ends, salt, ...rest } = options;
    const source = code.length === 66 ? { codeHash: code } : { code };
    return createdBy(await this.run(label, { kind: "instantiate", ...source, salt, ...bare(input, rest) }, ends));
  }

  deployProbe(value = 0n): Promise<Address> {
    return this.instantiate("deploy a probe", probeCode(), [], { value });
  }

  upload(label: string, code: Hex, options: Expectation & { origin?: AccountId; depositLimit?: bigint } = {}) {
    const { ends, origin = ALICE.id, depositLimit = AMPLE.depositLimit } = options;
    return this.run(label, { kind: "upload", origin, code, depositLimit }, ends);
  }

  async send(label: string, { ends, type = "eip1559", ...options }: SendOptions): Promise<Observation> {
    const { from: sender = ALICE, gas = 50_000_000n, gasPrice = GAS_PRICE } = options;
    const transaction = transactionOf({ ...options, gas, gasPrice });
    const nonce = Number(this.world[`account ${sender.id}`]?.split("nonce ")[1] ?? 0);
    const { to, value, data } = transaction;
    const fees = type === "eip1559" ? { type, maxFeePerGas: gasPrice, maxPriorityFeePerGas: 0n } : { type, gasPrice };
    const signed = await sender.signer.signTransaction({ chainId: CHAIN_ID, nonce, to, value, data, gas, ...fees });
    return this.run(label, { kind: "send", transaction, signed }, ends);
  }

  async deploy(label: string, options: SendOptions): Promise<Address> {
    return createdBy(await this.send(label, options));
  }

  dryRun(label: string, { ends, ...options }: SendOptions): Promise<Observation> {
    return this.run(label, { kind: "dryRun", transaction: transactionOf(options) }, ends);
  }

  async estimate(label: string, { ends, ...options }: SendOptions): Promise<bigint> {
    const { result } = await this.run(label, { kind: "estimate", transaction: transactionOf(options) }, ends);
    return BigInt(result.gas ?? 0);
  }

  async run(label: string, step: Step, ends = "success"): Promise<Observation> {
    const observation = await this.backend.run(step);
    const effect = effectOf(observation, this.world);
    this.world = observation.world;
    this.report({ step: label, input: digest([GENESIS, step]), effect, reached: observation.reached });
    const ended = effect.error ?? effect.status;
    assert(ends === "somehow" || ended === ends, `"${label}" was written to end in ${ends}, but ended in ${ended}`);
    return observation;
  }
}

function bare(input: Input, options: Partial<Bare>): Bare {
  return { origin: ALICE.id, value: 0n, data: encodeScript(input), ...AMPLE, ...options };
}

function transactionOf({ from = ALICE, to, value, data = "0x", gas, gasPrice }: SendOptions): Transaction {
  return { from: from.address, to, value, data: encodeScript(data), gas, gasPrice };
}

/** A failed instantiation gives "0x", which no backend takes for an address. */
function createdBy({ events }: Observation): Address {
  return events.find((event) => "deployer" in event)?.contract ?? "0x";
}
