/** The parts of solc's and resolc's standard JSON that the compiler reads or writes. */

export type Sources = Record<string, { content: string }>;
export type OutputSelection = Record<string, Record<string, string[]>>;
/** Source name → library name → address. */
export type Libraries = Record<string, Record<string, string>>;
export type OptimizerMode = "0" | "1" | "2" | "3" | "s" | "z";

/** Spelt as resolc 1.x reads them; they are translated for older releases. */
export interface Settings {
  evmVersion?: string;
  optimizer?: { enabled?: boolean; runs?: number; mode?: OptimizerMode; fallbackToOptimizingForSize?: boolean };
  polkavm?: { memoryConfig?: { heapSize?: number; stackSize?: number }; debugInformation?: boolean };
  libraries?: Libraries;
  remappings?: string[];
  outputSelection?: OutputSelection;
}

export interface CompilerInput {
  language: string;
  sources: Sources;
  settings?: Settings;
}

export interface Diagnostic {
  severity: "error" | "warning" | "info";
  type: string;
  component: string;
  errorCode?: string;
  message: string;
  formattedMessage: string;
  sourceLocation?: SourceLocation;
}

export interface SourceLocation {
  file: string;
  start: number;
  end: number;
}

export interface AstNode {
  id: number;
  nodeType: string;
  src: string;
  name?: string;
  nodes?: AstNode[];
  absolutePath?: string;
  contractKind?: "contract" | "interface" | "library";
  abstract?: boolean;
  contractDependencies?: number[];
}

export interface Bytecode {
  /** Hex with no prefix. Empty for a contract that cannot be deployed. */
  object: string;
  opcodes?: string;
  sourceMap?: string;
  linkReferences?: Record<string, Record<string, { start: number; length: number }[]>>;
}

export interface ContractOutput {
  abi?: unknown[];
  irOptimized?: string;
  evm?: { methodIdentifiers?: Record<string, string>; bytecode?: Bytecode; deployedBytecode?: Bytecode };
  /** The contracts that this one creates: code hash, with no prefix → fully qualified name. */
  factoryDependencies?: Record<string, string>;
  /** The public libraries that this contract calls and that were given no address. */
  missingLibraries?: string[];
}

export interface CompilerOutput {
  contracts?: Record<string, Record<string, ContractOutput>>;
  sources?: Record<string, { id: number; ast?: AstNode }>;
  errors?: Diagnostic[];
  revive_version?: string;
}
