// Nothing here is timed. The inputs are large enough that recursion would overflow the stack and
// quadratic work would not finish.

import { parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";

const N = 100_000;
const each = (count, line, separator = "\n") => Array.from({ length: count }, (_, i) => line(i)).join(separator);

test.each([
  [
    "a block of a million instructions",
    () => `define i32 @f(i32 %0) {\ne:\n${each(10 * N, (i) => `%${i + 1} = add i32 %${i}, 1`)}\nret i32 %0\n}`,
    "%1000000 = add i32 %999999, 1",
  ],
  [
    "a chain of 100,000 blocks",
    () => `define void @f() {\n${each(N, (i) => `b${i}: br label %b${i + 1}`)}\nb${N}: ret void\n}`,
    "; preds = %b99999\n",
  ],
  [
    "a switch and a phi of 100,000 entries",
    () => `define i32 @f(i32 %x) {
      switch i32 %x, label %b0 [${each(N, (i) => `i32 ${i}, label %b${i}`)}]
      ${each(N, (i) => `b${i}: br label %end`)}
      end: %v = phi i32 ${each(N, (i) => `[${i}, %b${i}]`, ",")}
      ret i32 %v
    }`,
    "[ 99999, %b99999 ]\n",
  ],
  [
    "a chain of 100,000 nodes",
    () => `!a = !{!0}\n${each(N, (i) => `!${i} = !{!${i + 1}}`)}\n!${N} = !{}`,
    "!100000 = !{}",
  ],
  ["100,000 attachments", () => `@g = global i8 0${each(N, (i) => `, !k${i} !0`, "")}\n!0 = !{}`, "!k99999 !0\n"],
  [
    "a group defined 100,000 times",
    () => `declare void @f() #0\n${each(N, (i) => `attributes #0 = {"a${i}"}`)}`,
    '"a99999"',
  ],
  ["4 GB of zeros", () => "@z = global [4000000000 x i8] zeroinitializer", "[4000000000 x i8] zeroinitializer"],
  ["the highest numbers", () => "!a = !{!4294967295}\n!4294967295 = !{}", "!a = !{!0}"],
])("%s reads, verifies and prints", (_, text, expected) => {
  const module = parseModule(text());
  expect(verifyModule(module)).toEqual([]);
  expect(printModule(module).includes(expected)).toBe(true);
});

test.each([
  ["types", (n) => `@g = external global ${"[1 x ".repeat(n)}i8${"]".repeat(n)}`],
  [
    "named types",
    (n) => `${each(n, (i) => `%t${i} = type { ${i + 1 < n ? `%t${i + 1}` : "i8"} }`)}\n@g = external global %t0`,
  ],
  ["constants", (n) => `@g = global ptr ${"getelementptr (i8, ptr ".repeat(n)}@g${", i8 1)".repeat(n)}`],
  ["metadata", (n) => `!a = !{!0}\n!0 = ${"!{".repeat(n)}${"}".repeat(n)}`],
])("%s nest 512 deep and no deeper", (_, text) => {
  const module = parseModule(text(512));
  expect(verifyModule(parseModule(printModule(module)))).toEqual([]);
  for (const depth of [513, N]) expect(() => parseModule(text(depth))).toThrow(/:\d+:\d+: error: .*512 deep/);
});

test("text past the size limit is refused unless the option raises it", () => {
  const blank = new Uint8Array(128 * 2 ** 20 + 1).fill(32);
  expect(() => parseModule(blank)).toThrow(/larger than the limit.*maxBytes/);
  expect(printModule(parseModule(blank, { maxBytes: blank.length }))).toBe("");
});

test.each([
  ["@g = external global i8388609", /from 1 to 8388608/],
  ["@g = external global <4294967296 x i8>", /from 0 to 4294967295/],
  ["@g = external global [18446744073709551616 x i8]", /2\^64 - 1/],
  ["@g = external global i8, align 8589934592", /4294967296/],
  ["@g = external addrspace(16777216) global i8", /from 0 to 16777215/],
  [`%t0 = type i8\n${each(40, (i) => `%t${i + 1} = type [1 x { %t${i}, %t${i} }]`)}`, /more than 10000 parts/],
])("a count past its bound is refused (%#)", (text, message) => {
  expect(() => parseModule(text)).toThrow(message);
});
