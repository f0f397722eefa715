// Functions that the random blocks do not reach. In each, vectorizing in the obvious way is wrong.

const each = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const load = (name: string, base: string, index: number, metadata = ""): string =>
  `%at.${name} = getelementptr i32, ptr %${base}, i64 ${index}\n%${name} = load i32, ptr %at.${name}${metadata}`;
const store = (value: string, index: number): string =>
  `%out${index} = getelementptr i32, ptr %out, i64 ${index}\nstore i32 %${value}, ptr %out${index}`;

/** An operation whose low byte depends on the high bytes of its operands. */
const truncated = (operation: (operand: string) => string): string => `
define void @f(ptr noalias %out, ptr %a) {
${each(
  4,
  (i) => `${load(`a${i}`, "a", i)}
%r${i} = ${operation(`%a${i}`)}
%t${i} = trunc i32 %r${i} to i8
%out${i} = getelementptr i8, ptr %out, i64 ${i}
store i8 %t${i}, ptr %out${i}`,
)}
  ret void
}`;

export const CORNERS: Record<string, string> = {
  "a long shl is not narrowed": truncated((a) => `shl i32 ${a}, 9`),
  "an lshr of high bits is not narrowed": truncated((a) => `lshr i32 ${a}, 3`),
  "an ashr of high bits is not narrowed": truncated((a) => `ashr i32 ${a}, 3`),
  "an smin of wide values is not narrowed": truncated((a) => `call i32 @llvm.smin(i32 ${a}, i32 5)`),
  "a umax of wide values is not narrowed": truncated((a) => `call i32 @llvm.umax(i32 ${a}, i32 5)`),

  "a predecessor that a phi lists twice gets one vector": `
define void @f(ptr noalias %out, ptr %a, i32 %x, i32 %y, i2 %k) {
entry:
  switch i2 %k, label %twice [ i2 0, label %once  i2 1, label %loads ]
twice:
  switch i2 %k, label %join [ i2 2, label %join ]
once:
  br label %join
loads:
${each(2, (i) => load(`a${i}`, "a", i))}
  br label %join
join:
  %p0 = phi i32 [ %x, %twice ], [ %x, %once ], [ %x, %twice ], [ %a0, %loads ]
  %p1 = phi i32 [ %y, %twice ], [ %y, %once ], [ %y, %twice ], [ %a1, %loads ]
${each(2, (i) => store(`p${i}`, i))}
  ret void
}`,

  "a load does not take the place of one that promises less": `
define void @f(ptr noalias %out, ptr %a, ptr %b) {
${load("ranged", "a", 0, ", !range !0")}
${load("plain", "a", 0)}
${each(2, (i) => load(`b${i}`, "b", 5 * i))}
  %s0 = add i32 %plain, 1
  %s1 = add i32 %b0, 2
  %s2 = add i32 %b1, 3
  %s3 = add i32 %ranged, 4
${each(4, (i) => store(`s${i}`, i))}
  ret void
}
!0 = !{i32 0, i32 2}`,

  "an i1 is not multiplied by one with nsw": `
define <2 x i1> @f(i1 %x, i1 %y, i1 %z) {
  %m = mul nsw i1 %x, %y
  %v0 = insertelement <2 x i1> poison, i1 %m, i32 0
  %v1 = insertelement <2 x i1> %v0, i1 %z, i32 1
  ret <2 x i1> %v1
}`,

  "all users of a freeze see one value": `
define i32 @f(ptr noalias %out, i32 %x, i32 %y) {
  %a0 = add nsw i32 %x, 2147483647
  %f0 = freeze i32 %a0
  %early = xor i32 %f0, 1
  %a1 = add nsw i32 %y, %early
  %f1 = freeze i32 %a1
${each(2, (i) => store(`f${i}`, i))}
  %again = load i32, ptr %out
  %one = xor i32 %again, %early
  ret i32 %one
}`,

  "a store does not pass the copy of a byval argument": `
define i32 @first(ptr byval(i32) %p) nounwind willreturn memory(none) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @f(ptr noalias %out, ptr %a) {
${each(2, (i) => load(`a${i}`, "a", i))}
${store("a0", 0)}
  %r = call i32 @first(ptr byval(i32) %out)
${store("a1", 1)}
  ret i32 %r
}`,

  "a partial sum that a vector takes is still counted once": `
define i32 @f(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
${each(4, (i) => `%p${i} = phi i32 [ ${i}, %entry ], [ %n${i}, %loop ]`)}
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x1 = xor i32 %p0, %p1
  %x2 = xor i32 %x1, %p2
  %x3 = xor i32 %x2, %p3
${each(8, (i) => load(`a${i}`, "a", i))}
${each(4, (i) => load(`b${i}`, "b", i))}
  %s1 = add i32 %a0, %a1
  %s2 = add i32 %s1, %a2
  %s3 = add i32 %s2, %a3
  %n0 = add i32 %s3, %b0
${each(3, (i) => `%n${i + 1} = add i32 %a${i + 5}, %b${i + 1}`)}
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %r = mul i32 %x3, %n0
  ret i32 %r
}`,
};

/** Functions that have few places for new code. Only their validity can be checked. */
export const CRAMPED: Record<string, string> = {
  "invoke results and landing pads": `
declare i32 @g()
declare i32 @personality(...)
define void @f(ptr noalias %out, ptr %a) personality ptr @personality {
entry:
${each(2, (i) => `${load(`a${i}`, "a", i)}\n%s${i} = add i32 %a${i}, ${i + 1}`)}
  %r = invoke i32 @g() to label %next unwind label %pad
next:
  %q0 = phi i32 [ %r, %entry ], [ %p0, %pad ]
  %q1 = phi i32 [ %s1, %entry ], [ %p1, %pad ]
${each(2, (i) => store(`q${i}`, i))}
  ret void
pad:
${each(2, (i) => `%p${i} = phi i32 [ %s${i}, %entry ]`)}
  %caught = landingpad { ptr, i32 } cleanup
${each(2, (i) => store(`p${i}`, i + 2))}
  br label %next
}`,

  "phis before a catchswitch and in a catchpad": `
declare void @g(i32)
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr noalias %out, ptr %a) personality ptr @__CxxFrameHandler3 {
entry:
${each(2, (i) => `${load(`a${i}`, "a", i)}\n%s${i} = add i32 %a${i}, ${i + 1}`)}
  invoke void @g(i32 0) to label %done unwind label %dispatch
dispatch:
${each(2, (i) => `%p${i} = phi i32 [ %s${i}, %entry ]`)}
  %switch = catchswitch within none [ label %handler ] unwind to caller
handler:
${each(2, (i) => `%q${i} = phi i32 [ %s${1 - i}, %dispatch ]`)}
  %pad = catchpad within %switch []
${each(2, (i) => `%t${i} = mul i32 %p${i}, %q${i}\n${store(`t${i}`, i)}`)}
  call void @g(i32 %q0) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}`,

  "callbr, musttail and an unreachable predecessor": `
define i32 @f(ptr noalias %out, ptr %a) {
entry:
${each(2, (i) => load(`a${i}`, "a", i))}
  %r = callbr i32 asm "", "=r,!i"() to label %join [ label %side ]
side:
  %s0 = add i32 %a0, %r
  %s1 = add i32 %a1, %r
${each(2, (i) => store(`s${i}`, i + 2))}
  br label %join
nowhere:
${each(2, (i) => `%u${i} = add i32 %u${i}, %a${i}\n${store(`u${i}`, i + 4)}`)}
  br label %join
join:
${each(2, (i) => `%p${i} = phi i32 [ %a${i}, %entry ], [ %s${i}, %side ], [ %u${i}, %nowhere ]`)}
${each(2, (i) => store(`p${i}`, i))}
${each(2, (i) => store(`a${i}`, i + 8))}
  %result = musttail call i32 @f(ptr %out, ptr %a)
  ret i32 %result
}`,
};
