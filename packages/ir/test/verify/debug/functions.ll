!6 = distinct !DISubprogram(name: "g", unit: !0)
define void @f(ptr %p, i32 %n) !dbg !3 {
  fence acquire, !dbg !DILocation(scope: !6) ; error: is in the subprogram 'g', but must be in that of @f
  ret void
}
; ---
define void @f(ptr %p, i32 %n) !dbg !3 {
  call void @f(ptr %p, i32 0) ; error: the call needs a !dbg location
  ret void
}
; ---
define void @f(ptr %p, i32 %n) !dbg !3 {
  fence acquire, !dbg !DILocation(scope: !3, atomGroup: 1, atomRank: 1) ; error: 'keyInstructions: true'
  ret void
}
; ---
define void @f(ptr %p, i32 %n) !dbg !3 {
  %x = load i8, ptr %p, !DIAssignID !7 ; error: is for allocas, stores and intrinsics
  ret void
}
; ---
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !1, !DIExpression(), !DILocation(scope: !3)) ; error: needs a DILocalVariable, but has a DIFile
  ret void
}
; ---
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(size: 32))
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !5, !DIExpression(DW_OP_swap), !DILocation(scope: !3)) ; error: unknown, incomplete or out of place
  ret void
}
; ---
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(size: 32))
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !5, !DIExpression(DW_OP_LLVM_fragment, 16, 32), !DILocation(scope: !3)) ; error: bits 16 to 48 of a variable that has 32
  ret void
}
; ---
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(size: 32))
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !5, !DIExpression(DW_OP_LLVM_entry_value, 1), !DILocation(scope: !3)) ; error: only for swiftasync parameters
  ret void
}
; ---
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(size: 32))
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_declare(float 0.0, !5, !DIExpression(), !DILocation(scope: !3)) ; error: a pointer or an integer
  ret void
}
; ---
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(size: 32))
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 0, !5, !DIExpression(), !DILocation(scope: !3))
  #dbg_value(i32 0, !DILocalVariable(name: "y", arg: 1, scope: !3), !DIExpression(), !DILocation(scope: !3)) ; error: both describe parameter 1
  ret void
}
; ---
!6 = distinct !DISubprogram(name: "g", unit: !0)
define void @f(ptr %p, i32 %n) !dbg !3 {
  #dbg_value(i32 0, !DILocalVariable(scope: !6), !DIExpression(), !DILocation(scope: !3)) ; error: but the record's location is in the subprogram 'f'
  ret void
}
