// Each shape hides one fault at its far end. A recursive walk would overflow, and a quadratic one never get there.

import { parseModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";

const N = 100_000;
const lines = (line, count = N) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

test.each([
  [
    "a long block",
    () => `define void @f(i8 %v0) {\n${lines((i) => `%v${i + 1} = add i8 %v${i}, 1`)}\n%x = add i8 %x, 1\nret void }`,
    "%x uses its own result",
  ],
  [
    "a chain of blocks",
    () => `define i8 @f(i1 %c) {
      entry: br i1 %c, label %side, label %b0
      side: %v = add i8 0, 0  br label %b0
      ${lines((i) => `b${i}: br i1 %c, label %b${i + 1}, label %b${i >> 1}`)}
      b${N}: ret i8 %v }`,
    `the path %entry -> %b0 -> %b1 -> %b2 -> (${N - 6} more) -> %b${N - 3}`,
  ],
  [
    "a wide switch and phi",
    () => `define void @f(i32 %x) {
      entry: switch i32 %x, label %end [ ${lines((i) => `i32 ${i}, label %b${i}`)} ]
      ${lines((i) => `b${i}: br label %end`)}
      end: %p = phi i32 ${lines((i) => `[ ${i}, %b${i} ],`).slice(0, -1)}
      ret void }`,
    "%p has no entry for %entry",
  ],
  [
    "a chain of metadata",
    () => `!named = !{!0}\n${lines((i) => `!${i} = !{!${i + 1}}`)}\n!${N} = !{!"llvm.loop.estimated_trip_count"}`,
    "needs one integer",
  ],
  [
    "a chain of aliases",
    () => `${lines((i) => `@a${i} = alias i8, ptr @a${i + 1}`)}\n@a${N} = alias i8, ptr @g\n@g = external global i8`,
    "must alias a definition",
  ],
])(
  "verifies %s",
  (_, text, message) => {
    expect(verifyModule(parseModule(text())).map((problem) => problem.message)).toEqual([
      expect.stringContaining(message),
    ]);
  },
  60_000,
);
