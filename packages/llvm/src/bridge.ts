// Modules go to LLVM's programs as text and come back as text, through pipes.

import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { type Module, ParseError, type ParseOptions, parseModule } from "sandbox-ir";
import { checkModule, moduleBytes } from "#ir";
import { isBitcode } from "./bitcode.js";
import { outputOf, runJob, STDIN, toolError } from "./jobs.js";
import type { BridgeOptions } from "./options.js";
import { withTemporaryFile } from "./temporary.js";
import { dialectOf, findTool, versionCaveat } from "./tools.js";

/** A module, `.ll` text as a string or bytes, or bitcode. */
export type IRSource = Module | string | Uint8Array;

/** A module is written in the version of the program that is to read it. */
export function inputFor(name: string, source: IRSource): string | Uint8Array {
  if (typeof source === "string" || source instanceof Uint8Array) return source;
  return moduleBytes(checkModule(source), { llvmVersion: dialectOf(findTool(name)) });
}

/** Pipes `source` through a program and returns its output. */
function pipeThrough(name: string, args: readonly string[], source: IRSource, options: BridgeOptions): Buffer {
  return outputOf(name, runJob({ name, args, input: inputFor(name, source) }, options), options);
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
  if (text.length > 0) return text;
  const problem = `${options.fileName ?? "the bitcode"} holds no module; it may have been cut short`;
  throw toolError("llvm-dis", "rejected", problem);
}

/** Text from `llvm-dis`. */
export function disassemble(bitcode: Uint8Array, options: BridgeOptions = {}): string {
  return disassembleToBytes(bitcode, options).toString();
}

/** What a program prints has the meaning of that program's version, whatever syntax it happens to use. */
function parseAs(text: Uint8Array, program: string, options: ParseOptions): Module {
  const tool = findTool(program);
  const own = dialectOf(tool);
  const { llvmVersion = own } = options;
  try {
    if (llvmVersion === own) return parseModule(text, { ...options, llvmVersion });
    const printed = parseModule(text, { ...options, context: undefined, llvmVersion: own });
    return parseModule(moduleBytes(printed.node, { llvmVersion }), options);
  } catch (error) {
    const caveat = versionCaveat(tool);
    if (caveat === null || !(error instanceof ParseError)) throw error;
    throw new ParseError(`${error.reason} (${caveat})`, error.location);
  }
}

function parseOutput(text: Uint8Array, program: string, options: BridgeOptions & ParseOptions): Module {
  const { fileName = STDIN } = options;
  // The lines are those that LLVM printed, so a message must not place them in the user's file.
  const printed = `${fileName} (after ${program})`;
  const module = parseAs(text, program, { ...options, fileName: printed });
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
    return runJob({ name: "lli", args: [file, ...(options.args ?? [])], input: options.input ?? "" }, options);
  });
  return { status, signal, stdout: stdout.toString(), stderr: stderr.toString() };
}
