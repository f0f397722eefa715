// Modules go to LLVM's programs as text and come back as text, through pipes.

import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { type Diagnostic, type Module, type ParseOptions, parseModule, printModule } from "sandbox-ir";
import { printWarning } from "#ir";
import { isBitcode } from "./bitcode.js";
import { withTemporaryFile } from "./temporary.js";
import { LLVMError, spawnTool, type ToolOptions } from "./tools.js";

/** A module, `.ll` text as a string or bytes, or bitcode. */
export type IRSource = Module | string | Uint8Array;

export interface BridgeOptions extends ToolOptions {
  /** The name of the input in LLVM's messages. */
  readonly fileName?: string;
  /** Told what LLVM wrote to standard error although it succeeded. By default that goes to `console.warn`. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

const STDIN = "<stdin>";
/** All but tabs and newlines. LLVM quotes its input raw. */
const CONTROL_CHARACTERS = /(?![\t\n])\p{Cc}/gu;

function contentsOf(source: IRSource): string | Uint8Array {
  return typeof source === "string" || source instanceof Uint8Array ? source : printModule(source);
}

/** Pipes `source` through a program and returns its output. */
function pipeThrough(name: string, args: readonly string[], source: IRSource, options: BridgeOptions): Buffer {
  const { status, signal, stdout, stderr } = spawnTool(name, args, contentsOf(source), options);
  const said = stderr
    .toString()
    .replaceAll(STDIN, () => options.fileName ?? STDIN)
    .replace(CONTROL_CHARACTERS, " ")
    .trimEnd();
  if (signal !== null) throw new LLVMError("crashed", `${name} was ended by ${signal}:\n${said}`);
  if (status !== 0) throw new LLVMError("rejected", `${name} rejected ${options.fileName ?? "the module"}:\n${said}`);
  const { onWarning = printWarning } = options;
  if (said !== "") onWarning({ severity: "warning", message: `${name}: ${said}`, location: null });
  return stdout;
}

/** Bitcode from `llvm-as`, which also verifies. Bitcode is returned as it is. */
export function assemble(source: IRSource, options: BridgeOptions = {}): Uint8Array {
  return source instanceof Uint8Array && isBitcode(source)
    ? source
    : pipeThrough("llvm-as", ["-o", "-"], source, options);
}

function disassembleToBytes(bitcode: Uint8Array, options: BridgeOptions): Buffer {
  const text = pipeThrough("llvm-dis", ["-o", "-"], bitcode, options);
  // llvm-dis succeeds, silently, on a file that ends soon after the magic number.
  if (text.length === 0)
    throw new LLVMError("rejected", `${options.fileName ?? "the bitcode"} holds no module; it may have been cut short`);
  return text;
}

/** Text from `llvm-dis`. */
export function disassemble(bitcode: Uint8Array, options: BridgeOptions = {}): string {
  return disassembleToBytes(bitcode, options).toString();
}

function parseOutput(text: Uint8Array, program: string, options: BridgeOptions & ParseOptions): Module {
  const { fileName = STDIN } = options;
  // The lines are those that LLVM printed, so a message must not place them in the user's file.
  const printed = `${fileName} (after ${program})`;
  const module = parseModule(text, { ...options, fileName: printed });
  module.node.name = fileName;
  if ([STDIN, printed].includes(module.sourceFileName)) module.setSourceFileName(fileName);
  return module;
}

/**
 * Lets LLVM read bitcode or text first, which upgrades older dialects, and parses what it prints.
 * Given a module, this is a round trip through `llvm-as` and `llvm-dis`.
 */
export function parseViaLLVM(source: IRSource, options: BridgeOptions & ParseOptions = {}): Module {
  const bitcode = assemble(source, options);
  return parseOutput(disassembleToBytes(bitcode, options), "llvm-dis", options);
}

/** Runs LLVM's `opt` with arguments such as `["-passes=instcombine"]`, and returns the result as a new module. */
export function runOpt(source: IRSource, args: readonly string[], options: BridgeOptions & ParseOptions = {}): Module {
  return parseOutput(pipeThrough("opt", [...args, "-S", "-o", "-"], source, options), "opt", options);
}

export interface LliOptions extends BridgeOptions {
  /** The program's arguments. */
  readonly args?: readonly string[];
  /** The program's standard input. */
  readonly input?: string | Uint8Array;
}

export interface LliResult {
  /** Null if a signal ended the program. */
  readonly status: number | null;
  readonly signal: string | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs `@main` under `lli`, with all the rights of this process. Invalid IR throws; any exit status is a result. */
export function runLli(source: IRSource, options: LliOptions = {}): LliResult {
  // Assembling first keeps LLVM's complaints apart from the program's own failure.
  const bitcode = assemble(source, options);
  const { status, signal, stdout, stderr } = withTemporaryFile(tmpdir(), (file) => {
    writeFileSync(file, bitcode, { flag: "wx", mode: 0o600 });
    return spawnTool("lli", [file, ...(options.args ?? [])], options.input ?? "", options);
  });
  return { status, signal, stdout: stdout.toString(), stderr: stderr.toString() };
}
