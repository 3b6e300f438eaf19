import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Imports point one way: a layer may import only from the layers after it. */
const LAYERS = [["tasks"], ["hardhat"], ["testing"], ["client", "compiler", "chain"], ["agents"], ["protocol"]];
const HARDHAT_PACKAGES = "^(hardhat|@nomicfoundation.hardhat-[a-z-]+)($|[^a-z-])";
const MAY_IMPORT_HARDHAT = ["tasks", "hardhat"];

/** Covers `import`, `export … from`, `import()` and `require()` alike. */
function forbidImports(pattern, message) {
  return [
    `:matches(ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression)[source.value=/${pattern}/]`,
    `CallExpression[callee.name="require"][arguments.0.value=/${pattern}/]`,
  ].map((selector) => ({ selector, message }));
}

function layerRule(folder, rank) {
  const forbidden = LAYERS.slice(0, rank + 1)
    .flat()
    .filter((other) => other !== folder);
  const restrictions = [
    ...(forbidden.length === 0
      ? []
      : forbidImports(
          `^(\\.\\.\\u002F)+(${forbidden.join("|")})($|\\u002F)`,
          `${folder}/ may not import from ${forbidden.join(", ")}.`,
        )),
    ...(MAY_IMPORT_HARDHAT.includes(folder)
      ? []
      : forbidImports(HARDHAT_PACKAGES, "Only tasks/, plugin/index.ts and plugin/hardhat/ import Hardhat.")),
  ];
  return {
    files: [folder === "tasks" ? "tasks/**" : `plugin/${folder}/**`],
    rules: { "no-restricted-syntax": restrictions.length === 0 ? "off" : ["error", ...restrictions] },
  };
}

export default defineConfig(
  globalIgnores(["dist", "**/artifacts", "**/artifacts-*", "**/cache", "**/cache-*", "**/target"]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.mocha } },
    // Heavy modules load on first use, from synchronous code.
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    files: ["plugin/**", "tasks/**"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  LAYERS.flatMap((folders, rank) => folders.map((folder) => layerRule(folder, rank))),
);
