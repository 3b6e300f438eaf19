export { type ChainOptions, EmbeddedChain } from "./chain";
export { EmbeddedProvider } from "./rpc/provider";
export { EmbeddedSimulation } from "./simulation";
