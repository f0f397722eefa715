; ModuleID = 'areas.c'
source_filename = "areas.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @total(i32 noundef %width, i32 noundef %top, i32 noundef %bottom) #0 {
entry:
  %width.addr = alloca i32, align 4
  %top.addr = alloca i32, align 4
  %bottom.addr = alloca i32, align 4
  store i32 %width, ptr %width.addr, align 4
  store i32 %top, ptr %top.addr, align 4
  store i32 %bottom, ptr %bottom.addr, align 4
  %0 = load i32, ptr %width.addr, align 4
  %1 = load i32, ptr %top.addr, align 4
  %mul = mul i32 %0, %1
  %2 = load i32, ptr %width.addr, align 4
  %3 = load i32, ptr %bottom.addr, align 4
  %mul1 = mul i32 %2, %3
  %add = add i32 %mul, %mul1
  ret i32 %add
}

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @itemized(i32 noundef %width, i32 noundef %top, i32 noundef %bottom, ptr noundef %first, ptr noundef %second) #0 {
entry:
  %width.addr = alloca i32, align 4
  %top.addr = alloca i32, align 4
  %bottom.addr = alloca i32, align 4
  %first.addr = alloca ptr, align 8
  %second.addr = alloca ptr, align 8
  store i32 %width, ptr %width.addr, align 4
  store i32 %top, ptr %top.addr, align 4
  store i32 %bottom, ptr %bottom.addr, align 4
  store ptr %first, ptr %first.addr, align 8
  store ptr %second, ptr %second.addr, align 8
  %0 = load i32, ptr %width.addr, align 4
  %1 = load i32, ptr %top.addr, align 4
  %mul = mul i32 %0, %1
  %2 = load ptr, ptr %first.addr, align 8
  store i32 %mul, ptr %2, align 4
  %3 = load i32, ptr %width.addr, align 4
  %4 = load i32, ptr %bottom.addr, align 4
  %mul1 = mul i32 %3, %4
  %5 = load ptr, ptr %second.addr, align 8
  store i32 %mul1, ptr %5, align 4
  %add = add i32 %mul, %mul1
  ret i32 %add
}

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
