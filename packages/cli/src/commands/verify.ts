import type { Command } from "commander";
import { BAD_INPUT, errorText } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { writeErr } from "../terminal.js";

function verify(files: readonly string[], options: InputOptions): void {
  for (const file of files.length === 0 ? ["-"] : files) {
    try {
      requireValid(readInput(file, options));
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
    .argument("[files...]", ".ll or .bc files; standard input by default");
  addInputOptions(command).action(verify);
}
