// Usage: train.cjs opt ARGS..., from the built folder.
// Runs one of the command's scripts, and saves the bytecode of every function that the run has used.

import { writeFileSync } from "node:fs";
import { runScript } from "../../packages/cli/src/run-script.js";
import { type CommandScript, scriptFor } from "../../packages/cli/src/scripts.js";

const { name } = scriptFor(process.argv.slice(2)) as CommandScript;
const script = runScript(name, undefined);
process.on("exit", () => writeFileSync(`${name}.cache`, script.createCachedData()));
