import { spawnSync } from "node:child_process";
import {
  AtomicRMWInst,
  ByteType,
  Constant,
  ConstantByte,
  ConstantExpr,
  ConstantInt,
  cloneFunction,
  extract,
  Fold,
  GlobalVariable,
  IRBuilder,
  parseModule,
  printModule,
  VersionError,
  verifyModule,
} from "sandbox-ir";
import { printSnapshot, snapshot } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { readFixtures } from "./mutations.js";

const FIXTURES = new Map(readFixtures("llvm-23").map(([path, text]) => [path.slice("llvm-23/".length, -3), text]));
const OF_23 = [...FIXTURES.keys()].filter((name) => !name.endsWith(".22"));
const PAIRED = OF_23.filter((name) => FIXTURES.has(`${name}.22`));

const strict = (text, options = {}) =>
  parseModule(text, { onWarning: ({ message }) => expect.unreachable(message), ...options });
const problemsOf = (module) => verifyModule(module).map(({ message }) => message);
const for22 = (text) => printModule(strict(text, { llvmVersion: 23 }), { llvmVersion: 22 });
const for23 = (text) => printModule(strict(text, { llvmVersion: 22 }), { llvmVersion: 23 });

describe("the text of LLVM 23", () => {
  test.each(OF_23)("%s is valid, and prints back as it is, also from a snapshot", (name) => {
    const text = FIXTURES.get(name);
    const module = strict(text);
    expect(module.llvmVersion).toBe(23);
    expect(problemsOf(module)).toEqual([]);
    expect(printModule(module)).toBe(text);
    expect(printModule(module, { llvmVersion: 23 })).toBe(text);
    expect(printSnapshot(snapshot(module))).toBe(text);
  });

  test.each(OF_23)("%s is refused as text of LLVM 22", (name) => {
    expect(() => strict(FIXTURES.get(name), { llvmVersion: 22 })).toThrow(/needs LLVM 23|is not exact/);
  });

  test.each(OF_23)("the functions of %s are cloned whole", (name) => {
    const module = strict(FIXTURES.get(name));
    const body = (fn) => `${fn}`.replace(/@[\w.]+\(/, "(").replace(/!\d+/g, "");
    for (const fn of module.functions.filter((each) => !each.isDeclaration))
      expect(body(cloneFunction(fn))).toBe(body(fn));
    expect(problemsOf(module)).toEqual([]);
  });

  test.each([
    ['!llvm.ident = !{!0}\n!0 = !{!"Debian clang version 23.1.3 (1)"}', 23],
    ['!llvm.ident = !{!0}\n!0 = !{!"clang version 22.1.0"}', 22],
    ['!llvm.ident = !{!0}\n!0 = !{!"Apple clang version 23.0.0"}', 22],
    ['!llvm.ident = !{!0}\n!0 = !{!"rustc version 1.99.1 (0 2026-10-13)"}', 23],
    ['!llvm.ident = !{!0}\n!0 = !{!"rustc version 1.98.1 (0 2026-09-01)"}', 22],
    ["!llvm.ident = !{!0}\n!0 = !{}", 22],
    ['module asm\n    "nop"', 23],
    ['module asm "nop"', 22],
    ["@g = global float 1.5", 22],
    ["@g = global x86_fp80 1.5", 23],
    ["declare i8 @llvm.pext.i8(i8, i8)", 23],
    ["define void @b8() {\nb8:\n  br label %-inf\n-inf:\n  br label %f0x1\nf0x1:\n  ret void\n}", 22],
  ])("%j is from LLVM %i", (text, version) => {
    expect(strict(text).llvmVersion).toBe(version);
  });

  test.each([
    "declare void @f() nofuture",
    "declare void @f() memory(elsewhere: read)",
    "!0 = !DIFuture()",
    '!0 = !DIFile(filename: "", directory: "", future: 1)',
    'target datalayout = "q"',
  ])("the error for %j names the versions that are read", (text) => {
    expect(() => strict(text)).toThrow("LLVM 22 and 23");
  });

  test("an intrinsic keeps the attributes that LLVM 23 printed, and gets them where the text has few or none", () => {
    const attributesOf = (text) => `${strict(text, { llvmVersion: 23 }).functions[0].attributes.fn}`;
    const fabs = "declare float @llvm.fabs.f32(float)";
    expect(attributesOf(`${fabs} nocallback nounwind memory(none)`)).toBe("nocallback nounwind memory(none)");
    expect(attributesOf(`${fabs} nounwind readnone`)).toContain("speculatable");
    expect(attributesOf("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)")).toContain("nosync");
  });

  test("a result of a new intrinsic may have an element type", () => {
    const module = strict(`%S = type { b8 }
      define void @f() {
        %slot = call elementtype(%S) ptr @llvm.structured.alloca.p0()
        ret void
      }`);
    expect(problemsOf(module)).toEqual([]);
    expect(printModule(module)).toMatch(
      /^%S = type[\s\S]*call elementtype\(%S\) ptr[\s\S]*\ndeclare ptr @llvm.structured/,
    );
    expect(printModule(extract(module.getFunction("f")))).toContain("%S = type { b8 }");
  });

  test("a target's intrinsic may have another type, or be new", () => {
    const module = strict(
      `declare target("wasm.externref") @llvm.wasm.ref.null.extern() nounwind
      declare void @llvm.wasm.future(i32 immarg) nounwind
      define void @f() {
        %r = call target("wasm.externref") @llvm.wasm.ref.null.extern()
        call void @llvm.wasm.future(i32 0)
        ret void
      }`,
      { llvmVersion: 23 },
    );
    expect(problemsOf(module)).toEqual([]);
    expect(printModule(module)).not.toContain("Unknown intrinsic");
  });

  test.each([
    ["define void @f() {\n call void @f() denormal_fpenv(dynamic)\n ret void\n}", "only for functions"],
    ["define void @f(ptr %p) {\n %v = load atomic b4, ptr %p acquire, align 1\n ret void\n}", "8, 16, 32"],
  ])("the verifier refuses %j", (text, reason) => {
    expect(problemsOf(strict(text))).toEqual([expect.stringContaining(reason)]);
  });

  test.each(["add b8 %b, 1", "icmp eq b8 %b, 1", "zext b8 %b to i16", "bitcast b8 %b to i16"])(
    "%s is refused",
    (line) => {
      expect(() => strict(`define void @f(b8 %b) {\n %r = ${line}\n ret void\n}`)).toThrow(/b8/);
    },
  );
});

describe("writing for LLVM 22", () => {
  test.each(PAIRED)("%s becomes its twin, and the module stays as it was", (name) => {
    const module = strict(FIXTURES.get(name));
    expect(printModule(module, { llvmVersion: 22 })).toBe(FIXTURES.get(`${name}.22`));
    expect(printModule(module)).toBe(FIXTURES.get(name));
  });

  test.each([
    [FIXTURES.get("no-equivalent"), "the byte type", 1],
    ["%t = type { [1 x b8] }\n\n@g = external global %t", "the byte type", 3],
    ["!a = !{!0}\n!0 = !{b8 1}", "the byte type", 2],
    ["declare void @f(ptr byval(b8))", "the byte type", 1],
    ["\ndeclare void @f() noipa", "noipa", 2],
    ["@g = global i8 0 nooutline", "nooutline on a variable", 1],
    ["define void @f(ptr %p) {\n atomicrmw fmaximumnum ptr %p, float 1.0 monotonic\n ret void\n}", "fmaximumnum", 2],
    ["declare i8 @llvm.pdep.i8(i8, i8)", "this intrinsic", 1],
    ["declare ptr addrspace(1) @llvm.returnaddress.p1(i32)", "an intrinsic of this name and type", 1],
    ['declare target("wasm.funcref") @f()', "WebAssembly", 1],
    ['target datalayout = "e-po1:32:32"', "flag 'o'", 1],
    ['target datalayout = "e-ve"', "'ve'", 1],
    ['target triple = "amdgpu9.00-amd-amdhsa"', "amdgpu", 1],
  ])("%j is refused", (text, what, line) => {
    let error = null;
    try {
      for22(text);
    } catch (thrown) {
      error = thrown;
    }
    expect(error).toBeInstanceOf(VersionError);
    expect(error.reason).toMatch(new RegExp(`${what}.* has no equivalent in LLVM 22`));
    expect(error.location.line).toBe(line);
  });

  const freeing = (attributes) => `declare void @release(ptr) ${attributes} nounwind willreturn
    define i32 @f(ptr nofree align 4 dereferenceable(4) %p, ptr %alias, i1 %c) {
    entry:
      call void @release(ptr %alias)
      br i1 %c, label %read, label %done
    read:
      %v = load i32, ptr %p
      br label %done
    done:
      %r = phi i32 [ %v, %read ], [ 0, %entry ]
      ret i32 %r
    }`;

  test("a promise that LLVM 22 would take to outlast a free is dropped", () => {
    expect(for22(freeing(""))).toContain("@f(ptr align 4 %p,");
    expect(for22(freeing("nofree"))).toContain("@f(ptr nofree align 4 dereferenceable(4) %p,");
    const results = for22(`declare dereferenceable(4) ptr @make()
      define ptr @f(ptr %p) {
        %a = call dereferenceable_or_null(4) ptr @make()
        %b = load ptr, ptr %p, !dereferenceable !{i64 4}
        ret ptr %b
      }`);
    expect(results).not.toContain("dereferenceable");
    expect(printModule(strict(freeing("")), { llvmVersion: 22 })).toContain("dereferenceable(4)");
  });

  test("nosync is dropped where a volatile access is reached", () => {
    const { functions } = strict(
      for22(`define void @outer() nosync { call void @inner() ret void }
      define void @inner() nosync { store volatile i8 0, ptr null ret void }
      define void @other() nosync { ret void }`),
    );
    expect(functions.map((fn) => fn.hasFnAttr("nosync"))).toEqual([false, false, true]);
  });

  test("a language that it has no name for is a number, and a long bundle that says nothing is split", () => {
    const text = FIXTURES.get("debug-info").replace("language: DW_LANG_C11", "sourceLanguageName: DW_LNAME_HIP");
    expect(printModule(strict(text))).toBe(text);
    expect(for22(text)).toContain("sourceLanguageName: 41,");
    const assume = 'define void @f() {\n call void @llvm.assume(i1 true) [ "ignore"(i8 1, i8 2, i8 3) ]\n ret void\n}';
    expect(for22(assume)).toContain('[ "ignore"(i8 1), "ignore"(i8 2), "ignore"(i8 3) ]');
  });

  test("comments are made for the module as it is", () => {
    const annotate = (target) => target.flags?.join();
    expect(printModule(strict(FIXTURES.get("hints")), { llvmVersion: 22, annotate })).toContain(
      "sitofp i32 %x to float ; nsz",
    );
  });

  describeWithLLVM("beside LLVM 22", () => {
    const opt = (input, ...args) => spawnSync(llvmTool("opt"), ["-S", ...args], { input, encoding: "utf8" });

    test.each(PAIRED)("it reads the twin of %s without a word, and prints it alike", (name) => {
      const { stdout, stderr } = opt(FIXTURES.get(`${name}.22`));
      expect(stderr).toBe("");
      expect(stdout.replace(/^.*\n.*\n\n?/, "")).toBe(FIXTURES.get(`${name}.22`));
    });

    test("it would load from the freed object if the promise were kept", () => {
      const speculates = (text) => opt(text, "-passes=simplifycfg").stdout.includes("select");
      expect(speculates(freeing(""))).toBe(true);
      expect(speculates(for22(freeing("")))).toBe(false);
    });
  }, ["opt"]);
});

describe("writing for LLVM 23", () => {
  test.each(["attributes", "floats"])("the twin of %s becomes the original", (name) => {
    expect(for23(FIXTURES.get(`${name}.22`))).toBe(FIXTURES.get(name));
  });

  test("a function retains its own static variables and enumerations, and has a type", () => {
    const text = for23(FIXTURES.get("debug-info.22").replace("type: !4, ", ""));
    const subprogram = strict(text).getFunction("f").getMetadata("dbg");
    const retained = subprogram.getField("retainedNodes").operands.map(({ kind }) => kind);
    expect(retained).toEqual(["DICompositeType", "DIGlobalVariableExpression"]);
    expect(text).toContain("!DISubroutineType(types: null)");
    expect(text).toContain("emissionKind: FullDebug)");
  });

  test("an assumption that it has dropped is ignored", () => {
    const text = 'define void @f(ptr %p) {\n call void @llvm.assume(i1 true) [ "readonly"(ptr %p) ]\n ret void\n}';
    expect(for23(text)).toContain('[ "ignore"(ptr %p) ]');
  });

  test.each(PAIRED)("setLLVMVersion upgrades the twin of %s alike, in a snapshot too, and is reverted", (name) => {
    const text = FIXTURES.get(`${name}.22`);
    const module = strict(text);
    module.context.transaction((tx) => {
      snapshot(module);
      module.setLLVMVersion(23);
      expect(problemsOf(module)).toEqual([]);
      expect(printModule(module)).toBe(for23(text));
      expect(printSnapshot(snapshot(module))).toBe(for23(text));
      expect(() => module.setLLVMVersion(22)).toThrow("cannot go back");
      tx.revert();
    });
    expect(printModule(module)).toBe(text);
  });
});

describe("operations whose operands changed", () => {
  const around = (line) => `define void @f(ptr %p, i32 %n, <2 x i32> %v) {\n ${line}\n ret void\n}`;
  const splice = (side, offset) =>
    `call <2 x i32> @llvm.vector.splice.${side}(<2 x i32> %v, <2 x i32> %v, i32 ${offset})`;

  test.each([
    splice("left", "%n"),
    splice("left", 2),
    splice("right", 3),
    splice("right", -1),
    "call <4 x i1> @llvm.loop.dependence.war.mask.v4i1.i32(i32 %n, i32 8, i32 4)",
    "call <4 x i1> @llvm.loop.dependence.raw.mask.v4i1.i32(i32 %n, i32 8, i32 4)",
    "atomicrmw add ptr %p, <2 x i32> %v monotonic",
  ])("%s is valid in LLVM 23 only", (line) => {
    const module = strict(printModule(strict(around(line), { llvmVersion: 23 })), { llvmVersion: 23 });
    expect(problemsOf(module)).toEqual([]);
    expect(() => printModule(module, { llvmVersion: 22 })).toThrow("has no equivalent in LLVM 22");
  });

  test("a splice's offset is an immarg in LLVM 22 only", () => {
    expect(for23(around(splice("right", 2)))).toContain("(<2 x i32>, <2 x i32>, i32) #0");
    expect(for22(around(splice("right", 2)))).toContain("(<2 x i32>, <2 x i32>, i32 immarg) #0");
  });

  test("a dependence mask on pointers is not written for LLVM 23", () => {
    const text = around("call <4 x i1> @llvm.loop.dependence.war.mask(ptr %p, ptr null, i64 4)");
    expect(() => for23(text)).toThrow("has no equivalent in LLVM 23");
  });

  test.each([
    ["load atomic i32, ptr %p acquire, align 4", false],
    ["cmpxchg ptr %p, i32 0, i32 1 monotonic acquire", false],
    ["fence seq_cst", false],
    ["load atomic i32, ptr %p monotonic, align 4", true],
    ["load i32, ptr %p", true],
  ])("nofree around %s is written for LLVM 23: %s", (line, isKept) => {
    const text = `define void @f(ptr %p) nofree {\n ${line}\n ret void\n}
      define void @g() nofree {\n call void @f(ptr null) nofree\n ret void\n}`;
    expect(for23(text).includes("nofree")).toBe(isKept);
    expect(printModule(strict(text, { llvmVersion: 23 }))).toContain("nofree");
  });

  test("llvm.fake.use may be invoked", () => {
    const text = `define void @f() personality ptr null {
      invoke void (...) @llvm.fake.use(i32 1) to label %done unwind label %pad
      pad: landingpad i32 cleanup
      br label %done
      done: ret void
    }`;
    expect(problemsOf(strict(text))).toEqual([]);
  });
});

describe("edits", () => {
  const FUNCTION = "define float @f(ptr %p, i32 %x, <2 x i32> %v) {\n %r = sitofp i32 %x to float\n ret float %r\n}";

  test.each([
    ["the byte type", ({ module }) => GlobalVariable.create(module, "g", ByteType.get(module.context, 8))],
    ["noipa", ({ fn }) => fn.addFnAttr("noipa")],
    ["with a size", ({ fn }) => fn.args[0].addAttr({ kind: "dead_on_return", bytes: 4n })],
    ["prefalign", ({ fn }) => fn.setPreferredAlignment(16)],
    ["properties", ({ module }) => module.setInlineAsm([{ text: "nop", targetCPU: "generic" }])],
    ["'ve'", ({ module }) => module.setDataLayout("ve")],
    [
      "elementwise",
      ({ fn }) =>
        AtomicRMWInst.create("add", fn.args[0], fn.args[2], { elementwise: true, before: fn.instructions[0] }),
    ],
  ])("%s is printed in any module, and is valid once that is for LLVM 23", (what, edit) => {
    const module = strict(FUNCTION);
    edit({ module, fn: module.getFunction("f") });
    expect(problemsOf(module)).toEqual([expect.stringContaining(`${what} needs LLVM 23`)]);
    const again = strict(printModule(module));
    module.setLLVMVersion(23);
    expect(problemsOf(module)).toEqual([]);
    expect(printModule(again)).toBe(printModule(module));
  });

  test("a conversion takes fast-math flags only in LLVM 23", () => {
    const module = strict(FUNCTION);
    const [cast] = module.getFunction("f").instructions;
    expect(cast.allowedFlags).toEqual([]);
    expect(() => cast.setFastMathFlags(["nsz"])).toThrow("LLVM 23");
    module.setLLVMVersion(23);
    cast.setFastMathFlags(["nsz"]);
    expect(`${cast}`).toBe("%r = sitofp nsz i32 %x to float");
  });

  test.each([
    [22, "@llvm.returnaddress("],
    [23, "@llvm.returnaddress.p0("],
  ])("the builder names an intrinsic as LLVM %i does", (llvmVersion, name) => {
    const module = strict(FUNCTION, { llvmVersion });
    const call = new IRBuilder({ before: module.getFunction("f").instructions[0] }).intrinsic(
      "llvm.returnaddress",
      [0],
    );
    expect(`${call}`).toContain(name);
    expect(call.intrinsicID).toBe("llvm.returnaddress");
    expect(module.getOrInsertIntrinsic("llvm.returnaddress")).toBe(call.calledFunction);
    expect(problemsOf(module)).toEqual([]);
  });

  test("a byte constant holds its bits", () => {
    const module = strict("@g = global b8 bitcast (i8 -1 to b8)");
    const type = ByteType.get(module.context, 8);
    expect(module.globalVariables[0].initializer).toBe(ConstantByte.get(type, 255));
    expect(ConstantByte.get(type, -1).bits).toBe(255n);
    expect(() => ConstantByte.get(type, 256)).toThrow("does not fit");
  });
});

describe("meanings", () => {
  const first = (head, line, attributes = "") =>
    strict(`${head}\ndefine void @f(ptr %p) ${attributes} {\n %r = ${line}\n ret void\n}`).functions[0].instructions[0];

  test.each([
    ["", true],
    ["denormal_fpenv(ieee)", true],
    ["denormal_fpenv(preservesign)", false],
    ["denormal_fpenv(float: ieee|dynamic)", false],
    ['"denormal-fp-math"="positive-zero"', false],
  ])("with %j, a subnormal sum folds: %s", (attributes, folds) => {
    expect(Fold.instruction(first("", "fadd float f0x00000001, 0.0", attributes)) !== null).toBe(folds);
  });

  test("null is not folded to zero where it is all ones", () => {
    const cast = "ptrtoint ptr addrspace(1) null to i32";
    expect(`${Fold.instruction(first('target datalayout = "pz1:32:32"', cast))}`).toBe("i32 0");
    expect(Fold.instruction(first('target datalayout = "po1:32:32"', cast))).toBe(null);
  });

  test("a constant cast between zero and a null that is all ones stays, also in a copy", () => {
    const casts = [
      "ptr addrspace(1) inttoptr (i32 0 to ptr addrspace(1))",
      "i32 ptrtoint (ptr addrspace(1) null to i32)",
    ];
    for (const cast of casts) {
      const { function: fn } = first('target datalayout = "po1:32:32"', `freeze ${cast}`);
      expect(printModule(extract(fn))).toContain(cast);
    }
  });

  test("such a null is not zero to what folds without a layout either", () => {
    const later = strict("");
    later.setDataLayout("po:64:64");
    const fn = first('target datalayout = "po:64:64"', "inttoptr i8 undef to ptr").function;
    expect(Fold.instruction(fn.instructions[0])).toBeNull();
    for (const { context } of [later, fn.parent, extract(fn)]) {
      const [none, zero] = [Constant.getNullValue(context.ptr), ConstantInt.get(context.i64, 0)];
      expect([Fold.cast("ptrtoint", none, context.i64), Fold.cast("inttoptr", zero, context.ptr)]).toEqual([
        null,
        null,
      ]);
      expect(`${ConstantExpr.getCast("ptrtoint", none, context.i64)}`).toBe("i64 ptrtoint (ptr null to i64)");
      expect(`${ConstantExpr.getSizeOf(context.i32)}`).toContain("ptr inttoptr (i64 0 to ptr), i32 1");
    }
    const { context } = strict("");
    expect(`${ConstantExpr.getSizeOf(context.i32)}`).toContain("ptr null, i32 1");
  });

  test("a cast stays when such a null replaces its operand", () => {
    const module = strict('target datalayout = "po:64:64"\n@a = global i8 0\n@b = global i64 ptrtoint (ptr @a to i64)');
    module.getGlobalVariable("a").replaceAllUsesWith(Constant.getNullValue(module.context.ptr));
    expect(printModule(module)).toContain("ptrtoint (ptr null to i64)");
  });

  test("a conversion with ninf that overflows is poison", () => {
    expect(`${Fold.instruction(first("", "uitofp ninf i32 70000 to half"))}`).toBe("half poison");
  });

  test("vectors may be aligned like their elements", () => {
    expect(first('target datalayout = "ve"', "load <4 x float>, ptr %p").alignment).toBe(4);
    expect(first('target datalayout = "ve-v128:64"', "load <4 x float>, ptr %p").alignment).toBe(8);
  });

  test("a volatile load may trap from LLVM 23 on", () => {
    expect(first("", "load volatile i8, ptr %p").willReturn).toBe(true);
    expect(first("", "load volatile b8, ptr %p").willReturn).toBe(false);
  });
});
