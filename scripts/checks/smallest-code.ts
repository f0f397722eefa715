// Usage: tsx scripts/checks/smallest-code.ts [--max-kb=N] [--match=REGEXP] [--unpin] [--csmith=COUNT] [FOLDER...]
//
// Runs examples/smallest-code.ts on the modules under the folders that were compiled from C, and on COUNT csmith
// programs (none by default), which must still print the same. It skips those of more than N KB. Each object file must
// be no larger than that of `opt -Oz`. --unpin first takes `optnone noinline` off functions, for both sides.

import { readFileSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Module, parseModule } from "sandbox-ir";
import { runLli } from "sandbox-ir/llvm";
import { objectSize, smallestCode } from "../../examples/smallest-code.js";
import { expectedOutput, pathOf } from "../csmith-programs.js";
import { modulesIn, usage } from "./support.js";

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    "max-kb": { type: "string", default: "Infinity" },
    match: { type: "string", default: "" },
    unpin: { type: "boolean", default: false },
    csmith: { type: "string", default: "0" },
  },
});
const [maxKB, programs] = [Number(values["max-kb"]), Number(values.csmith)];
if (!(maxKB > 0 && programs >= 0) || folders.length + programs === 0)
  usage("smallest-code.ts [--max-kb=N] [--match=REGEXP] [--unpin] [--csmith=COUNT] [FOLDER...]");

type Sizes = ReturnType<typeof smallestCode>["sizes"];

function describe({ oz, start, end }: Sizes): string {
  const gain = (size: number): string => `${size} (${(100 * (1 - size / oz)).toFixed(2)}%)`;
  return `opt -Oz ${oz}, best start ${gain(start)}, after the search ${gain(end)}`;
}

/** Returns the sizes, the last of which is measured anew. */
function shrink(path: string, source: Module, expected?: string): Sizes {
  const { module, sizes } = smallestCode(
    source,
    (line) => line.includes("reverted") && console.log(`${path}: ${line}`),
  );
  const [oz, end] = [sizes.oz, objectSize(module)];
  const printed = expected && runLli(module, { timeout: 120_000 }).stdout;
  if (end > oz || printed !== expected) {
    console.log(`FAIL ${path}: ${end > oz ? `${end} bytes against ${oz}` : `it printed ${printed}`}`);
    process.exitCode = 1;
  }
  return { oz, start: sizes.start, end };
}

function summarize(what: string, all: readonly Sizes[]): void {
  const total = (key: keyof Sizes): number => all.reduce((sum, sizes) => sum + sizes[key], 0);
  console.log(`${all.length} ${what}: ${describe({ oz: total("oz"), start: total("start"), end: total("end") })}`);
  if (all.length === 0) process.exitCode = 1;
}

const files: Sizes[] = [];
for (const path of folders.flatMap(modulesIn)) {
  if (statSync(path).size > 1024 * maxKB || !new RegExp(values.match).test(path)) continue;
  const text = readFileSync(path);
  if (!/^source_filename = ".*\.[ch]"/m.test(text.toString("latin1", 0, 4096))) continue;
  const source = parseModule(text, { fileName: path });
  for (const fn of values.unpin ? source.functions.filter((each) => each.hasFnAttr("optnone")) : [])
    fn.setAttributes(fn.attributes.without("fn", "optnone", "noinline"));
  files.push(shrink(path, source));
  console.log(`${path}: ${describe(files[files.length - 1])}`);
}
if (folders.length > 0) summarize("files", files);

const random: Sizes[] = [];
for (let seed = 1; random.length < programs; seed++) {
  const [expected, path] = [expectedOutput(seed), pathOf(seed, "O0.ll")];
  if (expected !== "" && statSync(path).size <= 1024 * maxKB)
    random.push(shrink(path, parseModule(readFileSync(path)), expected));
}
if (programs > 0) summarize("csmith programs", random);
