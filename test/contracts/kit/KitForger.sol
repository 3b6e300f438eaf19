// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IAgentCallback} from "../../../interfaces/IAgentCallback.sol";

/// Uses a real callback to itself to answer a request of its victim's.
contract KitForger is IAgentCallback {
    IAgentCallback private immutable _victim;
    uint256 private immutable _requestId;

    constructor(IAgentCallback victim, uint256 requestId) {
        _victim = victim;
        _requestId = requestId;
    }

    function onAgentCallback(uint256, uint256 runId, bool, bytes calldata output) external payable {
        _victim.onAgentCallback(_requestId, runId, true, output);
    }
}
