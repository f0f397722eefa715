define void @f() {
  %t = call token @llvm.experimental.convergence.entry() ; error: entry block of a convergent function
  ret void
}
; ---
define void @f() convergent {
  %t = call token @llvm.experimental.convergence.anchor()
  call void @f() ; error: each convergent call needs a "convergencectrl" bundle
  ret void
}
; ---
define void @f() convergent {
  %a = call token @llvm.experimental.convergence.anchor()
  %b = call token @llvm.experimental.convergence.anchor()
  call void @f() [ "convergencectrl"(token %a) ]
  call void @f() [ "convergencectrl"(token %b) ] ; error: convergence regions must nest
  ret void
}
; ---
define void @f() convergent {
  %a = call token @llvm.experimental.convergence.anchor()
  br label %loop
loop:
  call void @f() [ "convergencectrl"(token %a) ] ; error: only a convergence.loop may use a token that is made outside
  br label %loop
}
; ---
define void @f() convergent {
  %a = call token @llvm.experimental.convergence.anchor()
  br label %head
head:
  br label %latch
latch:
  %l = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %a) ] ; error: must dominate the whole cycle
  br label %head
}
