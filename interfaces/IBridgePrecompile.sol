// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title The Bridge precompile: LayerZero messages and cross-chain queries
/// @notice Only the chain's configured TheseusOApp contract may call `receiveXCMessage` and `notifySend`; they revert
/// for anyone else. Anyone may call the views.
/// @dev Theseus has not published the format of messages or of query results.
interface IBridgePrecompile {
    /// @notice OApp only. Hands the runtime a message from another chain.
    /// @param srcEid The LayerZero endpoint id of the source chain.
    /// @param sender The sender on that chain.
    /// @param nonce The message's LayerZero nonce.
    /// @param guid The message's LayerZero id.
    /// @param message The payload.
    /// @return hasCompose Whether a composed message follows from it.
    /// @return composeTo The composed message's recipient.
    /// @return composeMsg The composed message.
    function receiveXCMessage(
        uint32 srcEid,
        bytes32 sender,
        uint64 nonce,
        bytes32 guid,
        bytes calldata message
    ) external returns (bool hasCompose, address composeTo, bytes memory composeMsg);

    /// @notice OApp only. Tells the runtime that a message was sent to another chain.
    /// @param dstEid The LayerZero endpoint id of the destination chain.
    /// @param sender The account that sent it.
    /// @param guid The message's LayerZero id.
    function notifySend(uint32 dstEid, address sender, bytes32 guid) external;

    /// @notice Reads the result of a cross-chain query.
    /// @param queryId The query's id.
    /// @return found Whether the chain holds a result for it.
    /// @return result The result, if found.
    function getXCQueryResult(uint64 queryId) external view returns (bool found, bytes memory result);

    /// @notice Reads the id of the LayerZero channel that carries cross-chain queries.
    function getReadChannelId() external view returns (uint32 channelId);
}
