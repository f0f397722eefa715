// What LLVM 23 added or changed, as the passes must see it.

import { parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

const X86 = 'target datalayout = "e-i64:64-n32:64"\ntarget triple = "x86_64-unknown-linux-gnu"';

function after(pipeline, text, head = X86) {
  const module = parseModule(`${head}\n${text}`, { llvmVersion: 23 });
  runPipeline(module, pipeline, { verifyEach: true });
  return printModule(module);
}

test("a load is not speculated past a call that may free its object", () => {
  const text = (attributes) => `declare void @release() ${attributes} nounwind willreturn
    define i32 @f(ptr nofree align 4 dereferenceable(4) %p, i1 %c) {
    entry:
      call void @release()
      br i1 %c, label %read, label %done
    read:
      %v = load i32, ptr %p
      br label %done
    done:
      %r = phi i32 [ %v, %read ], [ 0, %entry ]
      ret i32 %r
    }`;
  expect(after("default", text("nofree nosync"))).toContain("select");
  expect(after("default", text(""))).not.toContain("select");
});

test("a slot whose address leaves as bytes has escaped", () => {
  const text = `declare void @take(b64)
    define i32 @f(ptr %out) {
      %slot = alloca i32
      store i32 1, ptr %slot
      %raw = bitcast ptr %slot to b64
      call void @take(b64 %raw)
      %v = load i32, ptr %slot
      ret i32 %v
    }`;
  expect(after("default", text)).toContain("ret i32 %v");
});

test("a pointer that is made from bytes may be any other", () => {
  const text = `define i32 @f(i64 %number) {
      %slot = alloca i32
      %raw = bitcast ptr %slot to b64
      %halves = bitcast b64 %raw to <2 x b32>
      %again = bitcast <2 x b32> %halves to ptr
      store i32 1, ptr %slot
      store i32 2, ptr %again
      %v = load i32, ptr %slot
      ret i32 %v
    }`;
  expect(after("default", text)).not.toContain("ret i32 1");
});

test("bytes that pass through an integer are not the same bytes", () => {
  const text = "define b64 @f(b64 %b) {\n %i = bitcast b64 %b to i64\n %r = bitcast i64 %i to b64\n ret b64 %r\n}";
  expect(after("default", text)).toContain("ret b64 %r");
});

test("sroa keeps bytes whole", () => {
  const text = (read) => `define ${read} @f(b64 %b) {
      %slot = alloca b64
      store b64 %b, ptr %slot
      %v = load ${read}, ptr %slot
      ret ${read} %v
    }`;
  expect(after("sroa", text("b64"))).toContain("ret b64 %b");
  for (const read of ["b32", "i64", "ptr"]) expect(after("sroa", text(read))).toContain("alloca b64");
});

test("zeroed memory does not hold a null that is all ones", () => {
  const text = `@zeros = constant [4 x i8] zeroinitializer
    @null = constant ptr addrspace(1) null
    define ptr addrspace(1) @fromConstant() { %v = load ptr addrspace(1), ptr @zeros  ret ptr addrspace(1) %v }
    define i32 @toNumber() { %v = load i32, ptr @null  ret i32 %v }
    define ptr addrspace(1) @fromMemset() {
      %slot = alloca i32
      call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 false)
      %v = load ptr addrspace(1), ptr %slot
      ret ptr addrspace(1) %v
    }`;
  const zeros = (layout) => after("default", text, `target datalayout = "${layout}"`).match(/ret .* (null|0)$/gm) ?? [];
  expect(zeros("e-pz1:32:32")).toHaveLength(3);
  expect(zeros("e-po1:32:32")).toEqual([]);
});

test("only functions that treat subnormals alike are inlined, and noipa does not stop it", () => {
  const text = (
    attributes,
  ) => `define internal float @g(float %x) ${attributes} { %r = fadd float %x, %x  ret float %r }
    define float @f(float %x) { %r = call float @g(float %x)  ret float %r }`;
  expect(after("inline", text("noipa"))).not.toContain("call");
  expect(after("inline", text("denormal_fpenv(preservesign)"))).toContain("call");
});

test.each(["default", "loop-vectorize(force)", "slp-vectorizer", "sroa,instcombine,licm,loop-unroll"])(
  "%s leaves valid IR where bytes and flagged conversions abound",
  (pipeline) => {
    const lanes = [0, 1, 2, 3].map(
      (i) => `%from${i} = getelementptr b32, ptr %a, i64 ${i}
      %to${i} = getelementptr b32, ptr %b, i64 ${i}
      %raw${i} = load b32, ptr %from${i}
      %int${i} = bitcast b32 %raw${i} to i32
      %real${i} = sitofp nsz i32 %int${i} to float
      %back${i} = bitcast float %real${i} to b32
      store b32 %back${i}, ptr %to${i}`,
    );
    const text = `@table = constant [4 x b8] c"\\01\\02\\03\\04"
    define void @straight(ptr noalias %a, ptr noalias %b) { ${lanes.join("\n")} ret void }
    define b32 @filled(i8 %x, ptr %p) {
      %slot = alloca b32
      call void @llvm.memset.p0.i64(ptr %slot, i8 %x, i64 4, i1 false)
      %other = alloca b16
      call void @llvm.memset.p0.i64(ptr %other, i8 7, i64 2, i1 false)
      %w = load b16, ptr %other
      store b16 %w, ptr %p
      %t = load i16, ptr @table
      store volatile i16 %t, ptr %p
      %v = load b32, ptr %slot
      ret b32 %v
    }
    define b8 @loop(ptr noalias %a, ptr noalias %b, i64 %n, i1 %c) {
    entry:
      br label %body
    body:
      %i = phi i64 [ 0, %entry ], [ %next, %body ]
      %before = phi b8 [ 0, %entry ], [ %raw, %body ]
      %from = getelementptr b8, ptr %a, i64 %i
      %to = getelementptr b8, ptr %b, i64 %i
      %raw = load b8, ptr %from
      %kept = select i1 %c, b8 %before, b8 1
      store b8 %kept, ptr %to
      %next = add i64 %i, 1
      %more = icmp ult i64 %next, %n
      br i1 %more, label %body, label %exit
    exit:
      ret b8 %raw
    }`;
    const result = after(pipeline, text);
    expect(result).toMatch(/store (<\d+ x )?b8/);
    expect(printModule(parseModule(result))).toContain("sitofp nsz");
  },
);
