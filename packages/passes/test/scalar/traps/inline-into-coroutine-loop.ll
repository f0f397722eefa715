; Prints 42. Once inlined, a slot in a loop with a suspend would live in the frame that @release gives back.

@pool = global [256 x i8] zeroinitializer, align 16
@fmt = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @set(ptr %p) noinline {
  store i32 42, ptr %p
  ret void
}
; The allocator scribbles over what it is given back.
define void @release(ptr %p) noinline {
  call void @llvm.memset.p0.i64(ptr %p, i8 -1, i64 256, i1 false)
  ret void
}
; An "operator delete" with a local whose address is taken.
define internal void @delete(ptr %mem) {
  %local = alloca i32
  call void @set(ptr %local)
  call void @release(ptr %mem)
  %v = load i32, ptr %local
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %v)
  ret void
}
define ptr @co() presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %h = call ptr @llvm.coro.begin(token %id, ptr @pool)
  br label %l
l:
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [i8 0, label %cleanup
                            i8 1, label %cleanup]
cleanup:
  %mem = call ptr @llvm.coro.free(token %id, ptr %h)
  call void @delete(ptr %mem)
  %c = load volatile i1, ptr @again
  br i1 %c, label %l, label %out
out:
  call void @llvm.coro.end(ptr %h, i1 false, token none)
  ret ptr %h
}
define i32 @main() {
  %h = call ptr @co()
  call void @llvm.coro.resume(ptr %h)
  ret i32 0
}
@again = global i1 false
