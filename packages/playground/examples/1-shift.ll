; A first rewrite: multiply to shift
; passes: instcombine,dce

define i32 @scale(i32 %x, i32 %y) {
entry:
  %wide = mul i32 %x, 8
  %tall = mul i32 %y, 5
  %sum = add i32 %wide, %tall
  %mix = xor i32 %sum, %wide
  ret i32 %mix
}
