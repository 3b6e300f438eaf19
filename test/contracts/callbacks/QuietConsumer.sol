// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// A callback that emits nothing. It stores a completed run's answer, and does nothing at all for a failed one.
contract QuietConsumer {
    mapping(uint256 => bytes32) public answers;

    function onAgentCallback(uint256 requestId, uint256, bool success, bytes calldata output) external payable {
        if (success) answers[requestId] = keccak256(output);
    }
}
