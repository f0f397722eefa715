; RUN: sandbox-ir opt %s -passes=simplifycfg -S | FileCheck %s

declare i32 @make(i32)

; CHECK-LABEL: @both_tests(
; CHECK: [[BOTH:%.*]] = select i1 %above, i1 %below, i1 false
; CHECK-NEXT: br i1 [[BOTH]], label %inside, label %outside
define void @both_tests(i32 %x) {
  %above = icmp sgt i32 %x, 0
  br i1 %above, label %second, label %outside
second:
  %below = icmp slt i32 %x, 9
  br i1 %below, label %inside, label %outside
inside:
  call i32 @make(i32 1)
  ret void
outside:
  ret void
}

; CHECK-LABEL: @second_test_may_trap(
; CHECK-COUNT-2: br i1
define void @second_test_may_trap(i1 %valid, ptr %p) {
  br i1 %valid, label %second, label %outside
second:
  %set = load i1, ptr %p
  br i1 %set, label %inside, label %outside
inside:
  call i32 @make(i32 1)
  ret void
outside:
  ret void
}

; The address keeps only the flags that both had, and the store the smaller alignment.
; CHECK-LABEL: @common_store(
; CHECK-NOT: store
; CHECK: [[VALUE:%.*]] = phi i32 [ %a, %left ], [ %b, %right ]
; CHECK-NEXT: [[TO:%.*]] = getelementptr i32, ptr %p, i64 %i
; CHECK-NEXT: store i32 [[VALUE]], ptr [[TO]], align 2
define void @common_store(i1 %c, ptr %p, i64 %i) {
  br i1 %c, label %left, label %right
left:
  %a = call i32 @make(i32 1)
  %to.a = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %a, ptr %to.a, align 4
  br label %join
right:
  %b = call i32 @make(i32 2)
  %to.b = getelementptr i32, ptr %p, i64 %i
  store i32 %b, ptr %to.b, align 2
  br label %join
join:
  ret void
}

; CHECK-LABEL: @store_may_be_read(
; CHECK-COUNT-2: store i32
define void @store_may_be_read(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  call i32 @make(i32 1)
  br label %join
right:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}
