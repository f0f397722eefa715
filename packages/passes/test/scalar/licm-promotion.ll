; RUN: sandbox-ir opt %s -passes=licm -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=licm -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

declare i1 @more() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @may_jump() nounwind

; CHECK-LABEL: @counts(
; CHECK: [[FIRST:%.*]] = load i32, ptr %p
; CHECK: phi i32 [ [[FIRST]], %entry ], [ %new, %loop ]
; CHECK-NOT: store
; CHECK: exit:
; CHECK-NEXT: %new.lcssa = phi
; CHECK-NEXT: store i32 %new.lcssa, ptr %p
define void @counts(ptr %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The load of %q may read the location, so the store stays.
; CHECK-LABEL: @may_be_read(
; CHECK: loop:
; CHECK-NOT: load i32, ptr %p
; CHECK: store i32 %new, ptr %p
; CHECK-NEXT: load i32, ptr %q
define void @may_be_read(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %seen = load i32, ptr %q
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; No other thread can see the slot, so a store that might not have happened does no harm.
; CHECK-LABEL: @private_slot(
; CHECK: loop:
; CHECK-NOT: store
; CHECK: exit:
; CHECK: store
define void @private_slot(i1 %c) {
entry:
  %p = alloca i32
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %latch
latch:
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @may_not_store: not kept in a register: the loop may not store to it at all
define void @may_not_store(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %latch
latch:
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @may_be_written: not kept in a register: the loop may access it in another way
define void @may_be_written(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  store i8 0, ptr %q
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @may_leave_by_a_call: not kept in a register: a call in the loop may throw or not return
define void @may_leave_by_a_call(ptr noalias %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  call void @may_jump()
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @volatile: not kept in a register: an access is volatile or atomic
define void @volatile(ptr %p) {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @two_types: not kept in a register: it is accessed as several types
define void @two_types(ptr %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  store i8 0, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; WHY: @coroutine: left alone: it is a coroutine
define void @coroutine(ptr %p) presplitcoroutine {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
