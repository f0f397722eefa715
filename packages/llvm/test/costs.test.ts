import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { findTool, llcSize, llvmMca, runLLVMPasses } from "sandbox-ir/llvm";
import { runPipeline, search, searchAsync } from "sandbox-ir/passes";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const scratch = scratchFolder();
afterEach(() => vi.unstubAllEnvs());

const LINUX = "x86_64-unknown-linux-gnu";
const moduleOf = (text, triple = LINUX) => parseModule(`target triple = "${triple}"\n${text.replaceAll(" | ", "\n")}`);
const pricesOf = (cost, module) => cost.price(module.functions.filter((fn) => !fn.isDeclaration).map(cost.sample));

const PARTS = {
  plain: "define i32 @plain(i32 %x) nounwind { %y = add i32 %x, 1 | ret i32 %y }",
  pool: "define double @pool(double %x) nounwind { %y = fmul double %x, 1.1 | %z = fadd double %y, 2.3 | ret double %z }",
  table: `@t = private unnamed_addr constant [4 x i32] [i32 1, i32 5, i32 2, i32 9]
    define i32 @table(i64 %i) nounwind { %p = getelementptr i32, ptr @t, i64 %i | %v = load i32, ptr %p | ret i32 %v }`,
  jumps: `define void @jumps(i32 %x, ptr %p) nounwind {
    switch i32 %x, label %out [${[0, 1, 2, 3, 4].map((i) => `i32 ${i}, label %c${i}`).join(" ")}]
    ${[0, 1, 2, 3, 4].map((i) => `c${i}: store volatile i${8 << (i % 4)} ${i}, ptr %p | br label %out`).join("\n")}
    out: ret void }`,
};

/** What llvm-size says of the code and data in a module's object file. */
function objectSize(module) {
  const object = execFileSync(findTool("llc").path, ["-filetype=obj"], { input: `${module}` });
  const [text, data] = `${execFileSync(findTool("llvm-size").path, ["-"], { input: object })}`.match(/\d+/g);
  return Number(text) + Number(data);
}

/** Puts in llc's place a script that counts its runs. */
function countingLlc(name) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  const script = `#!/bin/sh\n[ "$1" = --version ] || echo >> "${folder}/runs"\nexec "${findTool("llc").path}" "$@"\n`;
  writeFileSync(join(folder, "llc"), script, { mode: 0o755 });
  writeFileSync(join(folder, "runs"), "");
  vi.stubEnv("LLVM_BINDIR", folder);
  return () => readFileSync(join(folder, "runs")).length;
}

describeWithLLVM("llc-size", () => {
  test.each([LINUX, "aarch64-unknown-linux-gnu"])(
    "a batch gives each function its own object's size on %s",
    (triple) => {
      const alone = Object.values(PARTS).map((text) => objectSize(moduleOf(text, triple)));
      expect(pricesOf(llcSize(), moduleOf(Object.values(PARTS).join("\n"), triple))).toEqual(alone);
    },
  );

  test("other object formats are measured too", () => {
    for (const triple of ["arm64-apple-macos", "x86_64-pc-windows-msvc", "i686-unknown-linux-gnu"])
      expect(llcSize().of(moduleOf(PARTS.table, triple))).toBe(objectSize(moduleOf(PARTS.table, triple)));
  });

  test("an unwind entry counts, wherever it is in a batch", () => {
    const functions = ["nounwind", "uwtable", "uwtable cold", "uwtable noinline"].map(
      (attributes, i) => `define void @f${i}() ${attributes} { ret void }`,
    );
    expect(pricesOf(llcSize(), moduleOf(functions.join("\n")))).toEqual([1, 21, 21, 21]);
  });

  test("a constant that another function uses is charged to neither", () => {
    const [own] = pricesOf(llcSize(), moduleOf(PARTS.table));
    const [shared] = pricesOf(llcSize(), moduleOf(`${PARTS.table} | define ptr @other() { ret ptr @t }`));
    expect(own - shared).toBe(16);
  });

  test("prices are remembered by content, and a batch takes one process for each core", async () => {
    const runs = countingLlc("counted");
    const many = (from) =>
      moduleOf(
        Array.from({ length: 300 }, (_, i) => `define i32 @f${i}() nounwind { ret i32 ${from + i} }`).join("\n"),
      );
    const cost = llcSize({ jobs: 2 });
    expect(pricesOf(cost, many(1))).toEqual(Array(300).fill(6));
    expect(runs()).toBe(2);
    expect(cost.of(moduleOf("define i32 @renamed() nounwind { start: ret i32 7 }"))).toBe(6);
    expect(runs()).toBe(2);
    expect(await cost.priceAsync(many(1000).functions.map(cost.sample))).toEqual(Array(300).fill(6));
    expect(runs()).toBe(4);
  });

  test("samples that declare one name differently are not mixed up", () => {
    const texts = ["", "dso_local"].map((how) => `declare ${how} void @g() | define ptr @f() nounwind { ret ptr @g }`);
    const cost = llcSize();
    const sizes = texts.map((text) => objectSize(moduleOf(text)));
    expect(sizes[0]).not.toBe(sizes[1]);
    expect(cost.price(texts.map((text) => cost.sample(moduleOf(text).getFunction("f"))))).toEqual(sizes);
  });

  test("versions of a function whose assembly defines a label are priced in one call", () => {
    const cost = llcSize();
    const texts = ["nop", "nop; nop"].map(
      (code) => `define void @f() nounwind { call void asm "here: ${code}", ""() | ret void }`,
    );
    expect(cost.price(texts.map((text) => cost.sample(moduleOf(text).getFunction("f"))))).toEqual([2, 3]);
  });

  test("a function that reaches into another's frame has a price of its own", () => {
    const [small, large] = ["", "store volatile i32 1, ptr %a"].map((more) =>
      pricesOf(
        llcSize(),
        moduleOf(`define void @parent() { %a = alloca i32 | call void (...) @llvm.localescape(ptr %a) | ${more} | ret void }
          define ptr @f(ptr %fp) { %p = call ptr @llvm.localrecover(ptr @parent, ptr %fp, i32 0) | ret ptr %p }`),
      ),
    );
    expect([small[0] < large[0], small[1] > 0, small[1]]).toEqual([true, true, large[1]]);
  });

  test("a failure names the function, and a slow llc is stopped", async () => {
    const module = moduleOf(`${PARTS.plain} | define void @broken() { call void asm "nonsense", ""() | ret void }`);
    expect(() => llcSize().of(module)).toThrow(/llc rejected @broken:.*nonsense/s);
    const cost = llcSize({ timeout: 1 });
    const samples = [cost.sample(module.getFunction("plain"))];
    expect(() => cost.price(samples)).toThrow(expect.objectContaining({ kind: "timeout" }));
    await expect(cost.priceAsync(samples)).rejects.toMatchObject({ kind: "timeout" });
  });

  test("search takes it, with or without waiting", async () => {
    const text = "define i32 @f(i32 %x) nounwind { %s = alloca i32 | store i32 %x, ptr %s | ret i32 1 }";
    const moves = [{ name: "instcombine", run: (fn) => runLLVMPasses(fn, "instcombine") }];
    for (const run of [search, searchAsync]) {
      const { best } = await run(moduleOf(text).getFunction("f"), { moves, cost: llcSize(), depth: 1 });
      expect(best).toEqual({ moves: ["instcombine"], cost: 6 });
    }
  });
}, ["llc", "llvm-size", "opt"]);

const loop = (name, operation, bound = "%n") => `define void @${name}(ptr noalias %p, i64 %n, i32 %k) {
  entry: br label %loop
  loop: %i = phi i64 [0, %entry], [%next, %loop]
    %q = getelementptr inbounds i32, ptr %p, i64 %i | %v = load i32, ptr %q | %w = ${operation} i32 %v, %k
    store i32 %w, ptr %q | %next = add nuw nsw i64 %i, 1 | %more = icmp ne i64 %next, ${bound}
    br i1 %more, label %loop, label %out
  out: ret void
}\n`;

describeWithLLVM("llvm-mca", () => {
  test.each([LINUX, "aarch64-unknown-linux-gnu", "arm64-apple-macos"])("weighs loops by trip count on %s", (triple) => {
    const module = moduleOf(loop("a", "add", 100) + loop("b", "add", 1000) + loop("c", "sdiv", 100), triple);
    const [short, long, dividing] = pricesOf(llvmMca(), module);
    expect(long / short).toBeGreaterThan(8);
    expect(long / short).toBeLessThan(11);
    expect(dividing).toBeGreaterThan(2 * short);
  });

  test("vector and unrolled loops are priced for the same work as the scalar one", () => {
    const cost = llvmMca();
    const ratioAfter = (edit) => {
      const module = moduleOf(loop("f", "xor"));
      const before = cost.of(module);
      edit(module);
      return cost.of(module) / before;
    };
    const vector = [
      ratioAfter((module) => runLLVMPasses(module, "loop-vectorize,instcombine")),
      ratioAfter((module) => runPipeline(module, "loop-vectorize")),
    ];
    for (const ratio of vector) expect(ratio).toSatisfy((each) => each > 0.1 && each < 0.5);
    const unrolled = ratioAfter((module) => runLLVMPasses(module, "loop-unroll<O3;runtime>"));
    expect(unrolled).toSatisfy((each) => each > 0.5 && each < 1.2);
  });

  test("calls and returns draw no warning", () => {
    const module = moduleOf("declare void @g() | define void @f() { call void @g() | ret void }");
    expect(llvmMca({ onWarning: ({ message }) => expect.unreachable(message) }).of(module)).toBeGreaterThan(0);
  });

  test("a function without instructions is free", () => {
    expect(llvmMca().of(moduleOf("define void @f() { unreachable }"))).toBe(0);
  });
}, ["llc", "llvm-mca", "opt"]);
