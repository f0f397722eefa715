import { formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { pair } from "./support.js";

const REST = `declare void @use(ptr)
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.parallel_accesses", !2}
`;

function expectVerdict(_, expected, reason, signature, source, target) {
  const result = testRefinement(...pair(signature, source, target, REST), { inputs: 150 });
  expect(expected.split(" or "), formatVerdict(result)).toContain(result.verdict);
  expect(result.reason ?? "").toContain(reason);
}

const X = "i32 (i32 %x, ptr %p)";
const either = (body, ...variants) => variants.map(body);
const slot = (stores) => `%s = alloca i32 | ${stores} | %v = load i32, ptr %s | %r = add i32 %x, %v | ret i32 %r`;
const difference = (second) => `%f = freeze i32 %x | %g = freeze i32 %x | %r = sub i32 %f, ${second} | ret i32 %r`;

test.each([
  ["undef for zero", "unknown", "undef", X, ...either((y) => `%r = add i32 %x, ${y} | ret i32 %r`, "0", "undef")],
  ["a slot that is no longer zeroed", "unknown", "undef", X, slot("store i32 0, ptr %s"), slot("")],
  ["a slot that is zeroed in part", "unknown", "undef", X, slot("store i32 0, ptr %s"), slot("store i8 0, ptr %s")],
  ["undef on both sides", "tested", "", X, slot(""), slot("").replace("%x, %v", "%v, %x")],
  [
    "undef that is masked off",
    "tested",
    "",
    X,
    "ret i32 %x",
    "%z = and i32 undef, 0 | %r = or i32 %x, %z | ret i32 %r",
  ],
  ["a freeze that is duplicated", "wrong or unknown", "differs", X, "%f = freeze i32 %x | ret i32 0", difference("%g")],
  ["a freeze that is added", "tested", "", X, "ret i32 0", difference("%f")],
])("%s is %s", expectVerdict);

const P = "i32 (ptr %p, ptr %q)";
const calls = (a, b, second = "%q") => `call void @use(ptr %p) ${a} | call void @use(ptr ${second}) ${b} | ret i32 0`;
const GROUP = ", !invariant.group !{}";
const loadP = (more) => `%a = load i32, ptr %p${more}`;
const loadQ = (more) => `%b = load i32, ptr %q${more}`;
const SUM = "%r = add i32 %a, %b | ret i32 %r";
const loops = (a, b) => `e: | br label %l
  l: | %i = phi i32 [0, %e], [%j, %l] | %j = add i32 %i, 1 | %c = icmp ult i32 %j, 3 | br i1 %c, label %l, label %m${a}
  m: | %k = phi i32 [0, %l], [%n, %m] | %n = add i32 %k, 1 | %d = icmp ult i32 %n, 3 | br i1 %d, label %m, label %o${b}
  o: | ret i32 0`;
const IN_GROUP = ", !llvm.access.group !2";
const parallel = (a, b) => `e: | br label %l | l: | %i = phi i32 [0, %e], [%j, %l] | ${loadP(a)} | ${loadQ(b)}
  %j = add i32 %i, 1 | %c = icmp ult i32 %j, 3 | br i1 %c, label %l, label %o, !llvm.loop !3 | o: | ${SUM}`;
const quotients = (a, b) =>
  `%m = fdiv float %x, %y, !fpmath !{float ${a}} | %r = fdiv float %m, %y, !fpmath !{float ${b}} | ret float %r`;
const F = "float (float %x, float %y, float %z)";

test.each([
  ["a promise on the other call", "unknown", "nofree", P, calls("nofree", ""), calls("", "nofree")],
  [
    "a promise on the other of two equal calls",
    "unknown",
    "nofree",
    P,
    calls("nofree", "", "%p"),
    calls("", "nofree", "%p"),
  ],
  ["a restriction on the other call", "unknown", "convergent", P, calls("convergent", ""), calls("", "convergent")],
  ["a promise that stays", "tested", "", P, calls("nofree", ""), calls("nofree", "cold")],
  [
    "a promise on the other load",
    "unknown",
    "!invariant.group",
    P,
    `${loadP(GROUP)} | ${loadQ("")} | ${SUM}`,
    `${loadQ(GROUP)} | ${loadP("")} | ${SUM}`,
  ],
  [
    "a load that moves with its promise",
    "tested",
    "",
    P,
    `${loadP(GROUP)} | ${loadQ("")} | ${SUM}`,
    `${loadQ("")} | ${loadP(GROUP)} | ${SUM}`,
  ],
  [
    "a promise on the other loop",
    "unknown",
    "mustprogress",
    P,
    loops(", !llvm.loop !0", ""),
    loops("", ", !llvm.loop !0"),
  ],
  [
    "another access in a parallel group",
    "unknown",
    "access.group",
    P,
    parallel(IN_GROUP, ""),
    parallel(IN_GROUP, IN_GROUP),
  ],
  ["an accuracy on the other division", "unknown", "!fpmath", F, quotients("1.0", "2.5"), quotients("2.5", "1.0")],
])("%s is %s", expectVerdict);

test("a proof does not pass a promise that moves between calls of an intrinsic", async () => {
  const body = (a, b) => `%a = call i8 @llvm.smax.i8(i8 ${a} %x, i8 0) | %b = call i8 @llvm.smax.i8(i8 ${b} %x, i8 1)
    %r = add i8 %a, %b | ret i8 %r`;
  const source = body("returned", "");
  const result = await proveRefinement(...pair("i8 (i8 %x)", source, body("", "returned")), { timeout: 60_000 });
  expect(result).toMatchObject({ verdict: "unknown", reason: expect.stringContaining("may move returned") });
}, 90_000);

const hex = (value) =>
  `0x${Buffer.from(Float64Array.of(Math.fround(value)).buffer)
    .reverse()
    .toString("hex")}`;
const [TENTH, NEXT_TO_TENTH, THREE_TENTHS, THIRD] = [0.1, 0.10000001, 3 * Math.fround(0.1), 1 / 3].map(hex);
const scaled = (factor, flags = "reassoc") =>
  `%a = fmul ${flags} float %x, ${factor} | %b = fadd ${flags} float %a, %y | %r = fadd ${flags} float %b, %z | ret float %r`;
const regrouped = (factor, flags = "reassoc") =>
  scaled(factor, flags).replace("%a, %y", "%z, %y").replace("%b, %z", "%b, %a");
const clamped = (limit) =>
  scaled(TENTH).replace(
    "ret float %r",
    `%c = fcmp ogt float %r, ${limit} | %s = select i1 %c, float 0.0, float %r | ret float %s`,
  );
const N = "float (ptr %p, i8 %count)";
/** Combines pairs of elements, with one accumulator or with two. */
const reduction = (op, identity, isSplit) => `e: | %n = and i8 %count, 15 | br label %l
  l: | %i = phi i8 [0, %e], [%j, %l] | %s = phi float [${identity}, %e], [%t, %l] | %u = phi float [${identity}, %e], [%v, %l]
  %g = getelementptr [2 x float], ptr %p, i8 %i | %h = getelementptr float, ptr %g, i8 1
  %a = load float, ptr %g | %b = load float, ptr %h
  %t = ${op} float ${isSplit ? "%s" : "%u"}, %a | %v = ${op} float ${isSplit ? "%u" : "%t"}, %b
  %j = add i8 %i, 1 | %c = icmp ult i8 %j, %n | br i1 %c, label %l, label %o
  o: | %r = ${op} float %v, ${isSplit ? "%t" : identity} | ret float %r`;
const split = (op, identity) => [N, reduction(op, identity, false), reduction(op, identity, true)];

test.each([
  ["a regrouped sum", "tested", "", F, scaled(TENTH), regrouped(TENTH)],
  ["a factor that is one unit off", "unknown", "fast-math", F, scaled(TENTH), regrouped(NEXT_TO_TENTH)],
  ["an error on large values only", "unknown", "fast-math", F, clamped("50.0"), clamped("5000.0")],
  [
    "a sum regrouped under contract alone",
    "unknown",
    "fast-math",
    F,
    scaled(TENTH, "contract"),
    regrouped(TENTH, "contract"),
  ],
  [
    "a contracted product",
    "tested",
    "",
    F,
    "%a = fmul contract float %x, %y | %r = fadd contract float %a, %z | ret float %r",
    "%r = call contract float @llvm.fma.f32(float %x, float %y, float %z) | ret float %r",
  ],
  [
    "folded factors",
    "tested",
    "",
    F,
    `%a = fmul reassoc float %x, ${TENTH} | %r = fmul reassoc float %a, 3.0 | ret float %r`,
    `%r = fmul reassoc float %x, ${THREE_TENTHS} | ret float %r`,
  ],
  [
    "a reciprocal",
    "tested",
    "",
    F,
    "%r = fdiv arcp float %x, 3.0 | ret float %r",
    `%r = fmul arcp float %x, ${THIRD} | ret float %r`,
  ],
  ["a split sum", "tested", "", ...split("fadd reassoc", "-0.0")],
  ["a split product", "tested", "", ...split("fmul reassoc", "1.0")],
  ["a split fast sum", "tested", "", ...split("fadd fast", "0.0")],
  ["a split fast product", "tested", "", ...split("fmul fast", "1.0")],
])("%s is %s", expectVerdict);
