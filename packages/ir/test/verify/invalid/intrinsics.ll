declare void @llvm.trap()
define void @f(ptr %p, i32 %n) {
  store ptr @llvm.trap, ptr %p ; error: @llvm.trap has no address
  ret void
}
; ---
declare i64 @llvm.ctpop.i32(i32)
define void @f(ptr %p, i32 %n) {
  %x = call i64 @llvm.ctpop.i32(i32 0) ; error: is declared with the wrong type
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %c = trunc i32 %n to i1
  %x = call i32 @llvm.ctlz.i32(i32 0, i1 %c) ; error: argument 2 of @llvm.ctlz.i32 is an immarg
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.nvvm.fence.proxy.tensormap_generic.acquire.cta(ptr %p, i32 1) ; error: must be in the range [128, 129)
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i8 @llvm.bswap.i8(i8 0) ; error: an even number of bytes
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i1 @llvm.ucmp.i1.i32(i32 0, i32 0) ; error: at least 2 bits
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i8 @llvm.smul.fix.i8(i8 0, i8 0, i32 8) ; error: a scale of at most 7
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i1 @llvm.is.fpclass.f32(float 0.0, i32 1024) ; error: from 0 to 1023
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call float @llvm.experimental.constrained.sqrt.f32(float 0.0, metadata !"up", metadata !"fpexcept.strict") ; error: a rounding mode
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call <2 x i8> @llvm.vp.zext.v2i8.v2i32(<2 x i32> poison, <2 x i1> poison, i32 2) ; error: must be wider
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> poison, i64 1) ; error: a multiple of 2
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> poison, <2 x i8> poison, i64 4) ; error: past the end
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8> poison, i32 2, i32 3) ; error: a matrix of 2 by 3
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call float @llvm.vector.reduce.add.v2f32(<2 x float> poison) ; error: needs a vector of integers
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 0) ; error: one i64 per pointer
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.lifetime.start.p0(ptr %p) ; error: needs an alloca or poison
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 4, i32 0) ; error: argument 3 to be from 0 to 3
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 2 %p, i8 0, i32 4, i32 4) ; error: 'align 4' or more
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call ptr @llvm.threadlocal.address.p0(ptr @f) ; error: a thread_local global
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p) ] ; error: a pointer, an alignment
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.va_start.p0(ptr %p) ; error: functions with variable arguments
  ret void
}
; ---
declare void @llvm.experimental.guard(i1, ...)
define void @f(ptr %p, i32 %n) {
  call void (i1, ...) @llvm.experimental.guard(i1 true) ; error: needs a "deopt" bundle
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call ptr @llvm.localrecover(ptr @f, ptr %p, i32 0) ; error: asks for slot 0, but @f passes 0
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call ptr @llvm.gcread(ptr %p, ptr %p) ; error: functions with a collector
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i32 @llvm.experimental.gc.result.i32(token none) ; error: the token of a statepoint
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.call.preallocated.teardown(token none) ; error: from llvm.call.preallocated.setup
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @llvm.experimental.noalias.scope.decl(metadata !{}) ; error: exactly one scope
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i64 @llvm.aarch64.ldxr.p0(ptr %p) ; error: needs elementtype on argument 1
  ret void
}
