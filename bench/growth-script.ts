// Usage: growth-script.js ROW FILE.ll SIZE

import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { GROWTH } from "./growth.js";

const [name, file, size] = process.argv.slice(2);
GROWTH[name].script?.(parseModule(readFileSync(file)), Number(size));
