; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @oversized-shift(
; CHECK-NEXT: ret i8 poison
define i8 @oversized-shift(i8 %x) {
  %r = lshr i8 %x, 8
  ret i8 %r
}

; CHECK-LABEL: @oversized-shift.not-the-last(
; CHECK-NEXT: %r = lshr i8 %x, 7
; CHECK-NEXT: ret i8 %r
define i8 @oversized-shift.not-the-last(i8 %x) {
  %r = lshr i8 %x, 7
  ret i8 %r
}

; CHECK-LABEL: @all-bits-known(
; CHECK-NEXT: ret i8 0
define i8 @all-bits-known(i8 %x) {
  %a = shl i8 %x, 4
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @redundant-mask(
; CHECK-NEXT: %a = lshr i8 %x, 4
; CHECK-NEXT: ret i8 %a
define i8 @redundant-mask(i8 %x) {
  %a = lshr i8 %x, 4
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @redundant-mask.or(
; CHECK-NEXT: ret i8 7
define i8 @redundant-mask.or(i8 %x) {
  %a = and i8 %x, 3
  %r = or i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @redundant-mask.not-one-bit-short(
; CHECK-NEXT: %a = lshr i8 %x, 3
; CHECK-NEXT: %r = and i8 %a, 15
; CHECK-NEXT: ret i8 %r
define i8 @redundant-mask.not-one-bit-short(i8 %x) {
  %a = lshr i8 %x, 3
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @with-complement(
; CHECK-NEXT: ret i8 0
define i8 @with-complement(i8 %x) {
  %a = xor i8 %x, -1
  %r = and i8 %a, %x
  ret i8 %r
}

; CHECK-LABEL: @with-complement.or(
; CHECK-NEXT: ret i8 -1
define i8 @with-complement.or(i8 %x) {
  %a = xor i8 %x, -1
  %r = or i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @absorption(
; CHECK-NEXT: ret i8 %x
define i8 @absorption(i8 %x, i8 %y) {
  %a = or i8 %y, %x
  %r = and i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @repeated-operand(
; CHECK-NEXT: %a = and i8 %y, %x
; CHECK-NEXT: ret i8 %a
define i8 @repeated-operand(i8 %x, i8 %y) {
  %a = and i8 %y, %x
  %r = and i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @xor-cancels(
; CHECK-NEXT: ret i8 %y
define i8 @xor-cancels(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %r = xor i8 %a, %x
  ret i8 %r
}

; CHECK-LABEL: @not-of-compare(
; CHECK-NEXT: %r = icmp sge i8 %x, %y
define i1 @not-of-compare(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %r = xor i1 %a, true
  ret i1 %r
}

; CHECK-LABEL: @not-of-compare.unordered(
; CHECK-NEXT: %r = fcmp uge half %x, %y
define i1 @not-of-compare.unordered(half %x, half %y) {
  %a = fcmp olt half %x, %y
  %r = xor i1 %a, true
  ret i1 %r
}

; CHECK-LABEL: @logic-of-extensions(
; CHECK-NEXT: {{%[0-9]+}} = xor i4 %x, %y
; CHECK-NEXT: %r = sext i4 {{%[0-9]+}} to i8
define i8 @logic-of-extensions(i4 %x, i4 %y) {
  %a = sext i4 %x to i8
  %b = sext i4 %y to i8
  %r = xor i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @logic-of-extensions.constant(
; CHECK-NEXT: {{%[0-9]+}} = or i4 %x, -7
; CHECK-NEXT: %r = zext i4 {{%[0-9]+}} to i8
define i8 @logic-of-extensions.constant(i4 %x) {
  %a = zext i4 %x to i8
  %r = or i8 %a, 9
  ret i8 %r
}

; CHECK-LABEL: @logic-of-extensions.not-a-wide-constant(
; CHECK-NEXT: %a = sext i4 %x to i8
; CHECK-NEXT: %r = or i8 %a, 9
; CHECK-NEXT: ret i8 %r
define i8 @logic-of-extensions.not-a-wide-constant(i4 %x) {
  %a = sext i4 %x to i8
  %r = or i8 %a, 9
  ret i8 %r
}

; CHECK-LABEL: @logic-of-extensions.not-mixed(
; CHECK-NEXT: %a = sext i4 %x to i8
; CHECK-NEXT: %b = zext i4 %y to i8
; CHECK-NEXT: %r = xor i8 %a, %b
; CHECK-NEXT: ret i8 %r
define i8 @logic-of-extensions.not-mixed(i4 %x, i4 %y) {
  %a = sext i4 %x to i8
  %b = zext i4 %y to i8
  %r = xor i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @mask-of-sext(
; CHECK-NEXT: %r = zext i4 %x to i8
define i8 @mask-of-sext(i4 %x) {
  %a = sext i4 %x to i8
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @mask-of-sext.not-a-sign-copy(
; CHECK-NEXT: %a = sext i4 %x to i8
; CHECK-NEXT: %r = and i8 %a, 31
; CHECK-NEXT: ret i8 %r
define i8 @mask-of-sext.not-a-sign-copy(i4 %x) {
  %a = sext i4 %x to i8
  %r = and i8 %a, 31
  ret i8 %r
}

; CHECK-LABEL: @masked-away(
; CHECK-NEXT: %r = and i8 %x, 15
define i8 @masked-away(i8 %x) {
  %a = xor i8 %x, 48
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @shift-of-shift(
; CHECK-NEXT: %r = shl i8 %x, 5
define i8 @shift-of-shift(i8 %x) {
  %a = shl nuw i8 %x, 2
  %r = shl i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @shift-of-shift.too-far(
; CHECK-NEXT: %r = ashr i8 %x, 7
define i8 @shift-of-shift.too-far(i8 %x) {
  %a = ashr i8 %x, 5
  %r = ashr i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @lossless-shift-pair(
; CHECK-NEXT: ret i8 %x
define i8 @lossless-shift-pair(i8 %x, i8 %y) {
  %a = shl nsw i8 %x, %y
  %r = ashr i8 %a, %y
  ret i8 %r
}

; CHECK-LABEL: @lossless-shift-pair.exact(
; CHECK-NEXT: ret i8 %x
define i8 @lossless-shift-pair.exact(i8 %x, i8 %y) {
  %a = lshr exact i8 %x, %y
  %r = shl i8 %a, %y
  ret i8 %r
}

; CHECK-LABEL: @lossless-shift-pair.not-the-other-flag(
; CHECK-NEXT: %a = shl nuw i8 %x, %y
; CHECK-NEXT: %r = ashr i8 %a, %y
; CHECK-NEXT: ret i8 %r
define i8 @lossless-shift-pair.not-the-other-flag(i8 %x, i8 %y) {
  %a = shl nuw i8 %x, %y
  %r = ashr i8 %a, %y
  ret i8 %r
}

; CHECK-LABEL: @shift-pair-as-mask(
; CHECK-NEXT: %r = and i8 %x, 31
define i8 @shift-pair-as-mask(i8 %x) {
  %a = shl i8 %x, 3
  %r = lshr i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @shift-pair-as-mask.low-bits(
; CHECK-NEXT: %r = and i8 %x, -8
define i8 @shift-pair-as-mask.low-bits(i8 %x) {
  %a = ashr i8 %x, 3
  %r = shl i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @already-sign-extended(
; CHECK-NEXT: %w = sext i4 %x to i8
; CHECK-NEXT: ret i8 %w
define i8 @already-sign-extended(i4 %x) {
  %w = sext i4 %x to i8
  %a = shl i8 %w, 4
  %r = ashr i8 %a, 4
  ret i8 %r
}

; CHECK-LABEL: @already-sign-extended.not-enough(
; CHECK-NEXT: %w = sext i4 %x to i8
; CHECK-NEXT: %a = shl i8 %w, 5
; CHECK-NEXT: %r = ashr i8 %a, 5
; CHECK-NEXT: ret i8 %r
define i8 @already-sign-extended.not-enough(i4 %x) {
  %w = sext i4 %x to i8
  %a = shl i8 %w, 5
  %r = ashr i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @ashr-of-non-negative(
; CHECK-NEXT: %a = and i8 %x, 63
; CHECK-NEXT: %r = lshr i8 %a, %y
define i8 @ashr-of-non-negative(i8 %x, i8 %y) {
  %a = and i8 %x, 63
  %r = ashr i8 %a, %y
  ret i8 %r
}
