import type { Build } from "./build";
import type { CompilerOutput, Settings, Sources } from "./standard-json";
import { parseOutput, settingsFor } from "./toolchain";

export interface ResolcRun extends CompilerOutput {
  /** The settings that resolc passes on to solc. */
  solcSettings?: object;
}

/** Runs the WebAssembly resolc on output that solc has already produced, which decides what it builds. */
export async function runWasmResolc(
  { pool, solc, resolc }: Build,
  request: { sources: Sources; settings: Settings; solcOutput: CompilerOutput },
  priority?: number,
): Promise<ResolcRun> {
  const { sources, settings, solcOutput } = request;
  const result = await pool.run(
    {
      tool: "resolc",
      module: resolc.path,
      input: JSON.stringify({ language: "Solidity", sources, settings: settingsFor(resolc, settings) }),
      solcVersion: solc.version,
      solcOutput: JSON.stringify(solcOutput),
    },
    priority,
  );
  return { ...parseOutput(result), solcSettings: result.solcInput && JSON.parse(result.solcInput).settings };
}
