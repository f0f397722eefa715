; RUN: sandbox-ir opt %s -passes=mem2reg -S | FileCheck %s

declare void @use(ptr)

; CHECK-LABEL: @diamond(
; CHECK-NOT: alloca
; CHECK: %x.0 = phi i32 [ 1, %entry ], [ 2, %then ]
; CHECK-NEXT: ret i32 %x.0
define i32 @diamond(i1 %c) {
entry:
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %x
  br label %join
join:
  %r = load i32, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  ret i32 %r
}

; Memory that was never written is undef, which is less undefined than poison.
; CHECK-LABEL: @read_before_only_store(
; CHECK: %x.0 = phi i32 [ undef, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = add i32 %x.0, 1
define void @read_before_only_store(i1 %c) {
entry:
  %x = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %x
  %next = add i32 %old, 1
  store i32 %next, ptr %x
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @not_live_at_join(
; CHECK-NOT: phi
; CHECK: ret i32 3
define i32 @not_live_at_join(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %x
  br label %join
join:
  store i32 3, ptr %x
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @repeated_and_dead_edges(
; CHECK: phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ], [ poison, %dead ]
define i32 @repeated_and_dead_edges(i32 %n) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %x
  br label %join
dead:
  br label %join
join:
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @through_a_pointer(
; CHECK-NEXT: ret i32 7
define i32 @through_a_pointer() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: %escapes = alloca
; CHECK-NEXT: %volatile = alloca
; CHECK-NEXT: %punned = alloca
; CHECK-NEXT: %itself = alloca
define float @left_alone() {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %itself = alloca ptr
  call void @use(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store i32 1, ptr %punned
  store ptr %itself, ptr %itself
  %r = load float, ptr %punned
  ret float %r
}
