// The parser copies an instruction that repeats an earlier one. That must never show.

import { ParseError, parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { Mutator, readFixtures } from "./mutations.js";

/** What becomes of a text once each indented line has a comment where its operation starts. */
function outcome(text: string, comment: (line: number) => number): string {
  let line = 0;
  const commented = text.replace(/^ +(%[\w.]+ = )?/gm, (lead) => `${lead}/*${10_000 + comment(line++)}*/`);
  try {
    const module = parseModule(Buffer.from(commented, "latin1"), { onWarning: () => {} });
    const problems = verifyModule(module).map(({ message, location }) => `${location?.line}: ${message}`);
    // A damaged text may have a comment inside a string.
    return [printModule(module), ...problems].join("\n").replace(/\/\*\d+\*\//g, "");
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return `refused at ${error.location.line}:${error.location.column}: ${error.reason}`;
  }
}

function expectSameAsGrammar(text: string, label = text): string {
  const [withRepeats, without] = [outcome(text, () => 0), outcome(text, (line) => line)];
  expect(withRepeats, label).toBe(without);
  return withRepeats;
}

const DECLARATIONS = `
%pair = type { i32, i32 }
@g = global i32 0
@h = global i32 0
@far = addrspace(1) global i32 0
declare void @use(ptr, ptr)
declare void @llvm.foo(metadata)
declare i32 @personality(...)
attributes #0 = { nounwind }
attributes #1 = { cold }
!0 = !{}
!1 = !{i64 4}
`;

const inFunction = (name: string, body: string): string =>
  `define void @${name}(ptr %p, ptr %q, i32 %n, i32 %m, i64 %wide) personality ptr @personality {\n  ${body}\n  ret void\n}\n`;
const inTurn = (...bodies: string[]): string =>
  DECLARATIONS + bodies.map((body, i) => inFunction(`f${i}`, body)).join("");

const PAIRS = [
  ["%x = add nsw i32 %n, %m", "%y = add nsw i32 %m, %n"],
  ["%x = add i32 %n, %n", "%x = add i32 %n, %m"],
  ["%x = add i32 %n, %m", "%x = add i32 %n, %n"],
  ["%x = add i32 %n, 1", "%x = add i32 %n, 12"],
  ["%x = load i32, ptr %p", "%x = load i32, ptr %q\n, align 1"],
  ["%x = load i32, ptr %p ; why", "%x = load i32, ptr %q ; why\n, !invariant.load !0"],
  ["%x = load ptr, ptr %p, !nonnull !0", "%x = load ptr, ptr %q, !align !1, !nonnull !0"],
  ["%x = load i32, ptr %p\r", "%y = load i32, ptr @g\r"],
  ["%x = alloca i32", "%x = alloca i32\n, i32 %n"],
  ["%x = getelementptr %pair, ptr %p, i64 %wide", "%x = getelementptr %pair, ptr %q, i64 %wide, i32 1"],
  ["call void @use(ptr @g, ptr @h) #0", "call void @use(ptr @h, ptr @g) #0\n#1"],
  ["call void @use(ptr noundef %p, ptr %q) #0", "call void @use(ptr noundef %q, ptr %q) #0"],
  ["call void @use(ptr %p, ptr %q)", 'call void @use(ptr %q, ptr %p)\n[ "deopt"(i32 %n) ]'],
  ["call void @llvm.foo(metadata i32 %n)", "call void @llvm.foo(metadata i32 %m)"],
  ["store ptr getelementptr (i8, ptr @g, i64 4), ptr %p", "store ptr getelementptr (i8, ptr @h, i64 4), ptr %q"],
  ["store ptr getelementptr (i8, ptr @g, i64 0), ptr @g", "store ptr getelementptr (i8, ptr @h, i64 0), ptr @g"],
  [
    "store i64 mul (i64 ptrtoint (ptr @g to i64), i64 3), ptr %p",
    "store i64 mul (i64 ptrtoint (ptr @h to i64), i64 3), ptr %p",
  ],
  ["br label %a\na:\n  %x = phi i32 [ %n, %0 ]", "br label %b\nb:\n  %y = phi i32 [ %m, %0 ]"],
  [
    "invoke void @use(ptr %p, ptr %q) to label %a unwind label %b\nb:\n  %x = landingpad i32 cleanup\n  unreachable\na:",
    "invoke void @use(ptr %q, ptr %p) to label %c unwind label %d\nd:\n  %x = landingpad i32 cleanup\ncatch ptr @g\n  unreachable\nc:",
  ],
];

test.each(PAIRS)("after `%s`, a similar instruction reads as it does alone", (first, second) => {
  expect(expectSameAsGrammar(inTurn(first, second, first, second))).toContain("define void @f3");
});

test.each([
  ["%x = add i32 %n, %m", "%x = add i32 %n, %wide", "%wide has type i64, but is used as i32"],
  ["%x = add i32 %n, %m", "%x = add i32 %n, %nothing", "%nothing is never defined"],
  ["%x = add i32 %n, %m", "%n = add i32 %n, %m", "%n is defined twice"],
  ["%x = load i32, ptr @g", "%x = load i32, ptr @far", "@far has type ptr addrspace(1)"],
  ["store i32 %n, ptr %p", "%x = store i32 %n, ptr %p", "this store has no result"],
  ["%x= add i32 %n, %m", "= add i32 %n, %m", "expected an instruction"],
])("after `%s`, `%s` is still refused", (first, second, reason) => {
  expect(expectSameAsGrammar(inTurn(first, second))).toContain(reason);
});

test("a cut after a repeat is named, and none after a whole last line", () => {
  const slot = "  %x = alloca { i32 }, align 4\n";
  expect(() => parseModule(`define void @f() {\n${slot}${slot}  ret void\n`)).toThrow(/twice.*may be truncated/);
  expect(() => parseModule("@g = global i32 0\n@k = global i32 @g")).toThrow(/used as i32\n/);
});

test.each([" ", "\r"])("a function joined by %j is not searched to its end for each instruction", (space) => {
  const module = parseModule(`define void @f() { ${`fence seq_cst${space}`.repeat(200_000)} ret void }`);
  expect(module.functions[0].instructions).toHaveLength(200_001);
});

test("the verifier judges each repeat of a call by its own callee", () => {
  const callees = "declare void @safe() speculatable\ndeclare void @unsafe()\n";
  const module = parseModule(callees + inTurn("call void @safe() speculatable", "call void @unsafe() speculatable"));
  expect(verifyModule(module).map(({ value }) => value.calledOperand.name)).toEqual(["unsafe"]);
});

test("editing a repeat leaves the others alone", () => {
  const call = "call void @use(ptr %p, ptr %q) #0, !annotation !0";
  const module = parseModule(inTurn(call, call, call));
  const [first, second, third] = ["f0", "f1", "f2"].map((name) => module.getFunction(name).instructions[0]);
  const before = `${first}`;
  second.setCallingConv("fastcc");
  second.setAttributes(second.attributes.with("fn", "cold"));
  second.setMetadata("nosanitize", second.getMetadata("annotation"));
  second.setOperand(0, second.getOperand(1));
  expect([`${first}`, `${third}`]).toEqual([before, before]);
  expect(third.hasFnAttr("nounwind")).toBe(true);
});

test("a damaged text is read or refused as it would be without repeats", () => {
  const texts = PAIRS.map(([first, second]) => inTurn(first, second, first, second));
  const mutator = new Mutator([...texts, ...readFixtures("current").map(([, text]) => text)]);
  let refused = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const text = Buffer.from(mutator.mutant(seed)).toString("latin1");
    if (expectSameAsGrammar(text, `seed ${seed}`).startsWith("refused")) refused++;
  }
  expect(refused).toBeGreaterThan(150);
  expect(refused).toBeLessThan(1350);
});
