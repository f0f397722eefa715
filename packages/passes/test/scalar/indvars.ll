; RUN: sandbox-ir opt %s -passes=indvars -S | FileCheck %s

target datalayout = "e-n32:64"

declare void @use(i64)

; CHECK-LABEL: @signed(
; CHECK: %i.wide = phi i64
; CHECK-NOT: {{sext|trunc}}
; CHECK: add nsw i64 %i.wide, -1
; CHECK-NOT: {{sext|trunc}}
; CHECK: icmp slt i64 %next.wide,
define void @signed(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = add nsw i32 %i, -1
  %index = sext i32 %before to i64
  call void @use(i64 %index)
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The counter has no flag, but its test keeps it from wrapping. The sum may wrap, so it stays narrow.
; CHECK-LABEL: @unsigned(
; CHECK: [[NARROW:%.*]] = trunc nuw i64 %i.wide to i32
; CHECK: @use(i64 %i.wide)
; CHECK-NEXT: %sum = add i32 [[NARROW]], %k
; CHECK-NEXT: zext i32 %sum
; CHECK: add nuw i64 %i.wide, 1
define void @unsigned(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  %index = zext i32 %i to i64
  call void @use(i64 %index)
  %sum = add i32 %i, %k
  %shifted = zext i32 %sum to i64
  call void @use(i64 %shifted)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: %i = phi i32
; CHECK-NEXT: zext i32 %i
define void @may_wrap(i32 %from, i32 %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  call void @use(i64 %index)
  %next = add i32 %i, 1
  %go = icmp ne i32 %next, %to
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
