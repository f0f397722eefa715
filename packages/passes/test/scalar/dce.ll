; RUN: sandbox-ir opt %s -passes=dce -S | FileCheck %s

declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @may_spin(i32) nounwind memory(none)
declare i32 @may_throw(i32) willreturn memory(none)

; CHECK-LABEL: @chain(
; CHECK-NEXT: ret void
define void @chain(i32 %x, ptr %p) {
  %a = load i32, ptr %p
  %b = sdiv i32 %x, %a
  %c = call i32 @pure(i32 %b)
  call void @llvm.assume(i1 true)
  ret void
}

; CHECK-LABEL: @cycle(
; CHECK: loop:
; CHECK-NEXT: br i1 %c
define void @cycle(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @effects(
; CHECK-NEXT: load volatile
; CHECK-NEXT: load atomic
; CHECK-NEXT: @may_spin
; CHECK-NEXT: @may_throw
; CHECK-NEXT: asm sideeffect
; CHECK-NEXT: @llvm.assume
define void @effects(ptr %p, i1 %c) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p acquire, align 4
  %d = call i32 @may_spin(i32 0)
  %e = call i32 @may_throw(i32 0)
  %f = call i32 asm sideeffect "", "=r"() nounwind willreturn memory(none)
  call void @llvm.assume(i1 %c)
  ret void
}

; CHECK-LABEL: @unoptimized(
; CHECK-NEXT: add
define void @unoptimized(i32 %x) noinline optnone {
  %a = add i32 %x, 1
  ret void
}
