; Unreachable code may use anything, itself included.
define i32 @f() {
  ret i32 0
dead:
  %a = add i32 %a, %b
  %b = add i32 1, 2
  br label %dead
}
; ---
; An invoke's result reaches a phi on its normal edge, and a loop that only that edge enters.
define i32 @f() personality ptr null {
entry:
  %r = invoke i32 @f() to label %loop unwind label %pad
loop:
  %p = phi i32 [ %r, %entry ], [ %next, %loop ]
  %next = add i32 %p, %r
  br label %loop
pad:
  %e = landingpad i8 cleanup
  resume i8 %e
}
; ---
; A callbr has its result on every edge.
define i32 @f() {
  %r = callbr i32 asm "", "=r,!i"() to label %a [label %b]
a:
  ret i32 %r
b:
  ret i32 %r
}
; ---
; A catchswitch that unwinds to the caller may sit in a pad that unwinds elsewhere.
define void @f() personality ptr null {
  invoke void @f() to label %done unwind label %outer
outer:
  %p = cleanuppad within none []
  invoke void @f() [ "funclet"(token %p) ] to label %leave unwind label %dispatch
dispatch:
  %s = catchswitch within %p [label %handler] unwind to caller
handler:
  %c = catchpad within %s []
  catchret from %c to label %leave
leave:
  cleanupret from %p unwind label %last
last:
  %q = cleanuppad within none []
  unreachable
done:
  ret void
}
; ---
define void @f() convergent {
  %e = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %l = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %e) ]
  call void @f() [ "convergencectrl"(token %l) ]
  br label %loop
}
; ---
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
define ptr addrspace(1) @f(ptr %g, ptr addrspace(1) %o) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) %g, i32 1, i32 0, ptr sret(i8) %g, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %o) ]
  %m = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %m
}
; ---
define tailcc i32 @f(ptr %p) {
  %x = load i8, ptr %p, !range !{i8 1, i8 3, i8 100, i8 -100}, !tbaa !{!{!"s", !0, i64 0, !0, i64 4}, !0, i64 4}
  %r = musttail call tailcc i32 %p(i8 %x, i64 0)
  ret i32 %r
}
!0 = !{!"char", !{!"root"}, i64 0}
; ---
; LLVM no longer has this intrinsic, and rewrites its calls whatever their arguments.
declare i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr, i32, i32 immarg, i32 immarg, i1 immarg)
define i32 @f(ptr %p, i32 %order) {
  %r = call i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr %p, i32 1, i32 %order, i32 0, i1 false)
  ret i32 %r
}
; ---
@table = global ptr blockaddress(@f, %1)
define ptr @before() {
  ret ptr blockaddress(@f, %1)
}
define ptr @f(ptr %p) {
  indirectbr ptr %p, [label %1, label %named]
1:
  ret ptr blockaddress(@f, %1)
named:
  ret ptr null
}
define ptr @after() {
  ret ptr blockaddress(@f, %named)
}
