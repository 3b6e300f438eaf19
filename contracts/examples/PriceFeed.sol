// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title A price that an agent reports on its own heartbeat
/// @notice Nobody requests a run: `agents/price-feed` wakes on a schedule and calls `report` as its own account. When
/// it runs out of funds it stops, and no contract is told, so `latestPrice` refuses a price that has grown old.
/// @dev The price is only as sound as the agent. Anyone can send it a message that may mislead its model, and its owner
/// can change its prompt.
contract PriceFeed {
    /// @notice The decimals of a price.
    uint8 public constant DECIMALS = 8;

    /// @notice The agent's H160, which is `msg.sender` when it uses `contracts.call`.
    address public immutable agent;

    /// @notice For how many seconds a price may be used.
    uint256 public immutable maxAge;

    uint128 private _price;
    uint64 private _reportedAt;

    /// @notice The agent reported a price.
    event PriceReported(uint128 price);

    /// @notice Someone other than the agent tried to report.
    error NotAgent(address sender);

    /// @notice The agent reported a price of zero.
    error ZeroPrice();

    /// @notice The agent has not yet reported.
    error NoPrice();

    /// @notice The last report is older than `maxAge`.
    error StalePrice(uint64 reportedAt);

    constructor(address agent_, uint256 maxAge_) {
        agent = agent_;
        maxAge = maxAge_;
    }

    /// @notice Replaces the price. Only the agent may call it.
    function report(uint128 price) external {
        if (msg.sender != agent) revert NotAgent(msg.sender);
        if (price == 0) revert ZeroPrice();
        (_price, _reportedAt) = (price, uint64(block.timestamp));
        emit PriceReported(price);
    }

    /// @notice The last price and when it was reported. It reverts unless that is within `maxAge`.
    function latestPrice() external view returns (uint128 price, uint64 reportedAt) {
        (price, reportedAt) = (_price, _reportedAt);
        if (price == 0) revert NoPrice();
        if (block.timestamp - reportedAt > maxAge) revert StalePrice(reportedAt);
    }
}
