; RUN: sandbox-ir opt %s -passes=loop-unroll -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes='loop-unroll(factor=2,no-full)' -S | FileCheck %s --check-prefix=TWO
; RUN: sandbox-ir opt %s -passes='loop-unroll(factor=2)' -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

target datalayout = "e"

declare void @use(i32)
declare i1 @stop(i32)
declare void @barrier() convergent

; CHECK-LABEL: @folds_away(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 4950
; WHY: kept{{.*}}unroll 101 times, in full
define i32 @folds_away() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %go = icmp slt i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  %more = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %sum
}

; The trip count is the same, but nothing folds.
; CHECK-LABEL: @too_large(
; CHECK: phi
; WHY-NEXT: reverted{{.*}}unroll 100 times, in full
define void @too_large() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %go = icmp ne i32 %next, 100
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @early_exit(
; CHECK: @stop(i32 0)
; CHECK: @stop(i32 1)
; CHECK-NOT: @stop
; CHECK: phi i32
define i32 @early_exit() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %done = call i1 @stop(i32 %i)
  br i1 %done, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, 2
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %i
}

; The copies are in one block, and their indices keep `nsw`, so their addresses are seen to be adjacent.
; CHECK-LABEL: @unknown_count(
; CHECK-COUNT-1: store
; CHECK-NOT: store
; TWO-LABEL: @unknown_count(
; TWO: loop.unrolled:
; TWO-NOT: {{^  br}}
; TWO: store i32 0
; TWO-NEXT: add nsw i32 %i.unrolled, 1
; TWO-NOT: {{^  br}}
; TWO: store i32 0
; TWO-NEXT: add nsw i32 %i.unrolled, 2
; TWO: br i1 {{.*}}, label %loop.unrolled, {{.*}} !llvm.loop
; TWO: store i32 0
define void @unknown_count(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 0, ptr %q
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @pointer_counter(
; TWO-LABEL: @pointer_counter(
; TWO: loop.unrolled:
; TWO-NOT: {{^  br}}
; TWO: store i32 0
; TWO-NOT: {{^  br}}
; TWO: store i32 0
; TWO: br i1 {{.*}}, label %loop.unrolled,
define void @pointer_counter(ptr %from, ptr %to) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne ptr %next, %to
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-COUNT-2: phi
; WHY: not unrolled in full: it has a convergent call
; WHY-NEXT: not unrolled in full: its metadata forbids it
define void @left_alone() {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  call void @barrier()
  %i.next = add i32 %i, 1
  %i.go = icmp ne i32 %i.next, 2
  br i1 %i.go, label %first, label %second
second:
  %j = phi i32 [ 0, %first ], [ %j.next, %second ]
  %j.next = add i32 %j, 1
  %j.go = icmp ne i32 %j.next, 2
  br i1 %j.go, label %second, label %exit, !llvm.loop !0
exit:
  ret void
}

; TWO: !{!"llvm.loop.estimated_trip_count", i32 50}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
