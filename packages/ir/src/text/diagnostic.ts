import { printable } from "../errors.js";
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
  // LLVM's programs write messages of several lines.
  const heading = `${severity}: ${message.replace(/[^\n\t]+/g, printable)}`;
  if (location === null) return heading;
  const { file, line, column, lineText, caret } = location;
  const indent = lineText.slice(0, caret).replace(/[^\t]/g, " ").padEnd(caret);
  return `${printable(file)}:${line}:${column}: ${heading}${lineText === "" ? "" : `\n${lineText}\n${indent}^`}`;
}

/** What becomes of a warning that the caller has not asked for. */
export function printWarning(warning: Diagnostic): void {
  console.warn(formatDiagnostic(warning));
}

/** Thrown for text that is not LLVM IR. Its message has the place, the source line and a caret. */
export class ParseError extends Error {
  override readonly name = "ParseError";
  /** The cause alone. */
  readonly reason: string;
  readonly line: number;
  readonly column: number;

  constructor(
    reason: string,
    readonly location: SourceLocation,
  ) {
    super(formatDiagnostic({ severity: "error", message: printable(reason), location }));
    this.reason = printable(reason);
    this.line = location.line;
    this.column = location.column;
  }
}

/** Thrown when a module holds something that the version of LLVM asked for cannot express. */
export class VersionError extends Error {
  override readonly name = "VersionError";
  /** The cause alone. */
  readonly reason: string;

  constructor(
    reason: string,
    /** Null for what was not parsed from text. */
    readonly location: SourceLocation | null,
  ) {
    super(formatDiagnostic({ severity: "error", message: printable(reason), location }));
    this.reason = printable(reason);
  }
}
