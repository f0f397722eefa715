// Tries one rewrite on two functions from clang. Whether it pays shows only after cleaning up, so it
// runs in a transaction that is kept if the cost falls.

import { readFileSync } from "node:fs";
import { structuredPatch } from "diff";
import { BinaryOperator, type Instruction, type IRFunction, m, parseModule, verifyModule } from "sandbox-ir";
import { assemble, findTool, LLVMError } from "sandbox-ir/llvm";
import { costModelFor, runPipeline } from "sandbox-ir/passes";

const SUM_OF_PRODUCTS = m.add(m.mul("a", "x"), m.mul("a", "y"));

/** a*x + a*y => a*(x + y) */
function factorOut(inst: Instruction): void {
  const found = SUM_OF_PRODUCTS.match(inst);
  if (found === null) return;
  const sum = BinaryOperator.create("add", found.x, found.y, { before: inst, name: "sum" });
  inst.replaceAllUsesWith(BinaryOperator.create("mul", found.a, sum, { before: inst, name: "factored" }));
}

function diffOf(before: string, after: string): string {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 20 });
  return hunks.flatMap(({ lines }) => lines.filter((line) => !line.includes("; Function Attrs"))).join("\n");
}

function attempt(fn: IRFunction): void {
  const model = costModelFor(fn);
  const [oldText, oldCost] = [fn.toString(), model.functionCost(fn)];

  context.save();
  for (const block of fn.blocks) for (const inst of block) factorOut(inst);
  runPipeline(module, "dce");
  const newCost = model.functionCost(fn);
  console.log(`Attempt on ${fn.ref}: a*x + a*y => a*(x + y), then dce\n\n${diffOf(oldText, fn.toString())}\n`);

  const costs = `cost ${oldCost.toFixed(2)} -> ${newCost.toFixed(2)}`;
  if (newCost < oldCost) {
    context.accept();
    console.log(`Kept: ${costs}.\n`);
  } else {
    context.revert();
    console.log(`Reverted: ${costs}. The text is ${fn.toString() === oldText ? "exactly as before" : "different"}.\n`);
  }
}

function verdictOfLLVM(): string {
  try {
    return `llvm-as ${findTool("llvm-as").version} accepts it and makes ${assemble(module).length} bytes of bitcode.`;
  } catch (error) {
    if (!(error instanceof LLVMError && (error.kind === "missing" || error.kind === "too-old"))) throw error;
    return `LLVM was not asked, since ${error.message}`;
  }
}

const module = parseModule(readFileSync(new URL("areas.ll", import.meta.url)), { fileName: "areas.ll" });
const { context } = module;
runPipeline(module, "mem2reg");
console.log("Parsed areas.ll, clang's output for examples/demo/areas.c, and ran mem2reg.\n");

for (const fn of module.functions) attempt(fn);

console.log(`Result:\n\n${module.functions.join("\n")}`);
console.log(`The verifier finds ${verifyModule(module).length} problems. ${verdictOfLLVM()}`);
