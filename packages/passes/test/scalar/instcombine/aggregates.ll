; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @extract-inserted-value(
; CHECK-NEXT: ret i4 %x
define i4 @extract-inserted-value(i4 %x, i4 %y) {
  %a = insertvalue { i4, i4 } poison, i4 %x, 0
  %b = insertvalue { i4, i4 } %a, i4 %y, 1
  %r = extractvalue { i4, i4 } %b, 0
  ret i4 %r
}

; CHECK-LABEL: @extract-inserted-value.not-the-whole(
; CHECK-NEXT: %a = insertvalue { { i4, i4 } } %s, i4 %x, 0, 1
; CHECK-NEXT: %r = extractvalue { { i4, i4 } } %a, 0
; CHECK-NEXT: ret { i4, i4 } %r
define { i4, i4 } @extract-inserted-value.not-the-whole({ { i4, i4 } } %s, i4 %x) {
  %a = insertvalue { { i4, i4 } } %s, i4 %x, 0, 1
  %r = extractvalue { { i4, i4 } } %a, 0
  ret { i4, i4 } %r
}

; CHECK-LABEL: @extract-inserted-element(
; CHECK-NEXT: ret i4 %x
define i4 @extract-inserted-element(<2 x i4> %v, i4 %x) {
  %a = insertelement <2 x i4> %v, i4 %x, i32 1
  %r = extractelement <2 x i4> %a, i64 1
  ret i4 %r
}

; CHECK-LABEL: @extract-inserted-element.other-lane(
; CHECK-NEXT: %r = extractelement <2 x i4> %v, i32 0
define i4 @extract-inserted-element.other-lane(<2 x i4> %v, i4 %x) {
  %a = insertelement <2 x i4> %v, i4 %x, i32 1
  %r = extractelement <2 x i4> %a, i32 0
  ret i4 %r
}

; CHECK-LABEL: @identity-shuffle(
; CHECK-NEXT: ret <2 x i4> %v
define <2 x i4> @identity-shuffle(<2 x i4> %v) {
  %r = shufflevector <2 x i4> %v, <2 x i4> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i4> %r
}

; CHECK-LABEL: @identity-shuffle.not-swapped(
; CHECK-NEXT: %r = shufflevector <2 x i4> %v, <2 x i4> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT: ret <2 x i4> %r
define <2 x i4> @identity-shuffle.not-swapped(<2 x i4> %v) {
  %r = shufflevector <2 x i4> %v, <2 x i4> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i4> %r
}
