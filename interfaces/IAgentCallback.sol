// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title What the chain calls when a requested run ends
/// @notice Anyone can call this function, so an implementation must check both the sender and the request id.
/// `AgentConsumer` does.
interface IAgentCallback {
    /// @notice Receives the result of a run that `IAgents.requestAgent` queued.
    /// @dev Expect one attempt, within the request's limits, and none for a request that expired.
    /// @param requestId The id that `requestAgent` returned.
    /// @param runId The run's id.
    /// @param success Whether the run completed.
    /// @param output The model's answer if it did. `AgentOutput` reads it.
    function onAgentCallback(uint256 requestId, uint256 runId, bool success, bytes calldata output) external payable;
}
