// Reads and verifies the modules that commands are given.

import { closeSync, fstatSync, openSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import {
  type Context,
  type Diagnostic,
  formatDiagnostic,
  type LLVMVersion,
  type Module,
  parseModule,
  verifyModule,
} from "sandbox-ir";
import { isBitcode, parseViaLLVM } from "#llvm";
import { Failure, onFile } from "./failure.js";
import { readAll, STDIN, writeErr } from "./terminal.js";

const MEGABYTE = 2 ** 20;
const DEFAULT_MEGABYTES = 128;

export interface InputOptions {
  readonly viaLlvm?: boolean;
  /** In megabytes. */
  readonly maxInputSize?: number;
}

interface ReadSettings {
  readonly context?: Context;
  readonly targetTriple?: string;
  /** Refuses what this version of LLVM does not read. */
  readonly requiredVersion?: LLVMVersion;
}

function parseMegabytes(text: string): number {
  const megabytes = Number(text);
  if (!(megabytes > 0 && Number.isFinite(megabytes))) throw new InvalidArgumentError("Give a number of megabytes.");
  return megabytes;
}

export function addInputOptions(command: Command): Command {
  return command
    .option("--via-llvm", "read text through llvm-as, which upgrades older dialects")
    .option("--max-input-size <MB>", "refuse larger input", parseMegabytes, DEFAULT_MEGABYTES);
}

/** Reads a file, or standard input for null. Gives null if there are more than `limit` bytes. */
export function readBytes(path: string | null, limit: number): Buffer | null {
  const descriptor = path === null ? STDIN : openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    return size > limit ? null : readAll(descriptor, size, limit);
  } finally {
    if (path !== null) closeSync(descriptor);
  }
}

export function report(diagnostic: Diagnostic): void {
  writeErr(formatDiagnostic(diagnostic));
}

/** Parses text or bitcode. No file, or `-`, means standard input. */
export function readInput(file: string | undefined, options: InputOptions & ReadSettings): Module {
  const { maxInputSize = DEFAULT_MEGABYTES, viaLlvm, context, targetTriple, requiredVersion: llvmVersion } = options;
  const path = file === undefined || file === "-" ? null : file;
  const fileName = path ?? "<stdin>";
  const maxBytes = Math.floor(maxInputSize * MEGABYTE);
  const bytes = onFile("read", fileName, () => readBytes(path, maxBytes));
  if (bytes === null)
    throw new Failure(`${fileName} is larger than the limit of ${maxInputSize} MB, which -max-input-size=MB raises`);
  const parse = viaLlvm || isBitcode(bytes) ? parseViaLLVM : parseModule;
  return parse(bytes, { context, fileName, maxBytes, targetTriple, llvmVersion, onWarning: report });
}

/** Prints every problem of a module, and tells whether one of them is an error. */
export function reportErrors(module: Module): boolean {
  const problems = verifyModule(module);
  for (const problem of problems) report(problem);
  return problems.some(({ severity }) => severity === "error");
}

export function requireValid(module: Module, conclusion = ""): void {
  if (reportErrors(module)) throw new Failure(conclusion);
}
