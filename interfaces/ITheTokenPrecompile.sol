// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title The TheToken precompile: native THE, for the bridge
/// @notice Only the chain's configured TheOFT contract may call `lockTokens`, `unlockTokens` and `transfer`; they
/// revert for anyone else. Anyone may call the views. To pay THE from your own contract, send value with a call.
/// @dev This is not an ERC-20. Theseus has not published whether its amounts have 12 decimals, as native balances do,
/// or 18, as `msg.value` does.
interface ITheTokenPrecompile {
    /// @notice TheOFT only. Locks `amount` of the THE that `from` holds, as it leaves for another chain.
    function lockTokens(address from, uint256 amount) external;

    /// @notice TheOFT only. Releases `amount` of locked THE to `to`, as it returns from another chain.
    function unlockTokens(address to, uint256 amount) external;

    /// @notice TheOFT only. Moves `amount` of THE from `from` to `to`.
    function transfer(address from, address to, uint256 amount) external;

    /// @notice Reads the native balance of `account`.
    function balanceOf(address account) external view returns (uint256);

    /// @notice Reads the total supply of THE.
    function totalSupply() external view returns (uint256);
}
