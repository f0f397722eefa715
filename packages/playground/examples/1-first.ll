; Try a rewrite, and keep it if it pays
; passes: instcombine,dce

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  %back = sub i32 %sum, %b
  %five = mul i32 %sum, 5
  %mix = xor i32 %back, %five
  ret i32 %mix
}
