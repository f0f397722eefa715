; The address of a numbered block cannot be written in a later function.

target triple="x86_64-linux-gnu"
@t = constant ptr blockaddress(@f, %1)
define void @f(ptr %p) {
  indirectbr ptr %p, [label %1]
1:
  ret void
}
define ptr @g() {
  %v = load ptr, ptr @t
  ret ptr %v
}
