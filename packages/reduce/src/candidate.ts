import {
  type Diagnostic,
  IRError,
  type Module,
  ParseError,
  parseModule,
  printModule,
  type Stash,
  verifyModule,
} from "sandbox-ir";

export interface Candidate {
  readonly text: string;
  /** The edits that lead to it. */
  readonly stash: Stash;
}

/** Makes an edit and takes it back. Gives null if the IR refuses it. */
export function attempt(module: Module, edit: () => void): Candidate | null {
  let text = "";
  try {
    const stash = module.context.tracker.attempt(() => {
      edit();
      text = printModule(module);
    });
    return { text, stash };
  } catch (error) {
    if (error instanceof IRError) return null;
    throw error;
  }
}

export function errorsOf(module: Module): string[] {
  return verifyModule(module).flatMap(({ severity, message }) => (severity === "error" ? [message] : []));
}

export interface Copy {
  readonly module: Module;
  /** What the reader said. Mostly it has then made a repair, as by dropping broken debug info. */
  readonly warnings: readonly string[];
}

/** Gives null for a text that is invalid. */
export function validCopy(text: string, { llvmVersion }: Module): Copy | null {
  const warnings: string[] = [];
  const onWarning = ({ message }: Diagnostic): void => void warnings.push(message);
  try {
    const module = parseModule(text, { llvmVersion, maxBytes: Number.POSITIVE_INFINITY, onWarning });
    return errorsOf(module).length > 0 ? null : { module, warnings };
  } catch (error) {
    if (error instanceof ParseError) return null;
    throw error;
  }
}

/** The digest also gives the event loop a turn, so signals and timers are served even if the test never waits. */
export async function hashOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return String.fromCharCode(...new Uint8Array(digest));
}
