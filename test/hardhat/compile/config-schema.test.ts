import { expect } from "chai";

import { validateResolcConfig } from "../../../plugin/hardhat/compile/config-schema";

describe("the resolc config block", () => {
  const mistakes: [unknown, string][] = [
    [{ compilersource: "npm" }, 'resolc: Unknown key "compilersource". Did you mean "compilerSource"?'],
    [{ settings: { optimiser: {} } }, 'resolc.settings: Unknown key "optimiser". Did you mean "optimizer"?'],
    [{ settings: { memoryConfig: { heap_size: 1 } } }, 'Did you mean "heapSize"?'],
    [{ settings: { basePath: "." } }, "Use one of: optimizer, memoryConfig"],
    [{ settings: { optimizer: { parameters: 3 } } }, "resolc.settings.optimizer.parameters: Expected '0' | '1'"],
    [{ settings: { memoryConfig: { stackSize: 0 } } }, "resolc.settings.memoryConfig.stackSize"],
    [{ settings: { memoryConfig: { stackSize: 50_000 } } }, "stackSize: Expected a power of two"],
    [{ settings: { libraries: { "L.sol": { L: "0x12" } } } }, "resolc.settings.libraries.L.sol.L: Expected an address"],
    [{ version: "^1.3.0" }, "resolc.version: Expected an exact version"],
    ["1.3.0", "resolc: Expected object"],
  ];
  for (const [config, message] of mistakes) {
    it(`refuses ${JSON.stringify(config)}`, () => expect(() => validateResolcConfig(config)).to.throw(message));
  }
});
