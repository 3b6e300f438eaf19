import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { Models } from "../testing/models";

export function modelsOf({ config }: HardhatRuntimeEnvironment): Models {
  return new Models({
    root: config.paths.root,
    configured: config.theseus.models,
    readVariable: (name) => (require("./keys") as typeof import("./keys")).readVariable(name),
    notify: (line) => console.error(line),
  });
}
