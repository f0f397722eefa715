// Usage: tsx scripts/checks/snapshots.ts FOLDER [SLICE]
//
// Checks that each .ll file under FOLDER prints from a trace, through its JSON, as it does from the module.
// SLICE keeps only that many of the smallest files.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Module, ParseError, parseModule, printModule } from "sandbox-ir";
import { parseTrace, recordTrace, serializeTrace } from "sandbox-ir/trace";
import { assertSameText } from "../../test/exactness/observe.js";

const [folder, slice = "Infinity"] = process.argv.slice(2);
if (folder === undefined || !existsSync(folder) || !(Number(slice) > 0)) {
  console.error("usage: snapshots.ts FOLDER [SLICE]");
  process.exit(2);
}

const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .flatMap((name) => (name.endsWith(".ll") ? join(folder, name) : []))
  .map((path) => ({ path, size: statSync(path).size }))
  .sort((a, b) => a.size - b.size)
  .slice(0, Number(slice));
let equal = 0;
let unparsed = 0;
for (const { path } of files) {
  try {
    const module: Module = parseModule(readFileSync(path));
    const trace = parseTrace(serializeTrace(recordTrace(module).stop()));
    assertSameText(trace.textAt(0), printModule(module), "from the trace");
    equal++;
  } catch (error) {
    if (error instanceof ParseError) unparsed++;
    else console.error(`${path}: ${(error as Error).message}`);
  }
}
console.log(`${equal} of ${files.length - unparsed} modules print the same from a trace (${unparsed} did not parse)`);
process.exitCode = equal > 0 && equal === files.length - unparsed ? 0 : 1;
