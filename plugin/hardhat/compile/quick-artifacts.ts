import { statSync } from "node:fs";
import { Artifacts } from "hardhat/internal/artifacts";
import type { Artifact } from "hardhat/types";

/** A blob is ten times the size of EVM code, and reading it afresh would take as long as deploying it. */
export class QuickArtifacts extends Artifacts {
  private readonly remembered = new Map<string, { stamp: string; artifact: Artifact }>();

  override async readArtifact(name: string): Promise<Artifact> {
    const { mtimeNs, size } = statSync(this["_getArtifactPathSync"](name), { bigint: true });
    const stamp = `${mtimeNs}:${size}`;
    let entry = this.remembered.get(name);
    if (entry?.stamp !== stamp) this.remembered.set(name, (entry = { stamp, artifact: this.readArtifactSync(name) }));
    // Each caller gets its own copy, apart from the strings.
    const { bytecode, deployedBytecode, ...rest } = entry.artifact;
    return { ...structuredClone(rest), bytecode, deployedBytecode };
  }
}
