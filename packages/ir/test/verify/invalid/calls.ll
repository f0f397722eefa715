define void @f(ptr %p, i32 %n) {
  call amdgpu_kernel void %p() ; error: amdgpu_kernel cannot be called
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p(i32 %n)
  call void %p(i32 nonnull %n) ; error: nonnull needs a pointer
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p() speculatable ; error: only if its callee is
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %t = call token %p() ; error: only an intrinsic may return token
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void (...) %p(ptr sret(i8) %p) ; error: sret cannot be on a variable argument
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %a = alloca i8
  call void %p(ptr inalloca(i8) %a) ; error: its alloca must be too
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p(ptr swifterror %p) ; error: must be a swifterror alloca or parameter
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %e = alloca swifterror ptr
  store ptr %e, ptr %p ; error: may only be loaded from
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p(ptr preallocated(i8) %p) ; error: either a "preallocated" bundle or musttail
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p() [ "deopt"(), "deopt"() ] ; error: only one "deopt" bundle
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p() [ "kcfi"(i32 %n) ] ; error: one operand, a constant i32
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p() [ "funclet"(i32 0) ] ; error: a catchpad or cleanuppad
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void @f(ptr %p, i32 0) [ "ptrauth"(i32 0, i64 0) ] ; error: needs an indirect call
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  musttail call void @f(ptr %p, i32 0) ; error: must be followed by a ret
  %x = add i8 0, 0
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  musttail call void %p() ; error: needs the type of its caller
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  musttail call fastcc void %p(ptr %p, i32 0) ; error: calling convention of its caller, ccc, but has fastcc
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  musttail call void %p(ptr inreg %p, i32 0) ; error: must pass argument 1 as its caller takes it
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void asm "", "r"() ; error: the constraints have 1 input, but the call passes 0
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void asm "", "=r,=r"() ; error: the constraints have 2 outputs
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = call i32 asm "", "r,=r"(i32 0) ; error: outputs come first
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void asm "", "0"(i32 0) ; error: must tie an input to an earlier output
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void asm "", "*m"(ptr %p) ; error: needs a pointer with elementtype
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void asm "", "!i"() ; error: 1 label, but the call has 0 indirect destinations
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load atomic i24, ptr %p monotonic, align 4 ; error: i24 has 24
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  store atomic { i8 } poison, ptr %p monotonic, align 1 ; error: needs an integer, a pointer
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = alloca target("amdgcn.named.barrier", 0) ; error: cannot be kept on the stack
  ret void
}
