// Old text that LLVM 22 itself refuses, and old text that is beyond us.

import { parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { readFixtures } from "./mutations.js";

function read(text) {
  const warnings = [];
  const module = parseModule(text, { onWarning: (warning) => warnings.push(warning) });
  expect(verifyModule(module)).toEqual([]);
  return { printed: printModule(module), warnings };
}

const fixture = (name) => new Map(readFixtures("old")).get(`old/${name}`);
const WEAK = "@w = extern_weak global i32\n";

test("a removed constant expression becomes instructions in front of its user", () => {
  const { printed, warnings } = read(`${WEAK}define i64 @f() {
    ret i64 add (i64 zext (i1 icmp ne (i32* @w, i32* null) to i64), i64 ptrtoint (ptr @w to i64))
  }`);
  expect(printed).toContain(
    "  %1 = icmp ne ptr @w, null\n  %2 = zext i1 %1 to i64\n  %3 = add i64 %2, ptrtoint (ptr @w to i64)\n  ret i64 %3\n",
  );
  expect(warnings).toMatchObject([{ message: expect.stringContaining("no icmp constant"), location: { line: 3 } }]);
});

test("for a phi it is computed once in the block that it comes from", () => {
  const input = "[ select (i1 icmp eq (ptr @w, ptr null), i8 1, i8 2), %from ]";
  const { printed } = read(`${WEAK}define i8 @f(i1 %c) {
  entry:
    br label %from
  to:
    %v = phi i8 ${input}, ${input}
    ret i8 %v
  from:
    br i1 %c, label %to, label %to
  }`);
  expect(printed).toContain("%v = phi i8 [ %1, %from ], [ %1, %from ]");
  expect(printed).toContain("  %0 = icmp eq ptr @w, null\n  %1 = select i1 %0, i8 1, i8 2\n  br i1 %c");
});

test("inrange on an index is dropped, and x86_mmx is a vector", () => {
  const { printed } = read(`@v = external global { [3 x ptr] }
    @p = global ptr getelementptr inbounds ({ [3 x ptr] }, ptr @v, i32 0, inrange i32 0, i32 2)
    declare x86_mmx @f()`);
  expect(printed).toContain("getelementptr inbounds ({ [3 x ptr] }, ptr @v, i32 0, i32 0, i32 2)");
  expect(printed).toContain("declare <1 x i64> @f()");
});

test("outdated debug info is dropped with a warning", () => {
  const { printed, warnings } = read(fixture("outdated-debug-info.ll"));
  expect(printed).not.toMatch(/!DI|dbg/);
  expect(warnings.map(({ message }) => message)).toEqual(["debug info is dropped: its version is 2, not 3"]);
});

test.each([
  ["a node of the wrong kind", "line: 2, column: 3, scope: !3", "line: 2, column: 3, scope: !7"],
  ["a call without its variable", "llvm.dbg.label(metadata !9)", 'llvm.dbg.label(metadata !"done")'],
])("debug info with %s is dropped with a warning that has a place", (_, from, to) => {
  expect(read(fixture("debug-calls.ll")).warnings).toEqual([]);
  const { printed, warnings } = read(fixture("debug-calls.ll").replace(from, to));
  expect(printed).not.toMatch(/!DI|dbg/);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("invalid"), location: { file: "<input>" } }]);
});

test("a tuple of one constant is that constant as an argument", () => {
  const text = fixture("debug-calls.ll").replace("metadata !{}", "metadata !{i32 7}");
  expect(read(text).printed).toContain("#dbg_value(i32 7, ");
});

test("a target's intrinsic that LLVM would expand stays a call, with a warning", () => {
  const { printed, warnings } = read(`declare <2 x i64> @llvm.x86.sse2.psll.dq(<2 x i64>, i32)
    define void @f() { call <2 x i64> @llvm.x86.sse2.psll.dq(<2 x i64> poison, i32 8) ret void }`);
  expect(printed).toContain("call <2 x i64> @llvm.x86.sse2.psll.dq(");
  expect(warnings).toMatchObject([{ message: expect.stringContaining("llvm-as"), location: { line: 1 } }]);
});

const calling = (call, declaration = "") => `${declaration}\ndefine void @f(ptr %p, i32 %n) {\n${call}\nret void\n}`;

test.each([
  [calling("call i64 @llvm.x86.sse42.crc32.64.8(i64 0, i8 0)"), /:3:1: .*no intrinsic named.*-via-llvm/],
  [calling("call i64 @llvm.x86.rdtscp(ptr %p)", "declare i64 @llvm.x86.rdtscp(ptr)"), /:1:1: .*does not fit.*llvm-as/],
  [calling("call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 1, i32 %n, i1 0)"), /:3:1: .*must be a constant integer/],
  [calling("call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 1, i32 3, i1 0)"), /:3:1: .*power of two, but is 3/],
  [calling("%e = call i1 @llvm.coro.end(ptr %p, i1 0)\nzext i1 %e to i8"), /:3:1: .*its result is used/],
  [calling("store ptr @llvm.ctlz.i32, ptr %p", "declare i32 @llvm.ctlz.i32(i32)"), /:3:1: .*only a plain call/],
  [calling("store i32 sdiv (i32 1, i32 0), ptr %p"), /:3:11: .*no sdiv constant expression/],
  [calling("store i32 add i32 %n, 1, ptr %p"), /:3:11: .*give the add a name/],
  [`${WEAK}@g = global i1 icmp eq (ptr @w, ptr null)`, /:2:16: .*no icmp constant expression.*llvm-as/],
  [calling("store [1 x i8] [i8 mul (i8 1, i8 2)], ptr %p"), /:3:20: .*no mul constant expression/],
  [fixture("debug-calls.ll").replace("  ret i32", "#dbg_label(!9, !8)\nret i32"), /both debug records and calls/],
])("what cannot be upgraded is refused with its place and cause (%#)", (text, message) => {
  expect(() => parseModule(text)).toThrow(message);
});
