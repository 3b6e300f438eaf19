// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title The System precompile of pallet-revive 0.18.0
/// @notice Anyone may call it. `terminate` and `ownCodeHash` act on the contract that calls them.
interface ISystem {
    /// @notice Removes the calling contract and sends its balance to `beneficiary`.
    /// @dev Refused in a constructor, a static call or a delegate call, and while the contract's balance is locked.
    function terminate(address beneficiary) external;

    /// @notice Gives the 32-byte account behind an address: the mapped one, or else the address and twelve 0xEE bytes.
    function toAccountId(address input) external view returns (bytes memory accountId);

    /// @notice Tells whether the calling contract was called by the origin itself.
    /// @dev It has the blind spots of `callerIsRoot`.
    function callerIsOrigin() external view returns (bool);

    /// @notice Tells whether the calling contract was called by Root, for which reading `msg.sender` traps.
    /// @dev Not enough to authorise a call. It looks two frames up, so it is false behind a proxy that Root called, and
    /// true in any contract that the implementation behind that proxy goes on to call.
    function callerIsRoot() external view returns (bool);

    /// @notice Gives the existential deposit, the least balance that keeps an account alive.
    function minimumBalance() external view returns (uint256);

    /// @notice Gives the hash of the calling contract's code.
    function ownCodeHash() external view returns (bytes32);

    /// @notice Gives the weight that remains, in both dimensions.
    function weightLeft() external view returns (uint64 refTime, uint64 proofSize);

    /// @notice Tells whether `signature` is the sr25519 signature of `message` by `publicKey`.
    function sr25519Verify(
        uint8[64] calldata signature,
        bytes calldata message,
        bytes32 publicKey
    ) external view returns (bool);

    /// @notice Gives the Ethereum address of a compressed secp256k1 key, and reverts if the key is invalid.
    function ecdsaToEthAddress(uint8[33] calldata publicKey) external view returns (bytes20);

    /// @notice Gives the 32-byte BLAKE2b hash of `input`.
    function hashBlake256(bytes memory input) external pure returns (bytes32 digest);

    /// @notice Gives the 16-byte BLAKE2b hash of `input`, in the first half of the word.
    function hashBlake128(bytes memory input) external pure returns (bytes32 digest);
}
