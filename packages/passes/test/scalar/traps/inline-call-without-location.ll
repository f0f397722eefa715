; A call of a function without debug info needs no location, but the calls that are copied from it do.

define i32 @described() noinline !dbg !3 {
  ret i32 42, !dbg !5
}
define i32 @plain() {
  %r = call i32 @described()
  ret i32 %r
}
; CHECK-LABEL: @main(
; CHECK-NEXT: call i32 @described(), !dbg
define i32 @main() !dbg !4 {
  %r = call i32 @plain()
  ret i32 %r
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "described", file: !2, type: !6, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "main", file: !2, type: !6, unit: !1, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DISubroutineType(types: !{})
