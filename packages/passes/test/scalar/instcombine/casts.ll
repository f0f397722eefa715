; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @bitcast-to-same-type(
; CHECK-NEXT: ret i8 %x
define i8 @bitcast-to-same-type(i8 %x) {
  %r = bitcast i8 %x to i8
  ret i8 %r
}

; CHECK-LABEL: @bitcast-and-back(
; CHECK-NEXT: ret i8 %x
define i8 @bitcast-and-back(i8 %x) {
  %a = bitcast i8 %x to <2 x i4>
  %r = bitcast <2 x i4> %a to i8
  ret i8 %r
}

; CHECK-LABEL: @bitcast-and-back.not-through-an-integer(
; CHECK-NEXT: %a = ptrtoint ptr %p to i64
; CHECK-NEXT: %r = inttoptr i64 %a to ptr
; CHECK-NEXT: ret ptr %r
define ptr @bitcast-and-back.not-through-an-integer(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %r = inttoptr i64 %a to ptr
  ret ptr %r
}

; CHECK-LABEL: @extension-of-extension(
; CHECK-NEXT: %r = zext i2 %x to i8
define i8 @extension-of-extension(i2 %x) {
  %a = zext i2 %x to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @extension-of-extension.signed(
; CHECK-NEXT: %r = sext i2 %x to i8
define i8 @extension-of-extension.signed(i2 %x) {
  %a = sext i2 %x to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @extension-of-extension.not-zext-of-sext(
; CHECK-NEXT: %a = sext i2 %x to i4
; CHECK-NEXT: %r = zext i4 %a to i8
; CHECK-NEXT: ret i8 %r
define i8 @extension-of-extension.not-zext-of-sext(i2 %x) {
  %a = sext i2 %x to i4
  %r = zext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @non-negative-sext(
; CHECK-NEXT: %r = zext nneg i2 %x to i8
define i8 @non-negative-sext(i2 %x) {
  %a = sext i2 %x to i4
  %r = zext nneg i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @trunc-of-cast(
; CHECK-NEXT: %r = sext i4 %x to i8
define i8 @trunc-of-cast(i4 %x) {
  %a = sext i4 %x to i16
  %r = trunc i16 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @trunc-of-cast.back(
; CHECK-NEXT: ret i8 %x
define i8 @trunc-of-cast.back(i8 %x) {
  %a = zext i8 %x to i32
  %r = trunc i32 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @lossless-trunc(
; CHECK-NEXT: ret i8 %x
define i8 @lossless-trunc(i8 %x) {
  %a = trunc nsw i8 %x to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @lossless-trunc.known(
; CHECK-NEXT: %s = lshr i8 %x, 4
; CHECK-NEXT: %r = zext i8 %s to i16
define i16 @lossless-trunc.known(i8 %x) {
  %s = lshr i8 %x, 4
  %a = trunc i8 %s to i4
  %r = zext i4 %a to i16
  ret i16 %r
}

; CHECK-LABEL: @lossless-trunc.not-the-other-flag(
; CHECK-NEXT: %a = trunc nuw i8 %x to i4
; CHECK-NEXT: %r = sext i4 %a to i8
; CHECK-NEXT: ret i8 %r
define i8 @lossless-trunc.not-the-other-flag(i8 %x) {
  %a = trunc nuw i8 %x to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @zext-of-trunc(
; CHECK-NEXT: %r = and i8 %x, 15
define i8 @zext-of-trunc(i8 %x) {
  %a = trunc i8 %x to i4
  %r = zext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @sext-of-non-negative(
; CHECK-NEXT: %a = lshr i8 %x, 1
; CHECK-NEXT: %r = zext nneg i8 %a to i16
define i16 @sext-of-non-negative(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sext i8 %a to i16
  ret i16 %r
}

; CHECK-LABEL: @trunc-ignores-mask(
; CHECK-NEXT: %r = trunc i8 %x to i4
define i4 @trunc-ignores-mask(i8 %x) {
  %a = and i8 %x, 31
  %r = trunc nuw i8 %a to i4
  ret i4 %r
}

; CHECK-LABEL: @narrow-expression(
; CHECK-NEXT: {{%[0-9]+}} = mul i8 %x, %y
; CHECK-NEXT: %r = add i8 {{%[0-9]+}}, 3
define i8 @narrow-expression(i8 %x, i8 %y) {
  %a = sext i8 %x to i32
  %b = zext i8 %y to i32
  %c = mul nsw i32 %a, %b
  %d = add nsw i32 %c, 259
  %r = trunc i32 %d to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-expression.shift(
; CHECK-NEXT: %r = ashr i8 %x, 2
define i8 @narrow-expression.shift(i8 %x) {
  %a = sext i8 %x to i32
  %b = ashr i32 %a, 2
  %r = trunc i32 %b to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-expression.select(
; CHECK-NEXT: %r = select i1 %c, i8 %x, i8 44
define i8 @narrow-expression.select(i1 %c, i8 %x) {
  %a = sext i8 %x to i32
  %b = select i1 %c, i32 %a, i32 300
  %r = trunc i32 %b to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-expression.phi(
; CHECK: join:
; CHECK-NEXT: %r = phi i8 [ %x, %then ], [ 1, %entry ]
; CHECK-NEXT: ret i8 %r
define i8 @narrow-expression.phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = zext i8 %x to i32
  br label %join
join:
  %p = phi i32 [ %a, %then ], [ 257, %entry ]
  %r = trunc i32 %p to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-expression.not-high-bits(
; CHECK-NEXT: %a = sext i8 %x to i32
; CHECK-NEXT: %b = lshr i32 %a, 2
; CHECK-NEXT: %r = trunc i32 %b to i8
; CHECK-NEXT: ret i8 %r
define i8 @narrow-expression.not-high-bits(i8 %x) {
  %a = sext i8 %x to i32
  %b = lshr i32 %a, 2
  %r = trunc i32 %b to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-expression.not-a-variable-shift(
; CHECK-NEXT: %a = zext i8 %x to i32
; CHECK-NEXT: %n = zext i8 %y to i32
; CHECK-NEXT: %b = shl i32 %a, %n
; CHECK-NEXT: %r = trunc i32 %b to i8
; CHECK-NEXT: ret i8 %r
define i8 @narrow-expression.not-a-variable-shift(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %n = zext i8 %y to i32
  %b = shl i32 %a, %n
  %r = trunc i32 %b to i8
  ret i8 %r
}

; CHECK-LABEL: @narrow-one-operand(
; CHECK-NEXT: {{%[0-9]+}} = trunc i8 %y to i4
; CHECK-NEXT: %r = sub i4 {{%[0-9]+}}, %x
define i4 @narrow-one-operand(i4 %x, i8 %y) {
  %a = zext i4 %x to i8
  %b = sub nsw i8 %y, %a
  %r = trunc i8 %b to i4
  ret i4 %r
}
