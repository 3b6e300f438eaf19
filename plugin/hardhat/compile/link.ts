import type { Artifact, HardhatRuntimeEnvironment } from "hardhat/types";

import type { ContractOutput, Diagnostic, Libraries } from "../../compiler";
import { hasErrors } from "../../compiler/diagnostics";
import { TheseusError } from "../../protocol/errors";
import { sessionOf } from "../environment";
import { assertTrustedResolc } from "../trusted-resolc";
import { UNLINKED_MARK } from "./artifact";
import { contentCache, findResolc } from "./compilers";
import { compileInProject } from "./polkavm";
import { mergeLibraries } from "./settings";

/** A contract that calls public libraries cannot be given their addresses. */
export class LibraryLinkError extends TheseusError {}

const LINK_IN_CONFIG = "Give the libraries' addresses in resolc.settings.libraries and compile again.";

export function signedBeforeLinking(): LibraryLinkError {
  return new LibraryLinkError(
    `This deployment was signed before its libraries were linked. Send it from one of the network's accounts. Or: ${LINK_IN_CONFIG}`,
  );
}

/** Builds the contract that a linking form names, with the form's addresses, and appends the constructor's arguments. */
export async function linkDeployment(hre: HardhatRuntimeEnvironment, data: string): Promise<string> {
  const [id] = Buffer.from(data.slice(2 + UNLINKED_MARK.length), "hex")
    .toString()
    .split("\0");
  const artifact = await hre.artifacts.readArtifact(id);
  const libraries: Libraries = {};
  for (const [file, references] of Object.entries(artifact.linkReferences)) {
    for (const [name, [{ start, length }]] of Object.entries(references)) {
      const address = `0x${data.slice(2).slice(2 * start, 2 * (start + length))}`.toLowerCase();
      if (!/^0x[0-9a-f]{40}$/.test(address)) {
        throw new LibraryLinkError(
          `${id} needs the address of the library ${file}:${name}. Deploy the library, then pass { libraries: { ${name}: address } }.`,
        );
      }
      (libraries[file] ??= {})[name] = address;
    }
  }

  const { contract, errors = [] } = await buildLinked(hre, artifact, libraries);
  if (hasErrors({ errors })) {
    throw new LibraryLinkError(`${id} does not build:\n${errors.map((each) => each.formattedMessage).join("\n")}`);
  }
  if (Object.keys(contract?.factoryDependencies ?? {}).length > 0) {
    throw new LibraryLinkError(
      `${id} creates contracts, so it has to be linked when it is compiled. ${LINK_IN_CONFIG}`,
    );
  }
  return `0x${contract?.evm?.bytecode?.object}${data.slice(artifact.bytecode.length)}`;
}

async function buildLinked(
  hre: HardhatRuntimeEnvironment,
  { sourceName, contractName }: Artifact,
  libraries: Libraries,
): Promise<{ contract?: ContractOutput; errors?: Diagnostic[] }> {
  const id = `${sourceName}:${contractName}`;
  const buildInfo = await hre.artifacts.getBuildInfo(id);
  if (buildInfo === undefined) throw new LibraryLinkError(`${id} has no build info. Run \`hardhat compile --force\`.`);
  const resolc = await findResolc(hre);
  // The blob will match no artifact, so nothing after this can tell what compiled it.
  if (!sessionOf(hre).connection.isSimulated) assertTrustedResolc(hre, id, resolc.version);
  const key = ["linked", resolc.longVersion, buildInfo.id, id, libraries];
  return contentCache(hre).remember(key, async () => {
    const { input, solcVersion } = buildInfo;
    const settings = { ...input.settings, libraries: mergeLibraries(input.settings.libraries, libraries) };
    const { output } = await compileInProject(hre, { ...input, settings }, solcVersion, {
      resolc,
      select: ({ file, name }) => file === sourceName && name === contractName,
    });
    const errors = output.errors?.filter(({ severity }) => severity === "error");
    return { contract: output.contracts?.[sourceName][contractName], errors };
  });
}
