; Pixels of three bytes lie side by side like the lanes of a <4 x i24>. But a masked access of that type
; is split into scalars that are four bytes apart.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@pixels = global [65 x i8] c"aaabbbcccdddeeefffggghhhiiijjjkkklllmmmnnnooopppqqqrrrssstttuuuv\00"

declare i32 @puts(ptr)

define void @blank(ptr %p, i64 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr [3 x i8], ptr %p, i64 %i
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  store i24 3026478, ptr %at, align 1
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @blank(ptr @pixels, i64 16)
  call i32 @puts(ptr @pixels)
  ret i32 0
}
