import path from "node:path";
import { TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD } from "hardhat/builtin-tasks/task-names";
import { CompilerDownloader } from "hardhat/internal/solidity/compiler/downloader";
import { getCompilersDir } from "hardhat/internal/util/global-dir";
import type { HardhatRuntimeEnvironment, SolcBuild } from "hardhat/types";

import { ContentCache } from "../../compiler/cache";
import { CompilerUnavailableError, CompilerVersionError } from "../../compiler/errors";
import {
  type Compiler,
  findPackage,
  installedResolcs,
  installedSolcs,
  nativeCompiler,
  wasmSolc,
} from "../../compiler/toolchain";

/** The resolc that the config asks for, or an error: never another one. */
export async function findResolc({ config, userConfig }: HardhatRuntimeEnvironment): Promise<Compiler> {
  const { version, compilerSource, settings: { resolcPath } = {} } = userConfig.resolc ?? {};
  if (resolcPath !== undefined) return nativeAt(config.paths.root, "resolc", resolcPath, version);

  const installed = installedResolcs(config.paths.root);
  if (compilerSource === "binary") return downloadResolc(config.paths.root, version ?? installed[0].version);
  const resolc = installed.find((each) => version === undefined || each.version === version);
  if (resolc !== undefined) return resolc;
  throw new CompilerVersionError(
    `The config asks for resolc ${version}, but the installed @parity/resolc is ${installed[0].version}. ` +
      `Run \`npm install --save-dev @parity/resolc@${version}\`, or change resolc.version.`,
  );
}

/** A solc of the given version that `resolc` can work with. */
export async function findSolc(hre: HardhatRuntimeEnvironment, version: string, resolc: Compiler): Promise<Compiler> {
  const solcPath = hre.userConfig.resolc?.settings?.solcPath;
  if (solcPath !== undefined) return nativeAt(hre.config.paths.root, "solc", solcPath, version);

  const needsNative = resolc.kind === "native";
  const remedy = needsNative ? "Set resolc.settings.solcPath." : `Run \`npm install --save-dev solc@${version}\`.`;
  const build: SolcBuild = await obtain("solc", version, remedy, () =>
    hre.run(TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD, { solcVersion: version, quiet: true, needsNative }),
  );
  const solc = await (build.isSolcJs
    ? wasmSolc(build.compilerPath, contentCache(hre))
    : nativeCompiler(build.compilerPath));
  return expectVersion(solc, "solc", version, remedy);
}

/** A solc that needs no download: the native one if Hardhat already has it, since it is faster, or else the package. */
export async function localSolcBuild(hre: HardhatRuntimeEnvironment, version: string): Promise<SolcBuild | undefined> {
  const platform = CompilerDownloader.getCompilerPlatform();
  const downloader = CompilerDownloader.getConcurrencySafeDownloader(platform, await getCompilersDir());
  const downloaded = (await downloader.isCompilerDownloaded(version))
    ? await downloader.getCompiler(version)
    : undefined;
  const installed = installedSolcs(hre.config.paths.root).find((solc) => solc.version === version);
  if (downloaded !== undefined || installed === undefined) return downloaded;
  const solc = await wasmSolc(installed.path, contentCache(hre));
  return toSolcBuild(expectVersion(solc, "solc", version, "Install the solc package again."));
}

export function toSolcBuild({ version, longVersion, path: compilerPath, kind }: Compiler): SolcBuild {
  return { version, longVersion, compilerPath, isSolcJs: kind === "wasm" };
}

export function contentCachePath({ config }: HardhatRuntimeEnvironment): string {
  return path.join(config.paths.cache, "compilers");
}

export function contentCache(hre: HardhatRuntimeEnvironment): ContentCache {
  return new ContentCache(contentCachePath(hre));
}

async function nativeAt(root: string, name: string, executable: string, version?: string): Promise<Compiler> {
  // A bare name is looked up on the PATH.
  const compiler = await nativeCompiler(
    path.basename(executable) === executable ? executable : path.resolve(root, executable),
  );
  return expectVersion(compiler, name, version, `Change the version or resolc.settings.${name}Path.`);
}

function expectVersion(compiler: Compiler, name: string, version: string | undefined, remedy: string): Compiler {
  if (version === undefined || compiler.version === version) return compiler;
  throw new CompilerVersionError(
    `The config asks for ${name} ${version}, but ${compiler.path} is ${compiler.version}. ${remedy}`,
  );
}

async function downloadResolc(root: string, version: string): Promise<Compiler> {
  const remedy = `Set resolc.settings.resolcPath to a resolc ${version} executable, or use compilerSource "npm".`;
  const plugin = findPackage("@parity/hardhat-polkadot", root);
  const owner = findPackage("@parity/hardhat-polkadot-resolc", plugin?.root ?? root);
  if (owner === undefined) {
    throw new CompilerUnavailableError(
      `A native resolc is downloaded by @parity/hardhat-polkadot, which is not installed. ` +
        `Run \`npm install --save-dev @parity/hardhat-polkadot\`. Or: ${remedy}`,
    );
  }
  // By path, because the package's entry registers tasks.
  const { ResolcCompilerDownloader } = require(path.join(owner.root, "dist/downloader.js"));
  const downloader = ResolcCompilerDownloader.getConcurrencySafeDownloader(
    ResolcCompilerDownloader.getCompilerPlatform(),
    await getCompilersDir(),
  );
  const resolcPath: string = await obtain("resolc", version, remedy, async () => {
    await downloader.downloadCompiler(
      version,
      () => console.error(`Downloading resolc ${version}`),
      () => {},
    );
    const build = await downloader.getCompiler(version);
    if (build === undefined || build.isJs) throw new Error("its download does not run on this machine");
    return build.resolcPath;
  });
  return nativeAt(root, "resolc", resolcPath, version);
}

async function obtain<T>(name: string, version: string, remedy: string, get: () => Promise<T>): Promise<T> {
  try {
    return await get();
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\.$/, "");
    throw new CompilerUnavailableError(`Cannot get ${name} ${version}: ${reason}. ${remedy}`, { cause });
  }
}
