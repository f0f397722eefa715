// What callees, devices and other threads can see and do, and what relaxed arithmetic allows.

import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { define, pair, valid } from "./support.js";

const REST = `declare void @use(ptr)
declare void @look(ptr captures(none))
declare void @run()
declare void @aside() memory(inaccessiblemem: readwrite)
declare void @leaf() nocallback
declare void @cleanup() nounwind
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare noalias ptr @fresh()
declare ptr @malloc(i64)
declare double @sqrt(double)
declare double @sin(double)
declare i32 @personality(...)
declare extern_weak void @optional()
@state = internal global i32 0
@A = external constant ptr
@B = external constant ptr
define i32 @state.get() {
  %v = load i32, ptr @state
  ret i32 %v
}
define void @fill(ptr %p) {
  store i32 1, ptr %p
  ret void
}
`;
const P = "i32 (ptr %p, i32 %x)";
const THROWING = `${P} personality ptr @personality`;
const F = "float (float %x, float %y, float %z)";
const either = (make, ...parts) => parts.map(make);
const SLOT = "%s = alloca i32 | store i32 0, ptr %s";
const catching = (clauses, body = "ret i32 1") =>
  `invoke void @run() to label %ok unwind label %pad | ok: ret i32 0 | pad: %e = landingpad { ptr, i32 } ${clauses} | ${body}`;
const RESUME = "call void @cleanup() | resume { ptr, i32 } %e";
const sum = (flags, a, b, c) =>
  `%t = fadd ${flags} float ${a}, ${b} | %r = fadd ${flags} float %t, ${c} | ret float %r`;
const THIRDS = "%a = fdiv float %x, 3.0 | %b = fdiv float %y, 7.0 | %c = fdiv float %z, 9.0 | ";

test.each([
  [
    "a store to a slot that no callee kept",
    "tested",
    P,
    ...either(
      (store) => `${SLOT} | call void @look(ptr %s) | ${store} | call void @run() | ret i32 0`,
      "store i32 1, ptr %s",
      "",
    ),
  ],
  [
    "a load from a slot that a callee kept",
    "wrong",
    P,
    ...either(
      (value) =>
        `${SLOT} | call void @use(ptr %s) | store i32 1, ptr %s | call void @run() | %v = load i32, ptr %s | ret i32 ${value}`,
      "%v",
      "1",
    ),
  ],
  [
    "a slot that escapes through memory",
    "wrong",
    P,
    ...either(
      (n) =>
        `${SLOT} | store i32 ${n}, ptr %s | store ptr %s, ptr %p | call void @run() | store ptr null, ptr %p | ret i32 0`,
      1,
      2,
    ),
  ],
  [
    "a pointer to another part of a slot",
    "unknown",
    P,
    ...either(
      (n) =>
        `%s = alloca i64 | %t = alloca ptr | %e = getelementptr i8, ptr %s, i64 ${n} | store ptr %e, ptr %t | call void @use(ptr %t) | ret i32 0`,
      0,
      4,
    ),
  ],
  [
    "a noalias argument that a callee kept",
    "wrong",
    "i32 (ptr noalias %p)",
    ...either(
      (n) => `call void @use(ptr %p) | store i32 ${n}, ptr %p | call void @run() | store i32 0, ptr %p | ret i32 0`,
      1,
      2,
    ),
  ],
  [
    "a private variable across a call",
    "wrong",
    P,
    ...either(
      (v) => `store i32 1, ptr @state | call void @run() | %v = load i32, ptr @state | ret i32 ${v}`,
      "%v",
      "1",
    ),
  ],
  [
    "the same across a nocallback call",
    "tested",
    P,
    ...either(
      (v) => `store i32 1, ptr @state | call void @leaf() | %v = load i32, ptr @state | ret i32 ${v}`,
      "%v",
      "1",
    ),
  ],
  [
    "a fresh block that nothing reaches",
    "tested",
    P,
    ...either((n) => `%b = call ptr @fresh() | store i8 ${n}, ptr %b | ret i32 0`, 1, 2),
  ],
  [
    "a fresh block that is stored",
    "wrong",
    P,
    ...either((n) => `%b = call ptr @fresh() | store i8 ${n}, ptr %b | store ptr %b, ptr %p | ret i32 0`, 1, 2),
  ],
  [
    "a heap block that a callee kept",
    "wrong",
    P,
    ...either((n) => `%b = call ptr @malloc(i64 1) | call void @use(ptr %b) | store i8 ${n}, ptr %b | ret i32 0`, 1, 2),
  ],
  [
    "a reading call past a store",
    "wrong",
    P,
    "store i32 %x, ptr %p | %v = call i32 @peek(ptr %p) | ret i32 %v",
    "%v = call i32 @peek(ptr %p) | store i32 %x, ptr %p | ret i32 %v",
  ],
  [
    "merged reading calls",
    "tested",
    P,
    "store i32 %x, ptr %p | %u = call i32 @peek(ptr %p) | %v = call i32 @peek(ptr %p) | ret i32 %v",
    "store i32 %x, ptr %p | %v = call i32 @peek(ptr %p) | ret i32 %v",
  ],
  ["a speculated reading call", "unknown", P, "ret i32 0", "%v = call i32 @peek(ptr %p) | ret i32 0"],
  [
    "a division before a call that may exit",
    "wrong",
    `${P} nounwind`,
    "call void @cleanup() | %v = udiv i32 1, %x | ret i32 %v",
    "%v = udiv i32 1, %x | call void @cleanup() | ret i32 %v",
  ],
  [
    "a tail call of a body with a slot",
    "wrong",
    P,
    ...either((tail) => `${SLOT} | ${tail} call void @fill(ptr %s) | ret i32 0`, "", "tail"),
  ],
  [
    "calls in another order, of which one may not return",
    "unknown",
    P,
    "call void @aside() | call void @run() | ret i32 0",
    "call void @run() | call void @aside() | ret i32 0",
  ],
  ["a dropped malloc", "tested", P, "call ptr @malloc(i64 1) | ret i32 0", "ret i32 0"],
  ["the same without builtins", "unknown", `${P} "no-builtins"`, "call ptr @malloc(i64 1) | ret i32 0", "ret i32 0"],
  ["a weak function's address", "wrong", "i1 ()", "%r = icmp ne ptr @optional, null | ret i1 %r", "ret i1 true"],
  [
    "a forwarded volatile load",
    "wrong",
    P,
    ...either((v) => `store volatile i32 1, ptr %p | %v = load volatile i32, ptr %p | ret i32 ${v}`, "%v", "1"),
  ],
  [
    "a volatile store to a slot",
    "wrong",
    P,
    ...either((volatile) => `${SLOT} | store ${volatile} i32 1, ptr %s | ret i32 0`, "volatile", ""),
  ],
  [
    "a volatile memset",
    "wrong",
    P,
    ...either((on) => `call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 ${on}) | ret i32 0`, true, false),
  ],
  [
    "arithmetic around atomics",
    "tested",
    P,
    ...either(
      (twice) => `%a = atomicrmw add ptr %p, i32 1 seq_cst | fence acquire | %r = ${twice} | ret i32 %r`,
      "mul i32 %a, 2",
      "shl i32 %a, 1",
    ),
  ],
  [
    "a weaker ordering",
    "unknown",
    P,
    ...either((order) => `%v = load atomic i32, ptr %p ${order}, align 4 | ret i32 %v`, "acquire", "monotonic"),
  ],
  [
    "a store past a release",
    "unknown",
    P,
    "store i32 1, ptr %p | fence release | ret i32 0",
    "fence release | store i32 1, ptr %p | ret i32 0",
  ],
  [
    "a landing pad that is kept",
    "tested",
    THROWING,
    catching("cleanup", RESUME),
    catching("cleanup", `%u = add i32 %x, 1 | ${RESUME}`),
  ],
  [
    "a landing pad that only resumes",
    "tested",
    THROWING,
    catching("cleanup", "resume { ptr, i32 } %e"),
    "call void @run() | ret i32 0",
  ],
  [
    "another result from a handler",
    "wrong",
    THROWING,
    catching("catch ptr null"),
    catching("catch ptr null", "ret i32 2"),
  ],
  ["another caught type", "wrong", THROWING, catching("catch ptr @A"), catching("catch ptr @B")],
  ["a cleanup that became a catch", "wrong", THROWING, catching("cleanup", RESUME), catching("catch ptr @A", RESUME)],
  [
    "sqrt without errno",
    "unknown",
    "double (double %x)",
    ...either((name) => `%r = call double @${name}(double %x) | ret double %r`, "sqrt", "llvm.sqrt.f64"),
  ],
  [
    "another use of the same sine",
    "wrong",
    "double (double %x)",
    ...either((op) => `%s = call double @sin(double %x) | %r = ${op} double %s, 2.0 | ret double %r`, "fadd", "fmul"),
  ],
  [
    "another result after the same assembly",
    "wrong",
    P,
    ...either((n) => `call void asm sideeffect "nop", ""() | ret i32 ${n}`, 1, 2),
  ],
  [
    "other assembly",
    "unknown",
    P,
    ...either((text) => `call void asm sideeffect "${text}", ""() | ret i32 0`, "nop", "pause"),
  ],
  [
    "a regrouped sum that rounds",
    "tested",
    F,
    THIRDS + sum("reassoc", "%a", "%b", "%c"),
    THIRDS + sum("reassoc", "%c", "%b", "%a"),
  ],
  ["a regrouped sum with another term", "wrong", F, sum("reassoc", "%x", "%y", "%z"), sum("reassoc", "%z", "%y", "%y")],
  [
    "the same where it rounds",
    "not right",
    F,
    THIRDS + sum("reassoc", "%a", "%b", "%c"),
    THIRDS + sum("reassoc", "%c", "%b", "%b"),
  ],
])("%s is %s", (_, expected, signature, source, target) => {
  const result = testRefinement(...pair(signature, source, target, REST), { inputs: 300 });
  expect(expected === "not right" ? ["wrong", "unknown"] : [expected], formatVerdict(result)).toContain(result.verdict);
});

test("an address that does not fit a narrow pointer gives no counterexample", () => {
  const rebuilt = `%x = ptrtoint ptr %a to i8 | %y = ptrtoint ptr %b to i8 | %d = sub i8 %y, %x
    %c = getelementptr i8, ptr %a, i8 %d | %r = icmp eq ptr %c, null | ret i1 %r`;
  const signature = "i1 (ptr %a, ptr %b)";
  const direct = "%r = icmp samesign eq ptr %b, null | ret i1 %r";
  const text = define("src", signature, rebuilt.replace("icmp", "icmp samesign")) + define("tgt", signature, direct);
  expect(testRefinement(...valid(`target datalayout = "p:8:8:8"\n${text}`).functions).verdict).toBe("tested");
});
