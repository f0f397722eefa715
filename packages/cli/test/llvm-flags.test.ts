// The flags and spellings that users bring from LLVM's opt.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM, llvmTool } from "../../../test/support/llvm.js";
import { normalizeTriple } from "../src/opt/target.js";

const command = await buildCommand();
const cwd = scratchFolder();
const opt = (line) => command(["opt", "in.ll", ...line.split(" ")], { cwd });

const PROGRAM = `define void @fill(ptr %p, i64 %n) {
entry:
  %slot = alloca i64
  store i64 %n, ptr %slot
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 7, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @pair(ptr %p) "target-cpu"="znver2" "target-features"="+sse4.2" {
  %q = getelementptr i64, ptr %p, i64 1
  store i64 1, ptr %p
  store i64 2, ptr %q
  ret void
}
declare void @outside()
`;
writeFileSync(join(cwd, "in.ll"), PROGRAM);

describe("opt's flags", () => {
  test("the target picks the cost model", () => {
    const stores = (target) => opt(`-passes=loop-vectorize -mtriple=x86_64 ${target}`).stdout.match(/store <\d+/)[0];
    expect(["-mcpu=corei7", "-mcpu=haswell", "-mattr=avx2"].map(stores)).toEqual(["store <4", "store <8", "store <8"]);
  });

  test("a switch may have a value", () => {
    expect(opt("-S=true -disable-output=0").stdout).toContain("define void @fill");
    const { stdout, stderr } = opt("-passes=sroa -disable-output=1 -print-changed=diff-quiet");
    expect([stdout, stderr]).toEqual(["", expect.stringContaining("IR Changed By sroa")]);
    expect(opt("-S=maybe").stderr).toContain("unknown option '-S=maybe'");
  });

  test("a flag that has no effect gets a warning", () => {
    expect(opt("-passes=dce -cost-model=llc-size").stderr).toContain("there is neither");
    expect(opt("-mcpu=haswell")).toMatchObject({
      stdout: expect.not.stringContaining("haswell"),
      stderr: expect.stringContaining("add -mtriple"),
    });
    expect(opt("-mtriple=x86-64").stderr).toContain("no data layout is known for 'x86-64'");
  });

  test("a forced width and interleave count reach the vectorizer inside default", () => {
    const { stdout, stderr } = opt("-O2 -slp-threshold=1000 -force-vector-width=2 -force-vector-interleave=4");
    expect(stdout.match(/store <2 x i32>/g).length).toBeGreaterThanOrEqual(4);
    expect(stderr.match(/our own 'default'/g)).toHaveLength(1);
    expect(opt("-passes=loop-vectorize -mtriple=x86_64 -force-vector-width=1").stdout).not.toContain("x i32>");
  });

  test("-print-pipeline-passes shows what the flags come to", () => {
    const flags = "-slp-threshold=-5 -force-vector-width=0 -force-vector-interleave=2 -print-pipeline-passes";
    expect(opt(`-passes=function(slp-vectorizer,loop-vectorize) ${flags}`).stdout).toBe(
      "function<vectorize(threshold=-5),loop-vectorize(interleave=2)>\n",
    );
  });

  test("-print-before and -print-after take either name of a pass, and leave out its helpers", () => {
    const flags = "-print-before=sroa,speculate -print-after=slp-vectorizer,simplifycfg -filter-print-funcs=fill";
    const { stderr } = opt(`-passes=speculate<sroa>,loop-vectorize(force),vectorize ${flags}`);
    expect(stderr.match(/(?<=Dump ).*(?= on)|alloca/g)).toEqual([
      "Before speculate",
      "alloca",
      "Before sroa",
      "alloca",
      "After vectorize",
    ]);
  });

  test("-print-changed shows a search as one change", () => {
    const { stderr } = opt("-passes=search<dce,sroa,mem2reg> -print-changed");
    expect(stderr.match(/\*\*\* .* \*\*\*/g)).toEqual(["*** IR Changed By search on @fill ***"]);
  });

  test("-pass-remarks-missed leaves out what was kept", () => {
    const line = "-passes=speculate<sroa>,slp-vectorizer -slp-threshold=100 -mtriple=x86_64 -disable-output";
    const { stderr } = opt(`${line} -pass-remarks-missed=speculate|slp-vectorizer`);
    expect(stderr).toMatch(/^speculate: @pair: #2 reverted/);
    expect(stderr).toMatch(/^vectorize: @pair: #3 reverted/m);
    expect(stderr).not.toMatch(/kept|plan '/);
  });

  test("-opt-bisect-limit=0 stops a pass that makes no attempt", () => {
    expect(opt("-passes=sroa -opt-bisect-limit=0")).toMatchObject({
      stdout: expect.stringContaining("alloca"),
      stderr: expect.stringContaining("sroa: @fill: #1 skipped"),
    });
  });

  test("-llvm-version is the version that opt writes, and the one that verify reads", () => {
    const input = "@up = global double +inf\n";
    expect(command(["opt", "-llvm-version=22"], { input }).stdout).toContain("double 0x7FF0000000000000");
    expect(["22", "23"].map((n) => command(["verify", `-llvm-version=${n}`], { input }).status)).toEqual([1, 0]);
    expect(command(["opt", "-llvm-version=22"], { input: "\ndefine b8 @f(b8 %x) {\n  ret b8 %x\n}" })).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^<stdin>:\d:\d+: error: .*22/),
    });
  });

  test.each([
    ["-passes=gvn", "llvm(gvn) runs it"],
    ["-O2 -passes=dce", "not both"],
    ["-cost-model=llc-sise", "did you mean 'llc-size'?"],
    ["-Oz", "llvm(default<Oz>)"],
    ["-passes=dce -print-after=dec", "did you mean 'dce'?"],
    ["-passes=dce -force-vector-width=3", "power of two"],
    ["-mcpu=native", "Name the processor"],
    ["-llvm-version=21", "Give 22 or 23"],
    ["-llvm-version=22 -o out.bc", "is for text"],
  ])("%s is a wrong call", (line, message) => {
    expect(opt(line)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

describeWithLLVM("beside LLVM's opt", () => {
  const theirs = (args, input = PROGRAM) => spawnSync(llvmTool("opt"), args, { input, encoding: "utf8" });
  const fromTarget = (text) => text.slice(text.indexOf("target"));

  test("-mtriple, -mcpu and -mattr write the same module", () => {
    const flags = "-S -mtriple=x86_64-linux-gnu -mcpu=skx -mattr=+avx,FMA -mattr=-bmi";
    expect(fromTarget(opt(flags).stdout)).toBe(fromTarget(theirs(flags.split(" ")).stdout));
  });

  test.each(
    `x86_64 x86_64-- x86_64-pc_linux aarch64--linux-gnu arm-none-eabi x86_64-w64-mingw32 i686-pc-win32 x86_64-windows
      wasm32-wasi riscv64-elf x86_64-darwin aarch64-none-linux-gnu x86_64-windows-gnu x86_64-pc-gnu`.split(/\s+/),
  )("the triple %s is completed in the same way", (triple) => {
    expect(theirs(["-S", `-mtriple=${triple}`], "").stdout).toContain(`triple = "${normalizeTriple(triple)}"`);
  });

  test("the printers of loops and dominators write its lines", () => {
    const passes = "function(print<loops>,print<domtree>)";
    let ours = "";
    runPipeline(parseModule(PROGRAM), passes, { print: (text) => (ours += text) });
    const { stderr } = theirs(["-disable-output", `-passes=${passes}`]);
    expect(ours).toBe(stderr.replace(/^(===|Inorder).*\n| \{.*| $/gm, ""));
  });

  test("each of its parameters of a pass that we have is taken, or refused with the way to LLVM's own", () => {
    const ours = "early-cse|instcombine|licm|loop-rotate|loop-unroll|loop-vectorize|simplifycfg|sroa|inline|default";
    const listed = [...theirs(["-print-passes"]).stdout.matchAll(new RegExp(`^  (${ours})<(.*)>$`, "gm"))];
    expect(listed).toHaveLength(10);
    for (const [, name, parameters] of listed) {
      for (const parameter of parameters.split(";")) {
        const pipeline = `${name}<${parameter.replace("=N", "=2")}>`;
        try {
          runPipeline(parseModule(""), pipeline);
        } catch (error) {
          expect(error.message).toContain(`llvm(${pipeline})`);
        }
      }
    }
  });
}, ["opt"]);

describeWithLLVM("LLVM as move and judge", () => {
  const TARGET = "-mtriple=x86_64-linux-gnu";

  test("vector code is kept for its cycles, and reverted for its size", () => {
    const isKept = (model) =>
      opt(`-passes=speculate<loop-vectorize> -cost-model=${model} ${TARGET}`).stdout.includes("x i32>");
    expect(["llvm-mca", "llc-size"].map(isKept)).toEqual([true, false]);
  });

  test("a search takes LLVM's passes as moves", () => {
    const input = `define i32 @f(i32 %x) {
      %slot = alloca i32
      store i32 %x, ptr %slot
      %y = load i32, ptr %slot
      ret i32 %y
    }`;
    const passes = "-passes=search(depth=1)<dce,llvm(function(sroa,instcombine<no-verify-fixpoint>))>";
    const args = ["opt", passes, "-cost-model=llc-size", "-pass-remarks=search", TARGET];
    const { status, stdout, stderr } = command(args, { input });
    expect(stderr).toMatch(/@f: #1 kept: llvm\(function\(sroa,.*\(cost \d+ -> \d+\)/);
    expect([status, stdout]).toEqual([0, expect.stringContaining("ret i32 %x")]);
  });
}, ["opt", "llc", "llvm-mca"]);
