// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentConsumer} from "hardhat-theseus/contracts/AgentConsumer.sol";
import {AgentInput} from "hardhat-theseus/contracts/AgentInput.sol";
import {AgentOutput} from "hardhat-theseus/contracts/AgentOutput.sol";

/// @title Asks an agent yes-or-no questions and keeps its verdicts
contract YesNoOracle is AgentConsumer {
    enum Verdict {
        None,
        Yes,
        No,
        Unclear
    }

    /// @notice The agent that answers.
    bytes32 public immutable agent;

    /// @notice The verdict on each request. It is `None` until the request is settled.
    mapping(uint256 requestId => Verdict) public verdicts;

    constructor(bytes32 agent_) {
        agent = agent_;
    }

    /// @notice Asks the agent. Its answer arrives in a later block.
    function ask(string calldata question) external returns (uint256 requestId) {
        return _requestAgent(agent, AgentInput.prompt(question));
    }

    function _onAgentResult(uint256 requestId, bool success, bytes calldata output) internal override {
        (bool clear, bool yes) = AgentOutput.yesNo(output);
        verdicts[requestId] = !success || !clear ? Verdict.Unclear : yes ? Verdict.Yes : Verdict.No;
    }
}
