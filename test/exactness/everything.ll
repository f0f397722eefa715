; One of everything that can be edited, for the property tests.
source_filename = "everything.c"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }
%outer = type { [2 x %inner], %pair, %0 }
%inner = type { i8, %pair }
%0 = type { i16 }
%noted = type { i64 }
%later = type opaque

$group = comdat any

@counter = global i32 0, comdat($group), align 4, !dbg !13
@table = constant [2 x ptr] [ptr @counter, ptr getelementptr (i8, ptr @counter, i64 4)]
@0 = private global %pair { i32 1, ptr @leaf }
@label = global ptr blockaddress(@flow, %side)
@unknown = external global %later
@spare = internal global i32 7
@other = alias i32, ptr @counter
@picked = ifunc void (), ptr @resolve

declare i32 @personality(...)
declare void @leaf() nounwind
declare noundef i32 @one(i32 noundef) cold
declare noundef inreg i64 @wide(i32) nounwind
declare void @note(metadata)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr @llvm.experimental.gc.relocate.p0(token, i32, i32)

define ptr @resolve() {
  %1 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @leaf, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr @counter, ptr @table) ]
  %2 = call ptr @llvm.experimental.gc.relocate.p0(token %1, i32 0, i32 1)
  ret ptr %2
}

define i32 @forward(i32 %0, ...) {
  %2 = musttail call i32 (i32, ...) @forward(i32 %0, ...)
  ret i32 %2
}

define i32 @flow(i32 noundef %n, i1 noundef %c, ptr %p) !dbg !4 {
entry:
  %slot = alloca i32, align 4, !DIAssignID !12
    #dbg_declare(ptr %slot, !7, !DIExpression(), !9)
    #dbg_assign(i32 %n, !7, !DIExpression(), !12, ptr %slot, !DIExpression(), !9)
  %0 = add nsw i32 %n, %n, !dbg !9
    #dbg_value(i32 %0, !7, !DIExpression(), !9)
    #dbg_value(ptr getelementptr (i8, ptr @spare, i64 1), !7, !DIExpression(), !9)
  %unused = udiv exact i32 %0, 3
    #dbg_value(!DIArgList(i32 %unused, i32 %n), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
  br i1 %c, label %loop, label %side, !prof !10

loop:
  %i = phi i32 [ %0, %entry ], [ %next, %loop ], [ 0, %side ]
    #dbg_label(!11, !9)
  %next = or disjoint i32 %i, 1
  %more = icmp slt i32 %next, %n
  %chosen = select i1 %more, i32 %i, i32 %next
  switch i32 %chosen, label %loop [
    i32 1, label %done
    i32 2, label %side
  ]

side:
  %1 = call noundef i32 @one(i32 noundef %n) #0, !dbg !9
  call void @note(metadata i32 %1)
  call void @note(metadata !15)
  indirectbr ptr %p, [label %loop, label %done]

done:
  br label %last

last:
  ret i32 %0
}

define float @data(ptr %p, float %x, <2 x i32> %v, i32 %k, ptr byval(%inner) %in) {
  %field = getelementptr inbounds %outer, ptr %p, i32 0, i32 1
  %pair = load %pair, ptr %field, align 8, !note !15
  %first = extractvalue %pair %pair, 0
  %again = insertvalue %pair %pair, i32 %k, 0
  store i32 %first, ptr getelementptr (i8, ptr @counter, i64 4), align 4
  %old = atomicrmw add ptr %p, i32 1 seq_cst, align 4
  %swap = cmpxchg ptr %p, i32 %old, i32 %k acq_rel monotonic, align 4
  fence acquire
  %lane = extractelement <2 x i32> %v, i32 0
  %w = insertelement <2 x i32> %v, i32 %lane, i32 1
  %mix = shufflevector <2 x i32> %v, <2 x i32> %w, <2 x i32> <i32 0, i32 3>
  %long = zext nneg i32 %k to i64
  %frozen = freeze i32 %k
  %arg = va_arg ptr %p, i32
  %sum = fadd nnan float %x, 1.0
  %less = fcmp olt float %sum, %x
  %neg = fneg float %sum
  callbr void asm "", "!i"() to label %fall [label %jump]

fall:
  ret float %neg

jump:
  unreachable
}

define void @unwind(ptr %p) personality ptr @personality {
entry:
  invoke void @leaf() to label %next unwind label %pad

next:
  invoke void @leaf() to label %exit unwind label %dispatch

pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @counter
  resume { ptr, i32 } %exception

dispatch:
  %switch = catchswitch within none [label %handler, label %second] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr %p]
  catchret from %catch to label %exit

second:
  %other = catchpad within %switch []
  catchret from %other to label %exit

cleanup:
  %clean = cleanuppad within none [i32 1]
  %inner = cleanuppad within %clean []
  cleanupret from %clean unwind to caller

exit:
  ret void
}

attributes #0 = { cold "key"="value" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!notes = !{!15, !16}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!13})
!1 = !DIFile(filename: "everything.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "flow", scope: !1, file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!8})
!7 = !DILocalVariable(name: "v", scope: !4, file: !1, line: 2, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !{!"branch_weights", i32 9, i32 1}
!11 = !DILabel(scope: !4, name: "again", file: !1, line: 3)
!12 = distinct !DIAssignID()
!13 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression())
!14 = distinct !DIGlobalVariable(name: "counter", scope: !0, file: !1, line: 1, type: !8, isLocal: false, isDefinition: true)
!15 = distinct !{!15, ptr @spare, %noted { i64 1 }}
!16 = !{ptr getelementptr (i8, ptr @spare, i64 2), !"text"}
