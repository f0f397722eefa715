// libm, the standard streams and variable arguments, beside the host's C library.

import { interpret } from "sandbox-ir/check";
import { runLli } from "sandbox-ir/llvm";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../test/support/llvm.js";
import { define, valid } from "./support.js";

const run = (text, options) => interpret(valid(text).getFunction("main"), [], options);
const string = (name, text) =>
  `@${name} = constant [${text.length + 1} x i8] c"${text.replaceAll("\n", "\\0A")}\\00"\n`;
const STDIO = `@stdin = external global ptr
@stderr = external global ptr
declare i32 @printf(ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @scanf(ptr, ...)
declare i32 @sscanf(ptr, ptr, ...)
declare i32 @getchar()
declare i32 @ungetc(i32, ptr)
declare i32 @feof(ptr)
declare ptr @fgets(ptr, i32, ptr)
declare i64 @strtol(ptr, ptr, i32)
declare double @strtod(ptr, ptr)
declare ptr @fopen(ptr, ptr)
`;

const SUM = `define double @sum(i32 %n, ...) {
  %list = alloca [32 x i8], align 16
  %copy = alloca [32 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %b = va_arg ptr %list, double
  %c = va_arg ptr %copy, double
  %d = va_arg ptr %list, i64
  %e = trunc i64 %d to i32
  %i = add i32 %a, %e
  %f = sitofp i32 %i to double
  %g = fadd double %b, %c
  %r = fadd double %f, %g
  call void @llvm.va_end.p0(ptr %list)
  ret double %r
}
`;
const summing = (args) =>
  SUM + define("main", "double ()", `%r = call double (i32, ...) @sum(${args}) | ret double %r`);

test.each(["", "x86_64-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-linux-gnu", "riscv64", "i686-linux-gnu"])(
  "va_arg on '%s'",
  (triple) => {
    const layout = triple.startsWith("i686") ? "e-p:32:32" : "e";
    const head = `target triple = "${triple}"\ntarget datalayout = "${layout}"\n`;
    expect(run(head + summing("i32 0, i32 1, double 2.5, i64 10")).text).toBe("double 1.600000e+01");
  },
);

test("va_arg past the last argument is undefined", () => {
  expect(run(summing("i32 0, i32 1")).kind).toBe("undefined-behavior");
});

test("no file can be opened", () => {
  const main = define("main", "ptr ()", "%f = call ptr @fopen(ptr @r, ptr @r) | ret ptr %f");
  expect(run(STDIO + string("r", "r") + main)).toMatchObject({ kind: "unsupported", reason: "a call of @fopen" });
});

test("standard input is read only as far as needed, and an endless word is refused", () => {
  const parts = ["1", "2 3", "4"];
  const main = (format) =>
    STDIO +
    string("f", format) +
    define(
      "main",
      "i32 ()",
      "%p = alloca i32 | call i32 (ptr, ...) @scanf(ptr @f, ptr %p) | %r = load i32, ptr %p | ret i32 %r",
    );
  expect(run(main("%d"), { input: () => Buffer.from(parts.shift()) }).value).toBe(12n);
  expect(parts).toEqual(["4"]);
  expect(run(main("%s"), { input: () => Buffer.alloc(4096, "x") }).kind).toBe("unsupported");
});

test("the limit on memory counts frames and slots", () => {
  const main = define("main", "void ()", "%s = alloca i8 | call void @main() | ret void");
  const { kind, reason, steps } = run(main, { maxMemory: 2 ** 20 });
  expect([kind, reason]).toEqual(["out-of-fuel", "the limit of 1048576 bytes of memory"]);
  expect(steps / 2).toBeLessThan(1024);
});

describeWithLLVM("beside lli", () => {
  function expectSame(text, input = "") {
    const { stdout, stderr, status } = runLli(text, { input });
    const { output, errorOutput, value, reason } = run(text, { input });
    expect([reason, output.split("\n"), errorOutput, Number(value)]).toEqual([
      undefined,
      stdout.split("\n"),
      stderr,
      status,
    ]);
  }

  test("libm", () => {
    const values = ["0.0", "-0.0", "0.5", "-1.0", "1.0", "2.5", "100.0", "0x7FF0000000000000"];
    const unary = `sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p cbrt
        sqrt fabs floor ceil trunc round rint nearbyint`.split(/\s+/);
    const binary = "pow atan2 hypot fmod copysign".split(" ");
    const calls = [
      ...unary.flatMap((name) => values.map((x) => [name, `double ${x}`])),
      ...binary.flatMap((name) =>
        values.flatMap((x) => values.slice(2).map((y) => [name, `double ${x}, double ${y}`])),
      ),
      ["llvm.powi.f64.i32", "double 2.5, i32 -3"],
      ["llvm.exp10.f64", "double 2.5"],
    ];
    // The sign of a NaN is the target's choice.
    const body = calls.map(
      ([name, args], i) => `%r${i} = call double @${name}(${args}) | %n${i} = fcmp uno double %r${i}, 0.0
          %s${i} = select i1 %n${i}, double 777.0, double %r${i} | call i32 (ptr, ...) @printf(ptr @f, i32 ${i}, double %s${i})`,
    );
    const rest = "%l = call i64 @lround(double 2.5) | %e = call float @expf(float 2.0) | %w = fptosi float %e to i32";
    expectSame(`${STDIO}${string("f", "%d %.12g\n")}
        ${unary.map((name) => `declare double @${name}(double)`).join("\n")}
        ${binary.map((name) => `declare double @${name}(double, double)`).join("\n")}
        declare i64 @lround(double)
        declare float @expf(float)
        ${define("main", "i32 ()", `${body.join("|")} | ${rest} | %t = trunc i64 %l to i32 | %r = mul i32 %t, %w | ret i32 %r`)}`);
  });

  test("scanf and the streams", () => {
    const cases = [
      ["%d%d", "12 -7"],
      ["%i %i", "0x1f 017"],
      ["%2d%x", "1234ff"],
      ["%d,%d", "1;2"],
      ["%hhd %*d %hd", "300 5 -2"],
      ["%d", "  "],
      ["%d", "x"],
      ["%f %lf", "1.5e3 -.25"],
      ["%3s%c", " hello"],
      ["%[a-c]%[^,]", "abcde,f"],
      ["%d%%%n", "5% "],
    ];
    const body = cases.map(
      (_, i) => `store i64 0, ptr %a | store i64 0, ptr %b
          %n${i} = call i32 (ptr, ptr, ...) @sscanf(ptr @t${i}, ptr @f${i}, ptr %a, ptr %b)
          %a${i} = load i64, ptr %a | %b${i} = load i64, ptr %b
          call i32 (ptr, ...) @printf(ptr @three, i32 %n${i}, i64 %a${i}, i64 %b${i})`,
    );
    const main = `%a = alloca i64 | %b = alloca i64 | %line = alloca [8 x i8] | ${body.join("|")}
        %in = load ptr, ptr @stdin | %err = load ptr, ptr @stderr
        %c = call i32 @getchar() | call i32 @ungetc(i32 57, ptr %in)
        call i32 (ptr, ...) @scanf(ptr @f0, ptr %a, ptr %b) | %x = load i32, ptr %a
        call ptr @fgets(ptr %line, i32 8, ptr %in) | call ptr @fgets(ptr %line, i32 8, ptr %in)
        %long = call i64 @strtol(ptr @t1, ptr %a, i32 0) | %end = load ptr, ptr %a
        %real = call double @strtod(ptr @t7, ptr null)
        call i32 (ptr, ptr, ...) @fprintf(ptr %err, ptr @mixed, i32 %x, ptr %line, i64 %long, ptr %end, double %real)
        call void (ptr, ...) @log(ptr @mixed, i32 %c, ptr @t0, i64 -1, ptr @t2, double 0.5)
        %last = call ptr @fgets(ptr %line, i32 8, ptr %in) | %eof = call i32 @feof(ptr %in) | ret i32 %eof`;
    const log =
      "%l = alloca [32 x i8], align 16 | call void @llvm.va_start.p0(ptr %l) | call i32 @vprintf(ptr %f, ptr %l) | ret void";
    expectSame(
      `target triple = "${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-gnu"
        ${STDIO}${cases.map(([format, text], i) => string(`f${i}`, format) + string(`t${i}`, text)).join("")}
        ${string("three", "%d %lx %lx\n")}${string("mixed", "%d %s %ld %s %g\n")}
        ${define("log", "internal void (ptr %f, ...)", log)}${define("main", "i32 ()", main)}`,
      "41 2\na long line",
    );
  });
}, ["lli"]);
