; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @fold-constants(
; CHECK-NEXT: ret i8 42
define i8 @fold-constants() {
  %r = mul i8 6, 7
  ret i8 %r
}

; CHECK-LABEL: @fold-constants.overflow(
; CHECK-NEXT: ret i8 poison
define i8 @fold-constants.overflow() {
  %r = add nsw i8 127, 1
  ret i8 %r
}

; CHECK-LABEL: @poison-operand(
; CHECK-NEXT: ret i8 poison
define i8 @poison-operand(i8 %x) {
  %r = and i8 %x, poison
  ret i8 %r
}

; CHECK-LABEL: @constant-on-right(
; CHECK-NEXT: %r = add nsw i8 %x, 3
define i8 @constant-on-right(i8 %x) {
  %r = add nsw i8 3, %x
  ret i8 %r
}

; CHECK-LABEL: @constant-on-right.compare(
; CHECK-NEXT: %r = icmp sgt i8 %x, 3
define i1 @constant-on-right.compare(i8 %x) {
  %r = icmp slt i8 3, %x
  ret i1 %r
}

; CHECK-LABEL: @constant-on-right.not-for-sub(
; CHECK-NEXT: %r = sub i8 3, %x
; CHECK-NEXT: ret i8 %r
define i8 @constant-on-right.not-for-sub(i8 %x) {
  %r = sub i8 3, %x
  ret i8 %r
}

; CHECK-LABEL: @identity(
; CHECK-NEXT: ret i8 %x
define i8 @identity(i8 %x) {
  %a = add i8 %x, 0
  %b = mul i8 %a, 1
  %c = and i8 %b, -1
  %d = sdiv i8 %c, 1
  %r = ashr i8 %d, 0
  ret i8 %r
}

; CHECK-LABEL: @identity.vector(
; CHECK-NEXT: ret <2 x i4> %x
define <2 x i4> @identity.vector(<2 x i4> %x) {
  %r = or <2 x i4> %x, zeroinitializer
  ret <2 x i4> %r
}

; CHECK-LABEL: @identity.not-in-every-lane(
; CHECK-NEXT: %r = add <2 x i4> %x, <i4 0, i4 1>
; CHECK-NEXT: ret <2 x i4> %r
define <2 x i4> @identity.not-in-every-lane(<2 x i4> %x) {
  %r = add <2 x i4> %x, <i4 0, i4 1>
  ret <2 x i4> %r
}

; CHECK-LABEL: @absorbing(
; CHECK-NEXT: ret i8 0
define i8 @absorbing(i8 %x) {
  %r = mul i8 %x, 0
  ret i8 %r
}

; CHECK-LABEL: @absorbing.or(
; CHECK-NEXT: ret i8 -1
define i8 @absorbing.or(i8 %x) {
  %r = or i8 %x, -1
  ret i8 %r
}

; CHECK-LABEL: @zero-on-left(
; CHECK-NEXT: ret i8 0
define i8 @zero-on-left(i8 %x) {
  %r = sdiv i8 0, %x
  ret i8 %r
}

; CHECK-LABEL: @zero-on-left.shift(
; CHECK-NEXT: ret i8 0
define i8 @zero-on-left.shift(i8 %x) {
  %r = shl i8 0, %x
  ret i8 %r
}

; CHECK-LABEL: @same-operands(
; CHECK-NEXT: ret i8 0
define i8 @same-operands(i8 %x) {
  %r = sub i8 %x, %x
  ret i8 %r
}

; CHECK-LABEL: @same-operands.div(
; CHECK-NEXT: ret i8 1
define i8 @same-operands.div(i8 %x) {
  %r = sdiv i8 %x, %x
  ret i8 %r
}

; CHECK-LABEL: @same-operands.or(
; CHECK-NEXT: ret i8 %x
define i8 @same-operands.or(i8 %x) {
  %r = or i8 %x, %x
  ret i8 %r
}

; CHECK-LABEL: @same-operands.not-for-floats(
; CHECK-NEXT: %r = fsub float %x, %x
; CHECK-NEXT: ret float %r
define float @same-operands.not-for-floats(float %x) {
  %r = fsub float %x, %x
  ret float %r
}

; CHECK-LABEL: @boolean-arithmetic(
; CHECK-NEXT: %r = xor i1 %x, %y
define i1 @boolean-arithmetic(i1 %x, i1 %y) {
  %r = sub nsw i1 %x, %y
  ret i1 %r
}

; CHECK-LABEL: @boolean-arithmetic.mul(
; CHECK-NEXT: %r = and i1 %x, %y
define i1 @boolean-arithmetic.mul(i1 %x, i1 %y) {
  %r = mul i1 %x, %y
  ret i1 %r
}

; CHECK-LABEL: @sub-constant(
; CHECK-NEXT: %r = add nsw i8 %x, -5
define i8 @sub-constant(i8 %x) {
  %r = sub nuw nsw i8 %x, 5
  ret i8 %r
}

; CHECK-LABEL: @sub-constant.smallest(
; CHECK-NEXT: %r = add i8 %x, -128
define i8 @sub-constant.smallest(i8 %x) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}

; CHECK-LABEL: @combine-constants(
; CHECK-NEXT: %r = add nsw i8 %x, 7
define i8 @combine-constants(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = add nuw nsw i8 %a, 4
  ret i8 %r
}

; CHECK-LABEL: @combine-constants.overflow(
; CHECK-NEXT: %r = add i8 %x, -56
define i8 @combine-constants.overflow(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; CHECK-LABEL: @combine-constants.mul(
; CHECK-NEXT: %r = mul nuw i8 %x, -106
define i8 @combine-constants.mul(i8 %x) {
  %a = mul nuw nsw i8 %x, 3
  %r = mul nuw nsw i8 %a, 50
  ret i8 %r
}

; CHECK-LABEL: @combine-constants.disjoint(
; CHECK-NEXT: %r = or i8 %x, 3
define i8 @combine-constants.disjoint(i8 %x) {
  %a = or i8 %x, 1
  %r = or disjoint i8 %a, 2
  ret i8 %r
}

; CHECK-LABEL: @sub-then-add-constant(
; CHECK-NEXT: %r = sub i8 -56, %x
define i8 @sub-then-add-constant(i8 %x) {
  %a = sub nsw i8 100, %x
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; CHECK-LABEL: @add-cancels-sub(
; CHECK-NEXT: ret i8 %x
define i8 @add-cancels-sub(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = add i8 %y, %a
  ret i8 %r
}

; CHECK-LABEL: @sub-cancels-add(
; CHECK-NEXT: ret i8 %x
define i8 @sub-cancels-add(i8 %x, i8 %y) {
  %a = add i8 %y, %x
  %r = sub i8 %a, %y
  ret i8 %r
}

; CHECK-LABEL: @sub-cancels-sub(
; CHECK-NEXT: ret i8 %y
define i8 @sub-cancels-sub(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = sub i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @sub-cancels-sub.not-swapped(
; CHECK-NEXT: %a = sub i8 %y, %x
; CHECK-NEXT: %r = sub i8 %x, %a
; CHECK-NEXT: ret i8 %r
define i8 @sub-cancels-sub.not-swapped(i8 %x, i8 %y) {
  %a = sub i8 %y, %x
  %r = sub i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @add-negation(
; CHECK-NEXT: %r = sub i8 %x, %y
define i8 @add-negation(i8 %x, i8 %y) {
  %a = sub i8 0, %y
  %r = add nsw i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @sub-negation(
; CHECK-NEXT: %r = add i8 %x, %y
define i8 @sub-negation(i8 %x, i8 %y) {
  %a = sub i8 0, %y
  %r = sub nsw i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @mul-by-minus-one(
; CHECK-NEXT: %r = sub i8 0, %x
define i8 @mul-by-minus-one(i8 %x) {
  %r = mul nuw i8 %x, -1
  ret i8 %r
}

; CHECK-LABEL: @mul-by-power-of-two(
; CHECK-NEXT: %r = shl nuw nsw i8 %x, 3
define i8 @mul-by-power-of-two(i8 %x) {
  %r = mul nuw nsw i8 %x, 8
  ret i8 %r
}

; CHECK-LABEL: @mul-by-power-of-two.sign-bit(
; CHECK-NEXT: %r = shl i8 %x, 7
define i8 @mul-by-power-of-two.sign-bit(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}

; CHECK-LABEL: @udiv-by-power-of-two(
; CHECK-NEXT: %r = lshr exact i8 %x, 2
define i8 @udiv-by-power-of-two(i8 %x) {
  %r = udiv exact i8 %x, 4
  ret i8 %r
}

; CHECK-LABEL: @urem-by-power-of-two(
; CHECK-NEXT: %r = and i8 %x, 15
define i8 @urem-by-power-of-two(i8 %x) {
  %r = urem i8 %x, 16
  ret i8 %r
}

; CHECK-LABEL: @exact-sdiv-by-power-of-two(
; CHECK-NEXT: %r = ashr exact i8 %x, 2
define i8 @exact-sdiv-by-power-of-two(i8 %x) {
  %r = sdiv exact i8 %x, 4
  ret i8 %r
}

; CHECK-LABEL: @exact-sdiv-by-power-of-two.not-exact(
; CHECK-NEXT: %r = sdiv i8 %x, 4
; CHECK-NEXT: ret i8 %r
define i8 @exact-sdiv-by-power-of-two.not-exact(i8 %x) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}

; CHECK-LABEL: @exact-sdiv-by-power-of-two.not-positive(
; CHECK-NEXT: %r = sdiv exact i8 %x, -128
; CHECK-NEXT: ret i8 %r
define i8 @exact-sdiv-by-power-of-two.not-positive(i8 %x) {
  %r = sdiv exact i8 %x, -128
  ret i8 %r
}

; CHECK-LABEL: @sdiv-by-minus-one(
; CHECK-NEXT: %r = sub nsw i8 0, %x
define i8 @sdiv-by-minus-one(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}

; CHECK-LABEL: @srem-by-one(
; CHECK-NEXT: ret i8 0
define i8 @srem-by-one(i8 %x) {
  %r = srem i8 %x, -1
  ret i8 %r
}

; CHECK-LABEL: @unsigned-division(
; CHECK-NEXT: %a = lshr i8 %x, 1
; CHECK-NEXT: %r = urem i8 %a, 7
define i8 @unsigned-division(i8 %x) {
  %a = lshr i8 %x, 1
  %r = srem i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @unsigned-division.not-for-negative(
; CHECK-NEXT: %a = lshr i8 %x, 1
; CHECK-NEXT: %r = sdiv i8 %a, -7
; CHECK-NEXT: ret i8 %r
define i8 @unsigned-division.not-for-negative(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sdiv i8 %a, -7
  ret i8 %r
}

; CHECK-LABEL: @small-dividend(
; CHECK-NEXT: %a = and i8 %x, 7
; CHECK-NEXT: ret i8 %a
define i8 @small-dividend(i8 %x) {
  %a = and i8 %x, 7
  %r = urem i8 %a, 9
  ret i8 %r
}

; CHECK-LABEL: @small-dividend.not-when-equal(
; CHECK-NEXT: %a = and i8 %x, 7
; CHECK-NEXT: %r = udiv i8 %a, 7
; CHECK-NEXT: ret i8 %r
define i8 @small-dividend.not-when-equal(i8 %x) {
  %a = and i8 %x, 7
  %r = udiv i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @narrow-division(
; CHECK-NEXT: {{%[0-9]+}} = udiv i4 %x, %y
; CHECK-NEXT: %r = zext i4 {{%[0-9]+}} to i8
define i8 @narrow-division(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = zext i4 %y to i8
  %r = udiv i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @narrow-division.not-signed(
; CHECK-NEXT: %a = sext i4 %x to i8
; CHECK-NEXT: %b = sext i4 %y to i8
; CHECK-NEXT: %r = sdiv i8 %a, %b
; CHECK-NEXT: ret i8 %r
define i8 @narrow-division.not-signed(i4 %x, i4 %y) {
  %a = sext i4 %x to i8
  %b = sext i4 %y to i8
  %r = sdiv i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @float-identity(
; CHECK-NEXT: ret half %x
define half @float-identity(half %x) {
  %a = fadd half %x, -0.0
  %b = fsub half %a, 0.0
  %c = fmul half %b, 1.0
  %r = fdiv half %c, 1.0
  ret half %r
}

; CHECK-LABEL: @float-identity.nsz(
; CHECK-NEXT: ret half %x
define half @float-identity.nsz(half %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}

; CHECK-LABEL: @float-identity.not-positive-zero(
; CHECK-NEXT: %r = fadd float %x, 0.000000e+00
; CHECK-NEXT: ret float %r
define float @float-identity.not-positive-zero(float %x) {
  %r = fadd float %x, 0.000000e+00
  ret float %r
}

; CHECK-LABEL: @double-fneg(
; CHECK-NEXT: ret half %x
define half @double-fneg(half %x) {
  %a = fneg half %x
  %r = fneg half %a
  ret half %r
}
