import { execFileSync } from "node:child_process";
import { Context, parseModule, parseType, printModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import {
  inferOverloads,
  intrinsicType,
  listIntrinsics,
  lookupIntrinsic,
  mangleName,
  matchSignature,
} from "../../src/intrinsics/index.js";
import { TARGETS } from "../../src/intrinsics/table.js";

const context = new Context();
const type = (text) => parseType(text, context);

test.each([
  ["llvm.memcpy.p0.p0.i64", "llvm.memcpy"],
  ["llvm.memcpy.inline.p0.p0.i64", "llvm.memcpy.inline"],
  ["llvm.ctpop", "llvm.ctpop"],
  ["llvm.x86.sse2.pause", "llvm.x86.sse2.pause"],
  ["llvm.trap.i32", undefined],
  ["llvm.vector.reduce", undefined],
  ["llvm.constructor.x", undefined],
  ["memcpy", undefined],
])("%s is %s", (name, expected) => {
  expect(lookupIntrinsic(name)?.name).toBe(expected);
});

test.each([
  ["llvm.ctlz", "i32 (i32)", "it must have 2 parameters, but has 1"],
  ["llvm.ctlz", "i32 (i32, i8)", "parameter 2 must be i1, but is i8"],
  ["llvm.sqrt", "i32 (i32)", "the return type must be a floating-point type or a vector of them, but is i32"],
  ["llvm.trap", "void (...)", "it must not take variable arguments"],
  ["llvm.vector.reduce.add", "i64 (<4 x i32>)", "the return type must be i32, but is i64"],
])("%s does not have the type %s", (name, text, reason) => {
  expect(matchSignature(lookupIntrinsic(name), type(text))).toEqual({ ok: false, reason });
});

test("overloads follow from the arguments unless the result has its own", () => {
  const [smax, fptosi] = ["llvm.smax", "llvm.fptosi.sat"].map(lookupIntrinsic);
  expect(mangleName(smax, inferOverloads(smax, [type("<2 x i8>"), type("<2 x i8>")]))).toBe("llvm.smax.v2i8");
  expect(inferOverloads(fptosi, [type("float")])).toBeNull();
});

const SAMPLES = {
  any: "<4 x i32>",
  int: "<4 x i32>",
  fp: "<4 x double>",
  vec: "<vscale x 840 x i32>",
  ptr: "ptr addrspace(1)",
  ptrs: "<vscale x 840 x ptr>",
};

/** A declaration without type suffixes or attributes, so that the reader must supply both. */
function declaration(intrinsic) {
  const overloads = [];
  for (const [, kind, index] of intrinsic.signature.matchAll(/\b(any|int|fp|vec|ptrs?)(\d)\b/g)) {
    overloads[index] ??= type(SAMPLES[kind]);
  }
  const { returnType, params, isVarArg } = intrinsicType(intrinsic, overloads, context);
  return `declare ${returnType} @${intrinsic.name}(${[...params, ...(isVarArg ? ["..."] : [])].join(", ")})`;
}

/** LLVM 22 has these, but its reader takes them for older ones. */
const REWRITTEN = /^llvm\.(experimental\.vector\.extract\.last\.active|x86\.avx512\.broadcastm)/;

describeWithLLVM("the table beside LLVM", () => {
  test.each(Object.keys(TARGETS))("every %s intrinsic gets LLVM's name and attributes", (target) => {
    const input = listIntrinsics(target)
      .filter(({ name }) => !REWRITTEN.test(name))
      .map(declaration)
      .join("\n");
    const expected = execFileSync(llvmTool("opt"), ["-S", "-disable-verify"], { input, maxBuffer: 2 ** 26 });
    expect(printModule(parseModule(input, { fileName: "<stdin>" })).split("\n")).toEqual(`${expected}`.split("\n"));
  });
}, ["opt"]);
