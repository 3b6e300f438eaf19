import { bn254 } from "@noble/curves/bn254";
import { p256 } from "@noble/curves/p256";
import { secp256k1 } from "@noble/curves/secp256k1";
import { concat, encodeFunctionData, keccak256, pad, parseAbi, size, toBytes, toHex } from "viem";

import { P256_VERIFY_ADDRESS, STORAGE_ADDRESS, SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Address, Hex } from "../../../plugin/protocol/types";
import type { Syscall } from "../probe";
import { BOB, type Scenario, type Session } from "../session";
import { SR25519 } from "../signatures";
import { call, delegate, filled, READ_ONLY, setStorage, store, TRANSIENT, word } from "../syscalls";

const ABI = parseAbi([
  "function hashBlake256(bytes)",
  "function hashBlake128(bytes)",
  "function toAccountId(address)",
  "function minimumBalance()",
  "function ownCodeHash()",
  "function weightLeft()",
  "function originIsRoot()",
  "function sr25519Verify(uint8[64], bytes, bytes32)",
  "function ecdsaToEthAddress(uint8[33])",
  "function clearStorage(uint32, bool, bytes)",
  "function containsStorage(uint32, bool, bytes)",
  "function takeStorage(uint32, bool, bytes)",
] as string[]);

const KEY = toBytes(keccak256("0x01"));
const HASH = keccak256("0x02");
const FAILS = "Other";

function builtIn(number: number): Address {
  return pad(toHex(number), { size: 20 });
}

function method(functionName: string, ...args: unknown[]): Hex {
  return encodeFunctionData({ abi: ABI, functionName, args });
}

function words(...values: (number | bigint)[]): Hex {
  return concat(values.map(word));
}

/** Each case is an input, or an input and how it ends. */
async function callEach(chain: Session, to: Address, cases: Record<string, Hex | [Hex, string]>): Promise<void> {
  for (const [label, given] of Object.entries(cases)) {
    const [input, ends] = Array.isArray(given) ? given : [given];
    await chain.call(label, to, input, { ends });
  }
}

export const precompiles: Record<string, Scenario> = {
  async ecrecover(chain) {
    const { r, s, recovery } = secp256k1.sign(toBytes(HASH), KEY);
    const signed = (v: number | bigint, ...rest: bigint[]) => concat([HASH, words(v, ...rest)]);
    await callEach(chain, builtIn(1), {
      "a signature": signed(27 + recovery, r, s),
      "its high-s twin": signed(28 - recovery, r, secp256k1.CURVE.n - s),
      "with bytes after it": signed(27 + recovery, r, s, 1n),
      "v of 0": signed(0, r, s),
      "v with high bits": signed(256 + 27, r, s),
      "r of 0": signed(27, 0n, s),
      "s past the order": signed(27, r, secp256k1.CURVE.n + 1n),
      "no input": "0x",
    });
  },

  async "hashes and identity"(chain) {
    for (const [name, number] of Object.entries({ sha256: 2, ripemd160: 3, identity: 4 })) {
      await callEach(chain, builtIn(number), { [`${name} of nothing`]: "0x", [`${name} of 1000 bytes`]: filled(1000) });
    }
    const blake2f = (rounds: number, final: Hex) =>
      concat([toHex(rounds, { size: 4 }), filled(64, "3b"), filled(144), final]);
    await callEach(chain, builtIn(9), {
      "blake2f, 12 rounds, final": blake2f(12, "0x01"),
      "no rounds": blake2f(0, "0x00"),
      "25 rounds": blake2f(25, "0x00"),
      "too many rounds": [blake2f(0xffff_ffff, "0x00"), "OutOfGas"],
      "a bad final flag": [blake2f(12, "0x02"), FAILS],
      "a bad length": [blake2f(12, "0x"), FAILS],
    });
  },

  async modexp(chain) {
    const modexp = (...parts: Hex[]) => concat([words(...parts.map((part) => size(part))), ...parts]);
    await callEach(chain, builtIn(5), {
      small: modexp("0x03", "0x05", "0x0007"),
      "256 bytes": modexp(filled(256, "17"), "0x010001", filled(256, "e3")),
      "an even modulus": modexp(filled(40), filled(32, "81"), filled(40, "e2")),
      "a long exponent": modexp("0x03", filled(70), filled(33, "e3")),
      "one that starts with zeros": modexp("0x03", concat([word(0), filled(70)]), filled(64, "e3")),
      "a modulus of zero": modexp("0x03", "0x05", "0x00"),
      "zero to the zero": modexp("0x", "0x", "0x07"),
      "no modulus": modexp("0x03", "0x05", "0x"),
      "input cut short": concat([words(1, 1, 4), "0x030507"]),
      "1024 bytes": modexp(filled(1024), "0x02", filled(1024, "e3")),
      "1025 bytes": [words(1025, 1, 1), FAILS],
    });
  },

  async bn128(chain) {
    const G1 = bn254.G1.ProjectivePoint.BASE;
    const G2 = bn254.G2.ProjectivePoint.BASE;
    const g1 = (point: typeof G1) => words(point.x, point.y);
    const g2 = ({ x, y }: typeof G2) => words(x.c1, x.c0, y.c1, y.c0);
    const field = bn254.fields.Fp.ORDER;
    await callEach(chain, builtIn(6), {
      add: concat([g1(G1), g1(G1.multiply(5n))]),
      "add a point to itself": concat([g1(G1), g1(G1)]),
      "add its negation": concat([g1(G1), g1(G1.negate())]),
      "add nothing": g1(G1),
      "add a point off the curve": [words(1, 3), FAILS],
      "add one outside the field": [words(field + 1n, 2), FAILS],
    });
    await callEach(chain, builtIn(7), {
      multiply: concat([g1(G1), word(77)]),
      "multiply by zero": g1(G1),
      "multiply by more than the order": concat([g1(G1), filled(32, "ff")]),
      "multiply infinity": words(0, 0, 5),
    });
    await callEach(chain, builtIn(8), {
      "a pairing that holds": concat([g1(G1.multiply(6n)), g2(G2), g1(G1.multiply(2n).negate()), g2(G2.multiply(3n))]),
      "one that does not": concat([g1(G1), g2(G2)]),
      "one with infinity": concat([words(0, 0), g2(G2), g1(G1), words(0, 0, 0, 0)]),
      "an empty one": "0x",
      "one of a bad length": [g1(G1), FAILS],
      "one off the curve": [concat([g1(G1), words(1, 2, 3, 4)]), FAILS],
    });
  },

  async "P-256"(chain) {
    const { r, s } = p256.sign(toBytes(HASH), KEY);
    const key = toHex(p256.getPublicKey(KEY, false).subarray(1));
    await callEach(chain, P256_VERIFY_ADDRESS, {
      "a signature": concat([HASH, words(r, s), key]),
      "its twin": concat([HASH, words(r, p256.CURVE.n - s), key]),
      "a wrong one": concat([HASH, words(r, s + 1n), key]),
      "a key off the curve": concat([HASH, words(r, s, 1, 1)]),
      "a bad length": concat([HASH, words(r, s), key, "0x00"]),
    });
  },

  async "from a contract"(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    await chain.call("called and delegated to", probe, [call(builtIn(2), "0x01"), delegate(builtIn(4), "0x0102")]);
    await chain.call("a failure is a code", probe, [call(builtIn(9), "0x01")]);
    await chain.call("so is too little weight", probe, [call(builtIn(1), "0x", { refTime: 1_000n })]);
    const ends = "UnsupportedPrecompileAddress";
    await chain.call("point evaluation", builtIn(10), "0x", { ends });
    await chain.call("it fails every frame above it", probe, [call(other, [call(builtIn(10), "0x")])], { ends });
    const vacant = [0, 11, 0x902, 0x0100_0000, 0x0900_0000, 0x0901_0000];
    await chain.call(
      "addresses where nothing is",
      probe,
      vacant.map((number) => call(builtIn(number), method("minimumBalance"))),
    );
  },

  async System(chain) {
    const probe = await chain.deployProbe();
    const { signature, message, publicKey } = SR25519;
    const inputs = {
      hashBlake256: method("hashBlake256", filled(200)),
      hashBlake128: method("hashBlake128", filled(200)),
      toAccountId: method("toAccountId", BOB.address),
      minimumBalance: method("minimumBalance"),
      ownCodeHash: method("ownCodeHash"),
      weightLeft: method("weightLeft"),
      sr25519Verify: method("sr25519Verify", [...toBytes(signature)], message, publicKey),
      "sr25519Verify of another message": method("sr25519Verify", [...toBytes(signature)], "0x", publicKey),
      ecdsaToEthAddress: method("ecdsaToEthAddress", [...secp256k1.getPublicKey(KEY)]),
      "ecdsaToEthAddress of a bad key": method("ecdsaToEthAddress", Array(33).fill(255)),
      "an unknown method": method("originIsRoot"),
      "no input": "0x",
      "arguments cut short": method("toAccountId", BOB.address).slice(0, -2),
      "an address with high bits": method("toAccountId", BOB.address).replace("0000", "0100"),
      "bytes after the arguments": concat([method("minimumBalance"), "0x01"]),
    } as Record<string, Hex>;
    for (const [label, input] of Object.entries(inputs)) {
      await chain.call(label, probe, [call(SYSTEM_ADDRESS, input, { room: 160 })]);
    }
    await chain.send("weightLeft in an Ethereum transaction", { to: SYSTEM_ADDRESS, data: inputs.weightLeft });
    await chain.call("ownCodeHash for an account", SYSTEM_ADDRESS, inputs.ownCodeHash);
    await chain.call("ownCodeHash for Root", SYSTEM_ADDRESS, inputs.ownCodeHash, {
      origin: "root",
      ends: "RootNotAllowed",
    });
  },

  async Storage(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    const ask = (name: string, flags: number, isFixed: boolean, key: Hex): Syscall =>
      delegate(STORAGE_ADDRESS, method(name, flags, isFixed, key), { room: 160 });
    for (const name of ["containsStorage", "clearStorage", "takeStorage"]) {
      const fixed = ask(name, 0, true, word(1));
      await chain.call("fill two slots", probe, [store(1, 7), setStorage("0x01", filled(40))]);
      await chain.call(`${name} in a static call`, other, [call(probe, [fixed], { flags: READ_ONLY })]);
      await chain.call(`${name}, twice`, probe, [fixed, fixed]);
      await chain.call(`${name} by a variable key`, probe, [ask(name, 0, false, "0x01")]);
      await chain.call(`${name}, transient`, probe, [store(1, 9, TRANSIENT), ask(name, TRANSIENT, true, word(1))]);
    }
    await chain.call("unknown flags", probe, [ask("clearStorage", 2, true, word(1))]);
    await chain.call("bad keys", probe, [
      ask("clearStorage", 0, true, "0x01"),
      ask("takeStorage", 0, false, filled(129)),
    ]);
    await chain.call("by a plain call", probe, [
      call(STORAGE_ADDRESS, method("containsStorage", 0, true, word(1)), { room: 160 }),
    ]);
  },
};
