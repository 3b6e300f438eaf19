import path from "node:path";
import { CompilerDownloader, CompilerPlatform } from "hardhat/internal/solidity/compiler/downloader";
import { getCompilersDir } from "hardhat/internal/util/global-dir";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { CompilerUnavailableError, CompilerVersionError } from "../../compiler/errors";
import { type Compiler, findPackage, installedResolcs, installedSolcs, nativeCompiler } from "../../compiler/toolchain";

/** What Hardhat's solc downloader and Parity's resolc downloader have in common. */
interface Downloader<Build> {
  downloadCompiler(version: string, onStart: () => Promise<void>, onEnd: () => Promise<void>): Promise<void>;
  getCompiler(version: string): Promise<Build | undefined>;
}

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
  const { root } = hre.config.paths;
  const solcPath = hre.userConfig.resolc?.settings?.solcPath;
  if (solcPath !== undefined) return nativeAt(root, "solc", solcPath, version);

  const installed = resolc.kind === "wasm" ? installedSolc(root, version) : undefined;
  if (installed !== undefined) return installed;
  const platform = resolc.kind === "wasm" ? CompilerPlatform.WASM : CompilerDownloader.getCompilerPlatform();
  const downloader = CompilerDownloader.getConcurrencySafeDownloader(platform, await getCompilersDir());
  const remedy =
    resolc.kind === "wasm" ? `Run \`npm install --save-dev solc@${version}\`.` : "Set resolc.settings.solcPath.";
  const { compilerPath, isSolcJs, longVersion } = await download(downloader, "solc", version, remedy);
  return { kind: isSolcJs ? "wasm" : "native", path: compilerPath, version, longVersion };
}

export function installedSolc(root: string, version: string): Compiler | undefined {
  return installedSolcs(root).find((solc) => solc.version === version);
}

async function nativeAt(root: string, name: string, executable: string, version?: string): Promise<Compiler> {
  // A bare name is looked up on the PATH.
  const compiler = await nativeCompiler(
    path.basename(executable) === executable ? executable : path.resolve(root, executable),
  );
  if (version === undefined || compiler.version === version) return compiler;
  throw new CompilerVersionError(
    `The config asks for ${name} ${version}, but ${compiler.path} is ${compiler.version}. ` +
      `Change the version or resolc.settings.${name}Path.`,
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
  const downloader: Downloader<{ resolcPath: string }> = ResolcCompilerDownloader.getConcurrencySafeDownloader(
    ResolcCompilerDownloader.getCompilerPlatform(),
    await getCompilersDir(),
  );
  const { resolcPath } = await download(downloader, "resolc", version, remedy);
  return nativeAt(root, "resolc", resolcPath, version);
}

async function download<Build>(from: Downloader<Build>, name: string, version: string, remedy: string): Promise<Build> {
  try {
    const onStart = async (): Promise<void> => console.log(`Downloading ${name} ${version}`);
    await from.downloadCompiler(version, onStart, async () => {});
    const build = await from.getCompiler(version);
    if (build === undefined) throw new Error("the download does not run on this machine");
    return build;
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\.$/, "");
    throw new CompilerUnavailableError(`Cannot get ${name} ${version}: ${reason}. ${remedy}`, { cause });
  }
}
