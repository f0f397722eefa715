define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !range !{i8 0} ; error: pairs of integers
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !range !{i32 0, i32 1} ; error: must have type i8
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !range !{i8 0, i8 2, i8 2, i8 4} ; error: [0, 2) and [2, 4) overlap or touch
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !range !{i8 4, i8 5, i8 0, i8 1} ; error: must come before
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = add i8 0, 0, !range !{i8 0, i8 1} ; error: !range is for load, call, invoke, not for add
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !nonnull !{} ; error: only for pointers
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load ptr, ptr %p, !align !{i64 3} ; error: a power of two
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load ptr, ptr %p, !dereferenceable !{i32 4} ; error: one i64
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = fadd float 0.0, 0.0, !fpmath !{float -1.0} ; error: positive, finite float
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = select i1 true, i8 0, i8 1, !prof !{!"branch_weights", i32 1} ; error: it has 1 weight, but this select needs 2
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !prof !{!"VP", i32 0, i64 1, i64 1, i64 1} ; error: only for calls
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !alias.scope !{!{!"scope"}} ; error: a scope is
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !noalias !{!{!"scope", !{i8 0}}} ; error: the domain of a scope
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !llvm.access.group !{!{}} ; error: must be an access group
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !annotation !{} ; error: one or more strings
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !mmra !{!"a"} ; error: a pair of strings
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  call void %p(), !memprof !{!{!{}, !"cold"}} ; error: a call stack is one or more integers
  ret void
}
; ---
define void @f(ptr %p, i32 %n) {
  store ptr %p, ptr %p, !captures !{!"all"} ; error: must list one or more of
  ret void
}
; ---
!0 = !{!"char", !{!"root"}, i64 0}
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !tbaa !{!0, !0, i64 1} ; error: ends 1 bytes into a scalar
  ret void
}
; ---
!0 = !{!"char", !0, i64 0}
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !tbaa !{!0, !0, i64 0} ; error: whose parents lead to a root
  ret void
}
; ---
!0 = !{!"a", !{!"root"}}
!1 = !{!"b", !{!"root"}}
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !tbaa !{!{!"s", !0, i64 0, !1, i64 4}, !1, i64 0} ; error: not what the base type has at that offset
  ret void
}
; ---
!0 = !{!"a", !{!"root"}}
define void @f(ptr %p, i32 %n) {
  %x = load i8, ptr %p, !tbaa !{!{!"s", !0, i64 4, !0, i64 0}, !0, i64 0} ; error: must not decrease
  ret void
}
