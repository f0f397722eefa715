; Branch to select: kept in one function, reverted in the other
; passes: if-convert

target triple = "x86_64-unknown-linux-gnu"

define i32 @cheap(i1 %flag, i32 %x) {
entry:
  br i1 %flag, label %then, label %exit

then:
  %next = add i32 %x, 1
  br label %exit

exit:
  %result = phi i32 [ %next, %then ], [ %x, %entry ]
  ret i32 %result
}

define double @dear(i1 %flag, double %x, double %y) {
entry:
  br i1 %flag, label %then, label %exit

then:
  %once = fdiv double %x, %y
  %twice = fdiv double %once, %y
  br label %exit

exit:
  %result = phi double [ %twice, %then ], [ %x, %entry ]
  ret double %result
}
