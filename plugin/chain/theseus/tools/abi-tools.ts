import {
  decodeValues,
  encodeCall,
  functionSignature,
  parseFunction,
  parseTypes,
  signature,
  values,
} from "./solidity-values";
import { hex, tool } from "./tool";

export const ABI_TOOLS = {
  "abi.encode": tool(
    "inline",
    "ABI-encode a function call as calldata.",
    { function: functionSignature, args: values.default([]) },
    {
      handle: (call, context) => ({ calldata: encodeCall(parseFunction(call.function), call.args, context) }),
    },
  ),

  "abi.decode": tool(
    "inline",
    "Decode ABI-encoded data by its types.",
    { types: signature.describe('The types in order, such as "(uint256,bool)"'), data: hex("The encoded data") },
    { handle: ({ types, data }) => ({ values: decodeValues(parseTypes(types), data) }) },
  ),
};
