!named = !{!9}
!9 = !DIBasicType(tag: DW_TAG_member) ; error: cannot have the tag DW_TAG_member
; ---
!named = !{!9}
!9 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !1) ; error: its 'baseType' to be a type, but is a DIFile
; ---
!named = !{!9}
!9 = !DIDerivedType(tag: DW_TAG_typedef, baseType: null, dwarfAddressSpace: 1) ; error: only if it is a pointer or reference
; ---
!named = !{!9}
!9 = !DICompositeType(tag: DW_TAG_array_type) ; error: for an array needs a 'baseType'
; ---
!named = !{!9}
!9 = !DICompositeType(tag: DW_TAG_structure_type, elements: !{null}) ; error: not null
; ---
!named = !{!9}
!9 = !DISubrange(count: 1, upperBound: 1) ; error: both 'count' and 'upperBound'
; ---
!named = !{!9}
!9 = !DISubroutineType(types: !{!1}) ; error: each entry is a type
; ---
!named = !{!9}
!9 = !DIFile(filename: "a", directory: "", checksumkind: CSK_MD5, checksum: "00") ; error: 32 hexadecimal digits
; ---
!named = !{!9}
!9 = distinct !DISubprogram(name: "g", spFlags: DISPFlagDefinition) ; error: have a 'unit'
; ---
!named = !{!9}
!9 = !DISubprogram(name: "g", line: 1, spFlags: 0) ; error: a 'line' but no 'file'
; ---
!named = !{!9}
!9 = !DILexicalBlock(scope: !1) ; error: a lexical block or a subprogram's definition
; ---
!named = !{!9}
!9 = !DIGlobalVariable(name: "g") ; error: needs a 'type'
