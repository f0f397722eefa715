import { checkRefinement, formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { describe, expect, test } from "vitest";
import { define, pair, valid } from "./support.js";

const CALLEES = `declare void @use(ptr)
declare i32 @get()
declare void @take(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @aside() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @local(ptr) memory(argmem: readwrite) nounwind willreturn
declare ptr @malloc(i64)
declare double @erfc(double)
declare i32 @putchar(i32)
@g = global i32 0
`;
const X = "i32 (i32 %x)";
const XY = "i32 (i32 %x, i32 %y)";
const P = "i32 (ptr %p)";
const PQ = "i32 (ptr %p, ptr %q)";
const F = "float (float %x, float %y, float %z)";
const LOAD_FIRST = "%v = load i32, ptr %p | store i32 1, ptr %q | ret i32 %v";
const STORE_FIRST = "store i32 1, ptr %q | %v = load i32, ptr %p | ret i32 %v";
const LOAD = "%v = load i32, ptr %p | ret i32 %v";

// The name, the verdict of testing, that of the solver, and the pair.
const CASES = [
  ["mul to shl", "tested", "proved", X, "%r = mul i32 %x, 8 | ret i32 %r", "%r = shl i32 %x, 3 | ret i32 %r"],
  ["an added nsw", "wrong", "wrong", XY, "%r = add i32 %x, %y | ret i32 %r", "%r = add nsw i32 %x, %y | ret i32 %r"],
  [
    "one value in four billion",
    "tested",
    "wrong",
    X,
    "%m = mul i32 %x, 40503 | %c = icmp ne i32 %m, 123456789 | %r = zext i1 %c to i32 | ret i32 %r",
    "%f = and i32 %x, 0 | %r = or i32 %f, 1 | ret i32 %r",
  ],
  ["an added noundef", "wrong", "wrong", [X, "i32 (i32 noundef %x)"], "ret i32 %x", "ret i32 %x"],
  [
    "a range that is used",
    "tested",
    "proved",
    "i32 (i32 range(i32 0, 8) %x)",
    "%r = and i32 %x, 7 | ret i32 %r",
    "ret i32 %x",
  ],
  [
    "a dropped freeze",
    "wrong",
    "wrong",
    X,
    "%f = freeze i32 %x | %r = add i32 %f, 1 | ret i32 %r",
    "%r = add i32 %x, 1 | ret i32 %r",
  ],
  [
    "a dropped freeze before a shift",
    "unknown",
    "wrong",
    X,
    "%f = freeze i32 %x | %r = lshr i32 %f, 1 | ret i32 %r",
    "%r = lshr i32 %x, 1 | ret i32 %r",
  ],
  ["a value for a freeze", "tested", "proved", "i32 ()", "%r = freeze i32 poison | ret i32 %r", "ret i32 77"],
  [
    "a freeze used twice",
    "wrong",
    "wrong",
    "i4 ()",
    "%f = freeze i4 poison | %r = add i4 %f, %f | ret i4 %r",
    "ret i4 3",
  ],
  ["a value for undef", "tested", "proved", "i32 ()", "ret i32 undef", "ret i32 77"],
  ["undef for a value", "unknown", "unknown", "i32 ()", "ret i32 77", "ret i32 undef"],
  ["arithmetic on undef", "unknown", "unknown", "i32 ()", "%r = or i32 undef, 1 | ret i32 %r", "ret i32 3"],
  ["undef for a frozen undef", "unknown", "unknown", "i32 ()", "%r = freeze i32 undef | ret i32 %r", "ret i32 undef"],
  [
    "uninitialised memory",
    "unknown",
    "unknown",
    "i32 ()",
    "%p = alloca i32 | store i8 1, ptr %p | %v = load i32, ptr %p | ret i32 %v",
    "ret i32 257",
  ],
  ["a NaN's payload", "tested", "proved", F, "%r = fadd float %x, -0.0 | ret float %r", "ret float %x"],
  [
    "commuted floats",
    "tested",
    "proved",
    F,
    "%r = fmul float %x, %y | ret float %r",
    "%r = fmul float %y, %x | ret float %r",
  ],
  ["a zero's sign", "wrong", "wrong", F, "%r = fadd float %x, 0.0 | ret float %r", "ret float %x"],
  [
    "a zero's sign under nsz",
    "tested",
    "proved",
    "half (half %x)",
    "%r = fadd nsz half %x, 0.0 | ret half %r",
    "ret half %x",
  ],
  [
    "reassociation",
    "wrong",
    null,
    F,
    "%a = fadd float %x, %y | %r = fadd float %a, %z | ret float %r",
    "%a = fadd float %y, %z | %r = fadd float %x, %a | ret float %r",
  ],
  [
    "reassociation under fast",
    "tested",
    "unknown",
    F,
    "%a = fadd fast float %x, %y | %r = fadd fast float %a, %z | ret float %r",
    "%a = fadd fast float %y, %z | %r = fadd fast float %x, %a | ret float %r",
  ],
  ["a load past a store", "wrong", "wrong", PQ, LOAD_FIRST, STORE_FIRST],
  ["a load past a noalias store", "tested", "proved", "i32 (ptr noalias %p, ptr %q)", LOAD_FIRST, STORE_FIRST],
  [
    "a load past a store to a global",
    "wrong",
    "wrong",
    P,
    LOAD_FIRST.replace("%q", "@g"),
    STORE_FIRST.replace("%q", "@g"),
  ],
  [
    "a load past a store, with inferred attributes",
    "wrong",
    "wrong",
    "i32 (ptr readonly %p, ptr writeonly %q) memory(argmem: readwrite)",
    LOAD_FIRST,
    STORE_FIRST,
  ],
  ["a dropped store", "wrong", "wrong", PQ, LOAD_FIRST, LOAD],
  [
    "a widened load",
    "wrong",
    "wrong",
    P,
    LOAD,
    "%w = load i64, ptr %p, align 4 | %v = trunc i64 %w to i32 | ret i32 %v",
  ],
  ["a raised alignment", "wrong", "wrong", P, LOAD, LOAD.replace("%p", "%p, align 16")],
  ["a store that is new", "wrong", "wrong", P, LOAD, "%v = load i32, ptr %p | store i32 %v, ptr %p | ret i32 %v"],
  ["a speculated load", "wrong", "wrong", P, "ret i32 0", "%v = load i32, ptr %p | ret i32 0"],
  [
    "a dereferenceable load",
    "tested",
    "proved",
    "i32 (ptr align 4 dereferenceable(4) %p)",
    "ret i32 0",
    "%v = load i32, ptr %p | ret i32 0",
  ],
  ["a false memory attribute", "wrong", "wrong", [P, `${P} memory(none)`], LOAD, LOAD],
  [
    "an added inbounds",
    "wrong",
    "wrong",
    "ptr (ptr %p)",
    "%q = getelementptr i8, ptr %p, i64 9 | ret ptr %q",
    "%q = getelementptr inbounds i8, ptr %p, i64 9 | ret ptr %q",
  ],
  [
    "two stores as one vector",
    "tested",
    "proved",
    "void (ptr %p, i16 %x)",
    "store i16 %x, ptr %p | %q = getelementptr inbounds i16, ptr %p, i64 1 | store i16 7, ptr %q | ret void",
    "%v = insertelement <2 x i16> <i16 poison, i16 7>, i16 %x, i32 0 | store <2 x i16> %v, ptr %p, align 2 | ret void",
  ],
  [
    "a copy as a number, which could be a pointer",
    "tested",
    "unknown",
    "void (ptr %p, ptr %q)",
    "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 false) | ret void",
    "%v = load i8, ptr %p | store i8 %v, ptr %q | ret void",
  ],
  [
    "a promoted alloca",
    "tested",
    "proved",
    X,
    "%p = alloca i32 | store i32 %x, ptr %p | %v = load i32, ptr %p | ret i32 %v",
    "ret i32 %x",
  ],
  [
    "pointers in memory",
    "wrong",
    "unknown",
    P,
    "%q = load ptr, ptr %p | %v = load i32, ptr %q | ret i32 %v",
    "%q = load ptr, ptr %p | ret i32 0",
  ],
  ["a dropped volatile load", "wrong", "unknown", P, "%v = load volatile i32, ptr %p | ret i32 0", "ret i32 0"],
  [
    "a load past a call",
    "wrong",
    "unknown",
    P,
    `call void @use(ptr %p) | ${LOAD}`,
    "%v = load i32, ptr %p | call void @use(ptr %p) | ret i32 %v",
  ],
  [
    "a store past a call",
    "wrong",
    "unknown",
    P,
    "store i32 1, ptr @g | call void @take(i32 0) | store i32 2, ptr @g | ret i32 0",
    "call void @take(i32 0) | store i32 2, ptr @g | ret i32 0",
  ],
  [
    "a load past a call that cannot write it",
    "tested",
    "unknown",
    P,
    `call void @aside() | ${LOAD}`,
    "%v = load i32, ptr %p | call void @aside() | ret i32 %v",
  ],
  [
    "merged calls",
    "wrong",
    "unknown",
    X,
    "%a = call i32 @get() | %b = call i32 @get() | ret i32 %b",
    "%a = call i32 @get() | ret i32 %a",
  ],
  [
    "merged pure calls",
    "tested",
    "unknown",
    X,
    "%a = call i32 @pure(i32 %x) | %b = call i32 @pure(i32 %x) | ret i32 %b",
    "%a = call i32 @pure(i32 %x) | ret i32 %a",
  ],
  [
    "calls that may be reordered",
    "unknown",
    "unknown",
    P,
    "call void @aside() | call void @local(ptr %p) | ret i32 0",
    "call void @local(ptr %p) | call void @aside() | ret i32 0",
  ],
  [
    "a library function",
    "unknown",
    "unknown",
    "double ()",
    "%r = call double @erfc(double 0.0) | ret double %r",
    "ret double 1.0",
  ],
  [
    "an intrinsic that is not modelled",
    "unknown",
    "unknown",
    "double ()",
    "%r = call double @llvm.canonicalize.f64(double 1.0) | ret double %r",
    "ret double 1.0",
  ],
  [
    "a heap block that escapes",
    "wrong",
    "unknown",
    P,
    ...[1, 2].map((n) => `%b = call ptr @malloc(i64 1) | store i8 ${n}, ptr %b | store ptr %b, ptr %p | ret i32 0`),
  ],
  [
    "other output",
    "wrong",
    "unknown",
    X,
    "%r = call i32 @putchar(i32 65) | ret i32 0",
    "%r = call i32 @putchar(i32 66) | ret i32 0",
  ],
  ["a dropped trap", "wrong", "wrong", "void ()", "call void @llvm.trap() | ret void", "ret void"],
  [
    "a store before a trap",
    "tested",
    "proved",
    P,
    "store i32 1, ptr %p | call void @llvm.trap() | unreachable",
    "call void @llvm.trap() | ret i32 0",
  ],
  ["a target that never ends", "unknown", "unknown", "void ()", "ret void", "br label %a | a: br label %a"],
];

describe.each(CASES)("%s", (_, byTesting, byProof, signature, source, target) => {
  const functions = () => pair(signature, source, target, CALLEES);
  test(`is ${byTesting} by testing`, () => {
    const result = testRefinement(...functions(), { inputs: 300 });
    expect(result.verdict, formatVerdict(result)).toBe(byTesting);
  });
  if (byProof === null) return;
  test(`is ${byProof} by proof`, async () => {
    const result = await proveRefinement(...functions(), { timeout: 60_000 });
    expect(result.verdict, formatVerdict(result)).toBe(byProof);
  }, 90_000);
});

test("a counterexample is small, and the same for the same seed", () => {
  const functions = pair(XY, "%r = sdiv i32 %x, 4 | ret i32 %r", "%r = ashr i32 %x, 2 | ret i32 %r");
  const result = testRefinement(...functions, { seed: 5 });
  expect(formatVerdict(result)).toBe(
    "wrong: the result differs\n  %x = i32 -1\n  %y = i32 0\n  source: returns i32 0\n  target: returns i32 -1",
  );
  expect(testRefinement(...functions, { seed: 5 })).toEqual(result);
});

test("tested counts the inputs on which the source is defined", () => {
  const body = "%r = udiv i4 1, %x | ret i4 %r";
  expect(testRefinement(...pair("i4 (i4 %x)", body, body))).toEqual({
    verdict: "tested",
    inputs: 15,
    exhaustive: true,
  });
  expect(testRefinement(...pair(X, "unreachable", "ret i32 0")).reason).toMatch(/undefined on every input/);
});

test("functions of different types are unknown", async () => {
  const result = await checkRefinement(...pair([X, XY], "ret i32 0", "ret i32 0"));
  expect(result).toEqual({ verdict: "unknown", reason: "the types differ: i32 (i32) and i32 (i32, i32)" });
});

test("globals of two modules match by name, and constants by their contents", () => {
  const reading = (value) =>
    valid(`@c = constant i32 ${value}\n${define("f", "i32 ()", LOAD.replace("%p", "@c"))}`).functions[0];
  expect([1, 2].map((value) => testRefinement(reading(1), reading(value)).verdict)).toEqual(["tested", "wrong"]);
});

test("a proof that runs out of time leaves the verdict at tested", async () => {
  const rebuilt =
    "%q = udiv i64 %x, %y | %r = urem i64 %x, %y | %m = mul i64 %q, %y | %s = add i64 %m, %r | ret i64 %s";
  const result = await checkRefinement(...pair("i64 (i64 %x, i64 %y)", rebuilt, "ret i64 %x"), { timeout: 50 });
  expect(result).toMatchObject({ verdict: "tested", reason: "the solver found no answer within 50 ms" });
}, 60_000);
