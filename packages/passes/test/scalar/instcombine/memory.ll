; RUN: sandbox-ir opt %s -passes=instcombine -S | FileCheck %s
;
; @RULE and @RULE.variant are examples of a rule. In @RULE.not…, it must not apply.

target datalayout = "e"

@table = constant [2 x i16] [i16 258, i16 772]
@weak = weak constant i8 1

; CHECK-LABEL: @gep-of-zeros(
; CHECK-NEXT: ret ptr %p
define ptr @gep-of-zeros(ptr %p) {
  %r = getelementptr inbounds [4 x i8], ptr %p, i64 0, i64 0
  ret ptr %r
}

; CHECK-LABEL: @gep-of-gep(
; CHECK-NEXT: %r = getelementptr inbounds i8, ptr %p, i64 6
define ptr @gep-of-gep(ptr %p) {
  %a = getelementptr inbounds i32, ptr %p, i64 2
  %r = getelementptr inbounds i16, ptr %a, i64 -1
  ret ptr %r
}

; CHECK-LABEL: @gep-of-gep.one-inbounds(
; CHECK-NEXT: %r = getelementptr i8, ptr %p, i64 9
define ptr @gep-of-gep.one-inbounds(ptr %p) {
  %a = getelementptr i32, ptr %p, i64 2
  %r = getelementptr inbounds i8, ptr %a, i64 1
  ret ptr %r
}

; CHECK-LABEL: @load-from-constant(
; CHECK-NEXT: ret i16 772
define i16 @load-from-constant() {
  %r = load i16, ptr getelementptr (i8, ptr @table, i64 2)
  ret i16 %r
}

; CHECK-LABEL: @load-from-constant.across-elements(
; CHECK-NEXT: ret i16 1025
define i16 @load-from-constant.across-elements() {
  %r = load i16, ptr getelementptr (i8, ptr @table, i64 1), align 1
  ret i16 %r
}

; CHECK-LABEL: @load-from-constant.not-volatile(
; CHECK-NEXT: %r = load volatile i16, ptr @table, align 2
; CHECK-NEXT: ret i16 %r
define i16 @load-from-constant.not-volatile() {
  %r = load volatile i16, ptr @table, align 2
  ret i16 %r
}

; CHECK-LABEL: @load-from-constant.not-replaceable(
; CHECK-NEXT: %r = load i8, ptr @weak, align 1
; CHECK-NEXT: ret i8 %r
define i8 @load-from-constant.not-replaceable() {
  %r = load i8, ptr @weak, align 1
  ret i8 %r
}

; CHECK-LABEL: @store-of-poison(
; CHECK-NEXT: ret void
define void @store-of-poison(ptr %p) {
  store i8 poison, ptr %p
  ret void
}

; CHECK-LABEL: @store-of-poison.not-undef(
; CHECK-NEXT: store i8 undef, ptr %p, align 1
; CHECK-NEXT: ret void
define void @store-of-poison.not-undef(ptr %p) {
  store i8 undef, ptr %p, align 1
  ret void
}

; CHECK-LABEL: @store-what-was-loaded(
; CHECK-NEXT: ret void
define void @store-what-was-loaded(ptr %p) {
  %a = load i8, ptr %p
  store i8 %a, ptr %p
  ret void
}

; CHECK-LABEL: @store-what-was-loaded.not-atomic(
; CHECK-NEXT: %a = load i8, ptr %p, align 1
; CHECK-NEXT: store atomic i8 %a, ptr %p release, align 1
; CHECK-NEXT: ret void
define void @store-what-was-loaded.not-atomic(ptr %p) {
  %a = load i8, ptr %p, align 1
  store atomic i8 %a, ptr %p release, align 1
  ret void
}

; CHECK-LABEL: @empty-memory-call(
; CHECK-NEXT: ret void
define void @empty-memory-call(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 false)
  ret void
}

; CHECK-LABEL: @empty-memory-call.not-volatile(
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 true)
; CHECK-NEXT: ret void
define void @empty-memory-call.not-volatile(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 true)
  ret void
}
