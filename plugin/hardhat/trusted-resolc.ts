import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { TheseusError } from "../protocol/errors";

/** The release that targets Theseus's pallet-revive. Those before it have miscompilations that it fixes. */
const OLDEST_TRUSTED_RESOLC = "1.3.0";

/** Code from an old resolc was about to go to a real chain. Nothing was sent. */
export class OldCompilerError extends TheseusError {}

/** Refuses `subject`, which is code for a real chain, if its resolc is old and the config does not name it. */
export function assertTrustedResolc(hre: HardhatRuntimeEnvironment, subject: string, resolc: string): void {
  const { coerce, lt } = require("semver") as typeof import("semver");
  const version = coerce(resolc)?.version;
  if (version === undefined || !lt(version, OLDEST_TRUSTED_RESOLC) || version === hre.userConfig.resolc?.version)
    return;
  throw new OldCompilerError(
    `${subject} was compiled by resolc ${version}, which has miscompilations that ${OLDEST_TRUSTED_RESOLC} fixes, so it is ` +
      `not deployed to a real chain. Install @parity/resolc ${OLDEST_TRUSTED_RESOLC} or later and compile again, ` +
      `or accept the risk with resolc: { version: "${version}" } in the config.`,
  );
}
