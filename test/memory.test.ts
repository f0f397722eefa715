// Long work in a heap so small that a leak, or a copy for each step, ends the program.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { buildCommand } from "./support/command.js";

const command = await buildCommand();
const repeat = (count, line, separator = "\n") => Array.from({ length: count }, (_, i) => line(i)).join(separator);

/** What `script` prints. It has the library as `ir`, the text as `text`, and its parse as `module` and `ctx`. */
function inSmallHeap(text, script) {
  const program = `
    import { readFileSync } from "node:fs";
    import * as ir from "${pathToFileURL(join(command.path, "../index.js"))}";
    const text = readFileSync(0), module = ir.parseModule(text), ctx = module.context;
    ${script}`;
  const flags = ["--max-old-space-size=24", "--input-type=module", "-e", program];
  const { stdout, stderr } = spawnSync(process.execPath, flags, { input: text, encoding: "utf8" });
  expect(stderr).toBe("");
  return stdout.trim();
}

const WITH_DEBUG_INFO = `
  @self = global ptr getelementptr (i8, ptr @f, i64 1)
  define void @f() !dbg !3 {
    ${repeat(50, (i) => `call void @f(), !dbg !DILocation(line: ${i + 1}, scope: !3)`)}
    ret void
  }
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!2}
  !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
  !1 = !DIFile(filename: "f.c", directory: "")
  !2 = !{i32 2, !"Debug Info Version", i32 3}
  !3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)`;

test("the metadata and constants of a reverted attempt are collected", () => {
  const script = `
    const f = module.getFunction("f");
    for (let i = 0; i < 4000; i++) {
      ctx.save();
      f.replaceAllUsesWith(ir.cloneFunction(f));
      ctx.revert();
    }
    console.log(module.functions.length);`;
  expect(inSmallHeap(WITH_DEBUG_INFO, script)).toBe("1");
});

test("a module that was parsed into a context and dropped is collected", () => {
  const script = `
    for (let i = 0; i < 1500; i++) ir.parseModule(text, { context: ctx });
    console.log(ir.verifyModule(module).length);`;
  expect(inSmallHeap(WITH_DEBUG_INFO, script)).toBe("0");
});

test("each global of a table is replaced under one checkpoint", () => {
  const table = `@table = constant [1000 x { ptr, i8 }] [${repeat(1000, (i) => `{ ptr, i8 } { ptr @f${i}, i8 1 }`, ", ")}]`;
  const script = `
    const before = ir.printModule(module);
    ctx.save();
    for (const fn of module.functions) ir.replaceGlobal(fn, ir.cloneFunction(fn, { name: fn.name + ".new" }));
    console.log(String(module.getNamedValue("table")).match(/\\.new/g).length);
    ctx.revert();
    console.log(ir.printModule(module) === before);`;
  expect(inSmallHeap(`${table}\n${repeat(1000, (i) => `declare void @f${i}()`)}`, script)).toBe("1000\ntrue");
});

test("a table of numbers takes no node for each", () => {
  const table = `@t = constant [300000 x i32] [${repeat(300_000, (i) => `i32 ${1e9 + i}`, ", ")}]\n`;
  const script = `console.log(ir.printModule(module) === String(text), String(module.globalVariables[0].initializer.getOperand(7)));`;
  expect(inSmallHeap(table, script)).toBe("true i32 1000000007");
});
