; Speculation: kept in one function, reverted in the other
; passes: speculate<instcombine,dce>

define i32 @total(i32 %w, i32 %top, i32 %bottom) {
entry:
  %upper = mul i32 %w, %top
  %lower = mul i32 %w, %bottom
  %sum = add i32 %upper, %lower
  ret i32 %sum
}

define i32 @itemized(i32 %w, i32 %top, i32 %bottom, ptr %a, ptr %b) {
entry:
  %upper = mul i32 %w, %top
  store i32 %upper, ptr %a
  %lower = mul i32 %w, %bottom
  store i32 %lower, ptr %b
  %sum = add i32 %upper, %lower
  ret i32 %sum
}
