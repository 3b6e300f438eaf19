// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {QuestionOracle} from "hardhat-theseus/contracts/examples/QuestionOracle.sol";

contract Oracle is QuestionOracle {
    constructor(bytes32 agent_) QuestionOracle(agent_) {}
}
