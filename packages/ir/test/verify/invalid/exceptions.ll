define void @f() {
  resume i8 0 ; error: resume needs a personality, but @f has none
}
; ---
define void @f() personality ptr null {
  invoke void @f() to label %ok unwind label %bad ; error: %bad must start with a landingpad
ok:
  ret void
bad:
  ret void
}
; ---
define void @f() personality ptr null {
  br label %pad ; error: so only the unwind edge of an invoke may lead to it
pad:
  %e = landingpad i8 cleanup
  resume i32 0 ; error: must have one type, but i32 follows i8
}
; ---
define void @f() personality ptr null {
  ret void
pad:
  %e = landingpad i8 ; error: needs 'cleanup' or at least one clause
  ret void
}
; ---
define void @f() personality ptr null {
  %p = cleanuppad within none [] ; error: cannot be in the entry block
  catchret from %p to label %out ; error: catchret needs the token of a catchpad
out:
  ret void
}
; ---
define void @f() personality ptr null {
  ret void
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller ; error: %handler must start with a catchpad
handler:
  ret void
}
; ---
define void @f() personality ptr null {
  ret void
a:
  %p = cleanuppad within none []
  cleanupret from %p unwind label %a ; error: %p cannot handle an exception that is raised within it
}
; ---
define void @f() personality ptr null {
  ret void
a:
  %p = cleanuppad within none [] ; error: pads cannot handle each other's exceptions
  cleanupret from %p unwind label %b
b:
  %q = cleanuppad within none []
  cleanupret from %q unwind label %a
}
; ---
define void @f() personality ptr null {
  ret void
a:
  %p = cleanuppad within none []
  invoke void @f() [ "funclet"(token %p) ] to label %done unwind label %b
done:
  cleanupret from %p unwind to caller ; error: this leaves %p for the caller, but another edge unwinds to %b
b:
  %q = cleanuppad within none []
  unreachable
}
; ---
define void @f() personality ptr null {
  ret void
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %c = catchpad within %s []
  invoke void @f() [ "funclet"(token %c) ] to label %done unwind label %b ; error: its catchswitch unwinds to the caller
done:
  unreachable
b:
  %q = cleanuppad within none []
  unreachable
}
; ---
define void @f() personality ptr null {
  ret void
a:
  %p = cleanuppad within %p [] ; error: %p is nested within itself
  unreachable
}
; ---
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr %x) personality ptr @__CxxFrameHandler3 {
  invoke void @f(ptr %x) to label %ok unwind label %a
a:
  %p = cleanuppad within none []
  call void @llvm.objc.release(ptr %x) ; error: within %p, so it needs a "funclet" bundle
  cleanupret from %p unwind to caller
ok:
  ret void
}
