declare void @f(i32 nonnull) ; error: parameter 1: the attribute nonnull needs a pointer, but is on i32
; ---
declare signext ptr @f() ; error: signext needs an integer
; ---
declare void @f(i8 range(i32 0, 4)) ; error: range needs i32, but is on i8
; ---
declare void @f(i8 nofpclass(nan)) ; error: needs a floating-point type
; ---
declare void @f(i8 zeroext signext) ; error: zeroext and signext do not go together
; ---
declare void @f(ptr byval([4294967296 x i8])) ; error: less than 4 GiB
; ---
%T = type opaque
declare void @f(ptr byref(%T)) ; error: byref needs a type with a size
; ---
declare void @f(ptr nest, ptr nest) ; error: only one parameter may have the attribute nest
; ---
declare void @f(i8, i8, ptr sret(i8)) ; error: first or second parameter
; ---
declare i8 @f(ptr sret(i8)) ; error: sret parameter must return void
; ---
declare void @f(ptr inalloca(i8), i8) ; error: inalloca must be on the last parameter
; ---
declare i8 @f(i32 returned) ; error: has type i32, but the function returns i8
; ---
declare void @f(i32 immarg) ; error: immarg is only for intrinsics
; ---
declare void @f(ptr writable) memory(read) ; error: writable needs a memory attribute
; ---
declare void @f() optnone ; error: optnone needs noinline
; ---
declare void @f() noinline alwaysinline ; error: noinline and alwaysinline do not go together
; ---
declare void @f() jumptable ; error: jumptable needs unnamed_addr
; ---
declare ptr @f(ptr) allocsize(0) ; error: allocsize names parameter 0
; ---
declare ptr @f() allockind("alloc,free") ; error: exactly one of alloc, realloc and free
; ---
declare void @f() vscale_range(3,4) ; error: powers of two
; ---
declare void @f() "frame-pointer"="some" ; error: "frame-pointer" must be "all" or
; ---
declare void @f() "no-jump-tables"="yes" ; error: but is "yes"
; ---
declare void @f() "warn-stack-size"="-1" ; error: an unsigned 32-bit number
; ---
declare void @f() "target-features"="avx" ; error: +feature and -feature
; ---
declare void @f() "aarch64_in_za" "aarch64_new_za" ; error: do not go together
; ---
declare i8 @f(i8) "vector-function-abi-variant"="_ZGVnN2vv_f" ; error: does not describe the parameters
; ---
declare ptr @z(i8)
declare ptr @f(i8) "alloc-variant-zeroed"="z" ; error: must have allockind("zeroed")
; ---
declare amdgpu_kernel i8 @f() ; error: amdgpu_kernel must return void
; ---
declare fastcc void @f(...) ; error: cannot have variable arguments
; ---
declare x86_intrcc void @f(ptr) ; error: needs byval on its first parameter
; ---
define void @f(i8 %x) naked {
  %y = add i8 %x, 1 ; error: a naked function cannot use its parameter %x
  unreachable
}
