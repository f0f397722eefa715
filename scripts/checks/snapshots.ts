// Usage: tsx scripts/checks/snapshots.ts FOLDER [SLICE]
//
// Checks that each .ll file under FOLDER prints from a trace, through its JSON, as it does from the module.
// SLICE keeps only that many of the smallest files.

import { existsSync, readFileSync } from "node:fs";
import { parseModule, printModule } from "sandbox-ir";
import { parseTrace, recordTrace, serializeTrace } from "sandbox-ir/trace";
import { assertSameText } from "../../test/exactness/observe.js";
import { modulesIn, usage } from "./support.js";

const [folder, slice = "Infinity"] = process.argv.slice(2);
if (folder === undefined || !existsSync(folder) || !(Number(slice) > 0)) usage("snapshots.ts FOLDER [SLICE]");

const files = modulesIn(folder).slice(0, Number(slice));
let equal = 0;
for (const path of files) {
  try {
    const module = parseModule(readFileSync(path));
    const trace = parseTrace(serializeTrace(recordTrace(module).stop()));
    assertSameText(trace.textAt(0), printModule(module), "from the trace");
    equal++;
  } catch (error) {
    console.error(`${path}: ${(error as Error).message}`);
  }
}
console.log(`${equal} of ${files.length} modules print the same from a trace`);
process.exitCode = equal > 0 && equal === files.length ? 0 : 1;
