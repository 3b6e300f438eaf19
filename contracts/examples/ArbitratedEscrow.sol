// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentConsumer} from "../AgentConsumer.sol";
import {AgentInput} from "../AgentInput.sol";
import {AgentOutput} from "../AgentOutput.sol";

/// @title An escrow whose disputes an agent decides
/// @notice A buyer deposits a price under written terms. Either party can give it up to the other, or dispute it; both
/// then give evidence, and the agent (`agents/arbiter`) rules.
/// @dev Nobody gains by making the agent fail. A failed run, a lost callback and an unclear ruling all move no money:
/// they use up an attempt, and after the last attempt a fallback arbiter rules.
contract ArbitratedEscrow is AgentConsumer {
    using AgentInput for AgentInput.Builder;

    enum Stage {
        Unknown,
        Open,
        Disputed,
        Arbitrating,
        Escalated,
        PaidToBuyer,
        PaidToSeller
    }

    struct Deal {
        address buyer;
        Stage stage;
        uint8 attempts;
        uint64 evidenceDeadline;
        address seller;
        uint256 amount;
    }

    struct CaseFile {
        string terms;
        string buyerEvidence;
        string sellerEvidence;
    }

    /// @notice How often the agent is asked about one deal.
    uint256 public constant MAX_ATTEMPTS = 3;

    /// @notice The limit on the terms and on each party's evidence, so that any case fits in one transaction.
    uint256 public constant MAX_TEXT_BYTES = 1000;

    /// @notice The agent that rules.
    bytes32 public immutable agent;

    /// @notice Who rules when the agent has not.
    address public immutable fallbackArbiter;

    /// @notice How many blocks the parties have to give evidence.
    uint32 public immutable evidenceBlocks;

    /// @notice How many deals there have been. Their ids count from 0.
    uint256 public dealCount;

    mapping(uint256 dealId => Deal) public deals;

    /// @notice What each account has been awarded and has not yet withdrawn.
    mapping(address account => uint256 amount) public owed;

    mapping(uint256 dealId => CaseFile) private _caseFiles;
    mapping(uint256 requestId => uint256 dealId) private _dealOf;

    event DealOpened(
        uint256 indexed dealId,
        address indexed buyer,
        address indexed seller,
        uint256 amount,
        string terms
    );
    event StageChanged(uint256 indexed dealId, Stage stage);
    event EvidenceGiven(uint256 indexed dealId, address indexed party, string evidence);
    event Withdrawn(address indexed account, address to, uint256 amount);

    error InvalidAddress(address account);
    error NotAllowed(address account);
    error WrongStage(uint256 dealId, Stage stage);
    error TextTooLong(uint256 length, uint256 limit);
    error EvidenceClosed(uint256 dealId, uint256 deadline);
    error EvidenceStillOpen(uint256 dealId, uint256 deadline);
    error PaymentFailed(address to);

    constructor(bytes32 agent_, address fallbackArbiter_, uint32 evidenceBlocks_) {
        if (fallbackArbiter_ == address(0)) revert InvalidAddress(fallbackArbiter_);
        agent = agent_;
        fallbackArbiter = fallbackArbiter_;
        evidenceBlocks = evidenceBlocks_;
    }

    /// @notice Deposits the value sent as the price of a deal with `seller`.
    function open(address seller, string calldata terms) external payable returns (uint256 dealId) {
        if (seller == address(0) || seller == msg.sender) revert InvalidAddress(seller);
        _checkLength(terms);
        dealId = dealCount;
        ++dealCount;
        deals[dealId] = Deal(msg.sender, Stage.Open, 0, 0, seller, msg.value);
        _caseFiles[dealId].terms = terms;
        emit DealOpened(dealId, msg.sender, seller, msg.value, terms);
    }

    /// @notice Gives the price to the other party: the buyer pays, or the seller refunds. It also ends a dispute.
    function concede(uint256 dealId) external {
        Deal storage deal = _asParty(dealId);
        if (deal.stage >= Stage.PaidToBuyer) revert WrongStage(dealId, deal.stage);
        _award(dealId, msg.sender == deal.seller);
    }

    /// @notice Starts a dispute, and with it the time for evidence.
    function dispute(uint256 dealId) external {
        Deal storage deal = _asParty(dealId);
        _checkStage(dealId, Stage.Open);
        deal.evidenceDeadline = uint64(block.number) + evidenceBlocks;
        _setStage(dealId, Stage.Disputed);
    }

    /// @notice Gives or replaces the caller's evidence.
    function giveEvidence(uint256 dealId, string calldata evidence) external {
        Deal storage deal = _asParty(dealId);
        _checkStage(dealId, Stage.Disputed);
        if (block.number > deal.evidenceDeadline) revert EvidenceClosed(dealId, deal.evidenceDeadline);
        _checkLength(evidence);
        if (msg.sender == deal.buyer) _caseFiles[dealId].buyerEvidence = evidence;
        else _caseFiles[dealId].sellerEvidence = evidence;
        emit EvidenceGiven(dealId, msg.sender, evidence);
    }

    /// @notice Anyone may put a dispute to the agent once the time for evidence is over, and again if an attempt fails.
    /// @dev The callback does not retry by itself: it has one chance, so it does as little as it can.
    function arbitrate(uint256 dealId) external returns (uint256 requestId) {
        Deal storage deal = deals[dealId];
        _checkStage(dealId, Stage.Disputed);
        if (block.number <= deal.evidenceDeadline) revert EvidenceStillOpen(dealId, deal.evidenceDeadline);
        ++deal.attempts;
        _setStage(dealId, Stage.Arbitrating);
        requestId = _requestAgent(agent, _describe(_caseFiles[dealId]));
        _dealOf[requestId] = dealId;
    }

    /// @notice The fallback arbiter's ruling on a dispute that the agent did not decide.
    function rule(uint256 dealId, bool forBuyer) external {
        if (msg.sender != fallbackArbiter) revert NotAllowed(msg.sender);
        _checkStage(dealId, Stage.Escalated);
        _award(dealId, forBuyer);
    }

    /// @notice Sends all that the caller is owed to `to`.
    function withdraw(address to) external {
        if (to == address(0)) revert InvalidAddress(to);
        uint256 amount = owed[msg.sender];
        owed[msg.sender] = 0;
        emit Withdrawn(msg.sender, to, amount);
        (bool paid, ) = to.call{value: amount}("");
        if (!paid) revert PaymentFailed(to);
    }

    function _onAgentResult(uint256 requestId, bool success, bytes calldata output) internal override {
        uint256 dealId = _dealOf[requestId];
        // A party may have conceded while the agent ran.
        if (deals[dealId].stage != Stage.Arbitrating) return;

        string[] memory parties = new string[](2);
        (parties[0], parties[1]) = ("BUYER", "SELLER");
        (bool clear, uint256 winner) = AgentOutput.choice(output, parties);
        if (success && clear) _award(dealId, winner == 0);
        else _setStage(dealId, deals[dealId].attempts < MAX_ATTEMPTS ? Stage.Disputed : Stage.Escalated);
    }

    function _award(uint256 dealId, bool toBuyer) private {
        Deal storage deal = deals[dealId];
        owed[toBuyer ? deal.buyer : deal.seller] += deal.amount;
        _setStage(dealId, toBuyer ? Stage.PaidToBuyer : Stage.PaidToSeller);
    }

    function _setStage(uint256 dealId, Stage stage) private {
        deals[dealId].stage = stage;
        emit StageChanged(dealId, stage);
    }

    function _describe(CaseFile storage file) private view returns (bytes memory) {
        // Escaping can make one byte four. With this much room, a buyer cannot pad the terms to hide their end.
        uint256 room = 4 * MAX_TEXT_BYTES;
        return
            AgentInput
                .builder("Decide this dispute.")
                .section("terms", file.terms, room)
                .section("buyer_evidence", file.buyerEvidence, room)
                .section("seller_evidence", file.sellerEvidence, room)
                .encode();
    }

    function _asParty(uint256 dealId) private view returns (Deal storage deal) {
        deal = deals[dealId];
        if (msg.sender != deal.buyer && msg.sender != deal.seller) revert NotAllowed(msg.sender);
    }

    function _checkStage(uint256 dealId, Stage expected) private view {
        if (deals[dealId].stage != expected) revert WrongStage(dealId, deals[dealId].stage);
    }

    function _checkLength(string calldata text) private pure {
        if (bytes(text).length > MAX_TEXT_BYTES) revert TextTooLong(bytes(text).length, MAX_TEXT_BYTES);
    }
}
