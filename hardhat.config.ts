import { TASK_COMPILE_SOLIDITY_GET_SOURCE_PATHS } from "hardhat/builtin-tasks/task-names";
import { type HardhatUserConfig, subtask } from "hardhat/config";
import path from "node:path";
import "hardhat-theseus";

/** Solidity that this repository builds besides contracts/. */
const MORE_SOURCES = ["interfaces", "test/contracts"];

subtask(TASK_COMPILE_SOLIDITY_GET_SOURCE_PATHS, async (_, { config: { paths } }, runSuper) => {
  const folders = [paths.sources, ...MORE_SOURCES.map((folder) => path.join(paths.root, folder))];
  return (await Promise.all(folders.map((sourcePath) => runSuper({ sourcePath })))).flat();
});

const config: HardhatUserConfig = {
  solidity: "0.8.24",
};

export default config;
