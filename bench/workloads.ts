// The twin of sandboxir-bench.cpp: the same function, edits, clock and output.
// Usage: workloads.js REAL.ll EVERY_CLASS.ll edits|scale

import { readFileSync } from "node:fs";
import { BinaryOperator, type Instruction, type IRFunction, type Module, parseModule, printModule } from "sandbox-ir";
import { warmEveryClass, warmOnRealModule } from "./warm.js";

const ROUNDS = 5;
const ROUND_SECONDS = 0.2;

/** A chain of adds, each using the two values defined before it. */
function makeChain(length: number): { module: Module; fn: IRFunction; adds: Instruction[]; ret: Instruction } {
  const lines = ["define i32 @f(i32 %a, i32 %b) {"];
  let [lhs, rhs] = ["%a", "%b"];
  for (let i = 0; i < length; i++) {
    lines.push(`  %v${i} = add i32 ${lhs}, ${rhs}`);
    [lhs, rhs] = [`%v${i}`, lhs];
  }
  const module = parseModule([...lines, `  ret i32 ${lhs}`, "}"].join("\n"));
  const [fn] = module.functions;
  const all = [...fn.blocks[0]];
  return { module, fn, adds: all.slice(0, length), ret: all[length] };
}

/** Of all threads, so that the garbage collector's work counts. */
function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Nanoseconds per edit in the best round, for a pass that makes `count` edits and reverts them. */
function measure(module: Module, count: number, pass: () => void): number {
  const original = printModule(module);
  const batch = Math.max(1, Math.floor(10_000 / count));
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const start = cpuSeconds();
    let edits = 0;
    let elapsed = 0;
    for (; elapsed < ROUND_SECONDS; elapsed = cpuSeconds() - start) {
      for (let i = 0; i < batch; i++) pass();
      edits += batch * count;
    }
    best = Math.min(best, (elapsed * 1e9) / edits);
  }
  if (printModule(module) !== original) throw new Error("revert() did not restore the function");
  return best;
}

function rewrite(add: Instruction): void {
  const sub = BinaryOperator.create("sub", add.getOperand(0), add.getOperand(1), { before: add });
  add.replaceAllUsesWith(sub);
  add.eraseFromParent();
}

function measureTiny(module: Module, adds: readonly Instruction[]): number {
  const { context } = module;
  return measure(module, adds.length, () => {
    for (const add of adds) {
      context.save();
      rewrite(add);
      context.revert();
    }
  });
}

function edits(): Record<string, number> {
  const { module, fn, adds, ret } = makeChain(10_000);
  const { context } = module;
  const [a, b] = fn.args;
  const inOneTransaction = (edit: (add: Instruction) => void): number =>
    measure(module, adds.length, () => {
      context.save();
      for (const add of adds) edit(add);
      context.revert();
    });
  return {
    setOperand: inOneTransaction((add) => add.setOperand(1, b)),
    setFlag: inOneTransaction((add) => add.setHasNoSignedWrap(true)),
    move: inOneTransaction((add) => add.moveBefore(ret)),
    rauw: inOneTransaction((add) => add.replaceAllUsesWith(a)),
    rewrite: inOneTransaction(rewrite),
    tiny: measureTiny(module, adds),
  };
}

/** The same thousand speculations, alone and in the middle of a million instructions. */
function scale(): Record<string, number> {
  const inChainOf = (length: number): number => {
    const { module, adds } = makeChain(length);
    return measureTiny(module, adds.slice(length / 2 - 500, length / 2 + 500));
  };
  return { small: inChainOf(1000), large: inChainOf(1_000_000) };
}

const [real, everyClass, which] = process.argv.slice(2);
warmOnRealModule(readFileSync(real));
warmEveryClass(readFileSync(everyClass, "utf8"));
console.log(JSON.stringify(which === "scale" ? scale() : edits()));
