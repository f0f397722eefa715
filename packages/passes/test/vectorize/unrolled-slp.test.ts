import { parseModule } from "sandbox-ir";
import { testRefinement } from "sandbox-ir/check";
import { createLoopVectorizer, runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

/** A loop over `%i` in which `%state` is a recurrence that no vector can carry. `work` defines `%y` from `%x`. */
const loop = (type, work, { out = "noalias", stored = "%y", property = '!"llvm.loop.mustprogress"' } = {}) => `
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr ${out} %out, ptr %a, i8 %count) "target-features"="+avx2" {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ 1, %entry ], [ %mixed, %loop ]
  %high = lshr i32 %state, 3
  %odd = or i32 %state, 9
  %mixed = add i32 %high, %odd
  %from = getelementptr inbounds ${type}, ptr %a, i64 %i
  %x = load ${type}, ptr %from, align 4
  ${work}
  %to = getelementptr inbounds ${type}, ptr %out, i64 %i
  store ${type} ${stored}, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{${property}}`;

const DITHER = `%noise = sitofp i32 %mixed to float
  %root = call float @llvm.sqrt(float %x)
  %y = fdiv float %root, %noise`;

function vectorized(text) {
  const module = parseModule(text);
  const plans = [];
  const remark = ({ candidate }) => candidate?.name.includes("SLP") && plans.push(candidate.name);
  const run = () => runPipeline(module, createLoopVectorizer(), { verifyEach: true, instrumentation: [{ remark }] });
  const { changed } = run();
  if (changed) {
    expect(testRefinement(parseModule(text).getFunction("f"), module.getFunction("f")).verdict).toBe("tested");
    expect(run().changed, "the new loops are marked").toBe(false);
  }
  return { plans, text: `${module}` };
}

test("the work beside a serial recurrence is done in lanes", () => {
  const { plans, text } = vectorized(loop("float", DITHER));
  expect(plans).toEqual(["unroll by 8, then SLP"]);
  expect(text).toContain("fdiv <8 x float>");
  expect(text).not.toContain("lshr <");
});

test("short vectors are joined into longer ones", () => {
  const { plans, text } = vectorized(loop("<2 x float>", "%y = fdiv <2 x float> splat (float 3.0), %x"));
  expect(plans).toEqual(["unroll by 4, then SLP"]);
  expect(text).toContain("store <8 x float>");
});

test.each([
  ["the arrays may overlap", loop("float", DITHER, { out: "" })],
  ["only the recurrence is stored", loop("i32", "", { stored: "%mixed" })],
  ["a pragma forbids unrolling", loop("float", DITHER, { property: '!"llvm.loop.unroll.disable"' })],
  ["a pragma forbids vectorizing", loop("float", DITHER, { property: '!"llvm.loop.vectorize.enable", i1 false' })],
])("it is not tried if %s", (_, text) => {
  expect(vectorized(text).plans).toEqual([]);
});
