; Prints 42. Once the slot is promoted, the value would be reloaded from the frame that @release gives back.

@pool = global [256 x i8] zeroinitializer, align 16
@fmt = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

; The allocator scribbles over what it is given back.
define void @release(ptr %p) noinline {
  call void @llvm.memset.p0.i64(ptr %p, i8 -1, i64 256, i1 false)
  ret void
}
define ptr @co() presplitcoroutine {
entry:
  %slot = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %h = call ptr @llvm.coro.begin(token %id, ptr @pool)
  %x = load volatile i32, ptr @answer
  store i32 %x, ptr %slot
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [i8 0, label %cleanup
                            i8 1, label %cleanup]
cleanup:
  %mem = call ptr @llvm.coro.free(token %id, ptr %h)
  %y = load i32, ptr %slot
  call void @release(ptr %mem)
  %c = load volatile i1, ptr @on
  br i1 %c, label %p, label %out
p:
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %y)
  br label %out
out:
  call void @llvm.coro.end(ptr %h, i1 false, token none)
  ret ptr %h
}
define i32 @main() {
  %h = call ptr @co()
  call void @llvm.coro.resume(ptr %h)
  ret i32 0
}
@on = global i1 true
@answer = global i32 42
