// Interchange and unroll-and-jam must keep what a program prints, and revert exactly. PASS_RUNS=20 runs more seeds.

import { IRBuilder, parseModule, printModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import {
  definePass,
  invariantBranches,
  loopProperty,
  runPipeline,
  simplifyLoops,
  unswitchLoop,
  versionLoop,
} from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { randomLoops } from "../../../../test/support/random-loops.js";

const SEEDS = 2 * Number(process.env.PASS_RUNS ?? 1);

/** Runs a pipeline, compares the program's output before and after, and returns the statistics and remarks. */
function checked(module, pipeline, label = "") {
  const run = () => {
    const { kind, output, text, reason } = interpret(module.getFunction("main"), [], { maxSteps: 1e7 });
    return { kind, output, text, reason };
  };
  const [before, expected] = [printModule(module), run()];
  expect(expected.kind).toBe("returned");
  const remarks = [];
  module.context.save();
  const { statistics } = runPipeline(module, pipeline, {
    verifyEach: true,
    instrumentation: [{ remark: ({ message }) => remarks.push(message) }],
  });
  expect(run(), label).toEqual(expected);
  const after = printModule(module);
  module.context.revert();
  expect(printModule(module)).toBe(before);
  return { after, remarks, count: (name) => statistics.find((each) => each.name === name)?.value ?? 0 };
}

/** `for (i = 1; i < 14; i++) if (rows > 1) for (j = 1; j < rows; j++)`, where `at(name, base, row, column)` is `&base[j + row][i + column]`. */
function nest({ before = "", phis = "", body, after = "", q = "@b" }) {
  const text = (part) => (typeof part === "string" ? part : part(at));
  const at = (name, base, row, column, j = "%j") => `
    %${name}.row = add nsw i64 ${j}, ${row}
    %${name}.column = add nsw i64 %i, ${column}
    %${name} = getelementptr inbounds [16 x i32], ptr ${base}, i64 %${name}.row, i64 %${name}.column`;
  const values = Array.from({ length: 256 }, (_, i) => `i32 ${(i * 7919) % 251}`);
  return parseModule(`
    target datalayout = "e-i64:64-n8:16:32:64"
    target triple = "x86_64-unknown-linux-gnu"
    @a = global [256 x i32] [${values}]
    @b = global [256 x i32] [${values.toReversed()}]
    define void @f(ptr %p, ptr %q, i64 %rows) "target-cpu"="x86-64-v3" {
    entry:
      %any = icmp sgt i64 %rows, 1
      br label %outer
    outer:
      %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
      br i1 %any, label %before, label %latch
    before:
      ${text(before)}
      br label %inner
    inner:
      %j = phi i64 [ 1, %before ], [ %j.next, %inner ]
      ${phis}
      ${text(body)}
      %j.next = add nsw i64 %j, 1
      %j.more = icmp slt i64 %j.next, %rows
      br i1 %j.more, label %inner, label %after
    after:
      ${text(after)}
      br label %latch
    latch:
      %i.next = add nsw i64 %i, 1
      %i.more = icmp slt i64 %i.next, 14
      br i1 %i.more, label %outer, label %exit
    exit:
      ret void
    }
    define i32 @main() noinline optnone {
    entry:
      ${[-5, 2, 13].map((rows) => `call void @f(ptr @a, ptr ${q}, i64 ${rows})`).join("\n")}
      br label %loop
    loop:
      %k = phi i64 [ 0, %entry ], [ %k.next, %loop ]
      %hash = phi i32 [ 0, %entry ], [ %hash.next, %loop ]
      %at = getelementptr i32, ptr @a, i64 %k
      %word = load i32, ptr %at
      %mixed = mul i32 %hash, 31
      %hash.next = add i32 %mixed, %word
      %k.next = add i64 %k, 1
      %more = icmp ult i64 %k.next, 256
      br i1 %more, label %loop, label %exit
    exit:
      ret i32 %hash.next
    }`);
}

const copying = (base, row, column) => (at) =>
  `${at("from", base, row, column)} ${at("to", "%p", 0, 0)}
  %v = load i32, ptr %from
  %w = mul i32 %v, 3
  store i32 %w, ptr %to`;

/** The element above, which an optimiser has turned into a phi. `row` 0 is where its first value really lies. */
const forwarded = (row, more = () => "") => ({
  before: (at) => `${at("top", "%p", row, 0, "0")}\n%first = load i32, ptr %top`,
  phis: "%above = phi i32 [ %first, %before ], [ %w, %inner ]",
  body: (at) => `${at("to", "%p", 0, 0)}\n%w = mul i32 %above, 3\nstore i32 %w, ptr %to\n${more(at)}`,
});

const SUM = {
  phis: "%sum = phi i32 [ 0, %before ], [ %new, %inner ]",
  body: (at) => `${at("from", "%q", 0, 0)}\n%v = load i32, ptr %from\n%new = add i32 %sum, %v`,
  after: (at) => `${at("to", "%p", 5, 1, "0")}\nstore i32 %new, ptr %to`,
};
const OVERLAPPING = "getelementptr (i32, ptr @a, i64 1)";

describe("loop-interchange", () => {
  test.each([
    ["a dependence down a column", { body: copying("%p", -1, 0) }, null],
    ["a dependence along the diagonal", { body: copying("%p", -1, -1) }, null],
    ["a dependence across it", { body: copying("%p", -1, 1) }, "that would reverse a dependence"],
    ["pointers that may overlap", { body: copying("%q", 0, 0) }, null],
    ["pointers that do overlap", { body: copying("%q", -1, 0), q: OVERLAPPING }, null],
    ["a load that became a phi", forwarded(0), null],
    ["a phi that starts elsewhere", forwarded(1), "the inner loop carries %above, which is no induction"],
    [
      "a phi whose element is overwritten",
      forwarded(0, () => "store i32 1, ptr %to"),
      "the inner loop carries %above, which is no induction",
    ],
    ["a sum", SUM, "a value leaves one of the loops"],
  ])("%s", (_, parts, refusal) => {
    const module = nest(parts);
    const { count, remarks, after } = checked(module, "loop-interchange");
    expect([count("nests interchanged"), remarks]).toEqual(refusal ? [0, [`not interchanged: ${refusal}`]] : [1, []]);
    expect(after === printModule(module)).toBe(refusal !== null);
  });

  test("does not undo itself", () => {
    const { count } = checked(nest({ body: copying("%p", -1, 0) }), "loop-interchange,loop-interchange");
    expect(count("nests interchanged")).toBe(1);
  });

  test("is a move of the loop vectorizer", () => {
    const { count } = checked(nest(forwarded(0)), "loop-vectorize");
    expect(count("plans that begin with interchange")).toBe(1);
  });
});

describe("loop-unroll-and-jam", () => {
  test.each([
    ["a sum that is stored after the inner loop", SUM, 1],
    ["a sum that the next iteration reads", { ...SUM, q: "@a" }, 1],
    ["a phi that leaves the inner loop", { ...SUM, after: (at) => SUM.after(at).replace("%new", "%sum") }, 1],
    ["a dependence along the diagonal", { body: copying("%p", -1, -1) }, 1],
    ["a dependence across it", { body: copying("%p", -1, 1) }, 0],
  ])("%s", (_, parts, expected) => {
    expect(checked(nest(parts), "loop-unroll-and-jam(force)").count("nests unrolled and jammed")).toBe(expected);
  });

  test("does not call the jammed loop parallel", () => {
    const text = printModule(nest({ body: copying("%p", -1, -1) }))
      .replace(/ptr %(from|to), align 4/g, "$&, !llvm.access.group !1")
      .replace("label %inner, label %after", "$&, !llvm.loop !0");
    const metadata = '!0 = distinct !{!0, !{!"llvm.loop.parallel_accesses", !1}}\n!1 = distinct !{}';
    const module = parseModule(`${text}\n${metadata}`);
    runPipeline(module, "loop-unroll-and-jam(force)");
    const inner = simplifyLoops(module.getFunction("f")).filter(({ snapshot }) => snapshot.parent !== null);
    const marked = inner.filter((loop) => loopProperty(loop, "llvm.loop.parallel_accesses"));
    expect([inner.length, marked.map(({ header }) => header.name)]).toEqual([2, ["inner"]]);
  });

  test("shares the counter and the loads that do not depend on the outer loop", () => {
    const body =
      "%from = getelementptr inbounds i32, ptr @b, i64 %j\n%v = load i32, ptr %from\n%new = add i32 %sum, %v";
    const { after } = checked(nest({ ...SUM, body }), "loop-unroll-and-jam(force)");
    // One is in the main loop, and one in the remainder.
    expect(after.match(/load i32, ptr %from/g)).toHaveLength(2);
  });
});

test("a nest whose inner loop has two versions is unswitched, and then interchanged", () => {
  const module = nest({ body: copying("%p", -1, 0) });
  const [inner] = simplifyLoops(module.getFunction("f"));
  const b = new IRBuilder({ before: inner.header.parent.entryBlock.terminator });
  versionLoop(inner, b.freeze(b.icmp("ugt", b.function.args[2], 5)));
  const { count } = checked(module, "loop-vectorize");
  expect(["unswitch", "interchange"].map((move) => count(`plans that begin with ${move}`))).toEqual([1, 2]);
});

const unswitch = definePass({
  name: "unswitch",
  runOnFunction(fn, pass) {
    for (const loop of simplifyLoops(fn).filter(({ snapshot }) => snapshot.parent === null)) {
      const branch = invariantBranches(loop).at(-1);
      if (branch !== undefined) pass.count("loops unswitched", unswitchLoop(loop, branch).length / 2);
    }
  },
});

test("all keep what random nests print", { timeout: 30_000 * SEEDS }, () => {
  const done = { "nests interchanged": 0, "nests unrolled and jammed": 0, "loops unswitched": 0 };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const module = parseModule(randomLoops(seed, 6, { rectangles: true }));
    module.getFunction("report").addFnAttr("optnone");
    runPipeline(module, "instcombine,loop-rotate,early-cse,licm,instcombine,dce");
    for (const pipeline of [
      "loop-interchange(force)",
      `loop-unroll-and-jam(force,factor=${2 + (seed % 3)})`,
      unswitch,
    ]) {
      const { count } = checked(module, pipeline, `seed ${seed}, ${pipeline.name ?? pipeline}`);
      for (const name of Object.keys(done)) done[name] += count(name);
    }
  }
  expect(Math.min(...Object.values(done))).toBeGreaterThan(0);
});
