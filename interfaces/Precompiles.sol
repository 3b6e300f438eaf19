// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IAgents} from "./IAgents.sol";
import {IBridgePrecompile} from "./IBridgePrecompile.sol";
import {IForeignAssetPrecompile} from "./IForeignAssetPrecompile.sol";
import {ISystem} from "./ISystem.sol";
import {ITheTokenPrecompile} from "./ITheTokenPrecompile.sol";

// Theseus's own precompiles. Only AGENTS lets any caller write; each interface says who may call what.
IAgents constant AGENTS = IAgents(0x000000000000000000000000000000000a010000);
IBridgePrecompile constant BRIDGE = IBridgePrecompile(0x0000000000000000000000000000000008020000);
ITheTokenPrecompile constant THE_TOKEN = ITheTokenPrecompile(0x0000000000000000000000000000000008030000);
IForeignAssetPrecompile constant FOREIGN_ASSET = IForeignAssetPrecompile(0x0000000000000000000000000000000008040000);

// pallet-revive's built-ins, where the pallet puts them. Theseus's documentation lists them two bytes further left,
// where nothing lives and a low-level call succeeds with no output.
ISystem constant SYSTEM = ISystem(0x0000000000000000000000000000000000000900);
address constant P256_VERIFY_ADDRESS = 0x0000000000000000000000000000000000000100;
address constant STORAGE_ADDRESS = 0x0000000000000000000000000000000000000901;
