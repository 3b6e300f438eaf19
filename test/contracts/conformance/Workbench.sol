// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// What ordinary Solidity asks of the chain. Any change to the compiled code needs new conformance recordings.

/// A factory's child, a receiver of value, and a proxy for its maker.
contract Offshoot {
    address private immutable MAKER = msg.sender;

    event Received(uint256 value);

    constructor(bool refuses) payable {
        require(!refuses, "refused");
    }

    receive() external payable {
        emit Received(msg.value);
    }

    fallback(bytes calldata input) external payable returns (bytes memory) {
        (bool success, bytes memory output) = MAKER.delegatecall(input);
        if (success) return output;
        assembly {
            revert(add(output, 32), mload(output))
        }
    }
}

contract Workbench {
    uint256 private immutable SEED;

    mapping(address owner => uint256 amount) public balances;
    string public note;

    event Moved(address indexed from, address indexed to, uint256 amount);

    error Short(uint256 missing);

    constructor(uint256 seed) payable {
        SEED = seed;
        balances[msg.sender] = seed;
    }

    function move(address to, uint256 amount) external {
        uint256 balance = balances[msg.sender];
        if (balance < amount) revert Short(amount - balance);
        balances[msg.sender] = balance - amount;
        balances[to] += amount;
        emit Moved(msg.sender, to, amount);
    }

    function write(string calldata text) external {
        note = text;
    }

    function make(bool refuses, bytes32 salt) external payable returns (Offshoot) {
        if (salt == 0) return new Offshoot{value: msg.value}(refuses);
        return new Offshoot{value: msg.value, salt: salt}(refuses);
    }

    function relay(address to, uint256 value, uint256 gas, bytes calldata data) external returns (bool, bytes memory) {
        return to.call{value: value, gas: gas}(data);
    }

    function peek(address to, bytes calldata data) external view returns (bool, bytes memory) {
        return to.staticcall(data);
    }

    function context() external payable returns (address, address, uint256, uint256, uint256, bytes32) {
        return (msg.sender, address(this), msg.value, address(this).balance, SEED, blockhash(block.number - 1));
    }

    function recurse(uint256 depth) external returns (uint256) {
        return depth == 0 ? 0 : this.recurse(depth - 1) + 1;
    }

    function digest(uint256 length) external pure returns (bytes32) {
        return keccak256(new bytes(length));
    }

    function churn(uint256 rounds, uint256 divisor) external pure returns (uint256 value) {
        value = type(uint256).max / divisor;
        for (uint256 round = 0; round < rounds; ++round) value = mulmod(value, value, type(uint248).max) ^ round;
    }

    function stop() external pure {
        assembly {
            invalid()
        }
    }
}
