import { parseModule, verifyModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

const TEXT = `define void @described() noinline !dbg !3 { ret void }
define void @caller() !dbg !4 {
  %slot = alloca ptr
  store ptr @described, ptr %slot
  %callee = load ptr, ptr %slot
  call void %callee()
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "described", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "caller", file: !2, unit: !1, spFlags: DISPFlagDefinition)`;

test.each(["mem2reg", "early-cse", "default"])("a call that %s makes direct gets a location", (pipeline) => {
  const module = parseModule(TEXT);
  runPipeline(module, pipeline, { verifyEach: true });
  const call = module.getFunction("caller").instructions.find(({ opcode }) => opcode === "call");
  expect([call.calledFunction.name, call.debugLoc.getField("line")]).toEqual(["described", 0]);
  expect(verifyModule(module)).toEqual([]);
});
