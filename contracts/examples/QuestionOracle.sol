// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentConsumer} from "../AgentConsumer.sol";
import {AgentInput} from "../AgentInput.sol";
import {AgentOutput} from "../AgentOutput.sol";

/// @title Puts questions to one agent and stores its answers
/// @notice Anyone may ask. Its agent is `agents/oracle`.
contract QuestionOracle is AgentConsumer {
    /// @notice The agent that answers.
    bytes32 public immutable agent;

    /// @notice The answer to each request. It is empty unless `agentRequestStatus` says `Answered`.
    mapping(uint256 requestId => string answer) public answers;

    /// @notice Someone asked a question.
    event QuestionAsked(uint256 indexed requestId, address indexed asker, string question);

    /// @notice The agent answered.
    event QuestionAnswered(uint256 indexed requestId, string answer);

    constructor(bytes32 agent_) {
        agent = agent_;
    }

    /// @notice Asks the agent. The answer arrives in a later block.
    function ask(string calldata question) external returns (uint256 requestId) {
        requestId = _requestAgent(agent, AgentInput.prompt(question));
        emit QuestionAsked(requestId, msg.sender, question);
    }

    function _onAgentResult(uint256 requestId, bool success, bytes calldata output) internal override {
        if (!success) return;
        string calldata answer = AgentOutput.text(output);
        answers[requestId] = answer;
        emit QuestionAnswered(requestId, answer);
    }
}
