; RUN: sandbox-ir opt %s -passes=inline -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=inline -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

declare void @use(ptr) nocallback
declare void @unknown()
declare i32 @personality(...)

define void @buffer() {
  %p = alloca [200 x i8]
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: @never_reentered(
; CHECK-COUNT-2: alloca [200 x i8]
; CHECK-NEXT: @llvm.lifetime.start.p0(ptr [[P:%.*]])
; CHECK-NEXT: @use(ptr [[P]])
; CHECK-NEXT: @llvm.lifetime.end.p0(ptr [[P]])
define void @never_reentered() {
  call void @buffer()
  call void @buffer()
  ret void
}

; The limit is on the sum of the frames, and @unknown may call back.
; WHY: @buffer not inlined: its frame is too large for a caller that may be recursive
; CHECK-LABEL: @maybe_reentered(
; CHECK: @llvm.lifetime.end
; CHECK-NEXT: call void @buffer()
define void @maybe_reentered() {
  call void @buffer()
  call void @buffer()
  call void @unknown()
  ret void
}

; At a depth of 50,000, even this buffer would overflow a stack of 8 MB.
; WHY: @buffer not inlined: its frame is too large for a recursive caller
; CHECK-LABEL: @recursive(
; CHECK-NEXT: call void @buffer()
define void @recursive() {
  call void @buffer()
  call void @recursive()
  ret void
}

define void @only_ends() {
  %p = alloca i8
  call void @use(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

; Without a start, the slot would be dead in the second iteration.
; CHECK-LABEL: @repeats(
; CHECK: loop:
; CHECK-NEXT: @llvm.lifetime.start
; CHECK-NEXT: @use
; CHECK-NEXT: @llvm.lifetime.end
; CHECK-NEXT: br
define void @repeats() {
  br label %loop
loop:
  call void @only_ends()
  br label %loop
}

define void @throws_a_number() personality ptr @personality {
  resume i32 0
}

; WHY: @throws_a_number not inlined: its exceptions have another type
define void @throws_a_pointer() personality ptr @personality {
  call void @throws_a_number()
  resume ptr null
}
