; From stack slots to phis
; passes: mem2reg,simplifycfg

define i32 @sum_to(i32 %n) {
entry:
  %i = alloca i32
  %sum = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %sum
  br label %test

test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done

body:
  %old = load i32, ptr %sum
  %new = add i32 %old, %now
  store i32 %new, ptr %sum
  %next = add i32 %now, 1
  store i32 %next, ptr %i
  br label %test

done:
  %result = load i32, ptr %sum
  ret i32 %result
}
