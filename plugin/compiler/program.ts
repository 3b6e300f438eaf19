import type { AstNode, CompilerOutput, SourceLocation, Sources } from "./standard-json";

export interface Contract {
  /** The fully qualified name, `file:name`. */
  id: string;
  file: string;
  name: string;
  location: SourceLocation;
  /** False for interfaces, abstract contracts and libraries whose functions are all internal. */
  deployable: boolean;
  /** The contracts whose code it names, as `new Child()` does. */
  children: Contract[];
}

/** What solc's analysis says about the sources: their contracts, and what imports what. */
export class Program {
  readonly contracts: Contract[];
  private readonly imports = new Map<string, string[]>();

  constructor(
    readonly sources: Sources,
    readonly analysis: CompilerOutput,
  ) {
    const byAstId = new Map<number, Contract>();
    const definitions = contractDefinitions(analysis);
    for (const { file, name, node } of definitions) {
      const methods = analysis.contracts?.[file]?.[name]?.evm?.methodIdentifiers ?? {};
      const deployable =
        node.contractKind === "library"
          ? Object.keys(methods).length > 0
          : node.contractKind === "contract" && !node.abstract;
      const [start, length] = node.src.split(":").map(Number);
      const location = { file, start, end: start + length };
      byAstId.set(node.id, { id: `${file}:${name}`, file, name, location, deployable, children: [] });
    }
    for (const { node } of definitions) {
      byAstId.get(node.id)!.children = node.contractDependencies!.map((id) => byAstId.get(id)!);
    }
    this.contracts = [...byAstId.values()];
    for (const [file, { ast }] of Object.entries(analysis.sources ?? {})) {
      this.imports.set(file, ast?.nodes?.flatMap((node) => node.absolutePath ?? []) ?? []);
    }
  }

  /** The given files and all that they import, in name order. */
  closure(files: string[]): Sources {
    const names = reachable(files, (file) => this.imports.get(file) ?? []).sort();
    return Object.fromEntries(names.map((name) => [name, this.sources[name]]));
  }
}

export function contractDefinitions(output: CompilerOutput): { file: string; name: string; node: AstNode }[] {
  return Object.entries(output.sources ?? {}).flatMap(([file, { ast }]) =>
    (ast?.nodes ?? [])
      .filter((node) => node.nodeType === "ContractDefinition")
      .map((node) => ({ file, name: node.name!, node })),
  );
}

/** The given contracts, their children, and theirs. */
export function withDescendants(contracts: Contract[]): Contract[] {
  return reachable(contracts, ({ children }) => children);
}

export function reachable<T>(roots: T[], neighbours: (item: T) => T[]): T[] {
  const found = new Set(roots);
  for (const item of found) for (const next of neighbours(item)) found.add(next);
  return [...found];
}
