import { interpret } from "sandbox-ir/check";
import { runLli } from "sandbox-ir/llvm";
import { describe, expect, test } from "vitest";
import { describeWithLLVM } from "../../../test/support/llvm.js";
import { define, valid } from "./support.js";

const vector = (type, ...lanes) => `<${lanes.length} x ${type}> <${lanes.map((lane) => `${type} ${lane}`).join(", ")}>`;
const bytes = (...lanes) => vector("i8", ...lanes);
const mask = (...lanes) => vector("i1", ...lanes);
const V = "<4 x i8>";
const [A, B, M] = [bytes(1, 2, 3, 4), bytes(5, 6, 7, 8), mask(0, 1, 0, 1)];
const MEMORY = "@m = global [4 x i8] [i8 11, i8 12, i8 13, i8 14], align 4\n";
const POINTERS = `%p = getelementptr i8, ptr @m, ${vector("i64", 9, 2, 9, 0)}`;
const stored = (call) => `${call} | %r = load ${V}, ptr @m`;
const widened = (call) => `%m = call <4 x i1> ${call} | %r = zext <4 x i1> %m to ${V}`;
const splat = (call) => `%s = call i8 ${call} | %r = insertelement ${V} zeroinitializer, i8 %s, i32 0`;
const AT_2 = "ptr getelementptr (i8, ptr @m, i64 2)";

const CASES = [
  [`%r = call ${V} @llvm.masked.load(ptr align 4 @m, ${M}, ${A})`, [1, 12, 3, 14]],
  [`%r = call ${V} @llvm.masked.load(${AT_2}, ${mask(1, 1, 0, 0)}, ${A})`, [13, 14, 3, 4]],
  [stored(`call void @llvm.masked.store(${A}, ptr @m, ${M})`), [11, 2, 13, 4]],
  [`${POINTERS} | %r = call ${V} @llvm.masked.gather(<4 x ptr> %p, ${M}, ${A})`, [1, 13, 3, 11]],
  [stored(`${POINTERS} | call void @llvm.masked.scatter(${A}, <4 x ptr> %p, ${M})`), [4, 12, 2, 14]],
  [stored(`call void @llvm.masked.scatter(${A}, <4 x ptr> splat (ptr @m), ${M})`), [4, 12, 13, 14]],
  [`%r = call ${V} @llvm.masked.expandload(ptr @m, ${M}, ${A})`, [1, 11, 3, 12]],
  [stored(`call void @llvm.masked.compressstore(${A}, ptr @m, ${M})`), [2, 4, 13, 14]],
  [`%r = call ${V} @llvm.experimental.vector.compress(${A}, ${M}, ${B})`, [2, 4, 7, 8]],
  [widened("@llvm.get.active.lane.mask(i8 3, i8 5)"), [1, 1, 0, 0]],
  [widened("@llvm.get.active.lane.mask(i8 254, i8 255)"), [1, 0, 0, 0]],
  [widened(`@llvm.loop.dependence.war.mask(ptr @m, ${AT_2}, i64 1)`), [1, 1, 0, 0]],
  [widened(`@llvm.loop.dependence.war.mask(${AT_2}, ptr @m, i64 1)`), [1, 1, 1, 1]],
  [widened(`@llvm.loop.dependence.raw.mask(${AT_2}, ptr @m, i64 1)`), [1, 1, 0, 0]],
  [splat(`@llvm.experimental.cttz.elts(${M}, i1 true)`), [1, 0, 0, 0]],
  [splat(`@llvm.experimental.cttz.elts(${mask(0, 0, 0, 0)}, i1 false)`), [4, 0, 0, 0]],
  [splat(`@llvm.experimental.vector.extract.last.active(${A}, ${mask(1, 0, 1, 0)}, i8 9)`), [3, 0, 0, 0]],
  [`%r = call ${V} @llvm.stepvector()`, [0, 1, 2, 3]],
  [`%r = call ${V} @llvm.vector.reverse(${A})`, [4, 3, 2, 1]],
  [`%r = call ${V} @llvm.vector.splice.left(${A}, ${B}, i32 1)`, [2, 3, 4, 5]],
  [`%r = call ${V} @llvm.vector.splice.right(${A}, ${B}, i32 1)`, [4, 5, 6, 7]],
  [`%r = call ${V} @llvm.vector.insert(${A}, ${bytes(8, 9)}, i64 2)`, [1, 2, 8, 9]],
  [
    `%w = call <8 x i8> @llvm.vector.interleave2(${A}, ${B}) | %r = call ${V} @llvm.vector.extract(<8 x i8> %w, i64 4)`,
    [3, 7, 4, 8],
  ],
  [
    `%w = call { ${V}, ${V} } @llvm.vector.deinterleave2(${bytes(1, 2, 3, 4, 5, 6, 7, 8)})
     %r = extractvalue { ${V}, ${V} } %w, 1`,
    [2, 4, 6, 8],
  ],
];

const run = (body) => interpret(valid(define("f", `${V} ()`, `${body} | ret ${V} %r`) + MEMORY).getFunction("f"), []);

describe("vector intrinsics", () => {
  test.each(CASES)("%s", (body, lanes) => {
    expect(run(body)).toMatchObject({ kind: "returned", value: lanes.map(BigInt) });
  });

  test.each([
    [`%r = call ${V} @llvm.masked.load(${AT_2}, ${M}, ${A})`, "outside the object"],
    [`%r = call ${V} @llvm.masked.load(ptr align 4 ${AT_2.slice(4)}, ${mask(1, 0, 0, 0)}, ${A})`, "poison"],
    [stored(`call void @llvm.masked.store(${A}, ptr @m, ${mask(1, "poison", 0, 0)})`), "a lane of the mask is poison"],
  ])("%s is undefined", (body, reason) => {
    expect(run(body)).toMatchObject({ kind: "undefined-behavior", reason: expect.stringContaining(reason) });
  });
});

describe("vector intrinsics of LLVM 23", () => {
  const IDENT = '!llvm.ident = !{!0}\n!0 = !{!"clang version 23.1.0"}';
  const run23 = (body) =>
    interpret(valid(define("f", `${V} ()`, `${body} | ret ${V} %r`) + IDENT).getFunction("f"), []);

  test("a dependence mask takes integers", () => {
    expect(run23(widened("@llvm.loop.dependence.war.mask(i64 8, i64 10, i64 1)")).value).toEqual([1n, 1n, 0n, 0n]);
  });

  test.each(["%n", "5"])("a splice by %s is not guessed at", (offset) => {
    const body = `%n = add i32 0, 1 | %r = call ${V} @llvm.vector.splice.left(${A}, ${B}, i32 ${offset})`;
    expect(run23(body).kind).toBe("unsupported");
  });
});

describeWithLLVM("vector intrinsics under lli", () => {
  test("give the same lanes", () => {
    // LLVM 22 cannot compile these for x86.
    const cases = CASES.filter(([body]) => !body.includes("loop.dependence"));
    const functions = cases.map(([body], i) =>
      define(`f${i}`, `i32 ()`, `${body} | %b = bitcast ${V} %r to i32 | ret i32 %b`),
    );
    const calls = cases.map(
      (_, i) => `store ${bytes(11, 12, 13, 14)}, ptr @m | %r${i} = call i32 @f${i}()
        call i32 (ptr, ...) @printf(ptr @format, i32 %r${i})`,
    );
    const module = valid(`${MEMORY}${functions.join("")}${define("main", "i32 ()", `${calls.join("|")} | ret i32 0`)}
      @format = constant [4 x i8] c"%u\\0A\\00"
      declare i32 @printf(ptr, ...)`);
    const expected = cases.map(([, lanes]) => `${Buffer.from(lanes).readUInt32LE()}\n`);
    expect(runLli(module)).toMatchObject({ stderr: "", stdout: expected.join("") });
  });
});
