// Starts LLVM's programs, and turns their failures into errors.

import { execFile, spawnSync } from "node:child_process";
import { printWarning } from "#ir";
import type { BridgeOptions, ToolOptions } from "./options.js";
import { findTool, LLVMError, versionCaveat } from "./tools.js";

/** One run of a program. */
export interface Job {
  readonly name: string;
  readonly args: readonly string[];
  readonly input: string | Uint8Array;
}

export interface Outcome {
  readonly status: number | null;
  readonly signal: string | null;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
  /** Why the system could not run it to its end. */
  readonly error?: { readonly code?: string; readonly message: string };
}

export const STDIN = "<stdin>";
/** All but tabs and newlines. LLVM quotes its input raw. */
const CONTROL_CHARACTERS = /(?![\t\n])\p{Cc}/gu;

export function toolError(name: string, kind: LLVMError["kind"], message: string): LLVMError {
  const caveat = versionCaveat(findTool(name));
  return new LLVMError(kind, caveat === null ? message : `${message}\nnote: ${caveat}`);
}

export function spawnOptions({ timeout }: ToolOptions) {
  return { timeout, killSignal: "SIGKILL", maxBuffer: Number.POSITIVE_INFINITY } as const;
}

/** Throws unless the program ran to its end, whatever its exit status. */
export function checkFinished(name: string, outcome: Outcome, { timeout }: ToolOptions): Outcome {
  const { error } = outcome;
  if (error?.code === "ETIMEDOUT") throw toolError(name, "timeout", `${name} did not finish within ${timeout} ms`);
  // A program that stops before it has read all its input gives EPIPE, and says why itself.
  if (error !== undefined && error.code !== "EPIPE")
    throw toolError(name, "crashed", `cannot run ${findTool(name).path}: ${error.message}`);
  return outcome;
}

export function runJob({ name, args, input }: Job, options: ToolOptions): Outcome {
  return checkFinished(name, spawnSync(findTool(name).path, args, { input, ...spawnOptions(options) }), options);
}

export async function runJobAsync({ name, args, input }: Job, options: ToolOptions): Promise<Outcome> {
  const outcome = await new Promise<Outcome>((resolve) => {
    const settings = { ...spawnOptions(options), encoding: "buffer" } as const;
    const child = execFile(findTool(name).path, args, settings, (failure, stdout, stderr) => {
      const code = failure?.killed ? "ETIMEDOUT" : failure?.code;
      const error = typeof code === "string" ? { code, message: failure?.message as string } : undefined;
      resolve({ status: child.exitCode, signal: child.signalCode, stdout, stderr, error });
    });
    // The exit status tells of a program that did not read its input.
    child.stdin?.on("error", () => {}).end(input);
  });
  return checkFinished(name, outcome, options);
}

/** What a program printed, if it succeeded. */
export function outputOf(name: string, { status, signal, stdout, stderr }: Outcome, options: BridgeOptions): Buffer {
  const said = stderr
    .toString()
    .replaceAll(STDIN, () => options.fileName ?? STDIN)
    .replace(CONTROL_CHARACTERS, " ")
    .trimEnd();
  const { fileName, onWarning = printWarning } = options;
  if (signal !== null)
    throw toolError(name, "crashed", `${name} was ended by ${signal}${fileName ? ` on ${fileName}` : ""}:\n${said}`);
  if (status !== 0) throw toolError(name, "rejected", `${name} rejected ${fileName ?? "the module"}:\n${said}`);
  if (said !== "") onWarning({ severity: "warning", message: `${name}: ${said}`, location: null });
  return stdout;
}
