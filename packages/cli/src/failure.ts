import { getSystemErrorMap } from "node:util";

export const BAD_INPUT = 1;
export const WRONG_CALL = 2;
const FAILED_CHECK = 4;

/** Ends the command with `sandbox-ir: error: message` and an exit status. An empty message prints nothing. */
export class Failure extends Error {
  override readonly name = "Failure";

  constructor(
    message: string,
    readonly status: number = BAD_INPUT,
  ) {
    super(message);
  }
}

/** A pass threw or left invalid IR, which `reduce` can look into. */
export class PassesFailed extends Failure {}

/** Runs a file operation, and turns the system's refusal into `cannot read x.ll: permission denied`. */
export function onFile<Result>(verb: string, file: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    const [code, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    if (cause === undefined) throw error;
    throw new Failure(`cannot ${verb} ${file}: ${code === "EISDIR" ? "it is a folder" : cause}`);
  }
}

/** The exit status for anything thrown. Where there are verdicts, status 1 only ever means a wrong rewrite. */
export function errorStatus(error: unknown): number {
  if (error instanceof Failure && error.status !== BAD_INPUT) return error.status;
  const [command, ...args] = process.argv.slice(2);
  const checksEach = args.some((arg) => /^--?check-each(=(1|true))?$/i.test(arg));
  const givesVerdicts = command === "check" || (command === "opt" && checksEach);
  return givesVerdicts ? FAILED_CHECK : BAD_INPUT;
}

/** What the user is told about anything thrown. It never has a stack trace. */
export function errorText(error: unknown): string {
  if (!(error instanceof Error)) return `sandbox-ir: error: ${String(error)}`;
  // These start with their own place and severity.
  if (error.name === "ParseError" || error.name === "VersionError" || error.message === "") return error.message;
  return `sandbox-ir: error: ${error.message}`;
}
