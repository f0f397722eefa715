// A counted loop, unrolled and then vectorized as straight-line code. Both are undone unless together they pay.

import { parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";

const module = parseModule(`
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias %out, ptr %in, float %k, i64 %n) "target-features"="+avx2" {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, %k
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`);

runPipeline(module, "speculate<loop-unroll(factor=8),vectorize>");
console.log(printModule(module));
