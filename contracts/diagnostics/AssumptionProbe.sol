// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IAgentCallback} from "../../interfaces/IAgentCallback.sol";
import {AGENTS, SYSTEM} from "../../interfaces/Precompiles.sol";

/// @title What `hardhat theseus doctor --probe` deploys
/// @notice It believes any sender, in order to record who that is. Never build a consumer this way.
contract AssumptionProbe is IAgentCallback {
    struct Order {
        bytes32 agent;
        bytes input;
        uint256 value;
        uint128 depositLimit;
        uint64 refTime;
        uint32 ttlBlocks;
        uint8 trial;
        bool callsBack;
        // Unless it is 0, the callback reverts except in one block of every GATE_PERIOD, which this picks.
        uint8 gate;
    }

    struct Request {
        bool accepted;
        uint8 gate;
        uint64 requestId;
        uint64 runId;
        uint256 balanceBefore;
        uint256 balanceAfter;
    }

    struct Callback {
        uint64 blockNumber;
        bool success;
        bool byRoot;
        address sender;
        uint64 refTimeLeft;
        uint64 refTimeOfWork;
        uint256 balance;
        bytes output;
    }

    uint256 private constant GATE_PERIOD = 4;
    uint64 private constant PROOF_SIZE = 2.5e6;
    uint256 private constant WORK_ROUNDS = 64;

    address private immutable _owner = msg.sender;

    /// @notice Whether `ping` was called with a tag.
    mapping(uint8 tag => bool) public pinged;
    /// @notice Whether `onAgentCallback` was called with an id that no request can have.
    bool public posed;

    mapping(uint256 trial => Request) private _requests;
    mapping(uint256 trial => Callback) private _callbacks;
    mapping(uint256 requestId => uint256 trialPlusOne) private _trials;

    event CalledBack(uint256 indexed requestId);

    error NotOwner();
    error GateClosed();

    /// @notice Makes each request, and records it unless the chain refuses it.
    function ask(Order[] calldata orders) external payable {
        if (msg.sender != _owner) revert NotOwner();
        for (uint256 i = 0; i < orders.length; ++i) _ask(orders[i]);
    }

    function ping(uint8 tag) external {
        pinged[tag] = true;
    }

    function onAgentCallback(uint256 requestId, uint256, bool success, bytes calldata output) external payable {
        (uint64 refTimeLeft, uint64 refTimeOfWork) = measure();
        if (requestId > type(uint64).max) posed = true;
        uint256 trial = _trials[requestId];
        if (trial == 0 || _callbacks[--trial].blockNumber != 0) return;
        uint256 gate = _requests[trial].gate;
        if (gate != 0 && block.number % GATE_PERIOD != gate - 1) revert GateClosed();

        // Reading msg.sender traps when it is Root.
        bool byRoot = SYSTEM.callerIsRoot();
        _callbacks[trial] = Callback({
            blockNumber: uint64(block.number),
            success: success,
            byRoot: byRoot,
            sender: byRoot ? address(0) : msg.sender,
            refTimeLeft: refTimeLeft,
            refTimeOfWork: refTimeOfWork,
            balance: address(this).balance,
            output: output
        });
        emit CalledBack(requestId);
    }

    function outcomeOf(uint256 trial) external view returns (Request memory request, Callback memory callback) {
        return (_requests[trial], _callbacks[trial]);
    }

    /// @notice Gives the weight that remains, and what a fixed piece of hashing and storage reading takes of it.
    function measure() public view returns (uint64 refTimeLeft, uint64 refTimeOfWork) {
        (refTimeLeft, ) = SYSTEM.weightLeft();
        uint256 digest = 0;
        for (uint256 i = 0; i < WORK_ROUNDS; ++i) digest = uint256(keccak256(abi.encode(digest)));
        uint256 nothing = _trials[digest];
        (uint64 refTimeAfter, ) = SYSTEM.weightLeft();
        // Using what was read keeps the optimizer from dropping the work.
        refTimeOfWork = refTimeLeft - refTimeAfter + uint64(nothing);
    }

    function _ask(Order calldata order) private {
        uint256 balanceBefore = address(this).balance;
        try
            AGENTS.requestAgent(
                order.agent,
                order.input,
                order.callsBack ? address(this) : address(0),
                order.value,
                order.refTime,
                PROOF_SIZE,
                order.depositLimit,
                order.ttlBlocks
            )
        returns (uint64 requestId, uint64 runId) {
            _requests[order.trial] = Request(true, order.gate, requestId, runId, balanceBefore, address(this).balance);
            _trials[requestId] = uint256(order.trial) + 1;
        } catch {
            return;
        }
    }
}
