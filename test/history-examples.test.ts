import { afterEach, expect, test, vi } from "vitest";

afterEach(() => vi.restoreAllMocks());

async function outputOf(load) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await load();
  return log.mock.calls.join("\n");
}

test("examples/best-of.ts keeps the cheapest rewrite", async () => {
  expect(await outputOf(() => import("../examples/best-of.js"))).toBe(`as written: 3
two multiplications: 6, rejected
shift and add: 2, kept
doubling by addition: 4, rejected
define i32 @f(i32 noundef %x) {
  %1 = shl i32 %x, 3
  %2 = add i32 %1, %x
  ret i32 %2
}
`);
});

test("examples/undo-redo.ts travels through its steps", async () => {
  expect(
    await outputOf(() => import("../examples/undo-redo.js")),
  ).toBe(`add two, set nsw, rename: %sum = add nsw i32 %x, 2
undo rename: %y = add nsw i32 %x, 2
jump to the start: %y = add i32 %x, 1
redo add two: %y = add i32 %x, 2`);
});
