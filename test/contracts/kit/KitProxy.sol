// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract KitProxy {
    address private immutable _implementation;

    constructor(address implementation) {
        _implementation = implementation;
    }

    fallback(bytes calldata data) external payable returns (bytes memory result) {
        bool ok;
        (ok, result) = _implementation.delegatecall(data);
        assembly {
            if iszero(ok) {
                revert(add(result, 32), mload(result))
            }
        }
    }
}
