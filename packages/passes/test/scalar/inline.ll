; RUN: sandbox-ir opt %s -passes=inline -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=inline -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

declare void @use(...)
declare void @once() noduplicate
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)

define i32 @dear_unless_zero(i32 %mode, i32 %x) {
  %c = icmp eq i32 %mode, 0
  br i1 %c, label %cheap, label %dear
cheap:
  ret i32 %x
dear:
  call void (...) @use(i32 1)
  call void (...) @use(i32 2)
  call void (...) @use(i32 3)
  call void (...) @use(i32 4)
  call void (...) @use(i32 5)
  ret i32 0
}

; The same callee pays at one call and not at the other, which only trying shows.
; CHECK-LABEL: @measured(
; CHECK-NEXT: %b = call i32 @dear_unless_zero(i32 %mode, i32 %x)
; CHECK-NEXT: ret i32 %b
; WHY: kept{{.*}}inline @dear_unless_zero
; WHY-NEXT: reverted{{.*}}inline @dear_unless_zero
define i32 @measured(i32 %mode, i32 %x) {
  %a = call i32 @dear_unless_zero(i32 0, i32 %x)
  %b = call i32 @dear_unless_zero(i32 %mode, i32 %a)
  ret i32 %b
}

; CHECK-NOT: @writes_its_copy
define internal void @writes_its_copy(ptr byval(i32) align 4 %p) {
  store i32 1, ptr %p
  tail call void (...) @use(i32 0)
  call void (...) @use(ptr %p)
  ret void
}

; CHECK-LABEL: @by_value(
; CHECK-NEXT: [[COPY:%.*]] = alloca i32
; CHECK-NEXT: @llvm.lifetime.start.p0(ptr [[COPY]])
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr [[COPY]], ptr %q, i64 4, i1 false)
; CHECK-NEXT: store i32 1, ptr [[COPY]]
; CHECK-NEXT: {{^}}  call void (...) @use(i32 0)
define void @by_value(ptr %q) {
  call void @writes_its_copy(ptr byval(i32) align 4 %q)
  ret void
}

define void @scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !0
  store i32 2, ptr %q, !noalias !0
  ret void
}

; CHECK-LABEL: @scopes_end_with_the_call(
; CHECK-NOT: {{!alias.scope|!noalias}}
; CHECK: ret void
define void @scopes_end_with_the_call(ptr %p, ptr %q) {
  call void @scoped(ptr %p, ptr %q)
  call void @scoped(ptr %q, ptr %p)
  ret void
}

define void @cleans_up() personality ptr @personality {
  invoke void (...) @use() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK: define void @gains_a_personality() personality ptr @personality {
; CHECK: landingpad
define void @gains_a_personality() mustprogress {
  call void @cleans_up()
  ret void
}

define void @marked() noinline {
  ret void
}

define weak void @replaceable() {
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

define void @single() {
  call void @once()
  ret void
}

define void @jumps(ptr %p) {
  call i32 @setjmp(ptr %p)
  ret void
}

define void @grows(i32 %n) {
  %p = alloca i8, i32 %n
  call void (...) @use(ptr %p)
  ret void
}

define void @needs_avx() "target-features"="+avx" {
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-COUNT-8: call void @
; CHECK-NEXT: invoke void @scoped
; WHY: @marked not inlined: it is noinline
; WHY-NEXT: @replaceable not inlined: the linker may replace it
; WHY-NEXT: @recursive not inlined: it is part of a recursion
; WHY-NEXT: @single not inlined: it has a noduplicate call
; WHY-NEXT: @jumps not inlined: it has a returns_twice call
; WHY-NEXT: @grows not inlined: its frame has no fixed size
; WHY-NEXT: @needs_avx not inlined: its "target-features" attribute differs
; WHY-NEXT: @scoped not inlined: the call is noinline
; WHY-NEXT: @scoped not inlined: it is called by invoke
define void @left_alone(ptr %p) personality ptr @personality {
  call void @marked()
  call void @replaceable()
  call void @recursive()
  call void @single()
  call void @jumps(ptr %p)
  call void @grows(i32 1)
  call void @needs_avx()
  call void @scoped(ptr %p, ptr %p) noinline
  invoke void @scoped(ptr %p, ptr %p) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: @unoptimized(
; CHECK-NEXT: call void @scoped
define void @unoptimized(ptr %p) noinline optnone {
  call void @scoped(ptr %p, ptr %p)
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
