import { Command, InvalidArgumentError, Option } from "commander";
import { addInputOptions } from "../input.js";
import { addOptOptions, parsePath } from "../opt/options.js";
import { describesPasses, describesRun } from "../reduce/command-line.js";
import type { ReduceOptions } from "../reduce/session.js";

/** Timers take milliseconds as 32 bits. */
const MAX_SECONDS = 2_000_000;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= MAX_SECONDS)) throw new InvalidArgumentError("Give a number of seconds above 0.");
  return seconds;
}

const addArgument = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

export function register(program: Command): void {
  const command = program
    .command("reduce")
    .description("shrink a module while a script finds it interesting, or a pipeline fails on it")
    .argument("[file]", "a .ll or .bc file, which is never changed; standard input by default");
  addInputOptions(command)
    .option("-o, --output <file>", "keep the best result here instead of printing it; bitcode for .bc", parsePath)
    .option("-S", "write text, whatever the file's name")
    .option("--time-limit <seconds>", "for each test (default: 10 times the last good one, at least 10)", parseSeconds)
    .optionsGroup("With a script:")
    .option("--test <script>", "gets a file as its last argument, and exits with 0 if that is interesting", parsePath)
    .option("--test-arg <argument>", "passed to the script before the file; may be repeated", addArgument)
    .option("--preserve-debug-environment", "let LLVM's programs symbolize their crashes, which is slow");
  for (const option of addOptOptions(new Command()).options.filter(describesRun)) {
    if (option.long === "--check-each")
      option.helpGroup("Passes:").description = "a wrong change counts as a failure too";
    command.addOption(option.conflicts(describesPasses(option) ? ["test", "testArg"] : []));
  }
  // It always verifies, but a command line that is copied from opt may say so.
  command.addOption(new Option("--verify-each").hideHelp());
  command.action(async (file: string | undefined, options: ReduceOptions) => {
    const { runReduce } = await import("../reduce/run.js");
    await runReduce(file, options, command);
  });
}
