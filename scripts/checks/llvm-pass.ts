// Usage: tsx scripts/checks/llvm-pass.ts [--max-kb=N] FOLDER...
//        node --jitless --expose-gc --import tsx scripts/checks/llvm-pass.ts --attempts=N
//
// On each .ll file of at most N KB under the folders, with `optnone` taken off:
//   - a pipeline that does nothing must make no edit, so all that went to LLVM was found again;
//   - a pipeline on all functions, and `llvm(default<O2>)` on the median one, must leave IR that llvm-as accepts without
//     a warning, with no more structs, subprograms, units or debug types than before;
//   - a revert must restore the text, the objects and the order of their uses.
// With --attempts it runs `llvm(…)` and reverts N times, and fails if the heap grows by more than 512 KB. That needs
// --jitless, since the engine's compilers add about 2 MB to the heap over the first thousand attempts.

import { readFileSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import {
  checkReverts,
  type IRFunction,
  type Module,
  type PHINode,
  parseModule,
  printModule,
  verifyModule,
} from "sandbox-ir";
import { llvmPass, runLLVMPasses } from "sandbox-ir/llvm";
import { PassRegistry, runPipeline } from "sandbox-ir/passes";
import { assemblerWarnings, formatCounts, modulesIn, usage } from "./support.js";

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { "max-kb": { type: "string", default: "Infinity" }, attempts: { type: "string", default: "0" } },
});
const [maxKB, attempts] = [Number(values["max-kb"]), Number(values.attempts)];
const canMeasure = globalThis.gc !== undefined && process.execArgv.includes("--jitless");
if (!(maxKB > 0 && attempts >= 0) || (attempts > 0 ? !canMeasure : folders.length === 0))
  usage("llvm-pass.ts [--max-kb=N] FOLDER..., or with node --jitless --expose-gc: llvm-pass.ts --attempts=N");

const MAX_GROWTH = 512 * 1024;
const SHARED = [/^%.* = type /gm, /distinct !DISubprogram\(/g, /!DICompileUnit\(/g, /!DI\w+Type\(/g];
const registry = new PassRegistry().add(llvmPass);

/** Block addresses always get new blocks, and LLVM 22's parser drops the fast-math flags of a phi that has metadata. */
function survivesUnchanged(fn: IRFunction): boolean {
  const losesFlags = (phi: PHINode): boolean => phi.fastMathFlags.length > 0 && phi.metadata.length > 0;
  return !fn.blocks.some((block) => block.hasAddressTaken || block.phis.some(losesFlags));
}

/** Leaves the module as it was. Returns how many functions LLVM changed. */
function check(module: Module): number {
  const functions = module.functions.filter((fn) => !fn.isDeclaration);
  for (const fn of functions) fn.removeFnAttr("optnone");
  const plain = functions.filter(survivesUnchanged);
  const touched = runLLVMPasses(module, "no-op-function").filter((fn) => plain.includes(fn));
  if (touched.length > 0) throw new Error(`a pipeline that does nothing changed ${touched[0].ref}`);

  const stop = checkReverts(module);
  const before = printModule(module);
  module.context.save();
  const changed = runLLVMPasses(module, "instnamer,sroa,instcombine,simplifycfg<switch-to-lookup>");
  const median = functions.toSorted((a, b) => a.instructions.length - b.instructions.length)[functions.length >> 1];
  // Splitting a coroutine rightly adds types and subprograms.
  if (median !== undefined && !functions.some((fn) => fn.hasFnAttr("presplitcoroutine")))
    runPipeline(median, "llvm(default<O2>)", { registry });
  const after = printModule(module);
  const complaint = verifyModule(module)[0]?.message ?? assemblerWarnings(after);
  module.context.revert();
  stop();
  if (complaint !== "") throw new Error(complaint);
  const grown = SHARED.find((pattern) => (after.match(pattern)?.length ?? 0) > (before.match(pattern)?.length ?? 0));
  if (grown !== undefined) throw new Error(`there are now more of ${grown.source}`);
  if (printModule(module) !== before) throw new Error("the revert did not bring back the text");
  return changed.length;
}

const counts = { restored: 0, failed: 0, "functions changed": 0 };
for (const path of folders.flatMap(modulesIn).filter((each) => statSync(each).size <= 1024 * maxKB)) {
  try {
    counts["functions changed"] += check(parseModule(readFileSync(path), { fileName: path }));
    counts.restored++;
  } catch (error) {
    console.log(`FAIL ${path}: ${(error as Error).message.slice(0, 1000)}`);
    counts.failed++;
  }
}
if (folders.length > 0) console.log(`files: ${formatCounts(counts)}`);
if (counts.failed > 0 || (folders.length > 0 && counts["functions changed"] === 0)) process.exitCode = 1;

/** Each attempt makes a table, a string, a declaration, alias scopes, a loop id and the locations of inlined code. */
const SUBJECT = `
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, i32 }
@text = private constant [4 x i8] c"hi\\0A\\00"
declare i32 @printf(ptr, ...)
define internal void @copy(ptr noalias %to, ptr noalias %from, i64 %n) !dbg !4 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr %pair, ptr %from, i64 %i, i32 1
  %v = load i32, ptr %p, !dbg !5
    #dbg_value(i32 %v, !8, !DIExpression(), !5)
  %q = getelementptr i32, ptr %to, i64 %i
  store i32 %v, ptr %q, !dbg !5
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %out, !llvm.loop !9
out:
  ret void
}
define i32 @f(i32 %x, ptr %a, ptr %b, i64 %n) !dbg !6 {
  call void @copy(ptr %a, ptr %b, i64 %n), !dbg !7
  call i32 (ptr, ...) @printf(ptr @text), !dbg !7
  switch i32 %x, label %join [ i32 0, label %c0 i32 1, label %c1 i32 2, label %c2 ]
c0: br label %join
c1: br label %join
c2: br label %join
join:
  %r = phi i32 [ 0, %0 ], [ 7, %c0 ], [ 19, %c1 ], [ 2, %c2 ]
  ret i32 %r
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "copy", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, scope: !4)
!6 = distinct !DISubprogram(name: "f", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 7, scope: !6)
!8 = !DILocalVariable(name: "v", scope: !4)
!9 = distinct !{!9, !5}`;

function heapUsed(): number {
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

if (attempts > 0) {
  const module = parseModule(SUBJECT);
  const attempt = (count: number): void => {
    for (let i = 0; i < count; i++) {
      module.context.save();
      runPipeline(module.getFunction("f") as IRFunction, "llvm(default<O2>)", { registry });
      if (!module.getGlobalVariable("switch.table.f")) throw new Error("LLVM made no table");
      module.context.revert();
    }
  };
  // The first attempts fill caches, such as the table of intrinsics.
  attempt(200);
  const before = heapUsed();
  attempt(attempts);
  const growth = heapUsed() - before;
  console.log(`${attempts} attempts reverted: the heap grew by ${Math.round(growth / 1024)} KB`);
  if (growth > MAX_GROWTH) process.exitCode = 1;
}
