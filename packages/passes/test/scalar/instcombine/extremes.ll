; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @select-as-extreme(
; CHECK-NEXT: %r = call i8 @llvm.smin.i8(i8 %x, i8 %y)
define i8 @select-as-extreme(i8 %x, i8 %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; CHECK-LABEL: @select-as-extreme.crossed(
; CHECK-NEXT: %r = call i8 @llvm.umax.i8(i8 %x, i8 %y)
define i8 @select-as-extreme.crossed(i8 %x, i8 %y) {
  %c = icmp ule i8 %x, %y
  %r = select i1 %c, i8 %y, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select-as-extreme.next-constant(
; CHECK-NEXT: %r = call i8 @llvm.smax.i8(i8 %x, i8 5)
define i8 @select-as-extreme.next-constant(i8 %x) {
  %c = icmp sgt i8 %x, 4
  %r = select i1 %c, i8 %x, i8 5
  ret i8 %r
}

; CHECK-LABEL: @select-as-extreme.previous-constant(
; CHECK-NEXT: %r = call i8 @llvm.umin.i8(i8 %x, i8 5)
define i8 @select-as-extreme.previous-constant(i8 %x) {
  %c = icmp ugt i8 %x, 4
  %r = select i1 %c, i8 5, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select-as-extreme.not-other-side(
; CHECK-NEXT: icmp
define i8 @select-as-extreme.not-other-side(i8 %x) {
  %c = icmp sgt i8 %x, 4
  %r = select i1 %c, i8 %x, i8 3
  ret i8 %r
}

; CHECK-LABEL: @select-as-clamp(
; CHECK-NEXT: @llvm.smax.i8(i8 %x, i8 -9)
; CHECK-NEXT: %r = call i8 @llvm.smin.i8(i8 %low, i8 9)
define i8 @select-as-clamp(i8 %x) {
  %low = call i8 @llvm.smax.i8(i8 %x, i8 -9)
  %c = icmp sgt i8 %x, 9
  %r = select i1 %c, i8 9, i8 %low
  ret i8 %r
}

; CHECK-LABEL: @select-as-clamp.from-above(
; CHECK-NEXT: @llvm.umin.i8(i8 %x, i8 -56)
; CHECK-NEXT: %r = call i8 @llvm.umax.i8(i8 %high, i8 9)
define i8 @select-as-clamp.from-above(i8 %x) {
  %high = call i8 @llvm.umin.i8(i8 %x, i8 200)
  %c = icmp ult i8 %x, 9
  %r = select i1 %c, i8 9, i8 %high
  ret i8 %r
}

; CHECK-LABEL: @select-as-clamp.not-empty-range(
; CHECK-NEXT: @llvm.smax
; CHECK-NEXT: icmp
define i8 @select-as-clamp.not-empty-range(i8 %x) {
  %low = call i8 @llvm.smax.i8(i8 %x, i8 20)
  %c = icmp sgt i8 %x, 9
  %r = select i1 %c, i8 9, i8 %low
  ret i8 %r
}

; CHECK-LABEL: @select-as-abs(
; CHECK-NEXT: %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
define i8 @select-as-abs(i8 %x) {
  %n = sub nsw i8 0, %x
  %c = icmp slt i8 %x, 0
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select-as-abs.wrapping(
; CHECK-NEXT: %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
define i8 @select-as-abs.wrapping(i8 %x) {
  %n = sub i8 0, %x
  %c = icmp sgt i8 %x, -1
  %r = select i1 %c, i8 %x, i8 %n
  ret i8 %r
}

; CHECK-LABEL: @saturating-arithmetic(
; CHECK-NEXT: %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %y)
define i8 @saturating-arithmetic(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %exact = add i16 %a, %b
  %low = call i16 @llvm.smax.i16(i16 %exact, i16 -128)
  %both = call i16 @llvm.smin.i16(i16 %low, i16 127)
  %r = trunc i16 %both to i8
  ret i8 %r
}

; CHECK-LABEL: @saturating-arithmetic.difference(
; CHECK-NEXT: %r = call i8 @llvm.ssub.sat.i8(i8 %x, i8 %y)
define i8 @saturating-arithmetic.difference(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %exact = sub i16 %a, %b
  %low = call i16 @llvm.smax.i16(i16 %exact, i16 -128)
  %both = call i16 @llvm.smin.i16(i16 %low, i16 127)
  %r = trunc i16 %both to i8
  ret i8 %r
}

; CHECK-LABEL: @saturating-arithmetic.not-symmetric(
; CHECK-NEXT: sext
define i8 @saturating-arithmetic.not-symmetric(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %exact = add i16 %a, %b
  %low = call i16 @llvm.smax.i16(i16 %exact, i16 -127)
  %both = call i16 @llvm.smin.i16(i16 %low, i16 127)
  %r = trunc i16 %both to i8
  ret i8 %r
}
