// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {console} from "hardhat/console.sol";

/// Logs, counts, and fails in each way that a developer has to debug.
contract Playground {
    enum Fault { None, Message, Custom, Panic, Silent, Heap, Depth }

    uint256 public total;

    event Added(address indexed by, uint256 amount);
    event Noise(bytes data);

    error TooMuch(uint256 amount);

    constructor(Fault fault) {
        console.log("made with fault %d", uint256(fault));
        fail(fault, 0);
    }

    function add(uint256 amount) external {
        total += amount;
        emit Added(msg.sender, amount);
    }

    function peek() external view returns (uint256) {
        console.log("total is", total);
        return total;
    }

    function fail(Fault fault, uint256 amount) public {
        if (fault == Fault.Message) revert("not today");
        if (fault == Fault.Custom) revert TooMuch(amount);
        if (fault == Fault.Panic) total -= total + 1;
        if (fault == Fault.Silent) revert();
        if (fault == Fault.Heap) emit Noise(new bytes(amount));
        if (fault == Fault.Depth) this.fail(fault, amount);
    }

    function relay(Playground next, Fault fault, uint256 amount) external {
        console.log("relaying", amount);
        next.add(amount);
        next.fail(fault, amount);
    }

    function onAgentCallback(uint256, uint256, bool, bytes calldata output) external {
        console.log(string(output));
        this.fail(Fault.Custom, output.length);
    }
}
