// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentConsumer} from "../../../contracts/AgentConsumer.sol";
import {AgentInput} from "../../../contracts/AgentInput.sol";

/// Opens up all of AgentConsumer, and makes calls for anyone, as a wallet, a router or a multicall does.
contract KitConsumer is AgentConsumer {
    uint256 public results;
    bool public lastSuccess;
    bytes32 public lastOutputHash;
    address private _extraSender;

    error Refused();

    function ask(bytes32 agent) external returns (uint256) {
        return _requestAgent(agent, AgentInput.prompt("?"));
    }

    function askWith(bytes32 agent, AgentRequestOptions memory options) external payable returns (uint256) {
        return _requestAgent(agent, AgentInput.prompt("?"), options);
    }

    function acceptSender(address sender) external {
        _extraSender = sender;
    }

    function execute(address target, bytes calldata data) external {
        (bool ok, bytes memory reason) = target.call(data);
        _check(ok, reason);
    }

    function delegateToSelf(bytes calldata data) external {
        (bool ok, bytes memory reason) = address(this).delegatecall(data);
        _check(ok, reason);
    }

    function defaultOptions() external view returns (AgentRequestOptions memory) {
        return _agentRequestOptions();
    }

    function _onAgentResult(uint256, bool success, bytes calldata output) internal override {
        lastOutputHash = keccak256(output);
        if (lastOutputHash == keccak256("refuse")) revert Refused();
        lastSuccess = success;
        ++results;
    }

    function _isAgentCallbackSender(address sender) internal view override returns (bool) {
        return sender == _extraSender;
    }

    function _check(bool ok, bytes memory reason) private pure {
        assembly {
            if iszero(ok) {
                revert(add(reason, 32), mload(reason))
            }
        }
    }
}
