import { parseModule } from "sandbox-ir";
import { expect, test } from "vitest";

test("singlePredecessor and hasPredecessors count edges, and not the phis that name a block", () => {
  const fn = parseModule(`
    define i32 @f(i32 %x) {
    entry:
      switch i32 %x, label %once [ i32 0, label %twice
                                   i32 1, label %twice ]
    once:
      br label %join
    twice:
      br label %join
    join:
      %r = phi i32 [ 0, %once ], [ 1, %twice ], [ 2, %dead ]
      ret i32 %r
    dead:
      br label %join
    }`).getFunction("f");
  expect(fn.blocks.map((block) => [block.name, block.hasPredecessors, block.singlePredecessor?.name])).toEqual([
    ["entry", false, undefined],
    ["once", true, "entry"],
    ["twice", true, undefined],
    ["join", true, undefined],
    ["dead", false, undefined],
  ]);
});
