// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Imported so that it is built.
import {ERC1967Proxy} from "@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol";
import {Initializable} from "@openzeppelin/contracts/proxy/utils/Initializable.sol";
import {UUPSUpgradeable} from "@openzeppelin/contracts/proxy/utils/UUPSUpgradeable.sol";

import {AgentConsumer} from "../../../contracts/AgentConsumer.sol";

/// Each deployment of it is one version of the implementation.
contract UpgradeableOracle is AgentConsumer, Initializable, UUPSUpgradeable {
    uint256 public immutable version;
    address public owner;
    uint256 public answeredBy;

    error NotOwner(address caller);

    constructor(uint256 version_) {
        version = version_;
        _disableInitializers();
    }

    function initialize() external initializer {
        owner = msg.sender;
    }

    function ask(bytes32 agent, bytes calldata input) external {
        _requestAgent(agent, input);
    }

    function _onAgentResult(uint256, bool, bytes calldata) internal override {
        answeredBy = version;
    }

    function _authorizeUpgrade(address) internal view override {
        if (msg.sender != owner) revert NotOwner(msg.sender);
    }
}
