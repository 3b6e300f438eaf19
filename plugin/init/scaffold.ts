import fs from "node:fs";
import path from "node:path";

const PACKAGE_NAME = "hardhat-theseus";
const TEMPLATES = path.join(path.dirname(require.resolve(`${PACKAGE_NAME}/package.json`)), "templates");
const CONFIG_NAMES = ["hardhat.config.ts", "hardhat.config.cts", "hardhat.config.js", "hardhat.config.cjs"];
const AGENT_DIRECTORY = "agents/yes-no";

export interface Scaffold {
  written: string[];
  /** Files that were already there, and are as they were. */
  kept: string[];
  /** What the user still has to do, in order. */
  nextSteps: string[];
}

/** Adds a config, a consumer, its agent and a test to `root`. It changes no file that exists. */
export function scaffold(root: string): Scaffold {
  const exists = (name: string): boolean => fs.existsSync(path.join(root, name));
  const read = (name: string): string => fs.readFileSync(path.join(root, name), "utf8");
  const template = (name: string): string => fs.readFileSync(path.join(TEMPLATES, name), "utf8");

  const config = CONFIG_NAMES.find(exists);
  const isTypeScript = config?.endsWith("ts") ?? false;
  const isEsm = exists("package.json") && /"type"\s*:\s*"module"/.test(read("package.json"));
  const extension = isTypeScript ? (isEsm ? ".cts" : ".ts") : isEsm ? ".cjs" : ".js";
  const test = template("test/YesNoOracle.js");
  const agentFiles = fs.readdirSync(path.join(TEMPLATES, AGENT_DIRECTORY)).map((name) => `${AGENT_DIRECTORY}/${name}`);

  const files: Record<string, string> = {
    "package.json": `${JSON.stringify({ private: true, scripts: { test: "hardhat test" } }, null, 2)}\n`,
    ".gitignore": "node_modules\nartifacts\nartifacts-pvm\ncache\n.theseus/*/*/journal\n",
    [config ?? `hardhat.config${extension}`]: template("hardhat.config.js"),
    "contracts/YesNoOracle.sol": template("contracts/YesNoOracle.sol"),
    [`test/YesNoOracle${extension}`]: isTypeScript ? withImports(test) : test,
    ...Object.fromEntries(agentFiles.map((name) => [name, template(name)])),
  };
  // Adding a tools.yaml to somebody's own agent would change that agent.
  const kept = Object.keys(files).filter((name) => exists(agentFiles.includes(name) ? AGENT_DIRECTORY : name));
  const written = Object.keys(files).filter((name) => !kept.includes(name));
  for (const name of written) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), files[name], { flag: "wx" });
  }

  const importLine = isTypeScript ? `import "${PACKAGE_NAME}";` : `require("${PACKAGE_NAME}");`;
  const nextSteps = [
    !isInstalled(root) && `Install ${PACKAGE_NAME} in this project, with npm install --save-dev`,
    config !== undefined && !read(config).includes(PACKAGE_NAME) && `Add this line to ${config}: ${importLine}`,
    "Run the tests: npx hardhat test",
  ].filter((step) => step !== false);
  return { written, kept, nextSteps };
}

export function withImports(commonJs: string): string {
  return commonJs.replace(/^const (\w+) = require\((".+")\);$/gm, "import $1 from $2;");
}

function isInstalled(directory: string): boolean {
  if (fs.existsSync(path.join(directory, "node_modules", PACKAGE_NAME))) return true;
  const parent = path.dirname(directory);
  return parent !== directory && isInstalled(parent);
}
