; A wrong rewrite, and its counterexample
; passes: instcombine

define i8 @half(i8 %x) {
entry:
  %half = sdiv i8 %x, 2
  ret i8 %half
}
