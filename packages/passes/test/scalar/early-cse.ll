; RUN: sandbox-ir opt %s -passes=early-cse -S | FileCheck %s

declare void @use(...)
declare i32 @reads(ptr) memory(read)
declare i32 @vote(i32) convergent nounwind willreturn memory(none)

; CHECK-LABEL: @flags_are_intersected(
; CHECK-NEXT: %a = add nuw i32 %x, %y
; CHECK-NEXT: %c = icmp slt i32 %x, %y
; CHECK-NEXT: %e = sub i32 %x, %y
; CHECK-NEXT: %f = sub i32 %y, %x
; CHECK-NEXT: @use(i32 %a, i32 %a, i1 %c, i1 %c, i32 %e, i32 %f)
define void @flags_are_intersected(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y
  %b = add nuw i32 %y, %x
  %c = icmp samesign slt i32 %x, %y
  %d = icmp sgt i32 %y, %x
  %e = sub i32 %x, %y
  %f = sub i32 %y, %x
  call void (...) @use(i32 %a, i32 %b, i1 %c, i1 %d, i32 %e, i32 %f)
  ret void
}

; CHECK-LABEL: @siblings(
; CHECK: ret i32 %a
; CHECK: ret i32 %b
define i32 @siblings(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x
  ret i32 %a
right:
  %b = mul i32 %x, %x
  ret i32 %b
}

; CHECK-LABEL: @known_condition(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %c)
define void @known_condition(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %again = icmp eq i32 %x, 0
  call void (...) @use(i1 %again)
  br label %join
join:
  call void (...) @use(i1 %c)
  ret void
}

; CHECK-LABEL: @loads(
; CHECK-NEXT: %a = load i32, ptr %p, align 4{{$}}
; CHECK-NEXT: store i32 1, ptr %other
; CHECK-NEXT: store i32 2, ptr %q
; CHECK-NEXT: %c = load i32, ptr %p
; CHECK-NEXT: @use(i32 %a, i32 %a, i32 %c, i32 2)
define void @loads(ptr %p, ptr noalias %other, ptr %q) {
  %a = load i32, ptr %p, !range !{i32 0, i32 10}
  store i32 1, ptr %other
  %b = load i32, ptr %p
  store i32 2, ptr %q
  %c = load i32, ptr %p
  %d = load i32, ptr %q
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @past_a_join(
; CHECK: join:
; CHECK-NEXT: %written = load i32, ptr %q
; CHECK-NEXT: @use(i32 %a, i32 %b, i32 %a, i32 %written)
define void @past_a_join(i1 %c, ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %q
  br label %join
join:
  %same = load i32, ptr %p
  %written = load i32, ptr %q
  call void (...) @use(i32 %a, i32 %b, i32 %same, i32 %written)
  ret void
}

; CHECK-LABEL: @written_round_the_loop(
; CHECK: %b = load i32, ptr %p
define void @written_round_the_loop(ptr %p) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = load i32, ptr %p
  %c = add i32 %a, %b
  store i32 %c, ptr %p
  br label %loop
}

; CHECK-LABEL: @stores(
; CHECK-NEXT: store i32 2, ptr %p
; CHECK-NEXT: load i32, ptr %q
; CHECK-NEXT: store i32 3, ptr %p
; CHECK-NEXT: ret i32
define i32 @stores(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %seen = load i32, ptr %q
  store i32 3, ptr %p
  store i32 3, ptr %p
  ret i32 %seen
}

; CHECK-LABEL: @ordered(
; CHECK: @use(i32 %a, i32 %b, i32 %c, i32 %d)
define void @ordered(ptr %p, ptr noalias %flag) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load i32, ptr %p
  %f = load atomic i32, ptr %flag acquire, align 4
  %d = load i32, ptr %p
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: @use(i32 %a, i32 %a, i32 %c, i32 %d, i32 %e)
define void @calls(ptr %p) {
  %a = call i32 @reads(ptr %p)
  %b = call i32 @reads(ptr %p)
  store i32 0, ptr %p
  %c = call i32 @reads(ptr %p)
  %d = call i32 @vote(i32 0)
  %e = call i32 @vote(i32 0)
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret void
}
