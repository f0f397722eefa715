; RUN: sandbox-ir opt %s -passes=loop-simplify -S | FileCheck %s --check-prefix=SIMPLE
; RUN: sandbox-ir opt %s -passes=lcssa -S | FileCheck %s --check-prefix=CLOSED
; RUN: sandbox-ir opt %s -passes=loop-rotate -S | FileCheck %s --check-prefix=ROTATED
; RUN: sandbox-ir opt %s -passes=loop-rotate -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

declare i1 @more(i32)
declare i1 @barrier() convergent
declare i32 @personality(...)

; Only one of the two ways round promised to make progress.
; SIMPLE-LABEL: @tangled(
; SIMPLE: loop.preheader:
; SIMPLE-NEXT: [[START:%.*]] = phi i32 [ 0, %entry ], [ 1, %other ]
; SIMPLE: %i = phi i32 [ [[START]], %loop.preheader ], [ %next, %loop.backedge ]
; SIMPLE: loop.backedge:
; SIMPLE-NEXT: br label %loop, !llvm.loop [[ID:![0-9]+]]
; SIMPLE: exit.loopexit:
; SIMPLE-NEXT: %next.lcssa = phi i32 [ %next, %second ]
; SIMPLE: %r = phi i32 [ 7, %other ], [ %next.lcssa, %exit.loopexit ]
define i32 @tangled(i1 %c, i1 %d) {
entry:
  br i1 %c, label %loop, label %other
other:
  br i1 %d, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ %next, %loop ], [ %next, %second ]
  %next = add i32 %i, 1
  %again = call i1 @more(i32 %i)
  br i1 %again, label %loop, label %second, !llvm.loop !0
second:
  br i1 %d, label %loop, label %exit
exit:
  %r = phi i32 [ 7, %other ], [ %next, %second ]
  ret i32 %r
}

; CLOSED-LABEL: @two_exits(
; CLOSED: early:
; CLOSED-NEXT: [[EARLY:%.*]] = phi i32 [ %i, %loop ]
; CLOSED: late:
; CLOSED-NEXT: [[LATE:%.*]] = phi i32 [ %i, %latch ]
; CLOSED: end:
; CLOSED-NEXT: [[BOTH:%.*]] = phi i32 [ [[EARLY]], %early ], [ [[LATE]], %late ]
; CLOSED-NEXT: ret i32 [[BOTH]]
define i32 @two_exits(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %again = call i1 @more(i32 %i)
  br i1 %again, label %loop, label %late
early:
  br label %end
late:
  br label %end
end:
  ret i32 %i
}

; The two phis swap, so neither may be replaced by the other's next value too early.
; ROTATED-LABEL: @swaps(
; ROTATED-NEXT: entry:
; ROTATED-NEXT: %go.first = call i1 @more(i32 0)
; ROTATED: %a = phi i32 [ 0, %body.preheader ], [ %b, %body ]
; ROTATED-NEXT: %b = phi i32 [ 1, %body.preheader ], [ %a, %body ]
; ROTATED: %go = call i1 @more(i32 %b)
; ROTATED-NEXT: br i1 %go, label %body, label %exit.loopexit, !llvm.loop
define i32 @swaps() {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %body ]
  %b = phi i32 [ 1, %entry ], [ %a, %body ]
  %go = call i1 @more(i32 %a)
  br i1 %go, label %body, label %exit
body:
  br label %loop, !llvm.loop !2
exit:
  ret i32 %b
}

; An exception pad cannot be split, so the loop shares it with the call before.
; SIMPLE-LABEL: @throws(
; SIMPLE: pad:
; SIMPLE-NEXT: phi i32 [ 0, %entry ], [ %i, %loop ]
define i32 @throws() personality ptr @personality {
entry:
  invoke i1 @more(i32 0) to label %loop unwind label %pad
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  invoke i1 @more(i32 %i) to label %loop unwind label %pad
pad:
  %r = phi i32 [ 0, %entry ], [ %i, %loop ]
  landingpad i32 cleanup
  ret i32 %r
}

; WHY: @left_alone: not rotated: it has a convergent call
; WHY-NEXT: @left_alone: not rotated: its header declares an alias scope
define void @left_alone(i1 %c) {
entry:
  br label %first
first:
  %go = call i1 @barrier()
  br i1 %go, label %first.latch, label %second
first.latch:
  br label %first
second:
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  br i1 %c, label %second.latch, label %exit
second.latch:
  br label %second
exit:
  ret void
}

; WHY: @computed_jump: loop left alone: it is entered by or contains indirectbr
define void @computed_jump(ptr %to) {
entry:
  br label %loop
loop:
  indirectbr ptr %to, [label %loop, label %exit]
exit:
  ret void
}

; SIMPLE: [[ID]] = distinct !{[[ID]], [[WIDTH:![0-9]+]]}
; SIMPLE: [[WIDTH]] = !{!"llvm.loop.vectorize.width", i32 4}
!0 = distinct !{!0, !1, !{!"llvm.loop.vectorize.width", i32 4}}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
