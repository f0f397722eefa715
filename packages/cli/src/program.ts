// Runs the command that the arguments name, in whichever thread loads this file.

import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { errorStatus, errorText, WRONG_CALL } from "./failure.js";
import { toDoubleDash, toHelpTerm, toSingleDash } from "./flags.js";
import { clearStatus, writeErr, writeOut } from "./terminal.js";

/** Only the command that runs is loaded, since start-up is most of a small run. */
const COMMANDS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ["opt", () => import("./commands/opt.js")],
  ["verify", () => import("./commands/verify.js")],
  ["run", () => import("./commands/run.js")],
  ["check", () => import("./commands/check.js")],
  ["extract", () => import("./commands/extract.js")],
  ["play", () => import("./commands/play.js")],
]);

async function main(args: readonly string[]): Promise<void> {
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
  const named = COMMANDS.get(args[0]);
  for (const load of named === undefined ? COMMANDS.values() : [named]) (await load()).register(program);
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

// A plug-in may throw from a timer or a promise of its own.
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
main(process.argv.slice(2)).catch(fail).finally(clearStatus);
