// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract Coin is ERC20 {
    constructor(uint256 supply) ERC20("Coin", "COIN") {
        _mint(msg.sender, supply);
    }
}

contract CoinVault is ERC4626 {
    constructor(IERC20 coin) ERC20("Vault", "VLT") ERC4626(coin) {}
}

contract Badge is ERC721 {
    constructor() ERC721("Badge", "BDG") {
        _mint(msg.sender, 1);
        _mint(msg.sender, 2);
    }
}
