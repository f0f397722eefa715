// Usage: tsx --expose-gc scripts/checks/heap.ts [ROUNDS]
//
// Rewrites one instruction ROUNDS times (a million by default) for each way of closing a checkpoint,
// and fails if the heap grows by more than a byte a round, or 256 KB if that is more.

import { BinaryOperator, ConstantInt, type Context, type Instruction, type IRFunction, parseModule } from "sandbox-ir";
import { usage } from "./support.js";

const rounds = Number(process.argv[2] ?? 1_000_000);
if (!(rounds > 0) || globalThis.gc === undefined) usage("tsx --expose-gc heap.ts [ROUNDS]");

const collect = globalThis.gc;

function heapUsed(): number {
  collect();
  collect();
  return process.memoryUsage().heapUsed;
}

const ENDINGS: Readonly<Record<string, (context: Context) => void>> = {
  reverted: (context) => context.revert(),
  accepted: (context) => context.accept(),
  "stashed and applied": (context) => context.apply(context.stash()),
};

for (const [name, close] of Object.entries(ENDINGS)) {
  const module = parseModule("define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  %z = add i32 %y, %y\n  ret i32 %z\n}");
  const { context } = module;
  const fn = module.getFunction("f") as IRFunction;
  const run = (count: number): void => {
    for (let i = 0; i < count; i++) {
      const old = fn.entryBlock?.front as Instruction;
      context.save();
      // The name is taken at first, so each accepted round makes a new one.
      const fresh = BinaryOperator.create("shl", fn.args[0], ConstantInt.get(context.i32, 3), {
        before: old,
        name: "x",
      });
      old.replaceAllUsesWith(fresh);
      old.eraseFromParent();
      close(context);
    }
  };
  run(20_000);
  const before = heapUsed();
  run(rounds);
  const growth = heapUsed() - before;
  console.log(
    `${rounds} rounds ${name}: the heap grew by ${Math.round(growth / 1024)} KB, and @f has ${fn.instructions.length} instructions`,
  );
  if (growth > Math.max(rounds, 256 * 1024)) process.exitCode = 1;
}
