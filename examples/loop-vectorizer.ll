; The input for loop-vectorizer.ts:
;   int sum = 7;
;   for (long i = 0; i < n; i++) sum += out[i] = in[i] * 3;

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @triple(ptr %out, ptr %in, i64 %n) "target-features"="+avx2" {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = mul i32 %x, 3
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %more = add i32 %sum, %y
  %next = add nsw i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  %result = phi i32 [ 7, %entry ], [ %more, %loop ]
  ret i32 %result
}
