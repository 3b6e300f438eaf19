import type { Build } from "./build";
import { fromResolc } from "./diagnostics";
import type { Program } from "./program";
import type { AstNode, Diagnostic } from "./standard-json";
import { runWasmResolc } from "./wasm-resolc";

interface Expression {
  nodeType?: string;
  memberName?: string;
  functionName?: { name: string };
  expression?: { name?: string; typeDescriptions?: { typeIdentifier?: string | null } };
}

/** The constructs that resolc 1.x warns about or refuses. Release 0.3 would also flag every token's `transfer`. */
const SUSPECTS: Record<string, (node: Expression) => boolean> = {
  FunctionCall: ({ expression }) =>
    /^t_function_(send|transfer)_/.test(expression?.typeDescriptions?.typeIdentifier ?? ""),
  MemberAccess: ({ expression, memberName }) =>
    memberName === "runtimeCode" || (expression?.name === "tx" && memberName === "origin"),
  YulFunctionCall: ({ functionName }) => functionName?.name === "origin",
};

function suspectsIn(ast: AstNode | undefined): AstNode[] {
  const suspects: AstNode[] = [];
  const pending: unknown[] = [ast];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== "object" || node === null) continue;
    if (SUSPECTS[(node as Expression).nodeType ?? ""]?.(node)) suspects.push(node as AstNode);
    else for (const child of Object.values(node)) pending.push(child);
  }
  return suspects.reverse();
}

/** resolc finds its warnings in the AST. It reads JSON slowly, so it is shown only the nodes that could earn one. */
export async function resolcWarnings(build: Build, program: Program): Promise<Diagnostic[]> {
  const files = Object.entries(program.analysis.sources ?? {})
    .map(([file, { id, ast }]) => ({ file, id, ast: { ...ast!, nodes: suspectsIn(ast) } }))
    .filter(({ ast }) => ast.nodes.length > 0);
  if (files.length === 0) return [];
  const request = {
    sources: Object.fromEntries(files.map(({ file }) => [file, program.sources[file]])),
    settings: { optimizer: build.settings.optimizer, outputSelection: {} },
    solcOutput: { sources: Object.fromEntries(files.map(({ file, id, ast }) => [file, { id, ast }])) },
  };
  const { errors = [] } = await build.cache.remember(["warnings", build.resolc.longVersion, request], async () => ({
    errors: (await runWasmResolc(build, request, 0)).errors,
  }));
  return errors.map((raw) => fromResolc(raw, program.analysis, program.sources));
}
