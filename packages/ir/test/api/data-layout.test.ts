import { ConstantExpr, Context, DataLayout, parseModule, parseType, StructType } from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";
import { opt } from "./support.js";

const LAYOUTS = [
  "",
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
  "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128",
  "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
  "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
  "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8-a:8",
  "e-p:64:64:64:32-p1:128:128:128:48-i24:32-i48:16-v24:32-v96:128-a:64",
];

const TYPES = [
  ..."i1 i8 i17 i24 i48 i64 i65 i128 i300 half bfloat float double x86_fp80 fp128 ppc_fp128 ptr".split(" "),
  ...[
    "ptr addrspace(1)",
    "ptr addrspace(270)",
    "<3 x i1>",
    "<17 x i1>",
    "<3 x i8>",
    "<3 x float>",
    "<2 x i64>",
    "<8 x double>",
  ],
  ...[
    "<2 x ptr>",
    "[0 x i64]",
    "[3 x i17]",
    "[2 x x86_fp80]",
    "[3 x { i8 }]",
    "{}",
    "{ i8, i64, i8 }",
    "<{ i8, i64, i8 }>",
  ],
  ...[
    "{ i1, double, [3 x i16], ptr }",
    "{ i8, { i8 }, <{ i32 }>, <3 x float>, i128 }",
    "{ i8, [0 x i64] }",
    "{ i8, x86_fp80, fp128 }",
  ],
];

describeWithLLVM("sizes, alignments and offsets agree with LLVM", () => {
  test.each(LAYOUTS)("'%s'", (text) => {
    const ctx = new Context();
    const layout = new DataLayout(text);
    const functions = [];
    const expected = [];
    const ask = (body, answer) => {
      functions.push(`define i64 @f${functions.length}(ptr %p) {\n${body}\n}`);
      expected.push(answer);
    };
    for (const name of TYPES) {
      const type = parseType(name, ctx);
      ask(`ret ${ConstantExpr.getSizeOf(type)}`, layout.getTypeAllocSize(type));
      ask(`ret ${ConstantExpr.getAlignOf(type)}`, layout.getABITypeAlign(type));
      for (const [i, offset] of type instanceof StructType ? layout.getStructLayout(type).offsets.entries() : []) {
        ask(`ret i64 ptrtoint (ptr getelementptr (${type}, ptr null, i32 0, i32 ${i}) to i64)`, offset);
      }
    }
    const header = `target datalayout = "${text}"\n`;
    const folded = parseModule(opt(header + functions.join("\n"), "instcombine"));
    const label = (answer, i) => `${functions[i]} ${answer}`;
    expect(expected.map(label)).toEqual(
      folded.functions.map((fn) => fn.entryBlock.terminator.returnValue.ref).map(label),
    );

    // LLVM writes out the preferred alignment of an alloca that has none.
    const allocas = opt(
      `${header}define void @f() {\n${TYPES.map((type) => `alloca ${type}`).join("\n")}\nret void\n}`,
    );
    expect(TYPES.map((type) => `${type}, align ${layout.getPrefTypeAlign(parseType(type, ctx))}`)).toEqual(
      allocas.match(/(?<=alloca ).*/g),
    );
  });

  // "e" states LLVM's defaults. With no layout at all, these offsets are not known.
  test.each(LAYOUTS.map((text) => text || "e"))("constant offsets of GEPs in '%s'", (text) => {
    const geps = [
      "i17, ptr %p, i8 -3",
      "{ i8, [5 x i48] }, ptr %p, i64 2, i32 1, i16 -1",
      "<4 x i16>, ptr %p, i32 1, i32 3",
      "[9 x i64], ptr %p, i64 1152921504606846977, i32 2",
    ];
    const source = `target datalayout = "${text}"\n${geps.map((gep, i) => `define ptr @f${i}(ptr %p) {\n%r = getelementptr ${gep}\nret ptr %r\n}`).join("\n")}`;
    const offsets = (module, read) => module.functions.map((fn) => read(fn.entryBlock.terminator.returnValue));
    const theirs = offsets(parseModule(opt(source, "instcombine")), (gep) => gep.getOperand(1).sextValue);
    expect(offsets(parseModule(source), (gep) => gep.constantOffset)).toEqual(theirs);
  });
}, ["opt"]);

describeWithLLVM("a module that states no layout", () => {
  const ARCHITECTURES = `aarch64 aarch64_be amdgcn arm64_32 arm avr bpf hexagon i386 lanai loongarch32 m68k mips mips64
    msp430 nvptx64 powerpc powerpc64le r600 riscv32 riscv64 sparc sparcv9 spirv64 s390x ve wasm32 x86_64 xcore xtensa`;
  const ctx = new Context();
  const unstated = new DataLayout();
  const fields = (type) => (type instanceof StructType ? [...type.elements.keys()] : []);
  const answers = (layout, type) => [
    layout.knownStoreSize(type),
    layout.knownAllocSize(type),
    ...fields(type).map((i) => layout.knownFieldOffset(type, i)),
  ];
  const EXPECTED = {
    i1: [1, null],
    i24: [3, null],
    i64: [8, 8],
    x86_fp80: [10, null],
    ptr: [null, null],
    "<4 x float>": [16, 16],
    "<3 x float>": [12, null],
    "[3 x i16]": [6, 6],
    "{ i32, float }": [8, 8, 0, 4],
    "{ i32, i64 }": [null, null, 0, null],
    "{ i64, i32 }": [null, null, 0, 8],
    "<{ i8, i64 }>": [9, 9, 0, 1],
    "{ ptr, i8 }": [null, null, 0, null],
  };

  test.each(Object.entries(EXPECTED))("knows what it can of %s", (name, expected) => {
    expect(answers(unstated, parseType(name, ctx))).toEqual(expected);
  });

  test("knows no byte order", () => {
    expect(["", "e", "E"].map((text) => new DataLayout(text).knownByteOrder)).toEqual([null, "little", "big"]);
  });

  test("knows only what holds on each of LLVM's targets", () => {
    const types = [...TYPES, ...Object.keys(EXPECTED)].map((name) => parseType(name, ctx));
    for (const architecture of ARCHITECTURES.split(/\s+/)) {
      const { dataLayout } = parseModule(opt(`target triple = "${architecture}"`));
      expect(dataLayout.isStated, architecture).toBe(true);
      for (const type of types) {
        const actual = answers(dataLayout, type);
        const claimed = answers(unstated, type).map((answer, i) => answer ?? actual[i]);
        expect(claimed, `${type} on ${architecture}`).toEqual(actual);
      }
    }
  }, 30_000);
}, ["opt"]);
