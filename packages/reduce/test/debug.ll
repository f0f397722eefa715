; A list that is summed by an inlined function, from clang -O1 -g.
source_filename = "debug.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@first = dso_local local_unnamed_addr global i32 0, align 4, !dbg !0
@second = dso_local local_unnamed_addr global i32 0, align 4, !dbg !11

; Function Attrs: nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local i32 @sum(ptr noundef readonly captures(address_is_null) %0) local_unnamed_addr #0 !dbg !25 {
    #dbg_value(ptr %0, !34, !DIExpression(), !36)
    #dbg_value(i32 0, !35, !DIExpression(), !36)
  %2 = icmp eq ptr %0, null, !dbg !37
  br i1 %2, label %12, label %3, !dbg !39

3:                                                ; preds = %1, %3
  %4 = phi i32 [ %9, %3 ], [ 0, %1 ]
  %5 = phi ptr [ %10, %3 ], [ %0, %1 ]
    #dbg_value(i32 %4, !35, !DIExpression(), !36)
    #dbg_value(ptr %5, !34, !DIExpression(), !36)
  %6 = getelementptr inbounds nuw i8, ptr %5, i64 8, !dbg !40
  %7 = load i32, ptr %6, align 8, !dbg !40, !tbaa !42
    #dbg_value(i32 %7, !46, !DIExpression(), !51)
  %8 = shl nsw i32 %7, 1, !dbg !53
  %9 = add nsw i32 %8, %4, !dbg !54
    #dbg_value(i32 %9, !35, !DIExpression(), !36)
  %10 = load ptr, ptr %5, align 8, !dbg !55, !tbaa !56
    #dbg_value(ptr %10, !34, !DIExpression(), !36)
  %11 = icmp eq ptr %10, null, !dbg !57
  br i1 %11, label %12, label %3, !dbg !58, !llvm.loop !59

12:                                               ; preds = %3, %1
  %13 = phi i32 [ 0, %1 ], [ %9, %3 ], !dbg !36
  ret i32 %13, !dbg !64
}

attributes #0 = { nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!14, !15, !16, !17, !18, !19, !20}
!llvm.errno.tbaa = !{!21}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "first", scope: !2, file: !3, line: 3, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, globals: !10, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "debug.c", directory: ".", checksumkind: CSK_MD5, checksum: "f2ee48d3fd2584ef0e5cad22570109ab")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "color", file: !3, line: 1, baseType: !6, size: 32, elements: !7)
!6 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!7 = !{!8, !9}
!8 = !DIEnumerator(name: "RED", value: 0)
!9 = !DIEnumerator(name: "GREEN", value: 1)
!10 = !{!0, !11}
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "second", scope: !2, file: !3, line: 4, type: !13, isLocal: false, isDefinition: true)
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !{i32 7, !"Dwarf Version", i32 5}
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !{i32 1, !"wchar_size", i32 4}
!17 = !{i32 8, !"PIC Level", i32 2}
!18 = !{i32 7, !"PIE Level", i32 2}
!19 = !{i32 7, !"uwtable", i32 2}
!20 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!21 = !{!22, !22, i64 0}
!22 = !{!"int", !23, i64 0}
!23 = !{!"omnipotent char", !24, i64 0}
!24 = !{!"Simple C/C++ TBAA"}
!25 = distinct !DISubprogram(name: "sum", scope: !3, file: !3, line: 6, type: !26, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !33, keyInstructions: true)
!26 = !DISubroutineType(types: !27)
!27 = !{!13, !28}
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64)
!29 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !3, line: 2, size: 128, elements: !30)
!30 = !{!31, !32}
!31 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !29, file: !3, line: 2, baseType: !28, size: 64)
!32 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !29, file: !3, line: 2, baseType: !13, size: 32, offset: 64)
!33 = !{!34, !35}
!34 = !DILocalVariable(name: "n", arg: 1, scope: !25, file: !3, line: 6, type: !28)
!35 = !DILocalVariable(name: "total", scope: !25, file: !3, line: 7, type: !13)
!36 = !DILocation(line: 0, scope: !25)
!37 = !DILocation(line: 8, column: 3, scope: !38, atomGroup: 9, atomRank: 1)
!38 = distinct !DILexicalBlock(scope: !25, file: !3, line: 8, column: 3)
!39 = !DILocation(line: 8, column: 3, scope: !38, atomGroup: 10, atomRank: 1)
!40 = !DILocation(line: 8, column: 44, scope: !41)
!41 = distinct !DILexicalBlock(scope: !38, file: !3, line: 8, column: 3)
!42 = !{!43, !22, i64 8}
!43 = !{!"node", !44, i64 0, !22, i64 8}
!44 = !{!"p1 _ZTS4node", !45, i64 0}
!45 = !{!"any pointer", !23, i64 0}
!46 = !DILocalVariable(name: "x", arg: 1, scope: !47, file: !3, line: 5, type: !13)
!47 = distinct !DISubprogram(name: "twice", scope: !3, file: !3, line: 5, type: !48, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !50, keyInstructions: true)
!48 = !DISubroutineType(types: !49)
!49 = !{!13, !13}
!50 = !{!46}
!51 = !DILocation(line: 0, scope: !47, inlinedAt: !52)
!52 = distinct !DILocation(line: 8, column: 35, scope: !41)
!53 = !DILocation(line: 5, column: 36, scope: !47, inlinedAt: !52, atomGroup: 1, atomRank: 2)
!54 = !DILocation(line: 8, column: 32, scope: !41, atomGroup: 4, atomRank: 2)
!55 = !DILocation(line: 8, column: 20, scope: !41, atomGroup: 5, atomRank: 2)
!56 = !{!43, !44, i64 0}
!57 = !DILocation(line: 8, column: 3, scope: !38, atomGroup: 2, atomRank: 1)
!58 = !DILocation(line: 8, column: 3, scope: !38, atomGroup: 3, atomRank: 1)
!59 = distinct !{!59, !60, !61, !62, !63}
!60 = !DILocation(line: 8, column: 3, scope: !38)
!61 = !DILocation(line: 8, column: 49, scope: !38)
!62 = !{!"llvm.loop.mustprogress"}
!63 = !{!"llvm.loop.unroll.disable"}
!64 = !DILocation(line: 9, column: 3, scope: !25, atomGroup: 8, atomRank: 1)
