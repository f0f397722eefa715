// Plants one operand swap at a time in the stb libraries at -O2, and asks a guard about it, with as many inputs as
// -check-each takes. At most 5% of the swaps that change meaning may pass as `tested`.
//
// LLVM, not the checker, decides which those are: a swap is harmless if `opt` simplifies the function to the same
// text with and without it. Any other counts as changing meaning, so a harmless swap that LLVM cannot see through
// counts against the checker when it passes.
// Usage: tsx scripts/checks/operand-swaps.ts CORPUS_FOLDER [SWAPS] [SEED] [--verbose]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CmpInst, cloneFunction, type Instruction, IRFunction, type Module, parseModule } from "sandbox-ir";
import { formatVerdict, RefinementGuard, type Verdict } from "sandbox-ir/check";
import { runOpt } from "sandbox-ir/llvm";
import { Random } from "../../packages/check/src/inputs/random.js";

const MOST_PASSED = 0.05;
const INPUTS = 300;
const ORDERED = "sub shl lshr ashr udiv sdiv urem srem fsub fdiv icmp fcmp select".split(" ");
const SYMMETRIC = "eq ne oeq one ueq une ord uno".split(" ");
const SIMPLIFY = "-passes=sccp,instcombine<no-verify-fixpoint>,gvn,dse,adce,simplifycfg";

const isVerbose = process.argv.includes("--verbose");
const [corpus, count = "264", seed = "1"] = process.argv.slice(2).filter((arg) => arg !== "--verbose");
if (corpus === undefined || !/^[1-9]\d*$/.test(count) || !/^\d+$/.test(seed)) {
  console.error("usage: operand-swaps.ts CORPUS_FOLDER [SWAPS] [SEED] [--verbose]");
  process.exit(2);
}

/** The last two operands, which for a `select` are its arms. */
const swappable = ({ operands }: Instruction) => operands.slice(-2);

function isCandidate(inst: Instruction): boolean {
  if (!ORDERED.includes(inst.opcode) || (inst instanceof CmpInst && SYMMETRIC.includes(inst.predicate))) return false;
  const [a, b] = swappable(inst);
  return a !== b;
}

function swap(inst: Instruction): void {
  const [a, b] = swappable(inst);
  inst.setOperand(inst.numOperands - 2, b);
  inst.setOperand(inst.numOperands - 1, a);
}

function reverted<Result>({ context }: Module, action: () => Result): Result {
  return context.transaction((tx) => {
    const result = action();
    tx.revert();
    return result;
  });
}

function makeDeclaration(fn: IRFunction): void {
  const { name, functionType, attributes } = fn;
  const declaration = IRFunction.create(fn.parent as Module, "", functionType);
  declaration.setAttributes(attributes);
  declaration.setCallingConv(fn.callingConv);
  fn.replaceAllUsesWith(declaration);
  fn.eraseFromParent();
  declaration.setName(name);
}

/** For each swap, whether LLVM leaves a trace of it. */
function changeMeaning(module: Module, swaps: readonly Instruction[]): boolean[] {
  return reverted(module, () => {
    const originals = module.functions.filter((fn) => !fn.isDeclaration);
    const copy = (fn: IRFunction, name: string): void => cloneFunction(fn, { name }).setLinkage("external");
    for (const fn of new Set(swaps.map((inst) => inst.function as IRFunction))) copy(fn, `plain.${fn.name}`);
    const names = swaps.map((inst, i) => {
      const fn = inst.function as IRFunction;
      swap(inst);
      copy(fn, `swapped.${i}`);
      swap(inst);
      return [`plain.${fn.name}`, `swapped.${i}`];
    });
    for (const fn of originals) makeDeclaration(fn);
    const simplified = runOpt(module, [SIMPLIFY]);
    // Loop metadata is distinct in each copy.
    const text = (name: string): string => `${simplified.getFunction(name)}`.replace(name, "").replace(/!\d+/g, "");
    return names.map(([plain, swapped]) => text(plain) !== text(swapped));
  });
}

function verdictOn(module: Module, inst: Instruction): Verdict {
  const guard = new RefinementGuard(inst.function as IRFunction, { inputs: INPUTS });
  return reverted(module, () => {
    swap(inst);
    return guard.check()[0];
  });
}

const folder = join(corpus, "real");
const modules = readdirSync(folder)
  .filter((name) => /^stb_.*\.O2\.ll$/.test(name))
  .map((name) => parseModule(readFileSync(join(folder, name))));
const candidates = modules.flatMap(({ functions }) => functions.flatMap((fn) => fn.instructions.filter(isCandidate)));
const random = new Random(Number(seed), 0);
const chosen = Array.from({ length: Math.min(Number(count), candidates.length) }, () =>
  candidates.splice(random.below(candidates.length), 1),
).flat();

const counts = { proved: 0, tested: 0, wrong: 0, unknown: 0 };
const harmless = { proved: 0, tested: 0, wrong: 0, unknown: 0 };
for (const module of modules) {
  const swaps = chosen.filter((inst) => inst.module === module);
  for (const [i, changes] of changeMeaning(module, swaps).entries()) {
    const result = verdictOn(module, swaps[i]);
    (changes ? counts : harmless)[result.verdict]++;
    const what = `${swaps[i].function?.ref}: ${`${swaps[i]}`.trim()}${changes ? "" : " (harmless)"}`;
    if (isVerbose || result.verdict === (changes ? "tested" : "wrong"))
      console.log(`${what}: ${formatVerdict(result).split("\n")[0]}`);
  }
}
const total = counts.tested + counts.wrong + counts.unknown;
console.log(`${total} swaps change meaning: ${counts.wrong} wrong, ${counts.unknown} unknown, ${counts.tested} tested`);
console.log(`${chosen.length - total} are harmless, of which ${harmless.wrong} are called wrong`);
console.log(`${((100 * counts.tested) / total).toFixed(1)}% pass as tested`);
process.exitCode = counts.tested <= MOST_PASSED * total ? 0 : 1;
