; RUN: sandbox-ir opt %s -passes=if-convert -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=if-convert -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

; CHECK-LABEL: @nested(
; CHECK-NOT: br
; CHECK: [[INNER:%.*]] = select i1 %d, i32 %a, i32 %b
; CHECK-NEXT: [[OUTER:%.*]] = select i1 %c, i32 [[INNER]], i32 %x
; CHECK-NEXT: ret i32 [[OUTER]]
; WHY-COUNT-2: kept
define i32 @nested(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %inner, label %join
inner:
  br i1 %d, label %left, label %right
left:
  %a = add nsw i32 %x, 3
  br label %join
right:
  %b = xor i32 %x, 5
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; CHECK-LABEL: @too_dear(
; CHECK: br i1 %c
; WHY-NEXT: reverted
define double @too_dear(i1 %c, double %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = fdiv double 1.0, %x
  %b = fdiv double %a, %x
  %d = fdiv double %b, %x
  br label %join
join:
  %r = phi double [ %x, %entry ], [ %d, %then ]
  ret double %r
}

; CHECK-LABEL: @rarely_taken(
; CHECK: br i1 %c
; WHY-NEXT: reverted
define i32 @rarely_taken(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join, !prof !{!"branch_weights", i32 1, i32 2000}
then:
  %a = add i32 %x, 3
  %b = xor i32 %a, 5
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %b, %then ]
  ret i32 %r
}

; CHECK-LABEL: @guarded_division(
; CHECK: br i1 %c
; WHY-NEXT: this sdiv must not run on the other path
define i32 @guarded_division(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = sdiv i32 %x, -1
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %a, %then ]
  ret i32 %r
}

; CHECK-LABEL: @guarded_store(
; CHECK: br i1 %c
; WHY-NEXT: this store must not run on the other path
define void @guarded_store(i1 %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  ret void
}
