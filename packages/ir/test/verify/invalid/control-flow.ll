define i32 @f(i32 %x) {
  %b = mul i32 %a, 2 ; error: %a does not dominate its use in i32 %b: it is defined later in block %0
  %a = add i32 %x, 1
  ret i32 %b
}
; ---
define i32 @f() {
  %a = add i32 %a, 1 ; error: %a uses its own result
  ret i32 %a
}
; ---
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %v = add i32 1, 2
  br label %join
else:
  br label %join
join:
  ret i32 %v ; error: it is defined in block %then, and the path %entry -> %else -> %join reaches %join without passing it
}
; ---
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = add i32 1, 2
  br label %join
join:
  %p = phi i32 [ 0, %then ], [ %v, %entry ] ; error: %v does not dominate its use in i32 %p, on the edge from %entry
  ret i32 %p
}
; ---
define i32 @f() {
  ret i32 %v ; error: it is defined in block %dead, and nothing reaches it
dead:
  %v = add i32 1, 2
  unreachable
}
; ---
define i32 @f() personality ptr null {
entry:
  %r = invoke i32 @f() to label %ok unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %ok
ok:
  ret i32 %r ; error: only on its normal edge, from %entry to %ok, and the path %entry -> %pad -> %ok
}
; ---
define void @f() {
entry:
  br label %entry ; error: nothing may branch to the entry block %entry
}
; ---
@g = global ptr blockaddress(@f, %entry)
define void @f() {
entry: ; error: blockaddress cannot name the entry block
  ret void
}
; ---
define void @f(i1 %c) {
a:
  br i1 %c, label %b, label %c2
b:
  br label %c2
c2:
  %p = phi i8 [ 0, %a ] ; error: %p has no entry for %b, which branches to %c2
  ret void
}
; ---
define void @f() {
a:
  br label %b
b:
  %good = phi i8 [ 0, %a ]
  %p = phi i8 [ 0, %b ] ; error: %p has an entry for %b, which does not branch to %b
  ret void
}
; ---
define void @f(i1 %c) {
a:
  br i1 %c, label %b, label %b
b:
  %good = phi i8 [ 0, %a ], [ 0, %a ]
  %p = phi i8 [ 0, %a ], [ 1, %a ] ; error: %p has two values for %a: 0 and 1
  %q = phi i8 [ 0, %a ] ; error: one entry per edge from %a to %b, which makes 2, but has 1
  ret void
}
; ---
define void @f() {
a:
  br label %b
b:
  %x = add i8 1, 2
  %p = phi i8 [ 0, %a ] ; error: phis must come first in their block, but i8 %x comes before
  ret void
}
; ---
define void @f(ptr %p) {
  indirectbr ptr %p, [label %1]
1:
  ret void
}
define { ptr, ptr } @g(ptr %p) {
  store ptr blockaddress(@f, %1), ptr %p ; error: LLVM cannot read blockaddress(@f, %1) after the body of @f
  br label %1
1:
  ret { ptr, ptr } { ptr blockaddress(@g, %1), ptr blockaddress(@f, %1) } ; error: after the body of @f
}
; ---
define void @f(ptr %p) {
  indirectbr ptr %p, [label %1]
1:
  ret void
}
!named = !{!0}
!0 = !{ptr blockaddress(@f, %1)} ; error: give that block a name
