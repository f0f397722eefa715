// Runs the command that the arguments name.

import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { errorStatus, errorText, WRONG_CALL } from "./failure.js";
import { toDoubleDash, toHelpTerm, toSingleDash } from "./flags.js";
import { clearStatus, writeErr, writeOut } from "./terminal.js";

export type Commands = ReadonlyMap<string, () => Promise<{ register(program: Command): void }>>;

async function main(commands: Commands, args: readonly string[]): Promise<void> {
  const program = new Command("sandbox-ir")
    .description(manifest.description)
    .version(manifest.version, "--version")
    .exitOverride()
    .configureHelp({ optionTerm: ({ flags }) => toHelpTerm(flags) })
    .configureOutput({
      writeOut,
      writeErr,
      outputError: (text, write) => write(`sandbox-ir: ${toSingleDash(text)}`),
    });
  const named = commands.get(args[0]);
  for (const load of named === undefined ? commands.values() : [named]) (await load()).register(program);
  await program.parseAsync(toDoubleDash(args, named === undefined ? program : program.commands[0]), { from: "user" });
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    return;
  }
  writeErr(errorText(error));
  process.exitCode = errorStatus(error);
}

export function dispatch(commands: Commands): void {
  // A plug-in may throw from a timer or a promise of its own.
  process.on("uncaughtException", (error) => {
    fail(error);
    process.exit();
  });
  main(commands, process.argv.slice(2)).catch(fail).finally(clearStatus);
}
