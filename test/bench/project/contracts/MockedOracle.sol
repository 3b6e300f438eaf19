// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// What a team would write to test a callback on Hardhat Network. It does less than the kit, and so is quicker.
contract MockAgents {
    uint256 private nextId;
    mapping(uint256 => Oracle) private requesters;

    event Requested(uint256 indexed requestId, bytes input);

    function requestAgent(bytes32, bytes calldata input) external returns (uint256 requestId) {
        requestId = nextId++;
        requesters[requestId] = Oracle(msg.sender);
        emit Requested(requestId, input);
    }

    function fulfil(uint256 requestId, bytes calldata output) external {
        requesters[requestId].onAgentCallback(requestId, requestId, true, output);
    }
}

contract Oracle {
    MockAgents private immutable agents;
    mapping(uint256 => bool) private pending;
    mapping(uint256 => string) public answers;

    constructor(MockAgents agents_) {
        agents = agents_;
    }

    function ask(string calldata question) external {
        pending[agents.requestAgent(0, bytes(question))] = true;
    }

    function onAgentCallback(uint256 requestId, uint256, bool, bytes calldata output) external {
        require(msg.sender == address(agents) && pending[requestId]);
        delete pending[requestId];
        answers[requestId] = string(output);
    }
}
