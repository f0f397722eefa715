// The calls that the public contract spells out, written as a user would copy them.

import { BinaryOperator, ConstantInt, PoisonValue, parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";

const TEXT = `define i32 @f(i32 %a) {
entry:
  %m = mul i32 %a, 8
  %k = mul i32 %m, 7
  ret i32 %k
}
`;

function open() {
  const module = parseModule(TEXT);
  const f = module.getFunction("f");
  const [block] = f.blocks;
  const [other, inst] = block;
  return { module, ctx: module.context, f, block, other, inst };
}

test.each([
  ["text", TEXT],
  ["bytes", new TextEncoder().encode(TEXT)],
])("the speculative rewrite, from %s", (_, textOrBytes) => {
  const module = parseModule(textOrBytes);
  const ctx = module.context;
  const f = module.getFunction("f");

  ctx.save();
  for (const block of f.blocks) {
    for (const inst of block) {
      if (inst.opcode !== "mul" || inst.type !== ctx.i32) continue;
      if (inst.getOperand(1) !== ConstantInt.get(inst.type, 8)) continue;
      const shl = BinaryOperator.create("shl", inst.getOperand(0), ConstantInt.get(inst.type, 3), { before: inst });
      inst.replaceAllUsesWith(shl);
      inst.eraseFromParent();
    }
  }
  if (verifyModule(module).length === 0) ctx.accept();
  else ctx.revert();
  expect(printModule(module)).toContain("entry:\n  %0 = shl i32 %a, 3\n  %k = mul i32 %0, 7\n");
});

test("bad text throws a ParseError with a line and a column", () => {
  expect(() => parseModule("\n  nonsense")).toThrow(
    expect.objectContaining({ name: "ParseError", line: 2, column: 3 }),
  );
});

test("reads are properties", () => {
  const { module, ctx, f, block, other, inst } = open();
  expect(module.functions[0]).toBe(f);
  expect([inst.opcode, inst.name, inst.numOperands, inst.isTerminator]).toEqual(["mul", "k", 2, false]);
  expect(inst.type).toBe(ctx.i32);
  expect(inst.parent).toBe(block);
  expect(inst.prev).toBe(other);
  expect(other.next).toBe(inst);
  expect(other.operands[0]).toBe(f.args[0]);
  expect(other.uses[0].user).toBe(inst);
  expect(other.users[0]).toBe(inst);
});

test("edits are methods with LLVM's names", () => {
  const { module, ctx, f, block, other, inst } = open();
  const before = printModule(module);
  ctx.save();
  inst.setOperand(1, PoisonValue.get(inst.type));
  inst.setName("x");
  inst.setHasNoSignedWrap(true);
  inst.moveBefore(other);
  inst.clone().insertBefore(other);
  block.splitBefore(inst);
  expect(String(f).replace(/ +;.*/g, "")).toContain(
    "entry:\n  br label %0\n\n0:\n  %x = mul nsw i32 %m, poison\n  %1 = mul nsw i32 %m, poison\n  %m = mul i32 %a, 8\n",
  );
  f.eraseFromParent();
  expect(module.functions).toEqual([]);
  ctx.revert();
  expect(printModule(module)).toBe(before);
});

test("a transaction is accepted on return, and reverted on a throw or tx.revert()", () => {
  const { ctx, inst } = open();
  ctx.transaction(() => inst.setName("kept"));
  ctx.transaction((tx) => {
    inst.setName("dropped");
    tx.revert();
  });
  expect(() => ctx.transaction(() => inst.setName("thrown") ?? inst.eraseFromParent())).toThrow("still used");
  expect(inst.name).toBe("kept");
});

test("a stash is redone by apply, unless the IR has changed", () => {
  const { ctx, inst } = open();
  ctx.save();
  inst.setName("tried");
  const attempt = ctx.stash();
  expect(inst.name).toBe("k");
  ctx.apply(attempt);
  expect(inst.name).toBe("tried");
  expect(() => ctx.apply(attempt)).toThrow("cannot apply the stash");
});
