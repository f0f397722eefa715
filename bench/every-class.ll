; One instruction of every class, so that no call site in the library stays monomorphic.

@counter = global i32 0

declare i32 @callee(i32)
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @llvm.smax.i32(i32, i32)

define i32 @plain(i32 %a, float %x, ptr %p, <4 x i32> %v, { i32, i32 } %pair) {
entry:
  %slot = alloca i32
  %sum = add i32 %a, 1
  %negated = fneg float %x
  %wide = zext i32 %sum to i64
  %less = icmp slt i32 %sum, %a
  %ordered = fcmp ord float %negated, 1.0
  %chosen = select i1 %less, i32 %sum, i32 poison
  %frozen = freeze i32 %chosen
  %address = getelementptr i32, ptr %p, i64 %wide
  %loaded = load i32, ptr %address
  store i32 %loaded, ptr %slot
  fence seq_cst
  %old = atomicrmw add ptr @counter, i32 %frozen seq_cst
  %swapped = cmpxchg ptr %p, i32 %old, i32 %a seq_cst seq_cst
  %lane = extractelement <4 x i32> %v, i32 0
  %inserted = insertelement <4 x i32> %v, i32 %lane, i32 1
  %shuffled = shufflevector <4 x i32> %inserted, <4 x i32> zeroinitializer, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %field = extractvalue { i32, i32 } %pair, 0
  %updated = insertvalue { i32, i32 } %pair, i32 %field, 1
  %next = va_arg ptr %p, i32
  %called = call i32 @callee(i32 %next)
  %larger = call i32 @llvm.smax.i32(i32 %called, i32 %a)
  br i1 %ordered, label %choose, label %exit

choose:
  switch i32 %larger, label %jump [ i32 0, label %exit ]

jump:
  indirectbr ptr %p, [label %assembly]

assembly:
  callbr void asm "", ""() to label %never []

never:
  unreachable

exit:
  %result = phi i32 [ %sum, %entry ], [ %called, %choose ]
  ret i32 %result
}

define void @itanium() personality ptr @personality {
entry:
  %value = invoke i32 @callee(i32 0) to label %done unwind label %pad

pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception

done:
  ret void
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  %value = invoke i32 @callee(i32 0) to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %done

cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:
  ret void
}
