/** The tools that the runtime itself carries out for an agent. */
export const NATIVE_TOOL_NAMES = [
  "agent.set_metadata",
  "tokens.list",
  "tokens.balance",
  "tokens.info",
  "tokens.get_allowance",
  "tokens.transfer",
  "tokens.approve",
  "chain.evm_address",
  "chain.balance",
  "chain.transfer",
  "abi.encode",
  "abi.decode",
  "capabilities.list",
  "capabilities.describe",
  "capabilities.search",
  "contracts.call",
  "contracts.call_view",
  "contracts.deploy",
  "contracts.upload_code",
  "contracts.address_of",
  "contracts.code_at",
  "contracts.storage_at",
  "bridge.query",
  "bridge.send_token",
  "bridge.send_the",
  "bridge.send_message",
  "bridge.deploy_ica",
  "bridge.get_ica",
  "agents.call",
  "agents.get_info",
  "agents.get_inbox",
] as const;

export type NativeToolName = (typeof NATIVE_TOOL_NAMES)[number];

const NAMES: ReadonlySet<string> = new Set(NATIVE_TOOL_NAMES);

export function isNativeTool(name: string): name is NativeToolName {
  return NAMES.has(name);
}

/** No allowlist allows every native tool, and no allowlist can take away `capabilities.*`. */
export function allowsNativeTool(allowlist: readonly string[] | undefined, name: NativeToolName): boolean {
  return allowlist === undefined || name.startsWith("capabilities.") || allowlist.includes(name);
}
