// A module that is mostly long constant arrays, since random edits of everything.ll would seldom meet one.

const LENGTH = 17;
const array = (type: string, even: string, odd: string): string =>
  `[${LENGTH} x ${type}] [${Array.from({ length: LENGTH }, (_, i) => `${type} ${i % 2 === 0 ? even : odd}`).join(", ")}]`;
const INSIDE_A = "getelementptr (i8, ptr @a, i64 1)";

export const TABLES = `
%wrapper = type { [${LENGTH} x ptr] }

@a = global i32 0
@b = global i32 1
@flat = global ${array("ptr", "@a", "@b")}
@own = global ${array("ptr", "@own", "@b")}
@wrapped = global %wrapper { ${array("ptr", INSIDE_A, "@b")} }
@pairs = global ${array("{ ptr, i32 }", "{ ptr @a, i32 0 }", "{ ptr @f, i32 1 }")}
@numbers = global ${array("i32", "0", "1")}

define ptr @f() {
entry:
  store ${array("ptr", "@a", "@b")}, ptr ${INSIDE_A}
  store ${array("ptr", "blockaddress(@f, %exit)", "@a")}, ptr @flat
  store ${array("i32", "1", "0")}, ptr @numbers
  br label %exit
exit:
  ret ptr @b
}

!named = !{!0}
!0 = !{${array("ptr", "@b", "@a")}}
`;
