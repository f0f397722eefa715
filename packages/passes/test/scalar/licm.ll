; RUN: sandbox-ir opt %s -passes=licm -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=licm -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

@g = global i32 0, align 4

declare i1 @more(...) nounwind willreturn memory(none)
declare void @may_exit() memory(none)
declare i32 @vote(i32) convergent speculatable nounwind willreturn memory(none)

; CHECK-LABEL: @nest(
; CHECK: outer.preheader:
; CHECK-NEXT: %a = mul i32 %x, %x
; CHECK: outer:
; CHECK: %b = add i32 %a, %i
; CHECK: inner:
define void @nest(i1 %c, i32 %x) {
entry:
  br i1 %c, label %outer, label %exit
outer:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %b, %inner ]
  %a = mul i32 %x, %x
  %b = add i32 %a, %i
  %go = call i1 (...) @more(i32 %j)
  br i1 %go, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}

; The load from @g cannot trap, but what its metadata promises may hold only where it ran.
; CHECK-LABEL: @loads(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = load i32, ptr %p
; CHECK-NEXT: %b = load i32, ptr @g, align 4{{$}}
; CHECK-NEXT: br label %loop
; WHY: not hoisted: it may trap
; WHY-NEXT: not hoisted: it may trap
define void @loads(i1 %c, ptr %p, ptr %q, ptr noalias %out) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p
  br i1 %c, label %body, label %exit
body:
  %b = load i32, ptr @g, !noundef !{}
  %d = load i32, ptr %q
  %e = udiv i32 %a, %b
  store i32 %e, ptr %out
  br label %loop
exit:
  ret void
}

; Nothing here can free the argument, so it stays readable, though no attribute says so.
; CHECK-LABEL: @never_freed(
; CHECK-NEXT: entry:
; CHECK-NEXT: load i32, ptr %p
define void @never_freed(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  %x = load i32, ptr %p
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; WHY: not hoisted: the loop may write its memory
; WHY-NEXT: not hoisted: it may trap
define void @left_alone(ptr %p, ptr %q, i32 %x) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p
  %v = load volatile i32, ptr @g
  %w = call i32 @vote(i32 %x)
  %slot = alloca i32
  store i32 %x, ptr %q
  call void @may_exit()
  %d = udiv i32 1, %x
  br label %loop
}
