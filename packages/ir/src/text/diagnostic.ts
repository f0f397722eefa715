import type { SourceLocation } from "./source-text.js";

/** Something to tell the user about a module. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly message: string;
  /** Null for what was not parsed from text. */
  readonly location: SourceLocation | null;
}

/** `file:line:col: error: message`, the source line and a caret. */
export function formatDiagnostic({ severity, message, location }: Diagnostic): string {
  if (location === null) return `${severity}: ${message}`;
  const { file, line, column, lineText, caret } = location;
  const indent = lineText.slice(0, caret).replace(/[^\t]/g, " ").padEnd(caret);
  return `${file}:${line}:${column}: ${severity}: ${message}${lineText === "" ? "" : `\n${lineText}\n${indent}^`}`;
}

/** Thrown for text that is not LLVM IR. Its message has the place, the source line and a caret. */
export class ParseError extends Error {
  override readonly name = "ParseError";
  readonly line: number;
  readonly column: number;

  constructor(
    /** The cause alone. */
    readonly reason: string,
    readonly location: SourceLocation,
  ) {
    super(formatDiagnostic({ severity: "error", message: reason, location }));
    this.line = location.line;
    this.column = location.column;
  }
}
