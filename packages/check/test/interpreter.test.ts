import { Interpreter, interpret } from "sandbox-ir/check";
import { runLli } from "sandbox-ir/llvm";
import { describe, expect, test } from "vitest";
import { describeWithLLVM } from "../../../test/support/llvm.js";
import { define, valid } from "./support.js";

const LIBC = `declare ptr @malloc(i64)
declare void @free(ptr)
declare void @exit(i32)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare ptr @fopen(ptr, ptr)
@text = constant [3 x i8] c"hi\\00"
`;

const functionOf = (type, body, rest = "") => valid(define("f", `${type} ()`, body) + LIBC + rest).getFunction("f");
const run = (type, body, rest = "", options = {}) => interpret(functionOf(type, body, rest), [], options);

describe("values", () => {
  test.each([
    ["i8", "%r = add i8 127, 1", "-128"],
    ["i8", "%r = add nsw i8 127, 1", "poison"],
    ["i200", "%r = shl i200 1, 150", `${2n ** 150n}`],
    ["i8", "%r = udiv i8 poison, 3", "poison"],
    ["half", "%r = fadd half 0xH3C00, 0xH3C00", "0xH4000"],
    ["float", "%r = fdiv ninf float 1.0, 0.0", "poison"],
    ["float", "%r = select nnan i1 true, float 0x7FF8000000000000, float 0.0", "poison"],
    ["i8", "%r = select i1 true, i8 1, i8 poison", "1"],
    ["i8", "%r = freeze i8 poison", "0"],
    ["<2 x i8>", "%r = add nuw <2 x i8> <i8 255, i8 1>, splat (i8 1)", "<i8 poison, i8 2>"],
    [
      "<2 x i8>",
      "%r = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 poison>",
      "<i8 4, i8 poison>",
    ],
    ["<2 x i16>", "%r = bitcast <4 x i8> <i8 1, i8 1, i8 poison, i8 0> to <2 x i16>", "<i16 257, i16 poison>"],
    ["i8", "%r = extractelement <2 x i8> <i8 1, i8 2>, i32 2", "poison"],
    [
      "{ i8, [2 x i8] }",
      "%r = insertvalue { i8, [2 x i8] } zeroinitializer, i8 7, 1, 1",
      "{ i8 0, [2 x i8] [i8 0, i8 7] }",
    ],
    ["{ i8, i1 }", "%r = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 16, i8 17)", "{ i8 16, i1 true }"],
    ["i8", "%r = call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> <i8 1, i8 -5, i8 3>)", "-5"],
    ["i8", "%r = call range(i8 0, 3) i8 @llvm.ctpop.i8(i8 7)", "poison"],
    ["ptr", "%r = getelementptr inbounds i8, ptr @text, i64 3", "@text+3"],
    ["ptr", "%r = getelementptr inbounds i8, ptr @text, i64 4", "poison"],
    ["ptr", "%r = getelementptr nuw i8, ptr @text, i64 -1", "poison"],
    ["ptr", "%r = getelementptr i8, ptr @text, i64 -1", "@text-1"],
    ["i8", "%r = load i8, ptr @text, !range !{i8 0, i8 100}", "poison"],
    ["i8", "%p = alloca i8 | %r = load i8, ptr %p", "undef"],
    ["i8", "%p = alloca i8 | call void @llvm.lifetime.end.p0(ptr %p) | %r = load i8, ptr %p", "poison"],
    ["ptr", "%p = alloca ptr | store ptr null, ptr %p | %r = load ptr, ptr %p, !nonnull !{}", "poison"],
    [
      "<2 x i8>",
      "%p = alloca i16 | store <2 x i8> <i8 poison, i8 5>, ptr %p | %r = load <2 x i8>, ptr %p",
      "<i8 poison, i8 5>",
    ],
    ["i16", "%p = alloca i16 | store <2 x i8> <i8 poison, i8 5>, ptr %p | %r = load i16, ptr %p", "poison"],
    ["i8", "%p = alloca i8 | store <4 x i2> <i2 1, i2 0, i2 0, i2 1>, ptr %p | %r = load i8, ptr %p", "65"],
    [
      "i8",
      "%a = ptrtoint ptr @text to i64 | %b = add i64 %a, 1 | %p = inttoptr i64 %b to ptr | %r = load i8, ptr %p",
      "105",
    ],
    [
      "i32",
      "%p = alloca i32 | store i32 5, ptr %p | %o = atomicrmw umax ptr %p, i32 9 seq_cst | %r = load i32, ptr %p",
      "9",
    ],
  ])("%s: %s", (type, body, expected) => {
    expect(run(type, `${body} | ret ${type} %r`)).toMatchObject({ kind: "returned", text: `${type} ${expected}` });
  });

  test("follow the byte order", () => {
    const body = "%p = alloca i32 | store i32 16909060, ptr %p | %r = load i8, ptr %p | ret i8 %r";
    const first = (layout) =>
      interpret(valid(`target datalayout = "${layout}"\n${define("f", "i8 ()", body)}`).functions[0]).value;
    expect([first("e"), first("E")]).toEqual([4n, 1n]);
  });
});

test.each([
  ["%bad = sdiv i8 -128, -1", /overflows/],
  ["%bad = urem i8 1, 0", /by zero/],
  ["%bad = udiv i8 1, poison", /by poison/],
  ["%bad = load i8, ptr null", /no object/],
  ["%p = alloca i16 | %bad = load i32, ptr %p, align 1", /outside the object of 2/],
  ["%p = alloca i64 | %q = getelementptr i8, ptr %p, i64 1 | %bad = load i16, ptr %q, align 2", /not aligned/],
  ["%bad = atomicrmw add ptr @text, i8 1 monotonic", /read-only/],
  ["%p = call ptr @malloc(i64 1) | call void @free(ptr %p) | %bad = load i8, ptr %p", /lifetime/],
  [
    "%p = alloca i8 | call void @llvm.lifetime.end.p0(ptr %p) | %bad = atomicrmw add ptr %p, i8 1 monotonic",
    /lifetime/,
  ],
  [
    "%p = alloca i8 | %bad = atomicrmw add ptr %p, i8 1 monotonic | call void @llvm.lifetime.start.p0(ptr %p)",
    /lifetime/,
  ],
  ["%p = call ptr @dangling() | %bad = load i8, ptr %p", /lifetime/],
  ["%p = alloca i8 | %bad = load i8, ptr %p, !noundef !{}", /is undef/],
  ["%bad = call i32 @puts(ptr noundef nonnull null)", /is poison/],
  ["%bad = call i32 @puts(ptr dereferenceable(4) @text)", /not dereferenceable/],
])("undefined behaviour is reported at its instruction: %s", (body, reason) => {
  const outcome = run("void", `${body} | ret void`, define("dangling", "ptr ()", "%p = alloca i8 | ret ptr %p"));
  expect([outcome.kind, outcome.at.name]).toEqual(["undefined-behavior", "bad"]);
  expect(outcome.reason).toMatch(reason);
});

test.each([
  ["br i1 poison, label %a, label %a | a: ret void", "undefined-behavior"],
  ["unreachable", "undefined-behavior"],
  ["call void @llvm.assume(i1 false) | ret void", "undefined-behavior"],
  ["%p = call ptr @malloc(i64 1) | call void @free(ptr %p) | call void @free(ptr %p) | ret void", "undefined-behavior"],
  ["call void @llvm.trap() | unreachable", "trapped"],
  ["call void @exit(i32 3) | unreachable", "exited"],
  ["%file = call ptr @fopen(ptr @text, ptr @text) | ret void", "unsupported"],
  ["%x = fadd fp128 0xL0, 0xL0 | ret void", "unsupported"],
  ["br label %a | a: br label %a", "out-of-fuel"],
  ["%p = call ptr @malloc(i64 1000000000000) | ret void", "out-of-fuel"],
  ["call void @f() | ret void", "out-of-fuel"],
])("%s ends as %s", (body, kind) => {
  expect(run("void", body, "", { maxSteps: 10_000 }).kind).toBe(kind);
});

const SUM = `define i64 @sum(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %zero, label %more
zero:
  ret i64 0
more:
  %less = sub i64 %n, 1
  %rest = call i64 @sum(i64 %less)
  %all = add i64 %rest, %n
  ret i64 %all
}`;

test("recursion is bounded by the memory limit, not by the host's stack", () => {
  const [sum] = valid(SUM).functions;
  expect(interpret(sum, [50_000]).value).toBe(1250025000n);
  expect(interpret(sum, [50_000], { maxMemory: 100_000 })).toMatchObject({ kind: "out-of-fuel" });
});

test("a run can be stepped and inspected", () => {
  const [sum] = valid(SUM).functions;
  const interpreter = new Interpreter(sum, [2]);
  expect([interpreter.next.name, interpreter.read(sum.getValue("done"))]).toEqual(["done", null]);
  expect(interpreter.step(3)).toBeNull();
  expect(interpreter.read(sum.getValue("less"))).toEqual({ value: 1n, text: "i64 1" });
  interpreter.step();
  expect(interpreter.callers).toEqual([sum.getValue("rest")]);
  expect(interpreter.run()).toEqual({ kind: "returned", value: 3n, text: "i64 3" });
  expect([interpreter.steps, interpreter.next]).toEqual([15, null]);
});

test("a run sees edits, and their revert", () => {
  const [sum] = valid(SUM).functions;
  const all = sum.getValue("all");
  const results = [interpret(sum, [3]).value];
  sum.context.save();
  all.setOperand(1, sum.getValue("less"));
  results.push(interpret(sum, [3]).value);
  sum.context.revert();
  expect([...results, interpret(sum, [3]).value]).toEqual([6n, 3n, 6n]);
});

test("constructors run before main, by priority", () => {
  const digit = (n) =>
    define(
      `c${n}`,
      "void ()",
      `%a = load i32, ptr @g | %b = mul i32 %a, 10 | %c = add i32 %b, ${n} | store i32 %c, ptr @g | ret void`,
    );
  const entry = (n) => `{ i32, ptr, ptr } { i32 ${n}, ptr @c${n}, ptr null }`;
  const module = valid(`@g = global i32 0
    @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [${entry(2)}, ${entry(1)}]
    ${digit(1)}${digit(2)}${define("main", "i32 ()", "%r = load i32, ptr @g | ret i32 %r")}`);
  expect(interpret(module.getFunction("main")).value).toBe(12n);
});

test("wrong arguments are refused", () => {
  const [sum] = valid(SUM).functions;
  expect(() => interpret(sum, [])).toThrow("@sum takes 1 argument(s), but was given 0");
  expect(() => interpret(sum, [1], { maxSteps: 0 })).toThrow("maxSteps must be");
});

describeWithLLVM("libc", () => {
  test("prints what the host's does", () => {
    const integers = ["0", "-7", "255", "-2147483648"].map((value) => `i32 ${value}`);
    const doubles = ["0.0", "-0.5", "2.5", "0.1", "999999.5", "1.0e-5", "1.0e+100", "0x7FF0000000000000", "0x1"];
    const cases = [
      ...["%d", "%5d", "%-5d|", "%+05d", "% .3d", "%.0d", "%u", "%#x", "%#o", "%08X", "%hhd", "%hu"].flatMap((spec) =>
        integers.map((arg) => [spec, arg]),
      ),
      ...["%f", "%.0f", "%#.0f", "%12.3e", "%g", "%.10G", "%-9.2g|", "%+010.1f"].flatMap((spec) =>
        doubles.map((arg) => [spec, `double ${arg}`]),
      ),
      ["%lld %lx", "i64 -9000000000, i64 -1"],
      ["%*d %.*s", "i32 -4, i32 1, i32 1, ptr @text"],
      ["%5s %c %%", "ptr @text, i32 65"],
    ];
    const formats = cases.map(([spec], i) => `@f${i} = constant [${spec.length + 2} x i8] c"${spec}\\0A\\00"`);
    const text = `${LIBC}${formats.join("\n")}
        declare ptr @strcpy(ptr, ptr)
        declare ptr @strcat(ptr, ptr)
        declare ptr @strrchr(ptr, i32)
        declare ptr @memmove(ptr, ptr, i64)
        declare i64 @strlen(ptr)
        declare i32 @putchar(i32)
        define i32 @main() {
          ${cases.map(([, args], i) => `call i32 (ptr, ...) @printf(ptr @f${i}, ${args})`).join("\n")}
          %p = call ptr @malloc(i64 8)
          call ptr @strcpy(ptr %p, ptr @text)
          call ptr @strcat(ptr %p, ptr @text)
          %last = call ptr @strrchr(ptr %p, i32 104)
          call ptr @memmove(ptr %last, ptr %p, i64 5)
          call i32 @puts(ptr %p)
          call i32 @putchar(i32 33)
          %length = call i64 @strlen(ptr %p)
          %status = trunc i64 %length to i32
          ret i32 %status
        }`;
    const expected = runLli(text);
    const { output, value } = interpret(valid(text).getFunction("main"));
    expect(output.split("\n")).toEqual(expected.stdout.split("\n"));
    expect([Number(value), expected.status]).toEqual([6, 6]);
  });
}, ["lli"]);
