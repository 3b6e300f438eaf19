import path from "node:path";
import type { CompilationJob, CompilerInput, HardhatRuntimeEnvironment, SolcBuild } from "hardhat/types";

import { type Compiler, compileStandardJson, type PolkaVmOutput } from "../../compiler";
import { findResolc, findSolc } from "./compilers";
import { ProgressLine } from "./progress";
import { applyPolkaVmSettings } from "./settings";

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
    const solc = await findSolc(this.hre, version, this.resolc);
    const files = job.getResolvedFiles().flatMap((file) => (job.emitsArtifacts(file) ? file.sourceName : []));
    const progress = new ProgressLine();
    const output = await compileStandardJson(input, {
      ...this.options,
      solc,
      resolc: this.resolc,
      files,
      cacheDir: path.join(this.hre.config.paths.cache, "resolc"),
      onProgress: (each) => progress.update(each),
    }).finally(() => progress.stop());

    this.fileCount += files.length;
    this.solcVersions.add(version);
    this.evmVersions.add(input.settings.evmVersion ?? "solc's default");
    const { path: compilerPath, longVersion, kind } = solc;
    return { output, solcBuild: { version, longVersion, compilerPath, isSolcJs: kind === "wasm" } };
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
