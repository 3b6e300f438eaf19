// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

// Written from Theseus's own description alone: it imports nothing from the kit.
interface ISpecAgents {
    function requestAgent(
        bytes32 agent,
        bytes calldata input,
        address callbackContract,
        uint256 callbackValue,
        uint64 callbackRefTime,
        uint64 callbackProofSize,
        uint128 callbackStorageDepositLimit,
        uint32 ttlBlocks
    ) external returns (uint64 requestId, uint64 runId);
}

/// Trusts any sender, records what its callback sees, and misbehaves on demand.
contract SpecConsumer {
    enum Mode { Store, RevertMessage, RevertCustom, Panic, Loop, AskAgain, NoteSender }

    struct Terms {
        address callback;
        uint256 value;
        uint64 refTime;
        uint64 proofSize;
        uint128 deposit;
        uint32 ttl;
    }

    ISpecAgents private constant AGENTS = ISpecAgents(0x000000000000000000000000000000000a010000);

    Mode public mode;
    address public sender;
    uint256 public asksLeft;
    bytes32 private lastAgent;
    mapping(uint256 => bytes) public outputs;

    event CalledBack(uint256 indexed requestId, uint256 runId, bool success, uint256 value);

    error Refused(uint256 requestId, string why);

    receive() external payable {}

    function setMode(Mode mode_, uint256 asksLeft_) external {
        (mode, asksLeft) = (mode_, asksLeft_);
    }

    function ask(bytes32 agent, bytes[] memory inputs, Terms memory terms) public {
        lastAgent = agent;
        for (uint256 i = 0; i < inputs.length; i++) {
            AGENTS.requestAgent(
                agent, inputs[i], terms.callback, terms.value, terms.refTime, terms.proofSize, terms.deposit, terms.ttl
            );
        }
    }

    function askAndRevert(bytes32 agent, bytes[] memory inputs, Terms memory terms) external {
        ask(agent, inputs, terms);
        revert("changed my mind");
    }

    /// Makes a call, statically if told to, and survives its failure.
    function attempt(address target, bytes calldata data, bool isStatic) external returns (bool ok, bytes memory out) {
        return isStatic ? target.staticcall(data) : target.call(data);
    }

    function onAgentCallback(uint256 requestId, uint256 runId, bool success, bytes calldata output) external payable {
        emit CalledBack(requestId, runId, success, msg.value);
        outputs[requestId] = output;
        if (mode == Mode.RevertMessage) revert("not today");
        if (mode == Mode.RevertCustom) revert Refused(requestId, "no");
        if (mode == Mode.Panic) asksLeft--;
        if (mode == Mode.NoteSender) sender = msg.sender;
        if (mode == Mode.Loop) spin();
        if (mode == Mode.AskAgain && asksLeft > 0) {
            asksLeft--;
            bytes[] memory inputs = new bytes[](1);
            inputs[0] = hex"06041870726f6d707404086869";
            ask(lastAgent, inputs, Terms(address(this), 0, 100e9, 2e6, 5e12, 50));
        }
    }

    function spin() public pure {
        for (uint256 state = 1; state != 0; ) state = uint256(uint64(state)) | 1;
    }
}
