import { extendConfig, extendEnvironment } from "hardhat/config";
import "@nomicfoundation/hardhat-viem";

import "../tasks";
import "./hardhat/compile";
import { resolveTheseusConfig } from "./hardhat/config";
import { extendWithTheseus } from "./hardhat/environment";
import { adaptOtherPlugins } from "./hardhat/other-plugins";
import "./hardhat/test";
import "./hardhat/type-extensions";

extendConfig(resolveTheseusConfig);
extendEnvironment(extendWithTheseus);
adaptOtherPlugins();

export type { PolkaVmArtifact, ResolcUserConfig } from "./hardhat/compile";
export type { TheseusUserConfig } from "./hardhat/config";
export type { RunContext, RunTools } from "./protocol/simulation";
export type { ToolCall, ToolSpec } from "./protocol/tool-calls";
export type { TheseusHelpers } from "./testing/helpers";
export type { ModelOptions } from "./testing/models/options";
export type { Reply, Responder } from "./testing/responder";
export type { FinishedRun } from "./testing/run-helpers";
export type { TestAgent, TestAgentOptions } from "./testing/test-agent";
