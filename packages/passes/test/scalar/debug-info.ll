; RUN: sandbox-ir opt %s -passes=sroa,inline,dce -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=simplifycfg -S | FileCheck %s --check-prefix=CFG

; CHECK-LABEL: @leaf(
; CHECK-NOT: #dbg_declare
; CHECK: #dbg_value(i32 %x, [[V:![0-9]+]], !DIExpression(),
; CHECK: #dbg_value(i32 %twice, [[V]], !DIExpression(),
; CHECK: %v.0 = phi
; CHECK-NEXT: #dbg_value(i32 %v.0, [[V]], !DIExpression(),
define i32 @leaf(i1 %c, i32 %x) !dbg !10 {
entry:
  %v = alloca i32
    #dbg_declare(ptr %v, !11, !DIExpression(), !12)
  store i32 %x, ptr %v, !dbg !12
  br i1 %c, label %then, label %join, !dbg !12
then:
  %twice = mul i32 %x, %x, !dbg !12
  store i32 %twice, ptr %v, !dbg !12
  br label %join, !dbg !12
join:
  %r = load i32, ptr %v, !dbg !12
  ret i32 %r, !dbg !12
}

define i32 @middle(i32 %x) !dbg !20 {
  %r = call i32 @leaf(i1 true, i32 %x), !dbg !21
  ret i32 %r, !dbg !21
}

; CHECK-LABEL: @top(
; CHECK: mul i32 %x, %x, !dbg [[IN_LEAF:![0-9]+]]
; CHECK-NEXT: #dbg_value(i32 {{.*}}, [[V]], !DIExpression(), [[IN_LEAF]])
define i32 @top(i32 %x) !dbg !30 {
  %r = call i32 @middle(i32 %x), !dbg !31
  ret i32 %r, !dbg !31
}

; CHECK-LABEL: @without_debug_info(
; CHECK-NEXT: mul i32 %x, %x{{$}}
; CHECK-NEXT: ret i32
define i32 @without_debug_info(i32 %x) {
  %r = call i32 @middle(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: @pieces(
; CHECK-NEXT: #dbg_value(i32 %x, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
; CHECK-NEXT: #dbg_value(i32 7, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; CHECK-NEXT: #dbg_value(i32 %x, {{.*}}, !DIExpression(DW_OP_constu, 5, DW_OP_plus, DW_OP_stack_value),
; CHECK-NEXT: ret i32 %x
define i32 @pieces(i32 %x) !dbg !40 {
  %pair = alloca [2 x i32]
    #dbg_declare(ptr %pair, !41, !DIExpression(), !43)
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %x, ptr %pair
  store i32 7, ptr %second
  %unused = add i32 %x, 5
    #dbg_value(i32 %unused, !42, !DIExpression(), !43)
  %r = load i32, ptr %pair
  ret i32 %r
}

; The variable must not go on showing 1 on the path that set it to 2.
; CFG-LABEL: @bypassed(
; CFG: join:
; CFG-NEXT: #dbg_value(i32 poison,
define void @bypassed(i1 %c, ptr %p) !dbg !50 {
    #dbg_value(i32 1, !51, !DIExpression(), !52)
  br i1 %c, label %sets, label %stores
sets:
    #dbg_value(i32 2, !51, !DIExpression(), !52)
  br label %join
stores:
  store i32 0, ptr %p
  br label %join
join:
  ret void
}

; CHECK: [[IN_LEAF]] = !DILocation(line: 1, scope: {{.*}}, inlinedAt: [[IN_MIDDLE:![0-9]+]])
; CHECK: [[IN_MIDDLE]] = distinct !DILocation(line: 2, scope: {{.*}}, inlinedAt: [[IN_TOP:![0-9]+]])
; CHECK: [[IN_TOP]] = distinct !DILocation(line: 3, scope: {{![0-9]+}})

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{})
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "pair_t", baseType: !5)
!10 = distinct !DISubprogram(name: "leaf", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "v", scope: !10, type: !4)
!12 = !DILocation(line: 1, scope: !10)
!20 = distinct !DISubprogram(name: "middle", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocation(line: 2, scope: !20)
!30 = distinct !DISubprogram(name: "top", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!31 = !DILocation(line: 3, scope: !30)
!40 = distinct !DISubprogram(name: "pieces", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!41 = !DILocalVariable(name: "pair", scope: !40, type: !6)
!42 = !DILocalVariable(name: "unused", scope: !40, type: !4)
!43 = !DILocation(line: 4, scope: !40)
!50 = distinct !DISubprogram(name: "bypassed", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!51 = !DILocalVariable(name: "v", scope: !50, type: !4)
!52 = !DILocation(line: 5, scope: !50)
