; ModuleID = 'sample.cpp'
source_filename = "sample.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Pixel = type { [4 x float] }
%struct.Guard = type { i8 }

$_Z5clampiii = comdat any

@.str = private unnamed_addr constant [5 x i8] c"%ld\0A\00", align 1, !dbg !0

; Function Attrs: mustprogress nounwind uwtable
define dso_local void @_Z5blendP5PixelRKS_S2_(ptr noalias noundef %out, ptr noundef nonnull align 4 dereferenceable(16) %a, ptr noundef nonnull align 4 dereferenceable(16) %b) #0 !dbg !20 {
entry:
  %out.addr = alloca ptr, align 8
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  store ptr %out, ptr %out.addr, align 8, !tbaa !38
    #dbg_declare(ptr %out.addr, !35, !DIExpression(), !41)
  store ptr %a, ptr %a.addr, align 8, !tbaa !38
    #dbg_declare(ptr %a.addr, !36, !DIExpression(), !42)
  store ptr %b, ptr %b.addr, align 8, !tbaa !38
    #dbg_declare(ptr %b.addr, !37, !DIExpression(), !43)
  %0 = load ptr, ptr %a.addr, align 8, !dbg !44, !tbaa !38, !nonnull !45, !align !46
  %rgba = getelementptr inbounds nuw %struct.Pixel, ptr %0, i32 0, i32 0, !dbg !47
  %arrayidx = getelementptr inbounds [4 x float], ptr %rgba, i64 0, i64 0, !dbg !44
  %1 = load float, ptr %arrayidx, align 4, !dbg !44, !tbaa !48
  %2 = load ptr, ptr %b.addr, align 8, !dbg !50, !tbaa !38, !nonnull !45, !align !46
  %rgba1 = getelementptr inbounds nuw %struct.Pixel, ptr %2, i32 0, i32 0, !dbg !51
  %arrayidx2 = getelementptr inbounds [4 x float], ptr %rgba1, i64 0, i64 1, !dbg !50
  %3 = load float, ptr %arrayidx2, align 4, !dbg !50, !tbaa !48
  %4 = call float @llvm.fmuladd.f32(float %1, float 5.000000e-01, float %3), !dbg !52
  %5 = load ptr, ptr %out.addr, align 8, !dbg !53, !tbaa !38
  %rgba3 = getelementptr inbounds nuw %struct.Pixel, ptr %5, i32 0, i32 0, !dbg !54
  %arrayidx4 = getelementptr inbounds [4 x float], ptr %rgba3, i64 0, i64 0, !dbg !53
  store float %4, ptr %arrayidx4, align 4, !dbg !55, !tbaa !48
  %6 = load ptr, ptr %a.addr, align 8, !dbg !56, !tbaa !38, !nonnull !45, !align !46
  %rgba5 = getelementptr inbounds nuw %struct.Pixel, ptr %6, i32 0, i32 0, !dbg !57
  %arrayidx6 = getelementptr inbounds [4 x float], ptr %rgba5, i64 0, i64 1, !dbg !56
  %7 = load float, ptr %arrayidx6, align 4, !dbg !56, !tbaa !48
  %8 = load ptr, ptr %b.addr, align 8, !dbg !58, !tbaa !38, !nonnull !45, !align !46
  %rgba7 = getelementptr inbounds nuw %struct.Pixel, ptr %8, i32 0, i32 0, !dbg !59
  %arrayidx8 = getelementptr inbounds [4 x float], ptr %rgba7, i64 0, i64 0, !dbg !58
  %9 = load float, ptr %arrayidx8, align 4, !dbg !58, !tbaa !48
  %10 = call float @llvm.fmuladd.f32(float %7, float 5.000000e-01, float %9), !dbg !60
  %11 = load ptr, ptr %out.addr, align 8, !dbg !61, !tbaa !38
  %rgba9 = getelementptr inbounds nuw %struct.Pixel, ptr %11, i32 0, i32 0, !dbg !62
  %arrayidx10 = getelementptr inbounds [4 x float], ptr %rgba9, i64 0, i64 1, !dbg !61
  store float %10, ptr %arrayidx10, align 4, !dbg !63, !tbaa !48
  %12 = load ptr, ptr %a.addr, align 8, !dbg !64, !tbaa !38, !nonnull !45, !align !46
  %rgba11 = getelementptr inbounds nuw %struct.Pixel, ptr %12, i32 0, i32 0, !dbg !65
  %arrayidx12 = getelementptr inbounds [4 x float], ptr %rgba11, i64 0, i64 2, !dbg !64
  %13 = load float, ptr %arrayidx12, align 4, !dbg !64, !tbaa !48
  %14 = load ptr, ptr %b.addr, align 8, !dbg !66, !tbaa !38, !nonnull !45, !align !46
  %rgba13 = getelementptr inbounds nuw %struct.Pixel, ptr %14, i32 0, i32 0, !dbg !67
  %arrayidx14 = getelementptr inbounds [4 x float], ptr %rgba13, i64 0, i64 3, !dbg !66
  %15 = load float, ptr %arrayidx14, align 4, !dbg !66, !tbaa !48
  %neg = fneg float %15, !dbg !68
  %16 = call float @llvm.fmuladd.f32(float %13, float 5.000000e-01, float %neg), !dbg !69
  %17 = load ptr, ptr %out.addr, align 8, !dbg !70, !tbaa !38
  %rgba15 = getelementptr inbounds nuw %struct.Pixel, ptr %17, i32 0, i32 0, !dbg !71
  %arrayidx16 = getelementptr inbounds [4 x float], ptr %rgba15, i64 0, i64 2, !dbg !70
  store float %16, ptr %arrayidx16, align 4, !dbg !72, !tbaa !48
  %18 = load ptr, ptr %a.addr, align 8, !dbg !73, !tbaa !38, !nonnull !45, !align !46
  %rgba17 = getelementptr inbounds nuw %struct.Pixel, ptr %18, i32 0, i32 0, !dbg !74
  %arrayidx18 = getelementptr inbounds [4 x float], ptr %rgba17, i64 0, i64 3, !dbg !73
  %19 = load float, ptr %arrayidx18, align 4, !dbg !73, !tbaa !48
  %20 = load ptr, ptr %b.addr, align 8, !dbg !75, !tbaa !38, !nonnull !45, !align !46
  %rgba19 = getelementptr inbounds nuw %struct.Pixel, ptr %20, i32 0, i32 0, !dbg !76
  %arrayidx20 = getelementptr inbounds [4 x float], ptr %rgba19, i64 0, i64 2, !dbg !75
  %21 = load float, ptr %arrayidx20, align 4, !dbg !75, !tbaa !48
  %neg21 = fneg float %21, !dbg !77
  %22 = call float @llvm.fmuladd.f32(float %19, float 5.000000e-01, float %neg21), !dbg !78
  %23 = load ptr, ptr %out.addr, align 8, !dbg !79, !tbaa !38
  %rgba22 = getelementptr inbounds nuw %struct.Pixel, ptr %23, i32 0, i32 0, !dbg !80
  %arrayidx23 = getelementptr inbounds [4 x float], ptr %rgba22, i64 0, i64 3, !dbg !79
  store float %22, ptr %arrayidx23, align 4, !dbg !81, !tbaa !48
  ret void, !dbg !82
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

; Function Attrs: mustprogress uwtable
define dso_local noundef i64 @_Z5scorePKhi(ptr noundef %bytes, i32 noundef %count) #2 personality ptr @__gxx_personality_v0 !dbg !83 {
entry:
  %bytes.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %guard = alloca %struct.Guard, align 1
  %total = alloca i64, align 8
  %i = alloca i32, align 4
  %exn.slot = alloca ptr, align 8
  %ehselector.slot = alloca i32, align 4
  store ptr %bytes, ptr %bytes.addr, align 8, !tbaa !104
    #dbg_declare(ptr %bytes.addr, !92, !DIExpression(), !106)
  store i32 %count, ptr %count.addr, align 4, !tbaa !16
    #dbg_declare(ptr %count.addr, !93, !DIExpression(), !107)
  call void @llvm.lifetime.start.p0(ptr %guard) #7, !dbg !108
    #dbg_declare(ptr %guard, !94, !DIExpression(), !109)
  call void @llvm.lifetime.start.p0(ptr %total) #7, !dbg !110
    #dbg_declare(ptr %total, !101, !DIExpression(), !111)
  %0 = load ptr, ptr %bytes.addr, align 8, !dbg !112, !tbaa !104
  %arrayidx = getelementptr inbounds i8, ptr %0, i64 0, !dbg !112
  %1 = load i8, ptr %arrayidx, align 1, !dbg !112, !tbaa !113
  %conv = zext i8 %1 to i32, !dbg !112
  %2 = load ptr, ptr %bytes.addr, align 8, !dbg !114, !tbaa !104
  %arrayidx1 = getelementptr inbounds i8, ptr %2, i64 1, !dbg !114
  %3 = load i8, ptr %arrayidx1, align 1, !dbg !114, !tbaa !113
  %conv2 = zext i8 %3 to i32, !dbg !114
  %add = add nsw i32 %conv, %conv2, !dbg !115
  %4 = load ptr, ptr %bytes.addr, align 8, !dbg !116, !tbaa !104
  %arrayidx3 = getelementptr inbounds i8, ptr %4, i64 2, !dbg !116
  %5 = load i8, ptr %arrayidx3, align 1, !dbg !116, !tbaa !113
  %conv4 = zext i8 %5 to i32, !dbg !116
  %add5 = add nsw i32 %add, %conv4, !dbg !117
  %6 = load ptr, ptr %bytes.addr, align 8, !dbg !118, !tbaa !104
  %arrayidx6 = getelementptr inbounds i8, ptr %6, i64 3, !dbg !118
  %7 = load i8, ptr %arrayidx6, align 1, !dbg !118, !tbaa !113
  %conv7 = zext i8 %7 to i32, !dbg !118
  %add8 = add nsw i32 %add5, %conv7, !dbg !119
  %conv9 = sext i32 %add8 to i64, !dbg !120
  store i64 %conv9, ptr %total, align 8, !dbg !121, !tbaa !122
  call void @llvm.lifetime.start.p0(ptr %i) #7, !dbg !124
    #dbg_declare(ptr %i, !102, !DIExpression(), !125)
  store i32 0, ptr %i, align 4, !dbg !126, !tbaa !16
  br label %for.cond, !dbg !124

for.cond:                                         ; preds = %for.inc, %entry
  %8 = load i32, ptr %i, align 4, !dbg !127, !tbaa !16
  %9 = load i32, ptr %count.addr, align 4, !dbg !129, !tbaa !16
  %cmp = icmp slt i32 %8, %9, !dbg !130
  br i1 %cmp, label %land.rhs, label %land.end, !dbg !131

land.rhs:                                         ; preds = %for.cond
  %10 = load i64, ptr %total, align 8, !dbg !132, !tbaa !122
  %cmp10 = icmp ne i64 %10, 0, !dbg !133
  br label %land.end

land.end:                                         ; preds = %land.rhs, %for.cond
  %11 = phi i1 [ false, %for.cond ], [ %cmp10, %land.rhs ], !dbg !134
  br i1 %11, label %for.body, label %for.cond.cleanup, !dbg !135

for.cond.cleanup:                                 ; preds = %land.end
  call void @llvm.lifetime.end.p0(ptr %i) #7, !dbg !136
  br label %for.end

for.body:                                         ; preds = %land.end
  %12 = load ptr, ptr %bytes.addr, align 8, !dbg !137, !tbaa !104
  %13 = load i32, ptr %i, align 4, !dbg !139, !tbaa !16
  %idxprom = sext i32 %13 to i64, !dbg !137
  %arrayidx11 = getelementptr inbounds i8, ptr %12, i64 %idxprom, !dbg !137
  %14 = load i8, ptr %arrayidx11, align 1, !dbg !137, !tbaa !113
  %conv12 = zext i8 %14 to i32, !dbg !137
  %and = and i32 %conv12, 3, !dbg !140
  switch i32 %and, label %sw.epilog [
    i32 0, label %sw.bb
    i32 1, label %sw.bb18
  ], !dbg !141

sw.bb:                                            ; preds = %for.body
  %15 = load ptr, ptr %bytes.addr, align 8, !dbg !142, !tbaa !104
  %16 = load i32, ptr %i, align 4, !dbg !144, !tbaa !16
  %idxprom13 = sext i32 %16 to i64, !dbg !142
  %arrayidx14 = getelementptr inbounds i8, ptr %15, i64 %idxprom13, !dbg !142
  %17 = load i8, ptr %arrayidx14, align 1, !dbg !142, !tbaa !113
  %conv15 = zext i8 %17 to i32, !dbg !142
  %shl = shl i32 %conv15, 2, !dbg !145
  %call = invoke noundef i32 @_Z5clampiii(i32 noundef %shl, i32 noundef 1, i32 noundef 99)
          to label %invoke.cont unwind label %lpad, !dbg !146

invoke.cont:                                      ; preds = %sw.bb
  %conv16 = sext i32 %call to i64, !dbg !146
  %18 = load i64, ptr %total, align 8, !dbg !147, !tbaa !122
  %add17 = add nsw i64 %18, %conv16, !dbg !148
  store i64 %add17, ptr %total, align 8, !dbg !149, !tbaa !122
  br label %sw.epilog, !dbg !150

lpad:                                             ; preds = %sw.bb18, %sw.bb
  %19 = landingpad { ptr, i32 }
          cleanup, !dbg !151
  %20 = extractvalue { ptr, i32 } %19, 0, !dbg !151
  store ptr %20, ptr %exn.slot, align 8, !dbg !151
  %21 = extractvalue { ptr, i32 } %19, 1, !dbg !151
  store i32 %21, ptr %ehselector.slot, align 4, !dbg !151
  call void @llvm.lifetime.end.p0(ptr %i) #7, !dbg !136
  call void @llvm.lifetime.end.p0(ptr %total) #7, !dbg !152
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %guard) #7, !dbg !152
  call void @llvm.lifetime.end.p0(ptr %guard) #7, !dbg !152
  br label %eh.resume, !dbg !152

sw.bb18:                                          ; preds = %for.body
  %22 = load i64, ptr %total, align 8, !dbg !153, !tbaa !122
  %div = sdiv i64 %22, 8, !dbg !154
  %call20 = invoke noundef i32 (ptr, ...) @_Z4notePKcz(ptr noundef @.str, i64 noundef %div)
          to label %invoke.cont19 unwind label %lpad, !dbg !155

invoke.cont19:                                    ; preds = %sw.bb18
  br label %sw.epilog, !dbg !156

sw.epilog:                                        ; preds = %invoke.cont19, %for.body, %invoke.cont
  br label %for.inc, !dbg !157

for.inc:                                          ; preds = %sw.epilog
  %23 = load i32, ptr %i, align 4, !dbg !158, !tbaa !16
  %inc = add nsw i32 %23, 1, !dbg !159
  store i32 %inc, ptr %i, align 4, !dbg !160, !tbaa !16
  br label %for.cond, !dbg !136, !llvm.loop !161

for.end:                                          ; preds = %for.cond.cleanup
  %24 = load i64, ptr %total, align 8, !dbg !166, !tbaa !122
  call void @llvm.lifetime.end.p0(ptr %total) #7, !dbg !152
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %guard) #7, !dbg !152
  call void @llvm.lifetime.end.p0(ptr %guard) #7, !dbg !152
  ret i64 %24, !dbg !167

eh.resume:                                        ; preds = %lpad
  %exn = load ptr, ptr %exn.slot, align 8, !dbg !152
  %sel = load i32, ptr %ehselector.slot, align 4, !dbg !152
  %lpad.val = insertvalue { ptr, i32 } poison, ptr %exn, 0, !dbg !152
  %lpad.val21 = insertvalue { ptr, i32 } %lpad.val, i32 %sel, 1, !dbg !152
  resume { ptr, i32 } %lpad.val21, !dbg !152
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: inlinehint mustprogress nounwind uwtable
define linkonce_odr dso_local noundef i32 @_Z5clampiii(i32 noundef %x, i32 noundef %low, i32 noundef %high) #4 comdat !dbg !168 {
entry:
  %x.addr = alloca i32, align 4
  %low.addr = alloca i32, align 4
  %high.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4, !tbaa !16
    #dbg_declare(ptr %x.addr, !172, !DIExpression(), !175)
  store i32 %low, ptr %low.addr, align 4, !tbaa !16
    #dbg_declare(ptr %low.addr, !173, !DIExpression(), !176)
  store i32 %high, ptr %high.addr, align 4, !tbaa !16
    #dbg_declare(ptr %high.addr, !174, !DIExpression(), !177)
  %0 = load i32, ptr %x.addr, align 4, !dbg !178, !tbaa !16
  %1 = load i32, ptr %low.addr, align 4, !dbg !179, !tbaa !16
  %cmp = icmp slt i32 %0, %1, !dbg !180
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !181

cond.true:                                        ; preds = %entry
  %2 = load i32, ptr %low.addr, align 4, !dbg !182, !tbaa !16
  br label %cond.end4, !dbg !178

cond.false:                                       ; preds = %entry
  %3 = load i32, ptr %x.addr, align 4, !dbg !183, !tbaa !16
  %4 = load i32, ptr %high.addr, align 4, !dbg !184, !tbaa !16
  %cmp1 = icmp sgt i32 %3, %4, !dbg !185
  br i1 %cmp1, label %cond.true2, label %cond.false3, !dbg !186

cond.true2:                                       ; preds = %cond.false
  %5 = load i32, ptr %high.addr, align 4, !dbg !187, !tbaa !16
  br label %cond.end, !dbg !183

cond.false3:                                      ; preds = %cond.false
  %6 = load i32, ptr %x.addr, align 4, !dbg !188, !tbaa !16
  br label %cond.end, !dbg !183

cond.end:                                         ; preds = %cond.false3, %cond.true2
  %cond = phi i32 [ %5, %cond.true2 ], [ %6, %cond.false3 ], !dbg !183
  br label %cond.end4, !dbg !178

cond.end4:                                        ; preds = %cond.end, %cond.true
  %cond5 = phi i32 [ %2, %cond.true ], [ %cond, %cond.end ], !dbg !189
  ret i32 %cond5, !dbg !190
}

declare i32 @__gxx_personality_v0(...)

declare !dbg !191 noundef i32 @_Z4notePKcz(ptr noundef, ...) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: nounwind
declare !dbg !195 void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1)) unnamed_addr #6

attributes #0 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { inlinehint mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!10, !11, !12, !13, !14, !15}
!llvm.errno.tbaa = !{!16}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 27, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "sample.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "98ab14d39e8b2080d8f4307d4a7b0c46")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 40, elements: !6)
!4 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!5 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!6 = !{!7}
!7 = !DISubrange(count: 5)
!8 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !9, splitDebugInlining: false, nameTableKind: None)
!9 = !{!0}
!10 = !{i32 7, !"Dwarf Version", i32 5}
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !{i32 1, !"wchar_size", i32 4}
!13 = !{i32 8, !"PIC Level", i32 2}
!14 = !{i32 7, !"PIE Level", i32 2}
!15 = !{i32 7, !"uwtable", i32 2}
!16 = !{!17, !17, i64 0}
!17 = !{!"int", !18, i64 0}
!18 = !{!"omnipotent char", !19, i64 0}
!19 = !{!"Simple C++ TBAA"}
!20 = distinct !DISubprogram(name: "blend", linkageName: "_Z5blendP5PixelRKS_S2_", scope: !2, file: !2, line: 14, type: !21, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !34, keyInstructions: true)
!21 = !DISubroutineType(types: !22)
!22 = !{null, !23, !32, !32}
!23 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !24)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!25 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Pixel", file: !2, line: 7, size: 128, flags: DIFlagTypePassByValue, elements: !26, identifier: "_ZTS5Pixel")
!26 = !{!27}
!27 = !DIDerivedType(tag: DW_TAG_member, name: "rgba", scope: !25, file: !2, line: 8, baseType: !28, size: 128)
!28 = !DICompositeType(tag: DW_TAG_array_type, baseType: !29, size: 128, elements: !30)
!29 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!30 = !{!31}
!31 = !DISubrange(count: 4)
!32 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !33, size: 64)
!33 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!34 = !{!35, !36, !37}
!35 = !DILocalVariable(name: "out", arg: 1, scope: !20, file: !2, line: 14, type: !23)
!36 = !DILocalVariable(name: "a", arg: 2, scope: !20, file: !2, line: 14, type: !32)
!37 = !DILocalVariable(name: "b", arg: 3, scope: !20, file: !2, line: 14, type: !32)
!38 = !{!39, !39, i64 0}
!39 = !{!"p1 _ZTS5Pixel", !40, i64 0}
!40 = !{!"any pointer", !18, i64 0}
!41 = !DILocation(line: 14, column: 30, scope: !20)
!42 = !DILocation(line: 14, column: 48, scope: !20)
!43 = !DILocation(line: 14, column: 64, scope: !20)
!44 = !DILocation(line: 15, column: 18, scope: !20)
!45 = !{}
!46 = !{i64 4}
!47 = !DILocation(line: 15, column: 20, scope: !20)
!48 = !{!49, !49, i64 0}
!49 = !{!"float", !18, i64 0}
!50 = !DILocation(line: 15, column: 37, scope: !20)
!51 = !DILocation(line: 15, column: 39, scope: !20)
!52 = !DILocation(line: 15, column: 35, scope: !20, atomGroup: 1, atomRank: 2)
!53 = !DILocation(line: 15, column: 3, scope: !20)
!54 = !DILocation(line: 15, column: 8, scope: !20)
!55 = !DILocation(line: 15, column: 16, scope: !20, atomGroup: 1, atomRank: 1)
!56 = !DILocation(line: 16, column: 18, scope: !20)
!57 = !DILocation(line: 16, column: 20, scope: !20)
!58 = !DILocation(line: 16, column: 37, scope: !20)
!59 = !DILocation(line: 16, column: 39, scope: !20)
!60 = !DILocation(line: 16, column: 35, scope: !20, atomGroup: 2, atomRank: 2)
!61 = !DILocation(line: 16, column: 3, scope: !20)
!62 = !DILocation(line: 16, column: 8, scope: !20)
!63 = !DILocation(line: 16, column: 16, scope: !20, atomGroup: 2, atomRank: 1)
!64 = !DILocation(line: 17, column: 18, scope: !20)
!65 = !DILocation(line: 17, column: 20, scope: !20)
!66 = !DILocation(line: 17, column: 37, scope: !20)
!67 = !DILocation(line: 17, column: 39, scope: !20)
!68 = !DILocation(line: 17, column: 35, scope: !20)
!69 = !DILocation(line: 17, column: 35, scope: !20, atomGroup: 3, atomRank: 2)
!70 = !DILocation(line: 17, column: 3, scope: !20)
!71 = !DILocation(line: 17, column: 8, scope: !20)
!72 = !DILocation(line: 17, column: 16, scope: !20, atomGroup: 3, atomRank: 1)
!73 = !DILocation(line: 18, column: 18, scope: !20)
!74 = !DILocation(line: 18, column: 20, scope: !20)
!75 = !DILocation(line: 18, column: 37, scope: !20)
!76 = !DILocation(line: 18, column: 39, scope: !20)
!77 = !DILocation(line: 18, column: 35, scope: !20)
!78 = !DILocation(line: 18, column: 35, scope: !20, atomGroup: 4, atomRank: 2)
!79 = !DILocation(line: 18, column: 3, scope: !20)
!80 = !DILocation(line: 18, column: 8, scope: !20)
!81 = !DILocation(line: 18, column: 16, scope: !20, atomGroup: 4, atomRank: 1)
!82 = !DILocation(line: 19, column: 1, scope: !20, atomGroup: 5, atomRank: 1)
!83 = distinct !DISubprogram(name: "score", linkageName: "_Z5scorePKhi", scope: !2, file: !2, line: 21, type: !84, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !91, keyInstructions: true)
!84 = !DISubroutineType(types: !85)
!85 = !{!86, !87, !90}
!86 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!87 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !88, size: 64)
!88 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !89)
!89 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!90 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!91 = !{!92, !93, !94, !101, !102}
!92 = !DILocalVariable(name: "bytes", arg: 1, scope: !83, file: !2, line: 21, type: !87)
!93 = !DILocalVariable(name: "count", arg: 2, scope: !83, file: !2, line: 21, type: !90)
!94 = !DILocalVariable(name: "guard", scope: !83, file: !2, line: 22, type: !95)
!95 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Guard", file: !2, line: 4, size: 8, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !96, identifier: "_ZTS5Guard")
!96 = !{!97}
!97 = !DISubprogram(name: "~Guard", linkageName: "_ZN5GuardD4Ev", scope: !95, file: !2, line: 5, type: !98, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!98 = !DISubroutineType(types: !99)
!99 = !{null, !100}
!100 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !95, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!101 = !DILocalVariable(name: "total", scope: !83, file: !2, line: 23, type: !86)
!102 = !DILocalVariable(name: "i", scope: !103, file: !2, line: 24, type: !90)
!103 = distinct !DILexicalBlock(scope: !83, file: !2, line: 24, column: 3)
!104 = !{!105, !105, i64 0}
!105 = !{!"p1 omnipotent char", !40, i64 0}
!106 = !DILocation(line: 21, column: 33, scope: !83)
!107 = !DILocation(line: 21, column: 44, scope: !83)
!108 = !DILocation(line: 22, column: 3, scope: !83)
!109 = !DILocation(line: 22, column: 9, scope: !83)
!110 = !DILocation(line: 23, column: 3, scope: !83)
!111 = !DILocation(line: 23, column: 8, scope: !83)
!112 = !DILocation(line: 23, column: 16, scope: !83)
!113 = !{!18, !18, i64 0}
!114 = !DILocation(line: 23, column: 27, scope: !83)
!115 = !DILocation(line: 23, column: 25, scope: !83)
!116 = !DILocation(line: 23, column: 38, scope: !83)
!117 = !DILocation(line: 23, column: 36, scope: !83)
!118 = !DILocation(line: 23, column: 49, scope: !83)
!119 = !DILocation(line: 23, column: 47, scope: !83, atomGroup: 1, atomRank: 3)
!120 = !DILocation(line: 23, column: 16, scope: !83, atomGroup: 1, atomRank: 2)
!121 = !DILocation(line: 23, column: 8, scope: !83, atomGroup: 1, atomRank: 1)
!122 = !{!123, !123, i64 0}
!123 = !{!"long", !18, i64 0}
!124 = !DILocation(line: 24, column: 8, scope: !103)
!125 = !DILocation(line: 24, column: 12, scope: !103)
!126 = !DILocation(line: 24, column: 12, scope: !103, atomGroup: 2, atomRank: 1)
!127 = !DILocation(line: 24, column: 19, scope: !128)
!128 = distinct !DILexicalBlock(scope: !103, file: !2, line: 24, column: 3)
!129 = !DILocation(line: 24, column: 23, scope: !128)
!130 = !DILocation(line: 24, column: 21, scope: !128, atomGroup: 3, atomRank: 2)
!131 = !DILocation(line: 24, column: 29, scope: !128, atomGroup: 3, atomRank: 1)
!132 = !DILocation(line: 24, column: 32, scope: !128)
!133 = !DILocation(line: 24, column: 38, scope: !128)
!134 = !DILocation(line: 0, scope: !128)
!135 = !DILocation(line: 24, column: 3, scope: !103, atomGroup: 4, atomRank: 1)
!136 = !DILocation(line: 24, column: 3, scope: !128)
!137 = !DILocation(line: 25, column: 13, scope: !138)
!138 = distinct !DILexicalBlock(scope: !128, file: !2, line: 24, column: 49)
!139 = !DILocation(line: 25, column: 19, scope: !138)
!140 = !DILocation(line: 25, column: 22, scope: !138, atomGroup: 5, atomRank: 2)
!141 = !DILocation(line: 25, column: 5, scope: !138, atomGroup: 5, atomRank: 1)
!142 = !DILocation(line: 26, column: 28, scope: !143)
!143 = distinct !DILexicalBlock(scope: !138, file: !2, line: 25, column: 27)
!144 = !DILocation(line: 26, column: 34, scope: !143)
!145 = !DILocation(line: 26, column: 37, scope: !143)
!146 = !DILocation(line: 26, column: 22, scope: !143)
!147 = !DILocation(line: 26, column: 19, scope: !143)
!148 = !DILocation(line: 26, column: 19, scope: !143, atomGroup: 6, atomRank: 2)
!149 = !DILocation(line: 26, column: 19, scope: !143, atomGroup: 6, atomRank: 1)
!150 = !DILocation(line: 26, column: 51, scope: !143, atomGroup: 7, atomRank: 1)
!151 = !DILocation(line: 31, column: 1, scope: !143)
!152 = !DILocation(line: 31, column: 1, scope: !83)
!153 = !DILocation(line: 27, column: 27, scope: !143)
!154 = !DILocation(line: 27, column: 33, scope: !143)
!155 = !DILocation(line: 27, column: 13, scope: !143)
!156 = !DILocation(line: 28, column: 5, scope: !143)
!157 = !DILocation(line: 29, column: 3, scope: !138, atomGroup: 9, atomRank: 1)
!158 = !DILocation(line: 24, column: 45, scope: !128)
!159 = !DILocation(line: 24, column: 45, scope: !128, atomGroup: 8, atomRank: 2)
!160 = !DILocation(line: 24, column: 45, scope: !128, atomGroup: 8, atomRank: 1)
!161 = distinct !{!161, !162, !163, !164, !165}
!162 = !DILocation(line: 24, column: 3, scope: !103)
!163 = !DILocation(line: 29, column: 3, scope: !103)
!164 = !{!"llvm.loop.mustprogress"}
!165 = !{!"llvm.loop.unroll.disable"}
!166 = !DILocation(line: 30, column: 10, scope: !83, atomGroup: 11, atomRank: 2)
!167 = !DILocation(line: 31, column: 1, scope: !83, atomGroup: 11, atomRank: 1)
!168 = distinct !DISubprogram(name: "clamp", linkageName: "_Z5clampiii", scope: !2, file: !2, line: 12, type: !169, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !171, keyInstructions: true)
!169 = !DISubroutineType(types: !170)
!170 = !{!90, !90, !90, !90}
!171 = !{!172, !173, !174}
!172 = !DILocalVariable(name: "x", arg: 1, scope: !168, file: !2, line: 12, type: !90)
!173 = !DILocalVariable(name: "low", arg: 2, scope: !168, file: !2, line: 12, type: !90)
!174 = !DILocalVariable(name: "high", arg: 3, scope: !168, file: !2, line: 12, type: !90)
!175 = !DILocation(line: 12, column: 22, scope: !168)
!176 = !DILocation(line: 12, column: 29, scope: !168)
!177 = !DILocation(line: 12, column: 38, scope: !168)
!178 = !DILocation(line: 12, column: 53, scope: !168)
!179 = !DILocation(line: 12, column: 57, scope: !168)
!180 = !DILocation(line: 12, column: 55, scope: !168, atomGroup: 2, atomRank: 2)
!181 = !DILocation(line: 12, column: 53, scope: !168, atomGroup: 2, atomRank: 1)
!182 = !DILocation(line: 12, column: 63, scope: !168)
!183 = !DILocation(line: 12, column: 69, scope: !168)
!184 = !DILocation(line: 12, column: 73, scope: !168)
!185 = !DILocation(line: 12, column: 71, scope: !168, atomGroup: 3, atomRank: 2)
!186 = !DILocation(line: 12, column: 69, scope: !168, atomGroup: 3, atomRank: 1)
!187 = !DILocation(line: 12, column: 80, scope: !168)
!188 = !DILocation(line: 12, column: 87, scope: !168)
!189 = !DILocation(line: 12, column: 53, scope: !168, atomGroup: 1, atomRank: 2)
!190 = !DILocation(line: 12, column: 46, scope: !168, atomGroup: 1, atomRank: 1)
!191 = !DISubprogram(name: "note", linkageName: "_Z4notePKcz", scope: !2, file: !2, line: 10, type: !192, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!192 = !DISubroutineType(types: !193)
!193 = !{!90, !194, null}
!194 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!195 = !DISubprogram(name: "~Guard", linkageName: "_ZN5GuardD1Ev", scope: !95, file: !2, line: 5, type: !98, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
