; The vectorizer weighs its plans
; passes: vectorize

target triple = "x86_64-unknown-linux-gnu"

define void @blend(ptr noalias %out, ptr %in, i32 %k) {
entry:
  %in1 = getelementptr i32, ptr %in, i64 1
  %in2 = getelementptr i32, ptr %in, i64 2
  %in3 = getelementptr i32, ptr %in, i64 3
  %a = load i32, ptr %in
  %b = load i32, ptr %in1
  %c = load i32, ptr %in2
  %d = load i32, ptr %in3
  %w = add i32 %b, %k
  %x = sub i32 %a, %k
  %y = add i32 %d, %k
  %z = sub i32 %c, %k
  %out1 = getelementptr i32, ptr %out, i64 1
  %out2 = getelementptr i32, ptr %out, i64 2
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %w, ptr %out
  store i32 %x, ptr %out1
  store i32 %y, ptr %out2
  store i32 %z, ptr %out3
  ret void
}
