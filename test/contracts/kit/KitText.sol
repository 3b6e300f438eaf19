// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {AgentInput} from "../../../contracts/AgentInput.sol";
import {AgentOutput} from "../../../contracts/AgentOutput.sol";

/// Exposes AgentInput and AgentOutput. Text goes in and out as bytes, so that it can be invalid UTF-8.
contract KitText {
    using AgentInput for AgentInput.Builder;

    function prompt(bytes calldata words) external pure returns (bytes memory) {
        return AgentInput.prompt(string(words));
    }

    function sections(
        string calldata instructions,
        string calldata label,
        bytes[] calldata texts,
        uint256 maxBytes
    ) external pure returns (bytes memory) {
        AgentInput.Builder memory input = AgentInput.builder(instructions);
        for (uint256 i = 0; i < texts.length; ++i) input.section(label, string(texts[i]), maxBytes);
        return input.encode();
    }

    function text(bytes calldata output) external pure returns (bytes memory) {
        return bytes(AgentOutput.text(output));
    }

    function choice(bytes calldata output, string[] memory options) external pure returns (bool, uint256) {
        return AgentOutput.choice(output, options);
    }

    function yesNo(bytes calldata output) external pure returns (bool, bool) {
        return AgentOutput.yesNo(output);
    }

    function integer(bytes calldata output) external pure returns (bool, int256) {
        return AgentOutput.integer(output);
    }

    function fixedPoint(bytes calldata output, uint8 decimals) external pure returns (bool, int256) {
        return AgentOutput.fixedPoint(output, decimals);
    }
}
