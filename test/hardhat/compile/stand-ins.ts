/**
 * No resolc 1.x and no native compiler is a dependency, so these put the npm compilers behind their interfaces.
 * The differences come from resolc 1.3.0's source.
 */
import path from "node:path";

const REAL_RESOLC = path.join(path.dirname(require.resolve("@parity/resolc")), "resolc/resolc.js");

/** The Emscripten module of `@parity/resolc` 1.3.0. It appends each input to `inputs.log`. */
const RESOLC_1_3 = `
  module.exports = () => {
    const real = require(${JSON.stringify(REAL_RESOLC)})();
    const { writeToStdin, readFromStdout } = real;
    let selection;
    real.writeToStdin = (text) => {
      require("node:fs").appendFileSync("inputs.log", text + "\\n");
      const input = JSON.parse(text);
      const { heapSize, stackSize } = input.settings.polkavm?.memoryConfig ?? {};
      input.settings.polkavm = { memory_config: { heap_size: heapSize, stack_size: stackSize } };
      selection = input.settings.outputSelection;
      writeToStdin(JSON.stringify(input));
    };
    real.readFromStdout = () => {
      const output = JSON.parse(readFromStdout());
      delete output.revive_version;
      for (const file in output.contracts) {
        if (!(selection[file] ?? selection["*"])?.["*"].includes("evm.bytecode")) delete output.contracts[file];
      }
      return JSON.stringify(output);
    };
    return real;
  };
`;

export const NPM_RESOLC_1_3 = {
  "node_modules/@parity/resolc/package.json": JSON.stringify({ version: "1.3.0", exports: { ".": "./dist/index.js" } }),
  "node_modules/@parity/resolc/dist/resolc/resolc.js": RESOLC_1_3,
};

export const NATIVE_RESOLC_1_3 = `#!/usr/bin/env -S node --liftoff-only
  if (process.argv[2] === "--version") return console.log("Solidity frontend for the revive compiler version 1.3.0+commit.0.llvm-22");
  ${RESOLC_1_3}
  const solc = process.argv[process.argv.indexOf("--solc") + 1];
  const run = (flag, input) => require("node:child_process").execFileSync(solc, [flag], { input }).toString();
  const calls = { solidity_version: () => run("--version").split(" ").pop().trim(), solidity_compile: (input) => run("--standard-json", input) };
  const resolc = module.exports();
  resolc.soljson = { cwrap: (name) => calls[name] };
  resolc.writeToStdin(require("node:fs").readFileSync(0, "utf8"));
  resolc.callMain(["--standard-json"]);
  console.log(resolc.readFromStdout());
`;

export function nativeSolc(version = "0.8.24"): string {
  return `#!/usr/bin/env -S node --liftoff-only
    if (process.argv[2] === "--version") return console.log("solc, the solidity compiler commandline interface\\nVersion: ${version}+commit.e11b9ed9.Linux.g++");
    console.log(require(${JSON.stringify(require.resolve("solc"))}).compile(require("node:fs").readFileSync(0, "utf8")));
  `;
}
