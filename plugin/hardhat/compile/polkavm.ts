import type { CompilationJob, CompilerInput, HardhatRuntimeEnvironment, SolcBuild } from "hardhat/types";

import { type CompileOptions, type Compiler, compileStandardJson, type PolkaVmOutput } from "../../compiler";
import type { Settings } from "../../compiler/standard-json";
import { contentCachePath, findResolc, findSolc, toSolcBuild } from "./compilers";
import { ProgressLine } from "./progress";
import { applyPolkaVmSettings } from "./settings";

/** Compiles with the project's solc and cache, and shows progress. */
export async function compileInProject(
  hre: HardhatRuntimeEnvironment,
  input: CompilerInput,
  solcVersion: string,
  options: CompileOptions & { resolc: Compiler },
): Promise<{ output: PolkaVmOutput; solc: Compiler }> {
  const solc = await findSolc(hre, solcVersion, options.resolc);
  const progress = new ProgressLine();
  try {
    const onProgress = progress.update.bind(progress);
    const cacheDir = contentCachePath(hre);
    const shared = { ...options, solc, cacheDir, onProgress };
    const output = await compileStandardJson(input, shared);
    const { optimizer } = input.settings as Settings;
    if (optimizer?.enabled !== false && optimizer?.mode === undefined) {
      const settings: Settings = { ...input.settings, optimizer: { ...optimizer, mode: "z" } };
      const { shrinkRefused } = require("./size-fallback") as typeof import("./size-fallback");
      await shrinkRefused(output, (names) =>
        compileStandardJson(
          { ...input, settings },
          { ...shared, select: ({ file, name }) => names.has(`${file}:${name}`) },
        ),
      );
    }
    return { output, solc };
  } finally {
    progress.stop();
  }
}

/** One run of `hardhat compile` for a Theseus network. */
export class PolkaVmCompilation {
  private readonly solcVersions = new Set<string>();
  private readonly evmVersions = new Set<string>();
  private fileCount = 0;

  private constructor(
    private readonly hre: HardhatRuntimeEnvironment,
    readonly resolc: Compiler,
    private readonly options: { force: boolean; workers?: number },
  ) {}

  static async start(
    hre: HardhatRuntimeEnvironment,
    options: { force: boolean; workers?: number },
  ): Promise<PolkaVmCompilation> {
    const resolc = await findResolc(hre);
    applyPolkaVmSettings(hre, resolc);
    return new PolkaVmCompilation(hre, resolc, options);
  }

  async compile(input: CompilerInput, job: CompilationJob): Promise<{ output: PolkaVmOutput; solcBuild: SolcBuild }> {
    const { version } = job.getSolcConfig();
    const files = job.getResolvedFiles().flatMap((file) => (job.emitsArtifacts(file) ? file.sourceName : []));
    const { output, solc } = await compileInProject(this.hre, input, version, {
      ...this.options,
      resolc: this.resolc,
      select: ({ file }) => files.includes(file),
    });

    const { refusalWarnings } = require("./size") as typeof import("./size");
    (output.errors ??= []).push(...refusalWarnings(output));

    this.fileCount += files.length;
    this.solcVersions.add(version);
    this.evmVersions.add(input.settings.evmVersion ?? "solc's default");
    return { output, solcBuild: toSolcBuild(solc) };
  }

  summary(): string | undefined {
    if (this.fileCount === 0) return undefined;
    const list = (values: Set<string>): string => [...values].sort().join(" and ");
    return (
      `Compiled ${this.fileCount} Solidity ${this.fileCount === 1 ? "file" : "files"} to PolkaVM successfully ` +
      `(resolc ${this.resolc.version}, solc ${list(this.solcVersions)}, evmVersion ${list(this.evmVersions)}).`
    );
  }
}
