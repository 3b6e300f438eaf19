// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Grandchild {
    uint256 public constant GENERATION = 3;
}

contract Child {
    Grandchild public child = new Grandchild();
}

/// A factory two levels deep.
contract Parent {
    Child public child = new Child();
}
