// Factors a*b + a*c into a*(b + c) wherever it can, and keeps a rewrite only if the function shrinks.

import { IRBuilder, type IRFunction, m, parseModule } from "sandbox-ir";

const module = parseModule(`
define i32 @shrinks(i32 %a, i32 %b, i32 %c) {
  %ab = mul i32 %a, %b
  %ca = mul i32 %c, %a
  %sum = add i32 %ab, %ca
  ret i32 %sum
}

define i32 @grows(i32 %a, i32 %b, i32 %c, ptr %p) {
  %ab = mul i32 %a, %b
  %ac = mul i32 %a, %c
  store volatile i32 %ab, ptr %p
  store volatile i32 %ac, ptr %p
  %sum = add i32 %ab, %ac
  ret i32 %sum
}`);

const commonFactor = m.add(m.mul("a", "b").as("left"), m.mul("a", "c").as("right"));

function factor(fn: IRFunction): void {
  for (const inst of fn.instructions) {
    const found = commonFactor.match(inst);
    if (found === null) continue;
    const before = fn.instructions.length;
    fn.context.transaction((tx) => {
      const b = new IRBuilder({ before: inst });
      inst.replaceWith(b.mul(found.a, b.add(found.b, found.c, "inner"), "factored"));
      for (const product of new Set([found.left, found.right])) if (!product.hasUses) product.eraseFromParent();

      const after = fn.instructions.length;
      console.log(`; ${fn.ref}: ${before} instructions became ${after}, ${after < before ? "kept" : "reverted"}`);
      if (after >= before) tx.revert();
    });
  }
}

for (const fn of module.functions) factor(fn);
for (const fn of module.functions) console.log(`${fn}`);
