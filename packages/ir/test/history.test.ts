import * as ir from "sandbox-ir";
import { diffChanges } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { reorderUses } from "../src/core/build.js";
import { usesOf } from "../src/core/node.js";

const TEXT = `@g = global i32 0

define i32 @f(i32 %a) {
entry:
  %0 = mul i32 %a, 8
  %1 = add i32 %0, %a
  ret i32 %1
}
`;

function open() {
  const module = ir.parseModule(TEXT);
  const f = module.getFunction("f");
  const [mul, add] = f.instructions;
  const ctx = module.context;
  const rewrite = () => {
    const shl = ir.BinaryOperator.create("shl", f.args[0], ir.ConstantInt.get(ctx.i32, 3), { before: mul });
    mul.replaceAllUsesWith(shl);
    mul.eraseFromParent();
    return shl;
  };
  return { module, ctx, f, mul, add, rewrite };
}

describe("looking back at a checkpoint", () => {
  test("each change is described as it was made, under numbers that hold still", () => {
    const { module, ctx, add, rewrite } = open();
    ctx.save();
    const shl = rewrite();
    add.setHasNoSignedWrap(true);
    add.moveBefore(shl);
    module.getGlobalVariable("g").setName("h");
    const changes = ir.listChanges(ctx);
    expect(changes.map(({ text }) => text)).toEqual([
      "create '%new1 = shl i32 %a, 3' before %0",
      "replace %0 with %new1 as operand 0 of '%1 = add i32 %new1, %a'",
      "erase '%0 = mul i32 %a, 8'",
      "change '%1 = add i32 %new1, %a' to '%1 = add nsw i32 %new1, %a'",
      "move '%1 = add nsw i32 %new1, %a' before %new1",
      "change '@g = global i32 0' to '@h = global i32 0'",
    ]);
    expect(changes[0].kind).toBe("create");
    expect(changes[0].target).toBe(shl);
  });

  test("depth picks the checkpoint, and listeners see nothing", () => {
    const { module, ctx, add, rewrite } = open();
    const start = ir.printModule(module);
    ctx.save();
    rewrite();
    ctx.save();
    expect(ctx.tracker.hasChanges).toBe(false);
    add.setName("sum");
    expect(ctx.tracker.hasChanges).toBe(true);
    const events = [];
    ctx.addListener((event) => events.push(event));
    expect([ir.listChanges(ctx).length, ir.listChanges(ctx, { depth: 1 }).length]).toEqual([1, 4]);
    expect(ir.textAtCheckpoint(module, { depth: 1 })).toBe(start);
    expect(events).toHaveLength(0);
    expect(() => ir.listChanges(ctx, { depth: 3 })).toThrow("there is no checkpoint 3: 2 are open");
  });

  test("the diff is a unified diff, and empty when the text is equal", () => {
    const { module, ctx, rewrite } = open();
    ctx.save();
    expect(diffChanges(module)).toBe("");
    rewrite();
    expect(diffChanges(module, { contextLines: 1 }).replace(/@@.*@@/, "@@")).toBe(
      "--- before\n+++ after\n@@\n entry:\n-  %0 = mul i32 %a, 8\n+  %0 = shl i32 %a, 3\n   %1 = add i32 %0, %a\n",
    );
  });

  test("it needs an open checkpoint, and the right argument", () => {
    const { module, ctx } = open();
    expect(() => diffChanges(module)).toThrow("no checkpoint is open");
    expect(() => ir.listChanges(ctx)).toThrow("no checkpoint is open");
    expect(() => ir.listChanges(module)).toThrow("expected a context");
    expect(() => diffChanges(ctx)).toThrow("expected a module, but got Context");
  });
});

describe("the checking mode", () => {
  // These write around the log, as only a bug could.
  test.each([
    ["text", ({ mul }) => Object.assign(mul.node, { name: "stray" }), /line \d+ was '%0 = mul.*now '%stray = mul/],
    ["use-list order", ({ f }) => reorderUses(usesOf(f.args[0].node).reverse()), /order of the uses of i32 %a/],
    ["the next name", ({ f }) => f.node.scope.lastUnique++, /next automatic name of @f/],
    [
      "identity",
      ({ add }) => {
        const [edge] = add.next.node.operands;
        add.next.node.operands = [Object.assign(Object.create(edge), edge)];
      },
      /identity of the operands of 'ret/,
    ],
  ])("catches a difference in %s", (_, corrupt, message) => {
    const opened = open();
    ir.checkReverts(opened.module);
    opened.ctx.save();
    corrupt(opened);
    expect(() => opened.ctx.revert()).toThrow(
      expect.objectContaining({ name: "RevertError", message: expect.stringMatching(message) }),
    );
  });

  test("ignores checkpoints from before it began, and stops when told", () => {
    const { module, ctx, mul, rewrite } = open();
    ctx.save();
    rewrite();
    const stop = ir.checkReverts(module);
    expect(() => ctx.revert()).not.toThrow();
    ctx.save();
    stop();
    mul.node.name = "stray";
    expect(() => ctx.revert()).not.toThrow();
  });
});

test("kinds of metadata have LLVM's numbers", () => {
  const ctx = new ir.Context();
  expect(["dbg", "tbaa", "prof"].map((kind) => ctx.getMDKindID(kind))).toEqual([0, 1, 2]);
  expect(ctx.getMDKindID("ours")).toBe(ctx.getMDKindID("theirs") - 1);
});
