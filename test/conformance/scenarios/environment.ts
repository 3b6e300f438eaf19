import { secp256k1 } from "@noble/curves/secp256k1";
import { keccak256, toHex } from "viem";

import { SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import { capacity, out, type Syscall, ZEROS } from "../probe";
import { ALICE, BOB, GENESIS, type Scenario, STRANGER, THE } from "../session";
import { SR25519 } from "../signatures";
import { BAD_POINTER, call, emit, filled, REVERT, u256 } from "../syscalls";

const CONTEXT: Syscall[] = [
  ["caller", out(20)],
  ["origin", out(20)],
  ["address", out(20)],
  ["block_author", out(20)],
  ["balance", out(32)],
  ["value_transferred", out(32)],
  ["chain_id", out(32)],
  ["base_fee", out(32)],
  ["now", out(32)],
  ["block_number", out(32)],
  ["gas_limit"],
  ["gas_price"],
  ["ref_time_left"],
  ["call_data_size"],
];

export const environment: Record<string, Scenario> = {
  async "the context of a call"(chain) {
    const probe = await chain.deployProbe(THE);
    for (const syscall of CONTEXT) await chain.call(syscall[0], probe, [syscall], { value: 1_000_007n });
    await chain.send("all of it in an Ethereum transaction", { to: probe, data: CONTEXT, value: 5n });
    await chain.dryRun("all of it in a dry run", { to: probe, data: CONTEXT, value: 5n });
    await chain.call("all of it one call down", await chain.deployProbe(THE), [call(probe, CONTEXT, { value: 9n })]);
    for (const [name] of CONTEXT.slice(0, 10)) {
      await chain.call(`${name} to an unmapped page`, probe, [[name, BAD_POINTER]], { ends: "OutOfBounds" });
    }
  },

  async "other accounts"(chain) {
    const probe = await chain.deployProbe(THE + 3n);
    const accounts = {
      "a contract": probe,
      "a funded account": BOB.address,
      "no account": STRANGER.address,
      "a raw precompile": "0x0000000000000000000000000000000000000002",
      "a Solidity precompile": SYSTEM_ADDRESS,
    } as const;
    for (const [label, address] of Object.entries(accounts)) {
      await chain.call(label, probe, [
        ["balance_of", address, out(32)],
        ["code_hash", address, out(32)],
        ["code_size", address],
      ]);
    }
    await chain.send("the sender's balance while its gas is held", {
      to: probe,
      data: [["balance_of", ALICE.address, out(32)]],
    });
  },

  async "block hashes"(chain) {
    const probe = await chain.deployProbe();
    for (const back of [-1, 0, 1, 256, 257]) {
      await chain.call(`${back} blocks back`, probe, [["block_hash", u256(GENESIS.blockNumber - back), out(32)]]);
    }
    await chain.call("a number that wraps", probe, [["block_hash", u256(2n ** 64n + 299n), out(32)]]);
  },

  async "input and output"(chain) {
    const probe = await chain.deployProbe();
    await chain.call("copying and loading input", probe, [
      ["call_data_copy", out(8), 8, 0],
      ["call_data_copy", out(400), 400, 600],
      ["call_data_copy", out(8), 8, 0xffff_fff0],
      ["call_data_copy", BAD_POINTER, 0, 0],
      ["call_data_load", out(32), 0],
      ["call_data_load", out(32), 1000],
      ["call_data_load", out(32), 0xffff_ffff],
    ]);
    await chain.call("copying input out of bounds", probe, [["call_data_copy", ZEROS, 200_000, 0]], {
      ends: "OutOfBounds",
    });
    await chain.call("high halves of 32-bit arguments", probe, [["call_data_copy", [7, out(8)], [7, 8], [7, 0]]]);
    await chain.call("reverting", probe, [REVERT], { ends: "revert" });
    await chain.call("unknown return flags", probe, [["seal_return", 2, 0, 0]], { ends: "InvalidCallFlags" });
    await chain.call("returning an unmapped page", probe, [["seal_return", 0, BAD_POINTER, 1]], {
      ends: "OutOfBounds",
    });
    await chain.call("returning nothing from there", probe, [["seal_return", 0, BAD_POINTER, 0]]);
    await chain.call("consuming all gas", probe, [["consume_all_gas"]], { ends: "revert" });

    const callee = await chain.deployProbe();
    const answer = call(callee, [["seal_return", 0, "0x0102030405", 5]], { room: 2 });
    await chain.call("return data", probe, [
      ["return_data_size"],
      answer,
      ["return_data_size"],
      ["return_data_copy", out(8), capacity(8), 1],
      ["return_data_copy", out(8), capacity(2), 0],
      ["return_data_copy", out(8), capacity(8), 5],
      call(STRANGER.address),
      ["return_data_size"],
    ]);
    await chain.call("return data past its end", probe, [answer, ["return_data_copy", out(8), capacity(8), 6]], {
      ends: "OutOfBounds",
    });
  },

  async events(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    await chain.call("with and without topics and data", probe, [emit(0, "0x"), emit(1), emit(3, filled(70))]);
    const nested = [emit(1), call(other, [emit(2)]), call(other, [emit(3), REVERT]), emit(4)];
    await chain.call("in order, less those of a frame that reverted", probe, nested);
    await chain.send("the same in an Ethereum transaction", { to: probe, data: nested });
    await chain.send("none from a transaction that reverted", { to: probe, data: [emit(1), REVERT], ends: "revert" });
  },

  async cryptography(chain) {
    const probe = await chain.deployProbe();
    await chain.call("keccak-256", probe, [
      ["hash_keccak_256", 0, 0, out(32)],
      ["hash_keccak_256", filled(137), 137, out(32)],
      ["hash_keccak_256", ZEROS, 100_000, out(32)],
    ]);
    await chain.call("keccak-256 of too much", probe, [["hash_keccak_256", ZEROS, 0xffff_ffff, out(32)]], {
      ends: "OutOfGas",
    });
    const key = toHex(secp256k1.getPublicKey(keccak256("0x01").slice(2)));
    await chain.call("a public key's address", probe, [["ecdsa_to_eth_address", key, out(20)]]);
    await chain.call("a bad public key's", probe, [["ecdsa_to_eth_address", filled(33, "ff"), out(20)]]);
    const { signature, publicKey, message } = SR25519;
    await chain.call("a good sr25519 signature", probe, [["sr25519_verify", signature, publicKey, 5, message]]);
    await chain.call("one for another message", probe, [["sr25519_verify", signature, publicKey, 4, message]]);
    await chain.call("a malformed one", probe, [["sr25519_verify", filled(64, "ff"), filled(32, "ff"), 5, message]]);
  },
};
