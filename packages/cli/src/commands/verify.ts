import type { Command } from "commander";
import type { LLVMVersion } from "sandbox-ir";
import { BAD_INPUT, errorText } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { writeErr } from "../terminal.js";
import { parseLLVMVersion } from "../version-flag.js";

function verify(files: readonly string[], options: InputOptions & { readonly llvmVersion?: LLVMVersion }): void {
  for (const file of files.length === 0 ? ["-"] : files) {
    try {
      requireValid(readInput(file, { ...options, requiredVersion: options.llvmVersion }));
    } catch (error) {
      writeErr(errorText(error));
      process.exitCode = BAD_INPUT;
    }
  }
}

export function register(program: Command): void {
  const command = program
    .command("verify")
    .description("report every problem in LLVM IR files")
    .argument("[files...]", ".ll or .bc files; standard input by default")
    .option("--llvm-version <N>", "refuse what this version of LLVM does not read", parseLLVMVersion);
  addInputOptions(command).action(verify);
}
