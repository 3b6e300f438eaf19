// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title The Agents precompile
/// @notice Anyone may call it, from a contract or an account, but not in a static call or under a Root origin.
/// @dev Most contracts inherit `AgentConsumer`, which calls this and checks who calls back.
interface IAgents {
    /// @notice Queues a run of an agent. The answer comes in a later block, through `IAgentCallback`.
    /// @dev Anyone may name any `callbackContract`, so a contract must accept only the ids that it was given here.
    /// @param agent The agent's 32-byte account id, not its 20-byte address.
    /// @param input The run's input, SCALE-encoded. `AgentInput.prompt` builds it; `abi.encode` does not.
    /// @param callbackContract The contract to call when the run ends, or the zero address for none.
    /// @param callbackValue The value that the callback carries.
    /// @param callbackRefTime The callback's limit on computation, in picoseconds of reference time.
    /// @param callbackProofSize The callback's limit on storage proof, in bytes.
    /// @param callbackStorageDepositLimit The callback's limit on storage deposit. Theseus documents 0 as "none".
    /// @param ttlBlocks The request expires if the agent has not run it within this many blocks.
    /// @return requestId The id that the callback will carry. It may be 0.
    /// @return runId The run's id. Runs of different agents may share one.
    function requestAgent(
        bytes32 agent,
        bytes calldata input,
        address callbackContract,
        uint256 callbackValue,
        uint64 callbackRefTime,
        uint64 callbackProofSize,
        uint128 callbackStorageDepositLimit,
        uint32 ttlBlocks
    ) external returns (uint64 requestId, uint64 runId);
}
