// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title Builds the input of an agent's run
library AgentInput {
    /// @dev A StructuredValue up to its string's length: object (06) of one entry (04), "prompt", string (04).
    bytes10 private constant PROMPT_HEAD = hex"06_04_18_70726f6d7074_04";

    /// @notice Encodes `{ prompt: text }`, the input of a standard agent.
    /// @param text Valid UTF-8, or the run fails.
    function prompt(string memory text) internal pure returns (bytes memory) {
        return bytes.concat(PROMPT_HEAD, _compact(bytes(text).length), bytes(text));
    }

    /// @dev SCALE's compact integer: little-endian, with the width in the low two bits. Its widest form starts at 2^30,
    /// far more bytes than a contract's memory holds.
    function _compact(uint256 length) private pure returns (bytes memory encoded) {
        uint256 mode = length < 1 << 6 ? 0 : length < 1 << 14 ? 1 : 2;
        uint256 value = (length << 2) | mode;
        encoded = new bytes(1 << mode);
        for (uint256 i = 0; i < encoded.length; ++i) {
            encoded[i] = bytes1(uint8(value));
            value >>= 8;
        }
    }
}
