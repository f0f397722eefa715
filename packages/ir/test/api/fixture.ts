/** A valid module with every kind of instruction, global and debug record. */
export const EVERYTHING = `
%pair = type { i32, i64 }
%hidden = type opaque
@g = global i32 1
@h = global i32 2
@table = constant [2 x ptr] [ptr @g, ptr getelementptr (i8, ptr @g, i64 4)]
@unused = global i8 0
@ext = external global %hidden
@alias = alias i32, ptr @g
@ifunc = ifunc void (), ptr @resolver
declare i32 @callee(i32)
declare i32 @other(i32)
declare i32 @personality(...)
declare void @nothing()
define ptr @resolver() { ret ptr @nothing }
define ptr @resolver2() { ret ptr null }

define i32 @f(i32 noundef %x, i32 %y, ptr %p, float %r, <4 x i32> %v, <4 x i32> %w, i1 %c) nounwind personality ptr @personality !dbg !3 {
entry:
  %slot = alloca i32
  %add = add nsw i32 %x, %y, !dbg !6
    #dbg_value(i32 %add, !5, !DIExpression(), !6)
  %div = udiv i32 %add, %y
  %or = or i32 %add, 1
  %dead = mul nuw i32 %add, %add
  %wide = zext i32 %x to i64
  %fadd = fadd nnan float %r, %r, !fpmath !{float 2.5}
  %fneg = fneg float %r
  %cmp = icmp slt i32 %x, %y
  %fcmp = fcmp olt float %r, %fadd
  %sel = select i1 %cmp, i32 %x, i32 %y, !prof !8
  %frozen = freeze i32 %x
  %load = load i32, ptr %p
  store i32 %x, ptr %slot, !DIAssignID !9
    #dbg_assign(i32 %x, !5, !DIExpression(), !9, ptr %slot, !DIExpression(), !6)
    #dbg_label(!10, !6)
  %gep = getelementptr %pair, ptr %p, i64 1, i32 1
  fence acquire
  %rmw = atomicrmw add ptr %p, i32 1 monotonic
  %xchg = cmpxchg ptr %p, i32 %x, i32 %y release acquire
  %old = extractvalue { i32, i1 } %xchg, 0
  %new = insertvalue { i32, i1 } %xchg, i32 %x, 0
  %lane = extractelement <4 x i32> %v, i32 1
  %put = insertelement <4 x i32> %v, i32 %x, i32 1
  %shuf = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 5, i32 poison, i32 7>
  %call = call noundef i32 @callee(i32 noundef %x) cold [ "deopt"(i32 %y) ]
  %max = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %arg = va_arg ptr %p, i32
  br i1 %cmp, label %left, label %right, !prof !8
left:
  switch i32 %x, label %join [ i32 1, label %right
                               i32 2, label %stop ]
right:
  %inv = invoke i32 @callee(i32 %x) to label %join unwind label %pad
join:
  %phi = phi i32 [ %add, %left ], [ %inv, %right ]
  ret i32 %phi
pad:
  %lp = landingpad { ptr, i32 } catch ptr @g
  resume { ptr, i32 } %lp
stop:
  unreachable
spare:
  ret i32 0
}

define void @jumps(ptr %p) {
entry:
  callbr void asm "", "!i"() to label %a [label %b]
a:
  indirectbr ptr %p, [label %b]
b:
  ret void
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @nothing() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind to caller
first:
  %catch1 = catchpad within %switch [i32 0]
  catchret from %catch1 to label %done
second:
  %catch2 = catchpad within %switch []
  catchret from %catch2 to label %done
cleanup:
  %clean1 = cleanuppad within none []
  cleanupret from %clean1 unwind to caller
cleanup2:
  %clean2 = cleanuppad within none []
  unreachable
done:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!notes = !{!11}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1, retainedNodes: !{!5, !10})
!4 = distinct !DILexicalBlock(scope: !3, file: !2, line: 2)
!5 = !DILocalVariable(name: "sum", scope: !4, file: !2, type: !7)
!6 = !DILocation(line: 3, scope: !4)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !{!"branch_weights", i32 9, i32 1}
!9 = distinct !DIAssignID()
!10 = !DILabel(scope: !3, name: "here", file: !2, line: 4)
!11 = distinct !{!"note"}
`;
