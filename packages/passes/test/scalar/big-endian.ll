; RUN: sandbox-ir opt %s -passes=sroa,instcombine -S | FileCheck %s

target datalayout = "E"

@word = constant i32 16909060

; CHECK-LABEL: @first_byte(
; CHECK-NEXT: ret i8 1
define i8 @first_byte() {
  %s = alloca i32
  store i32 16909060, ptr %s
  %r = load i8, ptr %s
  ret i8 %r
}

; CHECK-LABEL: @joined(
; CHECK-NEXT: ret i16 258
define i16 @joined() {
  %s = alloca i16
  %second = getelementptr i8, ptr %s, i64 1
  store i8 1, ptr %s
  store i8 2, ptr %second
  %r = load i16, ptr %s
  ret i16 %r
}

; CHECK-LABEL: @from_constant(
; CHECK-NEXT: ret i16 258
define i16 @from_constant() {
  %r = load i16, ptr @word
  ret i16 %r
}
