import { readFileSync } from "node:fs";
import { checkReverts, parseModule, printModule, verifyModule } from "sandbox-ir";
import { assemble, llvmPass, runLLVMPasses, runLli } from "sandbox-ir/llvm";
import { PassRegistry, Refusal, runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const TARGET = 'target triple = "x86_64-unknown-linux-gnu"\n';
const moduleOf = (text) => parseModule(TARGET + text.replaceAll(" | ", "\n"));
const failOnWarning = ({ message }) => expect.unreachable(message);

/** The module's text after LLVM's passes on @f. It must be valid, and a revert must restore all. */
function after(source, pipeline, inspect = (_module) => {}) {
  const module = typeof source === "string" ? moduleOf(source) : source;
  const { context } = module;
  const before = printModule(module);
  const stop = checkReverts(module);
  context.save();
  runLLVMPasses(module.getFunction("f"), pipeline, { onWarning: failOnWarning });
  expect(verifyModule(module)).toEqual([]);
  const text = printModule(module);
  inspect(module);
  const stash = context.stash();
  expect(printModule(module)).toBe(before);
  context.transaction((tx) => {
    context.apply(stash);
    expect(printModule(module)).toBe(text);
    tx.revert();
  });
  stop();
  return text;
}

function refusal(text, pipeline) {
  const module = moduleOf(text);
  const { version } = module.context.tracker;
  try {
    runLLVMPasses(module.getFunction("f"), pipeline);
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    expect(module.context.tracker.version).toBe(version);
    return error.reason;
  }
  return "no refusal";
}

const SWITCH = `define i32 @f(i32 %x) {
  switch i32 %x, label %d [i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %e]
  a: br label %d | b: br label %d | c: br label %d | e: br label %d
  d: %r = phi i32 [0, %0], [7, %a], [19, %b], [2, %c], [55, %e] | ret i32 %r
}`;

const DEBUG = `define i32 @f(ptr %p) !dbg !3 {
    #dbg_value(ptr %p, !5, !DIExpression(), !6)
  %v = call i32 @callee(ptr %p), !dbg !6
  %w = add i32 %v, 0, !dbg !6
  ret i32 %w, !dbg !6
}
define internal i32 @callee(ptr %p) !dbg !11 {
  %v = load i32, ptr %p, !dbg !12
  ret i32 %v, !dbg !12
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, retainedTypes: !{!8})
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5})
!4 = !DISubroutineType(types: !{null, !7})
!5 = !DILocalVariable(name: "p", arg: 1, scope: !3, type: !7)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "node", size: 64, elements: !{!9})
!9 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !8, baseType: !7, size: 64)
!11 = distinct !DISubprogram(name: "callee", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILocation(line: 9, scope: !11)`;

describeWithLLVM("LLVM's passes as an edit", () => {
  test("the function, its arguments, callees and structs stay the same objects", () => {
    const module = moduleOf(`%S = type { i32, i64 } | %0 = type { i8, i16 } | @0 = internal global %0 zeroinitializer
      declare void @use(ptr byval(%S), %0)
      define void @f(i32 %x) {
        %s = alloca %S | %dead = add i32 %x, 1 | %v = load %0, ptr @0 | call void @use(ptr byval(%S) %s, %0 %v) | ret void
      }`);
    const f = module.getFunction("f");
    const [x] = f.args;
    after(module, "dce", () => {
      const [slot, load, call] = f.instructions;
      expect(slot.allocatedType).toBe(module.context.getStructByName("S"));
      expect([load.type, load.getOperand(0)]).toEqual([module.globalVariables[0].valueType, module.globalVariables[0]]);
      expect(call.calledFunction).toBe(module.getFunction("use"));
      expect([f.args[0] === x, module.context.namedStructs.length, module.functions.length]).toEqual([true, 1, 2]);
    });
  });

  test("passes that change nothing make no edit, whatever the function holds", () => {
    const everything = readFileSync(new URL("../../../bench/every-class.ll", import.meta.url));
    const lanes = Array.from({ length: 32 }, (_, i) => `i32 ${i}`);
    const wide = `define <32 x i32> @f() { ret <32 x i32> <${lanes}> }`;
    for (const module of [moduleOf(DEBUG), moduleOf(wide), parseModule(everything)]) {
      const functions = module.functions.filter((fn) => fn.blocks.every((block) => !block.hasAddressTaken));
      const { version } = module.context.tracker;
      const defined = functions.filter((fn) => !fn.isDeclaration);
      expect(runLLVMPasses(defined, "no-op-function")).toEqual([]);
      expect(module.context.tracker.version).toBe(version);
    }
  });

  test("inlined code refers to our own subprograms, variables and types", () => {
    const module = moduleOf(DEBUG);
    const [f, callee] = module.functions;
    const subprogram = f.getMetadata("dbg");
    const text = after(module, "cgscc(inline),function(instcombine)", () => {
      const { debugLoc } = f.instructions[0];
      expect(debugLoc.getField("scope")).toBe(callee.getMetadata("dbg"));
      expect(debugLoc.getField("inlinedAt").getField("scope")).toBe(subprogram);
      assemble(module, { onWarning: failOnWarning });
    });
    const count = (word) => text.split(word).length - 1;
    expect(["!DICompileUnit", "!DISubprogram", "!DICompositeType", "!DILocalVariable"].map(count)).toEqual([
      1, 2, 1, 1,
    ]);
    expect(text).toContain('name: "next"');
  });

  test("a new table is added once, shared, and erased with its last use", () => {
    const module = moduleOf(SWITCH + SWITCH.replace("@f", "@g"));
    for (const fn of module.functions) runLLVMPasses(fn, "simplifycfg<switch-to-lookup>");
    expect(module.globalVariables.map(({ name, numUses }) => [name, numUses])).toEqual([["switch.table.f", 2]]);
    const text = "@t = private unnamed_addr constant i32 5 | define i32 @f() { %v = load i32, ptr @t | ret i32 %v }";
    expect(after(text, "instcombine")).not.toContain("@t");
    expect(after(SWITCH, "simplifycfg<switch-to-lookup>")).toContain("[i32 7, i32 19, i32 2, i32 55]");
  });

  const GREETING = `@s = private constant [4 x i8] c"hi\\0A\\00" | declare i32 @printf(ptr, ...)
    define void @f() { call i32 (ptr, ...) @printf(ptr @s) | ret void }\n`;

  test("a library function is declared only if the module lacks it", () => {
    for (const own of ["", "declare i32 @puts(ptr)"])
      expect(after(GREETING + own, "instcombine").match(/^declare .*@puts.*\(/gm)).toHaveLength(1);
  });

  test("a function of ours is never taken for the library's", () => {
    const puts = "define internal i32 @puts(ptr %s) noinline { ret i32 0 }";
    expect(refusal(GREETING + puts, "instcombine")).toMatch(/the library's @puts, and this module has one of its own/);
    expect(refusal(`${GREETING}@puts = external global i32`, "instcombine")).toMatch(/the library's @puts/);
    const calling = GREETING.replace("ret void", "call i32 @puts(ptr null) | ret void");
    expect(refusal(calling + puts.replace("noinline", ""), "default<O2>")).toMatch(/the library's @puts/);
    const malloc = `@count = global i32 0
      define ptr @malloc(i64 %n) noinline { store i32 1, ptr @count | ret ptr @count }
      define i32 @f() { store i32 0, ptr @count | call ptr @malloc(i64 4) | %c = load i32, ptr @count | ret i32 %c }`;
    expect(after(malloc, "default<O2>")).toContain("ret i32 %c");
  });

  test("nothing is concluded from the uses that LLVM sees", () => {
    const text = after(
      `@flag = internal global i32 0 | @table = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
      define internal i32 @f(i32 %unused, ptr %p) {
        %a = load i32, ptr @flag | %b = load i32, ptr %p | %t = load i32, ptr @table
        %c = add i32 %a, %b | %d = mul i32 %c, %t | ret i32 %d
      }
      define i32 @other(ptr %p) { store i32 1, ptr @flag | %r = call i32 @f(i32 1, ptr %p) | ret i32 %r }`,
      "default<O3>",
    );
    expect(text).toMatch(/define internal i32 @f\(i32 %unused, ptr readonly captures\(none\) %p\) #0/);
    expect(text).toContain("load i32, ptr @flag");
    expect(text).toContain("@flag = internal global i32 0\n@table = internal constant");
    expect(text).not.toContain("mul");
  });

  test("what the linker may replace is not folded, inlined or described", () => {
    const text = after(
      `$f = comdat any | @k = weak constant i32 1 | @other = global i32 0
      define weak i32 @w() { ret i32 2 }
      define linkonce_odr i32 @f() comdat {
        %a = load i32, ptr @k | %b = call i32 @w() | %same = icmp eq ptr @k, @other | %c = select i1 %same, i32 %a, i32 %b
        ret i32 %c
      }`,
      "default<O2>",
    );
    for (const kept of [
      "linkonce_odr i32 @f() comdat {",
      "load i32, ptr @k",
      "call i32 @w()",
      "icmp eq ptr @k, @other",
    ])
      expect(text).toContain(kept);
  });

  test("an alias is the same memory, or function, as its target", () => {
    const memory = `@v = internal global i32 0 | @a = internal alias i32, ptr @v
      define i32 @f() { store i32 1, ptr @v | store i32 2, ptr @a | %r = load i32, ptr @v | ret i32 %r }`;
    expect(after(memory, "default<O2>")).toContain("ret i32 2");
    const code = `define void @g() noinline { ret void } | @a = alias void (), ptr @g
      define i1 @f() { %r = icmp eq ptr @a, @g | ret i1 %r }`;
    expect(after(code, "default<O2>")).not.toContain("ret i1 false");
  });

  test("block addresses in tables and in other functions follow the new body", () => {
    const text = after(
      `@targets = global ptr blockaddress(@f, %one)
      define i32 @f(ptr %to) {
        indirectbr ptr %to, [label %one, label %two]
        one: %a = add i32 1, 2 | ret i32 %a
        two: %b = add i32 20, 20 | ret i32 %b
      }
      define i32 @main() {
        %t = load ptr, ptr @targets | %a = call i32 @f(ptr %t) | %b = call i32 @f(ptr blockaddress(@f, %two))
        %r = add i32 %a, %b | ret i32 %r
      }`,
      "instcombine",
    );
    expect(text).toContain("ret i32 40");
    expect(text).toContain("@targets = global ptr blockaddress(@f, %one)");
    expect(runLli(text.replace(/^target .*/gm, "")).status).toBe(43);
    const foreign = "define ptr @f() { ret ptr blockaddress(@g, %l) } | define void @g() { br label %l | l: ret void }";
    expect(refusal(foreign, "instcombine")).toMatch(/address of a block of @g/);
  });

  test("a function that reaches into another's frame is refused", () => {
    const text = `define void @parent() { %a = alloca i32 | call void (...) @llvm.localescape(ptr %a) | ret void }
      define ptr @f(ptr %frame) { %p = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0) | ret ptr %p }`;
    expect(refusal(text, "dce")).toMatch(/a stack slot of @parent/);
  });

  test("a function that LLVM splits off comes along", () => {
    const text = after(
      `declare void @sink(i32) cold
      define void @f(i1 %c) {
        br i1 %c, label %rare, label %out
        rare: ${"call void @sink(i32 1) | ".repeat(8)} br label %out
        out: ret void
      }`,
      "hotcoldsplit",
    );
    expect(text).toMatch(/call void @f.cold.1\(\).*define internal void @f.cold.1/s);
  });

  test("passes that need the whole module are refused", () => {
    const text = "@g = global i32 0 | define i32 @f() sanitize_address { %v = load i32, ptr @g | ret i32 %v }";
    expect(refusal(text, "internalize")).toMatch(/changed the type or linkage of @f/);
    expect(refusal(text, "internalize,globaldce")).toBe("LLVM removed @f");
    expect(refusal("%S = type { i8 } | define void @f() { alloca %S | ret void }", "strip")).toMatch(
      /names of the structs/,
    );
    expect(refusal(text, "asan")).toMatch(/for the whole module/);
    expect(refusal(text, "debugify")).toMatch(/metadata of the whole module/);
  });

  test("a type test is not resolved without the type's members", () => {
    const text = `@member = constant i32 0, !type !0 | !0 = !{i64 0, !"T"}
      define i1 @f(ptr %p) { %r = call i1 @llvm.type.test(ptr %p, metadata !"T") | ret i1 %r }`;
    for (const pipeline of ["lto<O2>", "lowertypetests"]) expect(refusal(text, pipeline)).toMatch(/type test/);
    expect(after(text, "default<O2>")).toContain("call i1 @llvm.type.test");
  });

  test("a body that needs a new value in a constant is refused", () => {
    const text = `@size = constant <{ i32, i32 }> <{ i32 0, i32 32 }> | declare void @use(ptr)
      define ptr @project(ptr %c) { ret ptr %c } | define swiftcc void @go(ptr %c) { ret void }
      define swiftcc void @f(ptr %c) presplitcoroutine {
        %slot = alloca [64 x i8] | %id = call token @llvm.coro.id.async(i32 32, i32 16, i32 0, ptr @size)
        call ptr @llvm.coro.begin(token %id, ptr null) | call void @use(ptr %slot) | %r = call ptr @llvm.coro.async.resume()
        call { ptr } (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %r, ptr @project, ptr @go, ptr %r)
        call void @use(ptr %slot) | unreachable
      }`;
    expect(refusal(text, "default<O0>")).toMatch(/changed the value of @size/);
  });

  test("llvm(…) runs in a pipeline, and a refusal is a remark", () => {
    const registry = new PassRegistry().add(llvmPass);
    const module = moduleOf("define i32 @f(i32 %x) { %y = mul i32 %x, 8 | ret i32 %y }");
    const remarks = [];
    const instrumentation = [{ remark: ({ message }) => remarks.push(message) }];
    runPipeline(module, "llvm(internalize),llvm(instcombine<max-iterations=2>, dce)", { registry, instrumentation });
    expect(`${module}`).toContain("shl i32 %x, 3");
    expect(remarks).toEqual([expect.stringMatching(/left @f alone: LLVM changed/)]);
    expect(() => runPipeline(module, "llvm(instcombin)", { registry })).toThrow(/unknown pass name 'instcombin'/);
    expect(() => runPipeline(module, "llvm", { registry })).toThrow(/in parentheses/);
  });
}, ["opt", "lli"]);
