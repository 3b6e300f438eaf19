// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title The ForeignAsset precompile: the ledger of tokens bridged from other chains
/// @notice Only the chain's ForeignAssetRouter contract may call the functions that write; they revert for anyone else
/// with "only ForeignAssetRouter can call this". Anyone may call the views.
interface IForeignAssetPrecompile {
    /// @notice Router only. Creates the asset `assetId`.
    function createForeignAsset(uint128 assetId, string calldata name, string calldata symbol, uint8 decimals) external;

    /// @notice Router only. Mints `amount` to `to`.
    function mintForeign(uint128 assetId, address to, uint256 amount) external;

    /// @notice Router only. Burns `amount` of what `from` holds.
    function burnForeign(uint128 assetId, address from, uint256 amount) external;

    /// @notice Router only. Moves `amount` from `from` to `to`.
    function foreignTransfer(uint128 assetId, address from, address to, uint256 amount) external;

    /// @notice Router only. Lets `spender` move up to `amount` of what `owner` holds.
    function foreignApprove(uint128 assetId, address owner, address spender, uint256 amount) external;

    /// @notice Router only. Moves `amount` from `owner` to `to`, out of the allowance of `spender`.
    function foreignTransferFrom(uint128 assetId, address owner, address spender, address to, uint256 amount) external;

    /// @notice Router only. Records `erc20` as the contract that stands for the asset.
    function registerAssetERC20(uint128 assetId, address erc20) external;

    /// @notice Reads how much of the asset `account` holds.
    function foreignBalanceOf(uint128 assetId, address account) external view returns (uint256);

    /// @notice Reads how much of the asset exists.
    function foreignTotalSupply(uint128 assetId) external view returns (uint256);

    /// @notice Reads whether the asset has been created.
    function foreignAssetExists(uint128 assetId) external view returns (bool);

    /// @notice Reads how much `spender` may still move of what `owner` holds.
    function foreignAllowance(uint128 assetId, address owner, address spender) external view returns (uint256);

    /// @notice Reads the id of the asset that `erc20` stands for.
    function getAssetIdForERC20(address erc20) external view returns (uint128);
}
