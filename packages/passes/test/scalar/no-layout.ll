; RUN: sandbox-ir opt %s -passes=default -S | FileCheck %s
; This module states no data layout, so padding, the width of a pointer and the byte order are unknown.

@padded = constant { i32, i64 } { i32 1, i64 2 }
@word = constant i32 258
@words = constant [2 x i32] [i32 7, i32 8]
declare void @use(ptr)

; CHECK-LABEL: @padding_of_a_constant(
; CHECK-NEXT: load i64
define i64 @padding_of_a_constant() {
  %v = load i64, ptr getelementptr (i8, ptr @padded, i64 4), align 4
  ret i64 %v
}

; CHECK-LABEL: @first_byte(
; CHECK-NEXT: load i8
define i8 @first_byte() {
  %v = load i8, ptr @word
  ret i8 %v
}

; CHECK-LABEL: @same_on_all_targets(
; CHECK-NEXT: ret i32 8
define i32 @same_on_all_targets() {
  %v = load i32, ptr getelementptr (i32, ptr @words, i64 1)
  ret i32 %v
}

; CHECK-LABEL: @two_steps(
; CHECK-NEXT: getelementptr { i32, i64 }
; CHECK-NEXT: getelementptr ptr
define ptr @two_steps(ptr %p) {
  %q = getelementptr { i32, i64 }, ptr %p, i64 1, i32 1
  %r = getelementptr ptr, ptr %q, i64 1
  ret ptr %r
}

; CHECK-LABEL: @half_of_a_slot(
; CHECK-NEXT: alloca i32
define i16 @half_of_a_slot(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @copied_field(
; CHECK-NEXT: alloca { i32, i64 }
define i64 @copied_field(ptr %from) {
  %p = alloca { i32, i64 }
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 12, i1 false)
  %field = getelementptr { i32, i64 }, ptr %p, i64 0, i32 1
  %v = load i64, ptr %field
  ret i64 %v
}

define void @by_value(ptr byval({ i32, i64 }) %p) {
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: @passes_by_value(
; CHECK-NEXT: call void @by_value
define void @passes_by_value(ptr %p) {
  call void @by_value(ptr byval({ i32, i64 }) %p)
  ret void
}
