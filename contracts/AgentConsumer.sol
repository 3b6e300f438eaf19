// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IAgentCallback} from "../interfaces/IAgentCallback.sol";
import {AGENTS, SYSTEM} from "../interfaces/Precompiles.sol";

// On PolkaVM each word that Solidity encodes in memory takes some 400 bytes of code, so small calls are in assembly.

/// @title The base of a contract that asks Theseus agents
/// @notice Call `_requestAgent` and implement `_onAgentResult`. Each request is settled once: by the chain's callback
/// up to its deadline, or by anyone's call to `timeOutAgentRequest` after it.
/// @dev It needs no constructor or initializer and keeps its state in an ERC-7201 namespace, to work behind a proxy.
///
/// You trust the agent that you ask, and its owner, who can change its prompt and tools. An agent that is allowed
/// `contracts.call` can be talked into calling `onAgentCallback` for any request that is pending with it.
abstract contract AgentConsumer is IAgentCallback {
    /// @notice Where a request stands. `Overdue` is past its deadline and waiting for `timeOutAgentRequest`.
    enum AgentRequestStatus {
        Unknown,
        Pending,
        Overdue,
        Answered,
        Failed,
        TimedOut
    }

    /// @notice The terms of one request. Start from `_agentRequestOptions()` and change what you need.
    /// @param callbackValue The value that the callback carries.
    /// @param refTime The callback's limit on computation, in picoseconds of reference time.
    /// @param proofSize The callback's limit on storage proof, in bytes.
    /// @param storageDeposit The callback's limit on storage deposit, in native units: 10^12 to one THE.
    /// @param ttlBlocks How long the request may wait for its run to start.
    /// @param runBlocks How long the run may then take. The deadline is `ttlBlocks + runBlocks` after the request.
    struct AgentRequestOptions {
        uint256 callbackValue;
        uint64 refTime;
        uint64 proofSize;
        uint128 storageDeposit;
        uint32 ttlBlocks;
        uint32 runBlocks;
    }

    /// @dev One slot. `Overdue` is never stored: it follows from the deadline.
    struct AgentRequestRecord {
        address agent;
        uint64 deadline;
        AgentRequestStatus status;
    }

    /// @custom:storage-location erc7201:theseus.storage.AgentConsumer
    struct AgentConsumerStorage {
        mapping(uint256 requestId => AgentRequestRecord) requests;
    }

    // keccak256(abi.encode(uint256(keccak256("theseus.storage.AgentConsumer")) - 1)) & ~bytes32(uint256(0xff))
    bytes32 private constant STORAGE_SLOT = 0x14bd81c22f6f9266158a4c176e9cf7cf4ac21d032dff628239c41395ffaa4800;

    /// @dev Where this code is deployed. Behind a proxy it differs from `address(this)`.
    /// @custom:oz-upgrades-unsafe-allow state-variable-immutable state-variable-assignment
    address private immutable _codeAddress = address(this);

    /// @notice A request was queued. `deadline` is the last block in which its answer is accepted.
    event AgentRequested(uint256 indexed requestId, bytes32 indexed agent, uint256 runId, uint256 deadline);

    /// @notice A request became `Answered`, `Failed` or `TimedOut`.
    event AgentRequestSettled(uint256 indexed requestId, AgentRequestStatus status);

    /// @notice The callback is for a request that this contract did not make, has settled, or no longer waits for.
    error AgentRequestNotPending(uint256 requestId, AgentRequestStatus status);

    /// @notice Only a request that is past its deadline and not yet settled can be timed out.
    error AgentRequestNotOverdue(uint256 requestId, AgentRequestStatus status);

    /// @notice `sender` may not answer this request.
    error AgentCallbackUnauthorized(uint256 requestId, address sender);

    /// @notice The chain gave a new request the id of an earlier one, so their answers could not be told apart.
    error AgentRequestIdReused(uint256 requestId);

    /// @inheritdoc IAgentCallback
    function onAgentCallback(uint256 requestId, uint256, bool success, bytes calldata output) external payable {
        AgentRequestStatus status = agentRequestStatus(requestId);
        if (status != AgentRequestStatus.Pending) revert AgentRequestNotPending(requestId, status);
        // Root comes first, because reading msg.sender traps when it is Root.
        if (!_calledByRoot() && !_calledByChain(_agentRequest(requestId).agent)) {
            revert AgentCallbackUnauthorized(requestId, msg.sender);
        }

        _settleAgentRequest(requestId, success ? AgentRequestStatus.Answered : AgentRequestStatus.Failed);
        _onAgentResult(requestId, success, output);
    }

    /// @notice Anyone may call this to settle a request whose deadline has passed with no answer.
    function timeOutAgentRequest(uint256 requestId) external {
        AgentRequestStatus status = agentRequestStatus(requestId);
        if (status != AgentRequestStatus.Overdue) revert AgentRequestNotOverdue(requestId, status);

        _settleAgentRequest(requestId, AgentRequestStatus.TimedOut);
        _onAgentTimeout(requestId);
    }

    /// @notice Tells where a request stands. It is `Unknown` if this contract did not make it.
    function agentRequestStatus(uint256 requestId) public view returns (AgentRequestStatus status) {
        AgentRequestRecord storage request = _agentRequest(requestId);
        status = request.status;
        if (status == AgentRequestStatus.Pending && block.number > request.deadline) return AgentRequestStatus.Overdue;
    }

    /// @notice Gives the last block in which a request's answer is accepted, or 0 for an unknown request.
    function agentRequestDeadline(uint256 requestId) public view returns (uint256) {
        return _agentRequest(requestId).deadline;
    }

    /// @notice A step of the callback's sender check, which has to run in a frame of its own. It is of no other use.
    /// @param relay Whether to ask from one frame further down.
    /// @param question The selector of System's `callerIsRoot` or `callerIsOrigin`.
    function probeCaller(bool relay, bytes4 question) public view returns (bool yes) {
        (address target, bytes4 selector, uint256 size) = relay
            ? (_codeAddress, this.probeCaller.selector, 68)
            : (address(SYSTEM), question, 4);
        _encodeProbe(selector, false, question);
        assembly ("memory-safe") {
            let ok := staticcall(gas(), target, 0, size, 0, 32)
            yes := and(ok, eq(mload(0), 1))
        }
    }

    /// @notice Asks an agent, on the terms of `_agentRequestOptions()`.
    /// @param agent The agent's 32-byte id. Whoever chooses it chooses who answers.
    /// @param input The run's input, from `AgentInput`.
    /// @return requestId The id that `_onAgentResult` will get. 0 is an id like any other.
    function _requestAgent(bytes32 agent, bytes memory input) internal returns (uint256 requestId) {
        return _requestAgent(agent, input, _agentRequestOptions());
    }

    /// @notice Asks an agent, with this request's own limits, value and lifetime.
    function _requestAgent(
        bytes32 agent,
        bytes memory input,
        AgentRequestOptions memory options
    ) internal returns (uint256 requestId) {
        uint256 runId;
        (requestId, runId) = AGENTS.requestAgent(
            agent,
            input,
            address(this),
            options.callbackValue,
            options.refTime,
            options.proofSize,
            options.storageDeposit,
            options.ttlBlocks
        );

        AgentRequestRecord storage request = _agentRequest(requestId);
        if (request.status != AgentRequestStatus.Unknown) revert AgentRequestIdReused(requestId);
        uint64 deadline = uint64(block.number) + options.ttlBlocks + options.runBlocks;
        request.agent = address(uint160(uint256(keccak256(abi.encode(agent)))));
        request.deadline = deadline;
        request.status = AgentRequestStatus.Pending;
        emit AgentRequested(requestId, agent, runId, deadline);
    }

    /// @notice Receives the result of a request, at most once.
    /// @dev If this reverts or exceeds the request's limits, the answer is lost and the request waits for its time-out.
    /// So record the result here and let payouts be pulled. Do not read `msg.sender` or `tx.origin`.
    /// @param success Whether the run completed. It says nothing of what the model answered.
    /// @param output The model's answer, which `AgentOutput` reads. It means nothing unless `success`.
    function _onAgentResult(uint256 requestId, bool success, bytes calldata output) internal virtual;

    /// @notice Runs when a request is timed out. By default it reports a failed run with no output.
    /// @dev It runs inside `timeOutAgentRequest`, which anyone may call. If it reverts, the request stays overdue.
    function _onAgentTimeout(uint256 requestId) internal virtual {
        _onAgentResult(requestId, false, msg.data[:0]);
    }

    /// @notice Gives the default terms of a request. Override it to change them for the whole contract.
    /// @dev The limits leave room to store an answer of 2 kB. `runBlocks` outlasts an inference job's 600 blocks.
    function _agentRequestOptions() internal view virtual returns (AgentRequestOptions memory) {
        return
            AgentRequestOptions({
                callbackValue: 0,
                refTime: 200e9,
                proofSize: 2.5e6,
                storageDeposit: 5e12,
                ttlBlocks: 100,
                runBlocks: 900
            });
    }

    /// @notice Override this to accept callbacks from one more sender, if the chain sends them from a pallet's account.
    /// @dev That sender can answer every request. Never accept an account that a user controls, such as the asker.
    function _isAgentCallbackSender(address /* sender */) internal view virtual returns (bool) {
        return false;
    }

    function _settleAgentRequest(uint256 requestId, AgentRequestStatus status) private {
        _agentRequest(requestId).status = status;
        emit AgentRequestSettled(requestId, status);
    }

    /// @dev System's `callerIsRoot` inspects the frame two above its own, and takes a delegate frame for that frame's
    /// caller. Asked from here it would miss Root behind a proxy, and would take for Root any proxy that Root called,
    /// such as a forger's own callback contract. It is exact when the frame it inspects is a delegate frame of ours.
    /// @custom:oz-upgrades-unsafe-allow delegatecall
    function _calledByRoot() private returns (bool isRoot) {
        address code = _codeAddress;
        bool behindProxy = address(this) != code;
        isRoot = probeCaller(behindProxy, SYSTEM.callerIsRoot.selector);
        if (behindProxy || !isRoot) return isRoot;

        _encodeProbe(this.probeCaller.selector, true, SYSTEM.callerIsRoot.selector);
        assembly ("memory-safe") {
            let ok := delegatecall(gas(), code, 0, 68, 0, 32)
            isRoot := and(ok, eq(mload(0), 1))
        }
    }

    function _calledByChain(address agent) private view returns (bool) {
        // Only the runtime can make this contract the origin. Without that test, any function that makes calls for its
        // users could be pointed at onAgentCallback. System is asked because resolc warns at every use of tx.origin.
        if (msg.sender == address(this)) return probeCaller(true, SYSTEM.callerIsOrigin.selector);
        return msg.sender == agent || msg.sender == address(AGENTS) || _isAgentCallbackSender(msg.sender);
    }

    /// @dev Writes the call to scratch space. Its last four bytes overlap the free memory pointer's top: both are zero.
    function _encodeProbe(bytes4 selector, bool relay, bytes4 question) private pure {
        assembly ("memory-safe") {
            mstore(0, selector)
            mstore(4, relay)
            mstore(36, question)
        }
    }

    function _agentRequest(uint256 requestId) private view returns (AgentRequestRecord storage) {
        AgentConsumerStorage storage state;
        assembly ("memory-safe") {
            state.slot := STORAGE_SLOT
        }
        return state.requests[requestId];
    }
}
