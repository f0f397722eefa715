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

test("getBasicBlockIndex finds a block's first entry, whether it has fewer uses than the phi has entries or more", () => {
  const cases = Array.from({ length: 12 }, (_, i) => i);
  const fn = parseModule(`
    define i32 @f(i32 %x) {
    entry:
      switch i32 %x, label %join [ ${cases.map((i) => `i32 ${i}, label %b${i}`).join(" ")} i32 99, label %join ]
    ${cases.map((i) => `b${i}: br i1 true, label %join, label %join`).join("\n")}
    join:
      %r = phi i32 ${[...cases, ...cases].map((i) => `[ ${i}, %b${i} ]`).join(", ")}, [ 0, %entry ], [ 0, %entry ]
      ret i32 0
    }`).getFunction("f");
  const phi = fn.getValue("r");
  const agrees = () =>
    expect(fn.blocks.map((block) => phi.getBasicBlockIndex(block))).toEqual(
      fn.blocks.map((block) => phi.incomingBlocks.indexOf(block)),
    );
  agrees();
  phi.setIncomingBlock(3, fn.getValue("b11"));
  phi.removeIncomingValue(7);
  agrees();
  phi.eraseFromParent();
  agrees();
});

test("setSuccessor counts a switch's default and then its cases", () => {
  const fn = parseModule(`
    define void @f(i32 %x) {
      switch i32 %x, label %a [ i32 0, label %a
                                i32 1, label %a ]
    a:
      ret void
    b:
      ret void
    }`).getFunction("f");
  const [inst] = fn.instructions;
  for (const index of [0, 2]) inst.setSuccessor(index, fn.getValue("b"));
  expect(inst.successors.map(({ name }) => name)).toEqual(["b", "a", "b"]);
  expect(() => inst.setSuccessor(3, fn.getValue("b"))).toThrow("has no successor 3; it has 3");
});
