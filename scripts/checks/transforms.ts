// Usage: tsx scripts/checks/transforms.ts FOLDER [SLICE]
//
// For each `.ll` file in FOLDER: clones every function, folds constants, splits every edge and every
// block, merges blocks again and deletes the original bodies. llvm-as must accept the result without
// a warning, and a revert must restore the text. SLICE keeps that many files, evenly spread by size.

import { existsSync, readFileSync } from "node:fs";
import {
  cloneFunction,
  deleteBody,
  Fold,
  IntrinsicInst,
  type IRFunction,
  mergeBlockIntoPredecessor,
  parseModule,
  printModule,
  splitEdge,
} from "sandbox-ir";
import { assemblerWarnings, modulesIn, usage } from "./support.js";

const [folder, slice = "Infinity"] = process.argv.slice(2);
if (folder === undefined || !existsSync(folder) || !(Number(slice) > 0))
  usage("transforms.ts FOLDER [SLICE], where FOLDER holds .ll files");

function reshape(fn: IRFunction): void {
  for (const inst of fn.instructions) {
    const constant = Fold.instruction(inst);
    if (constant !== null) inst.replaceWith(constant);
  }
  for (const block of fn.blocks) {
    const last = block.terminator;
    if (last === null || last.isEHPad || last.opcode === "indirectbr" || last.opcode === "ret") continue;
    for (const successor of new Set(block.successors)) if (!successor.isEHPad) splitEdge(block, successor);
    block.splitBefore(last);
  }
  for (const block of fn.blocks) mergeBlockIntoPredecessor(block);
}

/** Returns the number of functions that it cloned. */
function check(path: string): number {
  const module = parseModule(readFileSync(path));
  const before = printModule(module);
  const definitions = module.functions.filter((fn) => !fn.isDeclaration);
  // Aliases, ifuncs, block addresses and `llvm.localrecover` need a definition.
  const isNeeded = (fn: IRFunction): boolean =>
    fn.users.some((user) => user.kind !== "instruction" || user instanceof IntrinsicInst);
  module.context.save();
  for (const fn of definitions) {
    reshape(cloneFunction(fn));
    if (!isNeeded(fn)) deleteBody(fn);
  }
  const warnings = assemblerWarnings(printModule(module));
  if (warnings !== "" && assemblerWarnings(before) === "") throw new Error(warnings);
  module.context.revert();
  if (printModule(module) !== before) throw new Error("the revert did not restore the text");
  return definitions.length;
}

const all = modulesIn(folder);
const paths = all.filter((_, i) => i % Math.max(1, Math.ceil(all.length / Number(slice))) === 0);
let functions = 0;
let failures = 0;
for (const path of paths) {
  try {
    functions += check(path);
  } catch (error) {
    failures++;
    console.error(`${path}: ${(error as Error).message.slice(0, 500)}`);
  }
}
console.log(`${paths.length - failures} of ${paths.length} files passed, with ${functions} functions`);
process.exit(failures > 0 || functions === 0 ? 1 : 0);
