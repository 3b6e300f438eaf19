// Generated from the Solidity by `npm run generate:abis`. Do not edit.

/** The ABI of `IAgents`. */
export const agentsAbi = [
  {
    inputs: [
      { name: "agent", type: "bytes32" },
      { name: "input", type: "bytes" },
      { name: "callbackContract", type: "address" },
      { name: "callbackValue", type: "uint256" },
      { name: "callbackRefTime", type: "uint64" },
      { name: "callbackProofSize", type: "uint64" },
      { name: "callbackStorageDepositLimit", type: "uint128" },
      { name: "ttlBlocks", type: "uint32" },
    ],
    name: "requestAgent",
    outputs: [
      { name: "requestId", type: "uint64" },
      { name: "runId", type: "uint64" },
    ],
    stateMutability: "nonpayable",
    type: "function",
  },
] as const;

/** The ABI of `IAgentCallback`. */
export const agentCallbackAbi = [
  {
    inputs: [
      { name: "requestId", type: "uint256" },
      { name: "runId", type: "uint256" },
      { name: "success", type: "bool" },
      { name: "output", type: "bytes" },
    ],
    name: "onAgentCallback",
    outputs: [],
    stateMutability: "payable",
    type: "function",
  },
] as const;

/** The ABI of `IBridgePrecompile`. */
export const bridgeAbi = [
  {
    inputs: [],
    name: "getReadChannelId",
    outputs: [{ name: "channelId", type: "uint32" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "queryId", type: "uint64" }],
    name: "getXCQueryResult",
    outputs: [
      { name: "found", type: "bool" },
      { name: "result", type: "bytes" },
    ],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "dstEid", type: "uint32" },
      { name: "sender", type: "address" },
      { name: "guid", type: "bytes32" },
    ],
    name: "notifySend",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "srcEid", type: "uint32" },
      { name: "sender", type: "bytes32" },
      { name: "nonce", type: "uint64" },
      { name: "guid", type: "bytes32" },
      { name: "message", type: "bytes" },
    ],
    name: "receiveXCMessage",
    outputs: [
      { name: "hasCompose", type: "bool" },
      { name: "composeTo", type: "address" },
      { name: "composeMsg", type: "bytes" },
    ],
    stateMutability: "nonpayable",
    type: "function",
  },
] as const;

/** The ABI of `ITheTokenPrecompile`. */
export const theTokenAbi = [
  {
    inputs: [{ name: "account", type: "address" }],
    name: "balanceOf",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "from", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "lockTokens",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [],
    name: "totalSupply",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "from", type: "address" },
      { name: "to", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "transfer",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "to", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "unlockTokens",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
] as const;

/** The ABI of `IForeignAssetPrecompile`. */
export const foreignAssetAbi = [
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "from", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "burnForeign",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "name", type: "string" },
      { name: "symbol", type: "string" },
      { name: "decimals", type: "uint8" },
    ],
    name: "createForeignAsset",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "owner", type: "address" },
      { name: "spender", type: "address" },
    ],
    name: "foreignAllowance",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "owner", type: "address" },
      { name: "spender", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "foreignApprove",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [{ name: "assetId", type: "uint128" }],
    name: "foreignAssetExists",
    outputs: [{ name: "", type: "bool" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "account", type: "address" },
    ],
    name: "foreignBalanceOf",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "assetId", type: "uint128" }],
    name: "foreignTotalSupply",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "from", type: "address" },
      { name: "to", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "foreignTransfer",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "owner", type: "address" },
      { name: "spender", type: "address" },
      { name: "to", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "foreignTransferFrom",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [{ name: "erc20", type: "address" }],
    name: "getAssetIdForERC20",
    outputs: [{ name: "", type: "uint128" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "to", type: "address" },
      { name: "amount", type: "uint256" },
    ],
    name: "mintForeign",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [
      { name: "assetId", type: "uint128" },
      { name: "erc20", type: "address" },
    ],
    name: "registerAssetERC20",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
] as const;

/** The ABI of `ISystem`. */
export const systemAbi = [
  {
    inputs: [],
    name: "callerIsOrigin",
    outputs: [{ name: "", type: "bool" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [],
    name: "callerIsRoot",
    outputs: [{ name: "", type: "bool" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "publicKey", type: "uint8[33]" }],
    name: "ecdsaToEthAddress",
    outputs: [{ name: "", type: "bytes20" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "input", type: "bytes" }],
    name: "hashBlake128",
    outputs: [{ name: "digest", type: "bytes32" }],
    stateMutability: "pure",
    type: "function",
  },
  {
    inputs: [{ name: "input", type: "bytes" }],
    name: "hashBlake256",
    outputs: [{ name: "digest", type: "bytes32" }],
    stateMutability: "pure",
    type: "function",
  },
  {
    inputs: [],
    name: "minimumBalance",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [],
    name: "ownCodeHash",
    outputs: [{ name: "", type: "bytes32" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "signature", type: "uint8[64]" },
      { name: "message", type: "bytes" },
      { name: "publicKey", type: "bytes32" },
    ],
    name: "sr25519Verify",
    outputs: [{ name: "", type: "bool" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "beneficiary", type: "address" }],
    name: "terminate",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
  {
    inputs: [{ name: "input", type: "address" }],
    name: "toAccountId",
    outputs: [{ name: "accountId", type: "bytes" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [],
    name: "weightLeft",
    outputs: [
      { name: "refTime", type: "uint64" },
      { name: "proofSize", type: "uint64" },
    ],
    stateMutability: "view",
    type: "function",
  },
] as const;

/** The ABI of `AgentConsumer`. */
export const agentConsumerAbi = [
  {
    inputs: [
      { name: "requestId", type: "uint256" },
      { name: "sender", type: "address" },
    ],
    name: "AgentCallbackUnauthorized",
    type: "error",
  },
  { inputs: [{ name: "requestId", type: "uint256" }], name: "AgentRequestIdReused", type: "error" },
  {
    inputs: [
      { name: "requestId", type: "uint256" },
      { name: "status", type: "uint8" },
    ],
    name: "AgentRequestNotOverdue",
    type: "error",
  },
  {
    inputs: [
      { name: "requestId", type: "uint256" },
      { name: "status", type: "uint8" },
    ],
    name: "AgentRequestNotPending",
    type: "error",
  },
  {
    anonymous: false,
    inputs: [
      { indexed: true, name: "requestId", type: "uint256" },
      { indexed: false, name: "status", type: "uint8" },
    ],
    name: "AgentRequestSettled",
    type: "event",
  },
  {
    anonymous: false,
    inputs: [
      { indexed: true, name: "requestId", type: "uint256" },
      { indexed: true, name: "agent", type: "bytes32" },
      { indexed: false, name: "runId", type: "uint256" },
      { indexed: false, name: "deadline", type: "uint256" },
    ],
    name: "AgentRequested",
    type: "event",
  },
  {
    inputs: [{ name: "requestId", type: "uint256" }],
    name: "agentRequestDeadline",
    outputs: [{ name: "", type: "uint256" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "requestId", type: "uint256" }],
    name: "agentRequestStatus",
    outputs: [{ name: "status", type: "uint8" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [
      { name: "requestId", type: "uint256" },
      { name: "", type: "uint256" },
      { name: "success", type: "bool" },
      { name: "output", type: "bytes" },
    ],
    name: "onAgentCallback",
    outputs: [],
    stateMutability: "payable",
    type: "function",
  },
  {
    inputs: [
      { name: "relay", type: "bool" },
      { name: "question", type: "bytes4" },
    ],
    name: "probeCaller",
    outputs: [{ name: "yes", type: "bool" }],
    stateMutability: "view",
    type: "function",
  },
  {
    inputs: [{ name: "requestId", type: "uint256" }],
    name: "timeOutAgentRequest",
    outputs: [],
    stateMutability: "nonpayable",
    type: "function",
  },
] as const;
