// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title Reads an agent's answer
library AgentOutput {
    /// @notice Gives the answer's text, whether it came bare or as a StructuredValue string: 0x04, length, text.
    /// @dev The bytes are not checked to be valid UTF-8.
    function text(bytes calldata output) internal pure returns (string calldata) {
        if (output.length < 2 || output[0] != 0x04) return string(output);
        uint256 start = 1 + (1 << (uint8(output[1]) & 3));
        if (start > 5 || start > output.length) return string(output);

        uint256 compact = 0;
        for (uint256 i = start - 1; i > 0; --i) compact = (compact << 8) | uint8(output[i]);
        return string(compact >> 2 == output.length - start ? output[start:] : output);
    }
}
