// Run in a project with the names of config files. Prints, for each, why Hardhat refused it or else its tasks' flags.
const load = require("node:module").createRequire(`${process.cwd()}/`);
const { resetHardhatContext } = load("hardhat/plugins-testing");

const flagsOf = (tasks, scope = "") =>
  tasks.map((task) => [`${scope}${task.name}`, Object.keys(task.paramDefinitions)]);

function describeConfig(file) {
  process.env.HARDHAT_CONFIG = file;
  try {
    const { config, scopes, tasks } = load("hardhat");
    if (config.theseus === undefined) return { error: "It does not import hardhat-theseus." };
    const scoped = Object.values(scopes).flatMap((scope) => flagsOf(Object.values(scope.tasks), `${scope.name} `));
    return {
      networks: Object.keys(config.networks),
      tasks: Object.fromEntries([...flagsOf(Object.values(tasks)), ...scoped]),
    };
  } catch (error) {
    return { error: error.message };
  } finally {
    resetHardhatContext();
  }
}

console.log(JSON.stringify(Object.fromEntries(process.argv.slice(2).map((file) => [file, describeConfig(file)]))));
