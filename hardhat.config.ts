import {
  TASK_COMPILE_SOLIDITY_GET_SOURCE_PATHS,
  TASK_TEST,
  TASK_TEST_GET_TEST_FILES,
} from "hardhat/builtin-tasks/task-names";
import { type HardhatUserConfig, subtask, task } from "hardhat/config";
import path from "node:path";
import "hardhat-theseus";

const SOURCES = ["contracts", "interfaces", "test/contracts"];

subtask(TASK_COMPILE_SOLIDITY_GET_SOURCE_PATHS, async (_, { config: { paths } }, runSuper) => {
  // A newcomer's first command should not wait for the tests' contracts.
  if (process.env.npm_lifecycle_event === "start") return [path.join(paths.sources, "examples/QuestionOracle.sol")];
  const folders = SOURCES.map((folder) => path.join(paths.root, folder));
  return (await Promise.all(folders.map((sourcePath) => runSuper({ sourcePath })))).flat();
});

let testSuffix = ".test.ts";

task(TASK_TEST)
  .addFlag("slow", "Run the *.slow.ts tests in place of the quick ones")
  .setAction(({ slow }, _, runSuper) => {
    if (slow) testSuffix = ".slow.ts";
    return runSuper();
  });

// Hardhat would also load the support files and benchmarks under test/.
subtask(TASK_TEST_GET_TEST_FILES, async (args: { testFiles: string[] }, _, runSuper) => {
  const files: string[] = await runSuper(args);
  return args.testFiles.length > 0 ? files : files.filter((file) => file.endsWith(testSuffix));
});

const config: HardhatUserConfig = {
  solidity: "0.8.24",
  // To test under another compiler: see docs/fidelity.md.
  resolc: process.env.RESOLC ? { settings: { resolcPath: process.env.RESOLC, solcPath: "solc" } } : undefined,
};

export default config;
