import type { CompilerOutput, Diagnostic, SourceLocation, Sources } from "./standard-json";

/** Builds a message in solc's shape, with solc's `--> file:line:column:` pointer where there is a location. */
export function diagnostic(
  severity: Diagnostic["severity"],
  type: string,
  message: string,
  at?: { location: SourceLocation; sources: Sources },
): Diagnostic {
  const pointer = at === undefined ? "" : ` --> ${position(at.location, at.sources)}:\n`;
  const formattedMessage = `${type}: ${message}\n${pointer}`;
  return { severity, type, component: "general", message, formattedMessage, sourceLocation: at?.location };
}

/** Offsets count bytes of UTF-8. */
function linesUpTo({ file, start }: SourceLocation, sources: Sources): string[] {
  return Buffer.from(sources[file].content).subarray(0, start).toString().split("\n");
}

function position(location: SourceLocation, sources: Sources): string {
  const lines = linesUpTo(location, sources);
  return `${location.file}:${lines.length}:${lines[lines.length - 1].length + 1}`;
}

/** resolc has no way to silence one warning, so solhint's comment for the same construct does it. */
export function isAcknowledged({ severity, message, sourceLocation }: Diagnostic, sources: Sources): boolean {
  if (severity !== "warning" || sourceLocation === undefined || !message.includes("tx.origin")) return false;
  return /solhint-disable-next-line.*avoid-tx-origin/.test(linesUpTo(sourceLocation, sources).at(-2) ?? "");
}

export function hasErrors({ errors = [] }: Pick<CompilerOutput, "errors">): boolean {
  return errors.some(({ severity }) => severity === "error");
}

/**
 * Restates one of resolc's own messages as solc would. Other plugins look up `sourceLocation.file` among the
 * sources, and resolc puts a source's number there, or -1 for the offsets, or null for the whole location.
 */
export function fromResolc(raw: Diagnostic, output: CompilerOutput, sources: Sources): Diagnostic {
  const message = raw.message.trim().replace(/^(Warning|Error): /, "");
  const { file: nameOrId, start = -1, end = -1 } = raw.sourceLocation ?? {};
  const [file] =
    Object.entries(output.sources ?? {}).find(([name, { id }]) => nameOrId === name || nameOrId === String(id)) ?? [];
  const at = file !== undefined && start >= 0 ? { location: { file, start, end }, sources } : undefined;
  return diagnostic(raw.severity, raw.type, message, at);
}

/** Jobs that share a source each report its messages. */
export function withoutRepeats(diagnostics: Diagnostic[]): Diagnostic[] {
  const identity = ({ message, sourceLocation: at }: Diagnostic): string => [message, at?.file, at?.start].join();
  return [...new Map(diagnostics.map((each) => [identity(each), each])).values()];
}
