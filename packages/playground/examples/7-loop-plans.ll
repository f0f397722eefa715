; The plans for a loop: checks, vector body and remainder
; passes: loop-vectorize(build-all)

target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr %out, ptr %in, float %k, i64 %n) {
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
}
