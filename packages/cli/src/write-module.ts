import type { LLVMVersion, Module } from "sandbox-ir";
import { moduleBytes } from "#ir";
import { assemble, isBitcodePath } from "#llvm";
import { report } from "./input.js";
import { writeOutput } from "./output.js";

export interface WriteOptions {
  readonly o?: string;
  readonly S?: boolean;
  readonly llvmVersion?: LLVMVersion;
}

export const writesBitcode = ({ o = "-", S: asText }: WriteOptions): boolean => isBitcodePath(o) && !asText;

export function writeModule(module: Module, options: WriteOptions): Promise<void> {
  const { o: path = "-", llvmVersion } = options;
  return writeOutput(
    path,
    writesBitcode(options) ? assemble(module, { onWarning: report }) : moduleBytes(module.node, { llvmVersion }),
  );
}
