; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

; CHECK-LABEL: @select-on-constant(
; CHECK-NEXT: ret i8 %y
define i8 @select-on-constant(i8 %x, i8 %y) {
  %r = select i1 false, i8 %x, i8 %y
  ret i8 %r
}

; CHECK-LABEL: @select-same-arms(
; CHECK-NEXT: ret i8 %x
define i8 @select-same-arms(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select-undefined-arm(
; CHECK-NEXT: ret i8 %x
define i8 @select-undefined-arm(i1 %c, i8 %x) {
  %r = select i1 %c, i8 poison, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select-undefined-arm.undef(
; CHECK-NEXT: ret i8 %x
define i8 @select-undefined-arm.undef(i1 %c, i8 noundef %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; CHECK-LABEL: @select-undefined-arm.not-maybe-poison(
; CHECK-NEXT: %r = select i1 %c, i8 %x, i8 undef
; CHECK-NEXT: ret i8 %r
define i8 @select-undefined-arm.not-maybe-poison(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; CHECK-LABEL: @select-as-extension(
; CHECK-NEXT: %r = zext i1 %c to i8
define i8 @select-as-extension(i1 %c) {
  %r = select i1 %c, i8 1, i8 0
  ret i8 %r
}

; CHECK-LABEL: @select-as-logic(
; CHECK-NEXT: %r = and i1 %c, %x
define i1 @select-as-logic(i1 %c, i1 noundef %x) {
  %r = select i1 %c, i1 %x, i1 false
  ret i1 %r
}

; CHECK-LABEL: @select-as-logic.or(
; CHECK-NEXT: %r = or i1 %c, %x
define i1 @select-as-logic.or(i1 %c, i1 noundef %x) {
  %r = select i1 %c, i1 true, i1 %x
  ret i1 %r
}

; CHECK-LABEL: @select-as-logic.not-maybe-poison(
; CHECK-NEXT: %r = select i1 %c, i1 %x, i1 false
; CHECK-NEXT: ret i1 %r
define i1 @select-as-logic.not-maybe-poison(i1 %c, i1 %x) {
  %r = select i1 %c, i1 %x, i1 false
  ret i1 %r
}

; CHECK-LABEL: @select-as-not(
; CHECK-NEXT: %r = xor i1 %c, true
define i1 @select-as-not(i1 %c) {
  %r = select i1 %c, i1 false, i1 true
  ret i1 %r
}

; CHECK-LABEL: @select-on-not(
; CHECK-NEXT: %r = select i1 %c, i8 %y, i8 %x
define i8 @select-on-not(i1 %c, i8 %x, i8 %y) {
  %n = xor i1 %c, true
  %r = select i1 %n, i8 %x, i8 %y
  ret i8 %r
}

; CHECK-LABEL: @select-within-select(
; CHECK-NEXT: %r = select i1 %c, i4 %x, i4 %y
define i4 @select-within-select(i1 %c, i4 %x, i4 %y) {
  %a = select i1 %c, i4 %x, i4 3
  %r = select i1 %c, i4 %a, i4 %y
  ret i4 %r
}

; CHECK-LABEL: @select-of-equals(
; CHECK-NEXT: ret i8 %y
define i8 @select-of-equals(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; CHECK-LABEL: @select-of-equals.not-pointers(
; CHECK-NEXT: %c = icmp eq ptr %x, %y
; CHECK-NEXT: %r = select i1 %c, ptr %x, ptr %y
; CHECK-NEXT: ret ptr %r
define ptr @select-of-equals.not-pointers(ptr %x, ptr %y) {
  %c = icmp eq ptr %x, %y
  %r = select i1 %c, ptr %x, ptr %y
  ret ptr %r
}

; CHECK-LABEL: @fold-into-select(
; CHECK-NEXT: %r = select i1 %c, i8 17, i8 15
define i8 @fold-into-select(i1 %c) {
  %a = select i1 %c, i8 3, i8 5
  %r = sub i8 20, %a
  ret i8 %r
}

; CHECK-LABEL: @fold-into-phi(
; CHECK: join:
; CHECK-NEXT: %r = phi i8 [ 9, %then ], [ 15, %entry ]
; CHECK-NEXT: ret i8 %r
define i8 @fold-into-phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i8 [ 3, %then ], [ 5, %entry ]
  %r = mul i8 %p, 3
  ret i8 %r
}

; CHECK-LABEL: @phi-of-one-value(
; CHECK: join:
; CHECK-NEXT: ret i8 %x
define i8 @phi-of-one-value(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i8 [ %x, %then ], [ poison, %entry ]
  ret i8 %r
}

; CHECK-LABEL: @phi-of-one-value.not-maybe-poison(
; CHECK: join:
; CHECK-NEXT: %r = phi i8
define i8 @phi-of-one-value.not-maybe-poison(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i8 [ %x, %then ], [ undef, %entry ]
  ret i8 %r
}

; CHECK-LABEL: @phi-of-one-value.not-dominating(
; CHECK: join:
; CHECK-NEXT: %r = phi i8
define i8 @phi-of-one-value.not-dominating(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = add i8 %x, 1
  br label %join
join:
  %r = phi i8 [ %a, %then ], [ poison, %entry ]
  ret i8 %r
}

; CHECK-LABEL: @branch-on-not(
; CHECK-NEXT: br i1 %c, label %no, label %yes
define i8 @branch-on-not(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @needless-freeze(
; CHECK-NEXT: ret i8 %x
define i8 @needless-freeze(i8 noundef %x) {
  %r = freeze i8 %x
  ret i8 %r
}

; CHECK-LABEL: @needless-freeze.not-after-a-flag(
; CHECK-NEXT: %a = add nsw i8 %x, 1
; CHECK-NEXT: %r = freeze i8 %a
; CHECK-NEXT: ret i8 %r
define i8 @needless-freeze.not-after-a-flag(i8 noundef %x) {
  %a = add nsw i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
