; Prints 42. A piece of the slot must not land in the frame that @release gives back.

target datalayout = "e"

@pool = global [256 x i8] zeroinitializer, align 16
@text = global [8 x i8] c"42\00....."
@saved = global [4 x i8] zeroinitializer
declare i32 @puts(ptr)

define void @release(ptr %p) noinline {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 256, i1 false)
  ret void
}
define ptr @co() presplitcoroutine {
entry:
  %local = alloca [8 x i8]
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %h = call ptr @llvm.coro.begin(token %id, ptr @pool)
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [i8 0, label %cleanup
                            i8 1, label %cleanup]
cleanup:
  %mem = call ptr @llvm.coro.free(token %id, ptr %h)
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr @text, i64 8, i1 false)
  call void @release(ptr %mem)
  call void @llvm.memcpy.p0.p0.i64(ptr @saved, ptr %local, i64 4, i1 false)
  call void @llvm.lifetime.end.p0(ptr %local)
  call i32 @puts(ptr @saved)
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
