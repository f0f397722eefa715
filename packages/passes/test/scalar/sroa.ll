; RUN: sandbox-ir opt %s -passes=sroa -S | FileCheck %s
; RUN: sandbox-ir opt %s -passes=sroa -pass-remarks -disable-output 2>&1 | FileCheck %s --check-prefix=WHY

target datalayout = "e"

@table = private constant [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 4

declare void @use(ptr)

; CHECK-LABEL: @fields(
; CHECK-NEXT: %r = add i32 %x, %y
define i32 @fields(i32 %x, i32 %y) {
  %s = alloca { i32, i32 }
  %second = getelementptr inbounds { i32, i32 }, ptr %s, i32 0, i32 1
  store i32 %x, ptr %s
  store i32 %y, ptr %second
  %a = load i32, ptr %s
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @aggregate_access(
; CHECK-NEXT: [[FIRST:%.*]] = insertvalue { i8, ptr } poison, i8 1, 0
; CHECK-NEXT: [[A:%.*]] = insertvalue { i8, ptr } [[FIRST]], ptr %p, 1
; CHECK-NEXT: ret { i8, ptr } [[A]]
define { i8, ptr } @aggregate_access(ptr %p) {
  %s = alloca { i8, ptr }
  %second = getelementptr i8, ptr %s, i64 8
  store { i8, ptr } { i8 1, ptr null }, ptr %s
  store ptr %p, ptr %second
  %r = load { i8, ptr }, ptr %s
  ret { i8, ptr } %r
}

; The low half must not become poison if %y is.
; CHECK-LABEL: @narrow_store(
; CHECK-NEXT: [[LOW:%.*]] = trunc i16 %x to i8
; CHECK: ret i8 [[LOW]]
define i8 @narrow_store(i16 %x, i8 %y) {
  %s = alloca i16
  %high = getelementptr i8, ptr %s, i64 1
  store i16 %x, ptr %s
  store i8 %y, ptr %high
  %r = load i8, ptr %s
  ret i8 %r
}

; CHECK-LABEL: @wide_load(
; CHECK-NEXT: [[LOW:%.*]] = zext i8 1 to i16
; CHECK-NEXT: [[WIDE:%.*]] = zext i8 2 to i16
; CHECK-NEXT: [[HIGH:%.*]] = shl i16 [[WIDE]], 8
; CHECK-NEXT: or i16 [[LOW]], [[HIGH]]
define i16 @wide_load() {
  %s = alloca [2 x i8]
  %high = getelementptr i8, ptr %s, i64 1
  store i8 1, ptr %s
  store i8 2, ptr %high
  %r = load i16, ptr %s, align 1
  ret i16 %r
}

; CHECK-LABEL: @copies(
; CHECK-NEXT: %s.4 = alloca [12 x i8], align 4
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr %from, align 8
; CHECK-NEXT: [[REST:%.*]] = getelementptr inbounds i8, ptr %from, i64 4
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %s.4, ptr align 4 [[REST]], i64 12, i1 false)
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 4 %s.4, i64 12, i1 false)
; CHECK-NEXT: ret i32 [[OLD]]
define i32 @copies(ptr %to, ptr %from) {
  %s = alloca [4 x i32], align 16
  %rest = getelementptr i8, ptr %s, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 8 dereferenceable(16) %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %rest, i64 12, i1 false)
  %r = load i32, ptr %s
  ret i32 %r
}

; CHECK-LABEL: @copied_out(
; CHECK-NEXT: store i32 %x, ptr %to, align 1
define void @copied_out(ptr %to, i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s, i64 4, i1 false)
  ret void
}

; One poison byte at %from must not become four at %to.
; CHECK-LABEL: @copied_through(
; CHECK-NEXT: alloca i32
; WHY: left in memory: the bytes of one i32 are copied both in and out
define i32 @copied_through(ptr %to, ptr %from) {
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %from, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s, i64 4, i1 false)
  %r = load i32, ptr %s
  ret i32 %r
}

; CHECK-LABEL: @filled(
; CHECK-NEXT: ret i16 257
define i16 @filled() {
  %s = alloca [100 x i16]
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 200, i1 false)
  %p = getelementptr i16, ptr %s, i64 50
  %r = load i16, ptr %p
  ret i16 %r
}

; CHECK-LABEL: @filled_with_unknown(
; CHECK-NEXT: alloca i16
; CHECK-NEXT: @llvm.memset.p0.i64(ptr align 2 {{.*}}, i8 %x, i64 2, i1 false)
define i16 @filled_with_unknown(i8 %x) {
  %s = alloca [100 x i16]
  call void @llvm.memset.p0.i64(ptr %s, i8 %x, i64 200, i1 false)
  %r = load i16, ptr %s
  ret i16 %r
}

; CHECK-LABEL: @copy_of_constant(
; CHECK-NEXT: getelementptr i32, ptr @table, i64 %i
define i32 @copy_of_constant(i64 %i) {
  %s = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %s, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @never_read(
; CHECK-NEXT: ret void
define void @never_read(i64 %i) {
  %s = alloca [4 x i32]
  %p = getelementptr i32, ptr %s, i64 %i
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-COUNT-5: alloca
; WHY: left in memory: its address escapes
; WHY-NEXT: left in memory: an access has no constant offset
; WHY-NEXT: left in memory: the same bytes are accessed as i64 and ptr
; WHY-NEXT: left in memory: part of one <2 x i32> is accessed
; WHY-NEXT: left in memory: an access is out of bounds
define void @left_alone(i64 %i, <2 x i32> %v) {
  %escapes = alloca [2 x i32]
  %indexed = alloca [2 x i32]
  %punned = alloca i64
  %lanes = alloca <2 x i32>
  %small = alloca i8
  call void @use(ptr %escapes)
  %p = getelementptr i32, ptr %indexed, i64 %i
  %a = load i32, ptr %p
  store i64 %i, ptr %punned
  %b = load ptr, ptr %punned
  store <2 x i32> %v, ptr %lanes
  %c = load i32, ptr %lanes
  %d = load i16, ptr %small
  ret void
}

; CHECK-LABEL: @piece_keeps_its_markers(
; CHECK-NEXT: [[PIECE:%.*]] = alloca [4 x i8]
; CHECK-NEXT: @llvm.lifetime.start.p0(ptr [[PIECE]])
; CHECK: @llvm.lifetime.end.p0(ptr [[PIECE]])
define void @piece_keeps_its_markers(ptr %from, ptr %to) {
  %s = alloca [8 x i8]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s, i64 4, i1 false)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}
