import { p256 } from "@noble/curves/nist";
import { bn254 } from "@noble/curves/bn254";
import { expect } from "chai";
import { createHash } from "node:crypto";
import { concat, encodeErrorResult, encodeFunctionData, numberToHex, pad, parseAbi, parseSignature } from "viem";
import { privateKeyToAddress, sign } from "viem/accounts";

import { toHex } from "../../../plugin/chain/bytes";
import { PrecompileRevert, solidityPrecompile } from "../../../plugin/chain/revive";
import { AGENTS_ADDRESS, SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Hex } from "../../../plugin/protocol/types";
import { type Chain, createChain, haltOf, outputOf, SENDER, STRANGER } from "./chain";

const words = (...values: (bigint | number)[]) => concat(values.map((value) => numberToHex(value, { size: 32 })));

describe("Precompiles", () => {
  let chain: Chain;
  beforeEach(() => (chain = createChain()));

  describe("made by solidityPrecompile", () => {
    const abi = parseAbi([
      "function take(address who, (uint8 small, uint64 large, bytes4 tag) fixedPart, (string text, bool[] flags) rest, bytes data) returns (uint256, address)",
      "function refuse()",
      "function reenter()",
    ]);
    const args = [
      STRANGER,
      { small: 7, large: 8n, tag: "0x01020304" },
      { text: "né", flags: [true, false] },
      "0xab",
    ] as const;
    const take = encodeFunctionData({ abi, functionName: "take", args });
    let received: unknown;

    beforeEach(() => {
      const precompile = solidityPrecompile(abi, {
        take(decoded, { callerAddress }) {
          received = decoded;
          return [5n, callerAddress ?? STRANGER];
        },
        refuse(_, context) {
          context.emit([], "0x");
          throw new PrecompileRevert("no");
        },
        reenter: () => void (received = haltOf(chain.call(STRANGER)).error),
      });
      chain.precompiles.set(AGENTS_ADDRESS, precompile);
    });

    it("decode arguments and encode results", () => {
      expect(outputOf(chain.call(AGENTS_ADDRESS, take))).to.equal(concat([words(5), pad(SENDER)]));
      expect(received).to.deep.equal(args);
    });

    it("refuse with Error(string), and are rolled back", () => {
      const result = chain.call(AGENTS_ADDRESS, encodeFunctionData({ abi, functionName: "refuse" }));
      expect([result.outcome.status, result.logs]).to.deep.equal(["revert", []]);
      expect(outputOf(result)).to.equal(encodeErrorResult({ abi: parseAbi(["error Error(string)"]), args: ["no"] }));
    });

    it("panic on input that they cannot decode", () => {
      const dirtyAddress = `${take.slice(0, 10)}01${take.slice(12)}`;
      for (const input of ["0x", "0x12345678", take.slice(0, -64), dirtyAddress, take.replace("6ec3a9", "6ec3c3")]) {
        expect(outputOf(chain.call(AGENTS_ADDRESS, input as Hex))).to.equal(concat(["0x4e487b71", words(0x41)]));
      }
    });

    it("cannot call back into the pallet", () => {
      chain.call(AGENTS_ADDRESS, encodeFunctionData({ abi, functionName: "reenter" }));
      expect(received).to.equal("ReenteredPallet");
    });
  });

  describe("that are built in", () => {
    const run = (number: number, input: Hex) => outputOf(chain.call(numberToHex(number, { size: 20 }), input));
    const [key, hash] = [words(42), words(99)];

    it("recover a signer", async () => {
      const { r, s, v } = parseSignature(await sign({ hash, privateKey: key, to: "hex" }));
      expect(run(1, concat([hash, words(v ?? 0), r, s]))).to.equal(pad(privateKeyToAddress(key)).toLowerCase());
      expect(run(1, concat([hash, words(27, 0, 0)]))).to.equal("0x");
    });

    it("verify a P-256 signature", () => {
      const signature = toHex(p256.sign(hash.slice(2), key.slice(2)).toBytes("compact"));
      const publicKey = toHex(p256.getPublicKey(key.slice(2), false).subarray(1));
      expect(run(0x100, concat([hash, signature, publicKey]))).to.equal(words(1));
      expect(run(0x100, concat([key, signature, publicKey]))).to.equal("0x");
    });

    it("verify an sr25519 signature", () => {
      const sr25519 = require("@scure/sr25519");
      const secret = sr25519.secretFromSeed(new Uint8Array(32).fill(1));
      const abi = parseAbi(["function sr25519Verify(uint8[64], bytes, bytes32) returns (bool)"]);
      const signature = [...sr25519.sign(secret, Uint8Array.of(1))];
      const verify = (message: Hex) => {
        const args = [signature, message, toHex(sr25519.getPublicKey(secret))] as never;
        return outputOf(chain.call(SYSTEM_ADDRESS, encodeFunctionData({ abi, args })));
      };
      expect([verify("0x01"), verify("0x02")]).to.deep.equal([words(1), words(0)]);
    });

    it("raise to a power", () => {
      expect(run(5, concat([words(1, 1, 2), "0x03050064"]))).to.equal("0x002b");
      expect(run(5, concat([words(0, 0, 1), "0x07"]))).to.equal("0x01");
    });

    it("add, multiply and pair on bn128", () => {
      const { x, y } = bn254.G2.Point.BASE.toAffine();
      const g2 = words(x.c1, x.c0, y.c1, y.c0);
      const [g1, negated] = [words(1, 2), words(1n, bn254.fields.Fp.ORDER - 2n)];
      expect(run(6, concat([g1, g1]))).to.equal(run(7, concat([g1, words(2)])));
      expect([run(6, concat([g1, negated])), run(7, g1)]).to.deep.equal([words(0, 0), words(0, 0)]);
      expect([run(8, concat([g1, g2, negated, g2])), run(8, concat([g1, g2]))]).to.deep.equal([words(1), words(0)]);
      expect(haltOf(chain.call(numberToHex(6, { size: 20 }), words(1, 3))).detail).to.contain("curve");
    });

    it("compress a BLAKE2b block", () => {
      const initialState =
        "0x48c9bdf267e6096a3ba7ca8485ae67bb2bf894fe72f36e3cf1361d5f3af54fa5d182e6ad7f520e511f6c3e2b8c68059b6bbd41fbabd9831f79217e1319cde05b";
      const [block, length] = [pad("0x616263", { dir: "right", size: 128 }), pad("0x03", { dir: "right", size: 16 })];
      const expected = toHex(createHash("blake2b512").update("abc").digest());
      expect(run(9, concat(["0x0000000c", initialState, block, length, "0x01"]))).to.equal(expected);
    });
  });
});
