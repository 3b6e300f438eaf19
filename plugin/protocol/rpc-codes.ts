// JSON-RPC error codes, as the simulated node gives them and the client reads them.

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** eth-rpc's. */
export const SERVER_ERROR = -32000;
export const EXECUTION_REVERTED = 3;

/** Substrate's, for bytes that its pool already holds. */
export const ALREADY_IMPORTED = 1013;
/** Substrate's, for a failure to read a block or its state. */
export const CLIENT_ERROR = 4003;
