// What `opt -S` does, through the library.
// Usage: round-trip.js FILE.ll

import { readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { parseModule, printModule, verifyModule } from "sandbox-ir";

const module = parseModule(readFileSync(process.argv[2]));
if (verifyModule(module).length > 0) throw new Error("the module is not valid");
writeFileSync(devNull, printModule(module));
