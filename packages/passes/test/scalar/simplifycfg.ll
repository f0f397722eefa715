; RUN: sandbox-ir opt %s -passes=simplifycfg -S | FileCheck %s

@target = global ptr blockaddress(@addressed, %dead)

declare void @a()
declare void @b()
declare i32 @personality(...)

; CHECK-LABEL: @constants(
; CHECK-NEXT: entry:
; CHECK-NEXT: call void @a()
; CHECK-NEXT: ret i32 1
define i32 @constants() {
entry:
  br i1 true, label %then, label %join
then:
  call void @a()
  switch i32 2, label %dead [ i32 1, label %join
                              i32 2, label %join ]
dead:
  call void @b()
  br label %dead
join:
  %r = phi i32 [ 0, %entry ], [ 1, %then ], [ 1, %then ]
  ret i32 %r
}

; CHECK-LABEL: @one_case(
; CHECK-NEXT: [[IS:%.*]] = icmp eq i32 %x, 4
; CHECK-NEXT: br i1 [[IS]], label %four, label %other
define void @one_case(i32 %x) {
  switch i32 %x, label %other [ i32 4, label %four
                                i32 5, label %other ]
four:
  call void @a()
  ret void
other:
  ret void
}

; CHECK-LABEL: @small_if(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = add nsw i32 %x, 1
; CHECK-NEXT: select i1 %c, i32 %x, i32 %a, !prof
define i32 @small_if(i1 %c, i32 %x) {
entry:
  br i1 %c, label %join, label %else, !prof !{!"branch_weights", i32 1, i32 2}
else:
  %a = add nsw i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %a, %else ]
  ret i32 %r
}

; CHECK-LABEL: @guarded_load(
; CHECK: br i1 %c
; CHECK: load
define i32 @guarded_load(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %a, %then ]
  ret i32 %r
}

; Only one of the empty blocks can go, because the phi has one value for each predecessor.
; CHECK-LABEL: @empty_blocks(
; CHECK-COUNT-2: br label %join
; CHECK-NOT: br label
; CHECK: phi i32
define i32 @empty_blocks(i32 %x) {
entry:
  switch i32 %x, label %work [ i32 0, label %zero
                               i32 1, label %one ]
zero:
  br label %join
one:
  br label %join
work:
  call void @a()
  br label %join
join:
  %r = phi i32 [ 10, %zero ], [ 11, %one ], [ 12, %work ]
  ret i32 %r
}

; CHECK-LABEL: @known_by_predecessor(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c, label %second, label %no
; CHECK: br i1 %d, label %yes, label %no
define void @known_by_predecessor(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %test
second:
  call void @a()
  br label %test
test:
  %both = phi i1 [ false, %entry ], [ %d, %second ]
  br i1 %both, label %yes, label %no
yes:
  call void @b()
  ret void
no:
  ret void
}

; CHECK-LABEL: @invokes(
; CHECK-NEXT: call void @a()
; CHECK-NEXT: invoke void @b()
; CHECK: landingpad
define void @invokes() personality ptr @personality {
  invoke void @a() nounwind to label %next unwind label %pad
next:
  invoke void @b() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: @addressed(
; CHECK: dead:
; CHECK-NEXT: unreachable
define void @addressed() {
  ret void
dead:
  call void @a()
  ret void
}

; CHECK-LABEL: @spins(
; CHECK: br label %[[LOOP:.*]]
; CHECK: br label %[[LOOP]]
define void @spins() {
  br label %first
first:
  br label %second
second:
  br label %first
}

; The outer loop may spin for ever, so it must not get the inner one's `mustprogress`.
; CHECK-LABEL: @latches_stay_apart(
; CHECK: br i1 %c, label %inner, label %again, !llvm.loop
define void @latches_stay_apart(i1 %c) {
entry:
  br label %outer
outer:
  call void @a()
  br label %inner
inner:
  call void @b()
  br i1 %c, label %inner, label %again, !llvm.loop !0
again:
  br label %outer
}

; Each edge counts, also of two from one block.
; CHECK-LABEL: @two_edges(
; CHECK: switch
; CHECK: both:
define void @two_edges(i32 %x) {
  switch i32 %x, label %done [ i32 1, label %both
                               i32 2, label %both ]
both:
  call void @a()
  br label %done
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
