; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

@g = global i8 0
@mergeable = unnamed_addr constant i8 0

; CHECK-LABEL: @compare-with-itself(
; CHECK-NEXT: ret i1 true
define i1 @compare-with-itself(i8 %x) {
  %r = icmp sge i8 %x, %x
  ret i1 %r
}

; CHECK-LABEL: @compare-with-itself.ne(
; CHECK-NEXT: ret i1 false
define i1 @compare-with-itself.ne(i8 %x) {
  %r = icmp ne i8 %x, %x
  ret i1 %r
}

; CHECK-LABEL: @compare-with-itself.not-for-floats(
; CHECK-NEXT: %r = fcmp oeq float %x, %x
; CHECK-NEXT: ret i1 %r
define i1 @compare-with-itself.not-for-floats(float %x) {
  %r = fcmp oeq float %x, %x
  ret i1 %r
}

; CHECK-LABEL: @compare-by-range(
; CHECK-NEXT: ret i1 false
define i1 @compare-by-range(i4 %x) {
  %a = sext i4 %x to i8
  %r = icmp sgt i8 %a, 7
  ret i1 %r
}

; CHECK-LABEL: @compare-by-range.unsigned(
; CHECK-NEXT: ret i1 true
define i1 @compare-by-range.unsigned(i8 %x) {
  %a = and i8 %x, 7
  %r = icmp ule i8 %a, 7
  ret i1 %r
}

; CHECK-LABEL: @compare-by-range.bits(
; CHECK-NEXT: ret i1 false
define i1 @compare-by-range.bits(i8 %x) {
  %a = or i8 %x, 1
  %r = icmp eq i8 %a, 4
  ret i1 %r
}

; CHECK-LABEL: @compare-by-range.not-at-the-edge(
; CHECK-NEXT: %a = and i8 %x, 7
; CHECK-NEXT: %r = icmp ult i8 %a, 7
; CHECK-NEXT: ret i1 %r
define i1 @compare-by-range.not-at-the-edge(i8 %x) {
  %a = and i8 %x, 7
  %r = icmp ult i8 %a, 7
  ret i1 %r
}

; CHECK-LABEL: @non-null-pointer(
; CHECK-NEXT: ret i1 true
define i1 @non-null-pointer() {
  %p = alloca i8
  %r = icmp ne ptr %p, null
  ret i1 %r
}

; CHECK-LABEL: @non-null-pointer.not-any-argument(
; CHECK-NEXT: %r = icmp ne ptr %p, null
; CHECK-NEXT: ret i1 %r
define i1 @non-null-pointer.not-any-argument(ptr %p) {
  %r = icmp ne ptr %p, null
  ret i1 %r
}

; CHECK-LABEL: @distinct-variables(
; CHECK-NEXT: ret i1 false
define i1 @distinct-variables() {
  %p = alloca i8
  %r = icmp eq ptr %p, @g
  ret i1 %r
}

; CHECK-LABEL: @distinct-variables.not-two-allocas(
; CHECK-NEXT: %p = alloca i8, align 1
; CHECK-NEXT: %q = alloca i8, align 1
; CHECK-NEXT: %r = icmp eq ptr %p, %q
; CHECK-NEXT: ret i1 %r
define i1 @distinct-variables.not-two-allocas() {
  %p = alloca i8, align 1
  %q = alloca i8, align 1
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; CHECK-LABEL: @distinct-variables.not-mergeable(
; CHECK-NEXT: %r = icmp eq ptr @mergeable, @g
; CHECK-NEXT: ret i1 %r
define i1 @distinct-variables.not-mergeable() {
  %r = icmp eq ptr @mergeable, @g
  ret i1 %r
}

; CHECK-LABEL: @strict-compare(
; CHECK-NEXT: %r = icmp slt i8 %x, 0
define i1 @strict-compare(i8 %x) {
  %r = icmp samesign sle i8 %x, -1
  ret i1 %r
}

; CHECK-LABEL: @strict-compare.unsigned(
; CHECK-NEXT: %r = icmp ugt i8 %x, 4
define i1 @strict-compare.unsigned(i8 %x) {
  %r = icmp uge i8 %x, 5
  ret i1 %r
}

; CHECK-LABEL: @compare-boolean(
; CHECK-NEXT: ret i1 %x
define i1 @compare-boolean(i1 %x) {
  %a = zext i1 %x to i8
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @compare-boolean.inverted(
; CHECK-NEXT: %r = xor i1 %x, true
define i1 @compare-boolean.inverted(i1 %x) {
  %a = sext i1 %x to i8
  %r = icmp sgt i8 %a, -1
  ret i1 %r
}

; CHECK-LABEL: @compare-extensions(
; CHECK-NEXT: %r = icmp ult i4 %x, %y
define i1 @compare-extensions(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = zext i4 %y to i8
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @compare-extensions.constant(
; CHECK-NEXT: %r = icmp ult i4 %x, -3
define i1 @compare-extensions.constant(i4 %x) {
  %a = sext i4 %x to i8
  %r = icmp ult i8 %a, -3
  ret i1 %r
}

; CHECK-LABEL: @compare-extensions.not-mixed(
; CHECK-NEXT: %a = zext i4 %x to i8
; CHECK-NEXT: %b = sext i4 %y to i8
; CHECK-NEXT: %r = icmp eq i8 %a, %b
; CHECK-NEXT: ret i1 %r
define i1 @compare-extensions.not-mixed(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = sext i4 %y to i8
  %r = icmp eq i8 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @equality-through-constant(
; CHECK-NEXT: %r = icmp eq i8 %x, -2
define i1 @equality-through-constant(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp eq i8 %a, 1
  ret i1 %r
}

; CHECK-LABEL: @equality-through-constant.not-an-order(
; CHECK-NEXT: %a = add i8 %x, 3
; CHECK-NEXT: %r = icmp slt i8 %a, 1
; CHECK-NEXT: ret i1 %r
define i1 @equality-through-constant.not-an-order(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp slt i8 %a, 1
  ret i1 %r
}

; CHECK-LABEL: @difference-is-zero(
; CHECK-NEXT: %r = icmp ne i8 %x, %y
define i1 @difference-is-zero(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @difference-is-zero.not-an-order(
; CHECK-NEXT: %a = sub i8 %x, %y
; CHECK-NEXT: %r = icmp slt i8 %a, 0
; CHECK-NEXT: ret i1 %r
define i1 @difference-is-zero.not-an-order(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = icmp slt i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @unsigned-compare-with-zero(
; CHECK-NEXT: %r = icmp eq i8 %x, 0
define i1 @unsigned-compare-with-zero(i8 %x) {
  %r = icmp ult i8 %x, 1
  ret i1 %r
}

; CHECK-LABEL: @unsigned-compare-with-zero.above(
; CHECK-NEXT: %r = icmp ne i8 %x, 0
define i1 @unsigned-compare-with-zero.above(i8 %x) {
  %r = icmp ugt i8 %x, 0
  ret i1 %r
}

; CHECK-LABEL: @unsigned-range-check(
; CHECK-NEXT: [[T:%.*]] = add i8 %x, -97
; CHECK-NEXT: %r = icmp ult i8 [[T]], 26
define i1 @unsigned-range-check(i8 %x) {
  %a = icmp ugt i8 %x, 96
  %b = icmp ult i8 %x, 123
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: @signed-range-check(
; CHECK-NEXT: [[T:%.*]] = add i8 %x, 99
; CHECK-NEXT: %r = icmp ult i8 [[T]], -57
define i1 @signed-range-check(i8 %x) {
  %a = icmp sgt i8 %x, -100
  %b = icmp slt i8 %x, 100
  %r = and i1 %b, %a
  ret i1 %r
}

; CHECK-LABEL: @signed-range-check.not-empty(
; CHECK-NEXT: icmp sgt
define i1 @signed-range-check.not-empty(i8 %x) {
  %a = icmp sgt i8 %x, 9
  %b = icmp slt i8 %x, 3
  %r = and i1 %a, %b
  ret i1 %r
}
