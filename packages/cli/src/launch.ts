#!/usr/bin/env node
// The installed command. Compiling the program would take longer than a small run, so the common calls
// start from one script and the bytecode that the build saved for it. It is CommonJS, which Node starts sooner.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runScript } from "./run-script.js";
import { scriptFor } from "./scripts.js";

const script = scriptFor(process.argv.slice(2));
if (script === undefined) import("./main.js");
else {
  // Leaving at once saves Node the freeing of a large heap.
  process.once("beforeExit", () => process.exit());
  runScript(script.name, readFileSync(join(__dirname, `${script.name}.cache`)));
}
