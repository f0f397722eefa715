// What is left of a module, for tests that each need some kind of reduction.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { loopInfo } from "sandbox-ir/passes";
import { reduce } from "sandbox-ir/reduce";
import { expect, test } from "vitest";

const matching =
  (...patterns) =>
  (_, text) =>
    patterns.every((pattern) => pattern.test(text));

/** The result's lines without comments, joined by `|`. */
async function reduced(text, isInteresting) {
  const result = await reduce(parseModule(text.replaceAll(" | ", "\n")), isInteresting);
  const lines = result.text.split("\n").map((line) => line.replace(/;.*/, "").trim());
  return lines.filter((line) => line !== "").join(" | ");
}

test("everything can go but the target", async () => {
  const module = `source_filename = "a.c" | target triple = "wasm32" | module asm "nop" | $c = comdat any
    @g = internal global ptr @h | @h = global ptr @g, comdat($c) | @a = alias void (), ptr @f
    @i = ifunc void (), ptr @r | @llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"
    @label = global ptr blockaddress(@f, %b)
    define ptr @r() { ret ptr @f } | define void @f() { call void @i() | br label %b | b: call void @a() | ret void }
    !named = !{!0} | !0 = !{}`;
  expect(await reduced(module, () => true)).toMatch(/^(target datalayout = "[^"]*" \| )?target triple = "wasm32"$/);
});

test("arguments stand in for values, globals and poison", async () => {
  const module = `@g = global i32 0 | define void @f(ptr %p) {
    %a = load i32, ptr %p | %b = sdiv exact i32 %a, poison | store volatile i32 %b, ptr @g, align 4, !nontemporal !0 | ret void }
    !0 = !{i32 1}`;
  expect(await reduced(module, matching(/sdiv/, /store i32 %b|store volatile i32 %b/))).toBe(
    "define void @f(i32 %a, i32 %0, ptr %1) { | %b = sdiv i32 %a, %0 | store i32 %b, ptr %1, align 4 | ret void | }",
  );
});

test("a new signature keeps the function's place, and its callers follow", async () => {
  const module = `define internal i32 @f(i32 %unused, ptr %p, ...) { %a = load i32, ptr %p | %b = udiv i32 %a, 3 | ret i32 %b }
    define i32 @g(ptr %p) { %r = call i32 (i32, ptr, ...) @f(i32 1, ptr nonnull %p, i8 signext 5) | ret i32 %r }`;
  expect(await reduced(module, matching(/udiv.*@g.*call.*@f.*i8 signext 5/s))).toBe(
    "define i32 @f(i32 %a, ...) { | %b = udiv i32 %a, 3 | ret i32 %b | } | " +
      "define void @g() { | %r = call i32 (i32, ...) @f(i32 0, i8 signext 5) | ret void | }",
  );
});

test("only the attributes, flags and metadata that matter stay", async () => {
  const module = `declare void @g(i32) | define void @f(i32 noundef %x) noinline optnone "a"="1" "b"="2" section "s" {
    %y = add nuw nsw i32 %x, 1, !one !0, !two !0 | tail call void @g(i32 zeroext %y) cold [ "deopt"() ] | ret void } | !0 = !{}`;
  expect(await reduced(module, matching(/"b"/, /nsw/, /!two/, /call.*zeroext %y/))).toBe(
    "declare void @g(i32) | define void @f(i32 %x) #0 { | %y = add nsw i32 %x, 1, !two !0 | " +
      'call void @g(i32 zeroext %y) | ret void | } | attributes #0 = { "b"="2" } | !0 = !{}',
  );
});

const BRANCHY = `declare void @g() | declare i32 @p(...)
  define i32 @f(i32 %x, i1 %c) personality ptr @p {
  entry: switch i32 %x, label %out [ i32 1, label %one | i32 2, label %loop | i32 3, label %out ]
  one: invoke void @g() to label %out unwind label %pad
  pad: %e = landingpad i32 cleanup | %rem = urem i32 %x, 5 | resume i32 %e
  loop: %i = phi i32 [ 0, %entry ], [ %next, %latch ] | br i1 %c, label %then, label %latch
  then: %div = sdiv i32 %i, 3 | br label %latch
  latch: %next = add i32 %i, 1 | %more = icmp ult i32 %next, %x | br i1 %more, label %loop, label %out
  dead: %xor = xor i32 %x, 9 | br label %out
  out: ret i32 0 }`;

test("the branches and the exception handling on the way to an instruction go", async () => {
  expect(await reduced(BRANCHY, matching(/urem/, /sdiv/))).toMatch(
    /^define void @f\([^)]*\) \{ \| entry:( \| %\w+ = (urem|sdiv) [^|]*){2} \| ret void \| \}$/,
  );
});

test("a loop, a case and an unreachable block stay if they matter", async () => {
  const hasLoop = (module) => module.functions.some((fn) => !fn.isDeclaration && loopInfo(fn).loops.length > 0);
  expect(await reduced(BRANCHY, hasLoop)).toMatch(
    /^define void @f\(\) \{ \| entry: \| br label %(\w+) \| \1: \| br label %\1 \| \}$/,
  );
  expect((await reduced(BRANCHY, matching(/i32 3, label/))).match(/i32 \d, label/g)).toEqual(["i32 3, label"]);
  expect(await reduced(BRANCHY, matching(/xor/))).toBe(
    "define void @f(i32 %x) { | entry: | ret void | dead: | %xor = xor i32 %x, 9 | ret void | }",
  );
});

test("a chain is shortened through memory and casts, and ends in a ret", async () => {
  const module = `define void @f(i32 %x, ptr %out) { %slot = alloca i32 | %a = mul i32 %x, 3 | store i32 %a, ptr %slot
    %b = load i32, ptr %slot | %c = zext i32 %b to i64 | %d = trunc i64 %c to i32 | %e = udiv i32 %d, 7
    %f = sitofp i32 %e to float | store float %f, ptr %out | ret void }`;
  const reaches = (value, opcode) =>
    value.opcode === opcode ||
    (value.opcode === "load"
      ? value.pointerOperand.users.filter((user) => user.opcode === "store")
      : (value.operands ?? [])
    ).some((next) => reaches(next, opcode));
  const isFed = (module) =>
    module.functions.some((fn) =>
      fn.instructions.some((inst) => inst.opcode === "udiv" && inst.hasUses && reaches(inst, "mul")),
    );
  expect(await reduced(module, isFed)).toBe(
    "define i32 @f(i32 %x) { | %a = mul i32 %x, 3 | %e = udiv i32 %a, 7 | ret i32 %e | }",
  );
});

test("for a test that runs the program, calls are inlined and constants folded", async () => {
  const module = `define internal i32 @pick(i32 %x) { %c = icmp ugt i32 %x, 5 | br i1 %c, label %a, label %b
    a: %y = mul i32 %x, 7 | ret i32 %y | b: ret i32 1 }
    define i32 @main() { %r = call i32 @pick(i32 6) | ret i32 %r }`;
  const gives42 = (module) => {
    const main = module.getFunction("main");
    return main?.isDeclaration === false && `${interpret(main, [], { maxSteps: 100 }).value}` === "42";
  };
  expect(await reduced(module, gives42)).toBe("define i32 @main() { | ret i32 42 | }");
});

test("functions that nothing calls are joined", async () => {
  const module = `define i8 @f(i8 %x) { %a = sdiv i8 %x, 3 | ret i8 %a } | define i8 @g(i8 %y) { %b = urem i8 %y, 3 | ret i8 %b }`;
  expect(await reduced(module, matching(/sdiv/, /urem/))).toBe(
    "define void @f(i8 %x, i8 %y) { | %b = urem i8 %y, 3 | %a = sdiv i8 %x, 3 | ret void | }",
  );
});

const DEBUG = readFileSync(join(import.meta.dirname, "debug.ll"), "utf8");
const shrunk = async (...patterns) => (await reduce(parseModule(DEBUG), matching(...patterns))).text;

test("debug info goes whole if it can, and else piece by piece", async () => {
  expect(await shrunk(/ shl /)).not.toContain("!");
  const record = await shrunk(/#dbg_value/);
  expect(record.match(/#dbg_value|!llvm.dbg.cu|Debug Info Version|DI\w+Type|DIGlobal/g)).toEqual([
    "#dbg_value",
    "!llvm.dbg.cu",
    "Debug Info Version",
  ]);
  expect((await shrunk(/name: "second"/)).match(/DIGlobalVariable\(name: "\w+"|DICompositeType|define/g)).toEqual([
    'DIGlobalVariable(name: "second"',
  ]);
});
