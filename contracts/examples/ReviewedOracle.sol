// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentConsumer} from "../AgentConsumer.sol";
import {AgentInput} from "../AgentInput.sol";
import {AgentOutput} from "../AgentOutput.sol";

/// @title An oracle that chains two requests
/// @notice One agent (`agents/oracle`) drafts an answer. Its callback asks a second (`agents/reviewer`) to check the
/// draft, which becomes the answer only if the reviewer approves.
/// @dev If the chain sends callbacks as Root they cannot make requests, and every question fails at its time-out.
contract ReviewedOracle is AgentConsumer {
    using AgentInput for AgentInput.Builder;

    enum Stage {
        Unknown,
        Drafting,
        Reviewing,
        Approved,
        Rejected,
        Failed
    }

    struct Question {
        Stage stage;
        string text;
        string draft;
    }

    /// @notice The limit on a question and on a draft. The first callback handles both within one request's limits.
    uint256 public constant MAX_TEXT_BYTES = 600;

    /// @notice The agent that drafts.
    bytes32 public immutable author;

    /// @notice The agent that checks.
    bytes32 public immutable reviewer;

    /// @dev A question's id is that of its first request.
    mapping(uint256 questionId => Question) private _questions;
    mapping(uint256 requestId => uint256 questionId) private _questionOf;

    event StageChanged(uint256 indexed questionId, Stage stage);

    error TextTooLong(uint256 length, uint256 limit);

    constructor(bytes32 author_, bytes32 reviewer_) {
        author = author_;
        reviewer = reviewer_;
    }

    /// @notice Asks for a reviewed answer, which arrives after two callbacks.
    function ask(string calldata question) external returns (uint256 questionId) {
        if (bytes(question).length > MAX_TEXT_BYTES) revert TextTooLong(bytes(question).length, MAX_TEXT_BYTES);
        questionId = _requestAgent(author, AgentInput.prompt(question));
        _questionOf[questionId] = questionId;
        _questions[questionId].text = question;
        _setStage(questionId, Stage.Drafting);
    }

    /// @notice Tells where a question stands. The answer is empty unless it is `Approved`.
    function answerTo(uint256 questionId) external view returns (Stage stage, string memory answer) {
        stage = _questions[questionId].stage;
        if (stage == Stage.Approved) answer = _questions[questionId].draft;
    }

    function _onAgentResult(uint256 requestId, bool success, bytes calldata output) internal override {
        uint256 questionId = _questionOf[requestId];
        if (!success) _setStage(questionId, Stage.Failed);
        else if (requestId == questionId) _onDraft(questionId, AgentOutput.text(output));
        else _onReview(questionId, output);
    }

    function _onDraft(uint256 questionId, string calldata draft) private {
        if (bytes(draft).length > MAX_TEXT_BYTES) return _setStage(questionId, Stage.Failed);

        Question storage question = _questions[questionId];
        question.draft = draft;
        // Escaping can make one byte four. With this much room, the reviewer sees all that it approves.
        uint256 room = 4 * MAX_TEXT_BYTES;
        bytes memory input = AgentInput
            .builder("Review this draft.")
            .section("question", question.text, room)
            .section("draft", draft, room)
            .encode();
        _questionOf[_requestAgent(reviewer, input)] = questionId;
        _setStage(questionId, Stage.Reviewing);
    }

    function _onReview(uint256 questionId, bytes calldata output) private {
        (bool clear, bool approved) = AgentOutput.yesNo(output);
        if (!clear) _setStage(questionId, Stage.Failed);
        else _setStage(questionId, approved ? Stage.Approved : Stage.Rejected);
    }

    function _setStage(uint256 questionId, Stage stage) private {
        _questions[questionId].stage = stage;
        emit StageChanged(questionId, stage);
    }
}
