@g = common global i8 1 ; error: must be zero, not constant, and in no comdat
; ---
@g = appending global i8 0 ; error: only for arrays
; ---
@g = dllimport global i8 0 ; error: must be a declaration or available_externally
; ---
@g = hidden dllexport global i8 0 ; error: both dllexport and hidden
; ---
$g = comdat any
@g = external global i8, comdat ; error: cannot be in a comdat
; ---
target triple = "x86_64-pc-windows-msvc"
$g = comdat any
@g = private global i8 0, comdat ; error: COFF cannot express
; ---
@g = external global <vscale x 1 x i8> ; error: whose size is not fixed
; ---
@g = external global { target("aarch64.svcount") } ; error: whose size is not fixed
; ---
@g = external global [2 x target("unknown")] ; error: which is not for globals
; ---
@g = global i8 0, !associated !{ptr @g} ; error: other than itself
; ---
@g = external global i8, !absolute_symbol !{i32 0, i32 1} ; error: must have type i64
; ---
@llvm.used = appending global [1 x ptr] zeroinitializer ; error: must list at least one global
; ---
@0 = global i8 0
@llvm.used = appending global [1 x ptr] [ptr @0] ; error: only named variables
; ---
@llvm.global_ctors = appending global [0 x { i32, ptr }] zeroinitializer ; error: { i32, ptr, ptr }
; ---
@g = external global i8
@a = alias i8, ptr @g ; error: must alias a definition, but @g is not defined here
; ---
@a = alias i8, ptr @b ; error: cycle of aliases
@b = alias i8, ptr @a ; error: cycle of aliases
; ---
@g = global i8 0
@w = weak alias i8, ptr @g
@a = alias i8, ptr @w ; error: an alias that the linker may replace
; ---
declare ptr @r()
@i = ifunc void (), ptr @r ; error: a function that is defined here
; ---
define i8 @r() { ret i8 0 }
@i = ifunc void (), ptr @r ; error: returns a pointer
; ---
@g = global i32 ptrtoaddr (ptr @g to i32) ; error: the address's 64 bits
; ---
define void @llvm.mine() { ret void } ; error: cannot be defined
; ---
declare void @llvm.trap() ; error: an intrinsic has no address
@g = global ptr @llvm.trap
; ---
declare void @f(token) ; error: only an intrinsic may take token
; ---
declare void @f() personality ptr null ; error: a declaration cannot have a personality
; ---
define void @f() !prof !{!"branch_weights", i32 1} { ret void } ; error: "function_entry_count"
; ---
define void @f() !kcfi_type !{i64 1} { ret void } ; error: must hold one i32
; ---
!llvm.module.flags = !{!0}
!0 = !{i32 9, !"a", i32 0} ; error: a behavior from 1 to 8
; ---
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 0}
!1 = !{i32 1, !"a", i32 1} ; error: already a module flag "a"
; ---
!llvm.module.flags = !{!0}
!0 = !{i32 3, !"a", !{!"b", i32 1}} ; error: "b" is required, but is missing
; ---
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"a", !"b"} ; error: needs an integer
; ---
!llvm.module.flags = !{!0}
!0 = !{i32 5, !"CG Profile", !{!{null, null}}} ; error: a list of triples
; ---
!llvm.ident = !{!0}
!0 = !{i32 1} ; error: must hold one string
