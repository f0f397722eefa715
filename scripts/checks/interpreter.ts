// Interprets the first COUNT (100) csmith programs that lli finishes within two seconds, at -O0 and at -O2.
// At each level nine in ten must finish, and all that do must print the same.
// Usage: tsx scripts/checks/interpreter.ts [COUNT]

import { readFileSync } from "node:fs";
import { type IRFunction, parseModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { expectedOutput, LEVELS, pathOf } from "../csmith-programs.js";
import { usage } from "./support.js";

const MAX_STEPS = 1e9;

const [count = "100"] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(count)) usage("interpreter.ts [COUNT]");

const seeds: number[] = [];
for (let seed = 1; seeds.length < Number(count); seed++) if (expectedOutput(seed) !== "") seeds.push(seed);

for (const level of Object.keys(LEVELS)) {
  let [finished, different, steps, microseconds] = [0, 0, 0, 0];
  for (const seed of seeds) {
    const main = parseModule(readFileSync(pathOf(seed, `${level}.ll`))).getFunction("main") as IRFunction;
    const start = process.cpuUsage();
    const result = interpret(main, [], { maxSteps: MAX_STEPS });
    microseconds += process.cpuUsage(start).user;
    steps += result.steps;
    if ("reason" in result) console.log(`seed ${seed} at -${level}: ${result.kind}: ${result.reason}`);
    else if (result.output === expectedOutput(seed)) finished++;
    else {
      console.log(`FAIL seed ${seed} at -${level} printed ${JSON.stringify(result.output)}`);
      different++;
    }
  }
  const speed = `${(steps / microseconds).toFixed(1)} million per second of CPU time`;
  console.log(
    `-${level}: ${finished} of ${seeds.length} finish alike, ${different} differ; ${steps} instructions, ${speed}`,
  );
  if (different > 0 || finished < 0.9 * seeds.length) process.exitCode = 1;
}
