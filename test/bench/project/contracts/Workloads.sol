// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract Token is ERC20 {
    constructor() ERC20("Token", "TOK") {
        _mint(msg.sender, 1e30);
    }
}

contract Collectible is ERC721("Collectible", "NFT") {
    function mint(address to, uint256 id) external {
        _safeMint(to, id);
    }
}

contract Compute {
    function churn(uint256 seed, uint256 steps) external pure returns (uint256 state) {
        state = seed;
        unchecked {
            for (uint256 step = 0; step < steps; step++) {
                state = state * 6364136223846793005 + 1442695040888963407;
                state ^= state >> 29;
            }
        }
    }
}
