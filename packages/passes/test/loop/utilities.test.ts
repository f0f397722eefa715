import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Constant, IRBuilder, parseModule, printModule, VectorType, verifyModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import {
  cloneLoop,
  loopInfo,
  loopLocation,
  loopProperty,
  peelLoop,
  removeLoopProperties,
  runPipeline,
  SSAUpdater,
  setLoopProperty,
  simplifyLoop,
  simplifyLoops,
  splitLoop,
  versionLoop,
} from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { expectSimpleForm } from "./surgery-passes.js";

const SUM = `target datalayout = "e"
define i32 @f(ptr %p, i64 %n, i1 %c) !dbg !10 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
    #dbg_value(i32 %sum, !11, !DIExpression(), !12)
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at, !alias.scope !2
  %more = add i32 %sum, %x
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0, !prof !1
exit:
  ret i32 %more
}
!llvm.dbg.cu = !{!6}
!llvm.module.flags = !{!8}
!0 = distinct !{!0, !12, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.estimated_trip_count", i32 103}}
!1 = !{!"branch_weights", i32 102, i32 1}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
!6 = distinct !DICompileUnit(language: DW_LANG_C11, file: !7, emissionKind: FullDebug)
!7 = !DIFile(filename: "a.c", directory: ".")
!8 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DISubprogram(name: "f", file: !7, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !6)
!11 = !DILocalVariable(name: "sum", scope: !10, type: !DIBasicType(name: "int", size: 32))
!12 = !DILocation(line: 3, scope: !10)`;

function opened(text = SUM) {
  const module = parseModule(text);
  const fn = module.getFunction("f");
  const loop = simplifyLoop(loopInfo(fn).loops[0]);
  const named = (name) => [...fn.args, ...fn.blocks, ...fn.instructions].find((value) => value.name === name);
  return { module, fn, loop, named };
}

const POWERS = Array.from({ length: 13 }, (_, i) => 2 ** i);

const tripsOf = (loop) => loopProperty(loop, "llvm.loop.estimated_trip_count");

/** A stage that leaves the sum as it is. Only the skeleton matters here. */
const idle = (sum, step, masked = false) => ({
  step,
  masked,
  build: (main) => main.resume(sum, main.initialValue(sum)),
});

describe("loop metadata", () => {
  test("properties are read, replaced and removed, and the location stays", () => {
    const { loop, module } = opened();
    setLoopProperty(loop, "llvm.loop.vectorize.width", 4);
    setLoopProperty(loop, "llvm.loop.vectorize.width", 8);
    setLoopProperty(loop, "llvm.loop.vectorize.enable", false);
    const read = () =>
      ["vectorize.width", "vectorize.enable", "mustprogress"].map((name) =>
        loopProperty(loop.snapshot, `llvm.loop.${name}`),
      );
    expect(read()).toEqual([8, false, true]);
    removeLoopProperties(loop, "llvm.loop.vectorize.");
    expect(read()).toEqual([null, null, true]);
    expect(loopLocation(loop).getField("line")).toBe(3);
    expect(verifyModule(module)).toEqual([]);
    expect(() => setLoopProperty(loop, "llvm.loop.unroll.count", 1.5)).toThrow("must be a whole number");
  });
});

describe("copies", () => {
  test("a copy has its own loop id and alias scopes", () => {
    const { loop, named } = opened();
    const { loop: copy, copyOf } = cloneLoop(loop);
    const [own, other] = [loop, copy].map(({ latch }) => latch.terminator.getMetadata("llvm.loop"));
    expect(other).not.toBe(own);
    expect(tripsOf(copy)).toBe(103);
    expect(copyOf(named("x")).getMetadata("alias.scope")).not.toBe(named("x").getMetadata("alias.scope"));
  });

  test("versioning freezes its condition, and expects it to hold", () => {
    const { loop, named, module } = opened();
    const { checked, fallback } = versionLoop(loop, named("c"));
    const branch = named("entry").terminator;
    expect([branch.condition.opcode, branch.branchWeights]).toEqual(["freeze", [2000, 1]]);
    expect(branch.successors).toEqual([checked.preheader, fallback.preheader]);
    expect(checked.contains(named("x"))).toBe(true);
    expect(verifyModule(module)).toEqual([]);
  });

  test("peeling lowers the trip count and the weights", () => {
    const { loop } = opened();
    expect(peelLoop(loop, 3).iterations.length).toBe(3);
    expect([tripsOf(loop), loop.latch.terminator.branchWeights]).toEqual([100, [99, 1]]);
  });

  test("what cannot be done throws, and changes nothing", () => {
    const { loop, named, module } = opened(SUM.replace("metadata !2)", "metadata !2) convergent"));
    const before = printModule(module);
    expect(() => versionLoop(loop, named("c"))).toThrow("cannot copy the loop %loop: it has a convergent call");
    expect(() => peelLoop(loop, 0)).toThrow("cannot peel 0 iterations");
    expect(splitLoop(loop, idle(named("sum"), 4))).toBe("it has a convergent call");
    expect(printModule(module)).toBe(before);
  });
});

describe("splitLoop", () => {
  test.each([
    [[8], {}, [12, 7]],
    [[16, 4], {}, [6, 1, 3]],
    [[4], { estimate: 8 }, [2, 0]],
    [[4], { estimate: 8, keepLast: true }, [1, 4]],
  ])("steps %j with %j share the trip count as %j", (steps, options, expected) => {
    const { loop, named, module } = opened();
    const { mains, remainder } = splitLoop(
      loop,
      steps.map((step) => idle(named("sum"), step)),
      options,
    );
    expect([...mains, remainder].map(tripsOf)).toEqual(expected);
    expect(mains[0].latch.terminator.branchWeights).toEqual([expected[0] - 1, 1]);
    expect(loopProperty(mains[0], "llvm.loop.mustprogress")).toBe(true);
    expect(verifyModule(module)).toEqual([]);
  });

  test("the sum in docs/loops.md is right for every remainder", () => {
    const { loop, named, fn } = opened(
      SUM.replace("define i32 @f", `@data = global [13 x i32] [${POWERS.map((x) => `i32 ${x}`)}]\ndefine i32 @f`),
    );
    const guide = readFileSync(join(import.meta.dirname, "../../../../docs/loops.md"), "utf8");
    const [, code] = /```ts\n(const split = .*?)```/s.exec(guide);
    const scope = { splitLoop, VectorType, Constant, loop, sum: named("sum"), address: named("at") };
    new Function(...Object.keys(scope), code)(...Object.values(scope));
    expect(String(fn)).toContain("load <4 x i32>");
    for (let n = 1; n <= POWERS.length; n++)
      expect(interpret(fn, [fn.parent.getGlobalVariable("data"), n, true]).text).toBe(`i32 ${2 ** n - 1}`);
  });

  test("a masked stage without checks replaces the loop", () => {
    const { loop, named, fn, module } = opened();
    const { mains, remainder, blocks } = splitLoop(loop, idle(named("sum"), 8, true));
    expect([tripsOf(mains[0]), remainder, loopInfo(fn).loops.length]).toEqual([13, null, 1]);
    expect(blocks).toEqual(fn.blocks.filter(({ name }) => name !== "exit"));
    expect(verifyModule(module)).toEqual([]);
  });

  test("the loop's variables are unknown in the main loop", () => {
    const { loop, named } = opened();
    const [main] = splitLoop(loop, idle(named("sum"), 4)).mains;
    expect(String(main.preheader.front.debugRecords)).toContain("#dbg_value(i32 poison");
  });

  test.each([
    ["the loop cannot go on without a value for %sum", SUM, () => {}],
    ["has no next value; call setNext", SUM, (main, sum) => main.resume(sum, main.carry(main.initialValue(sum)))],
    [
      "%x is used after the loop",
      SUM.replace("ret i32 %more", "ret i32 %x"),
      (main, sum) => main.resume(sum, main.initialValue(sum)),
    ],
  ])("a stage that leaves something out changes nothing: %s", (message, text, build) => {
    const { loop, named, module } = opened(text);
    const before = printModule(module);
    expect(() => splitLoop(loop, { step: 4, build: (main) => build(main, named("sum")) })).toThrow(message);
    expect(printModule(module)).toBe(before);
  });
});

describe("SimpleLoop", () => {
  test("it follows edits of its own blocks", () => {
    const { loop, named } = opened();
    new IRBuilder({ before: named("next") }).ifThen(named("c"), () => {});
    expect(loop.blocks.length).toBe(3);
    expectSimpleForm(loop);
  });

  test("it says when it has lost its form, and simplifyLoop restores that", () => {
    const { loop, module } = opened(
      SUM.replace("entry:\n  br label %loop", "entry:\n  br i1 %c, label %loop, label %skip\nskip:\n  ret i32 0"),
    );
    runPipeline(module, "simplifycfg");
    expect(() => loop.preheader).toThrow("the loop %loop has lost its preheader");
    expectSimpleForm(simplifyLoop(loop));
  });
});

describe("SSAUpdater", () => {
  const FLOW = `define i32 @f(i1 %c, i32 %x, i32 %y) {
    entry: br i1 %c, label %left, label %right
    left: br label %loop
    right: br label %loop
    loop: br i1 %c, label %arm, label %latch
    arm: br label %latch
    latch: br i1 %c, label %loop, label %exit
    exit: ret i32 0
  }`;

  test.each([
    [{ entry: "x" }, []],
    [{ left: "x", right: "x" }, []],
    [{ left: "x", right: "y" }, ["loop"]],
    [{ entry: "x", arm: "y" }, ["latch", "loop"]],
    [{ left: "x" }, ["loop"]],
  ])("definitions in %j need phis in %j", (definitions, joins) => {
    const module = parseModule(FLOW);
    const fn = module.getFunction("f");
    const named = (name) => [...fn.args, ...fn.blocks].find((value) => value.name === name);
    const variable = new SSAUpdater(module.context.i32, "v");
    for (const [block, value] of Object.entries(definitions)) variable.define(named(block), named(value));
    const use = named("exit").terminator.getOperandUse(0);
    variable.rewrite(use);
    expect(variable.phis.map(({ parent }) => parent.name).sort()).toEqual(joins);
    expect(use.value).toBe(joins.length === 0 ? named("x") : named(joins[0]).front);
    expect(verifyModule(module)).toEqual([]);
    expect(() => variable.define(named("exit"), named("x"))).toThrow("after it has been read");
  });
});

test("a step may be larger than any pointer", () => {
  const module = parseModule(`
    target datalayout = "p:8:8"
    define void @f(ptr %p, i8 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %next = add i8 %i, 1
      %more = icmp ne i8 %next, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    }`);
  splitLoop(simplifyLoops(module.getFunction("f"))[0], { step: 256, build() {} });
  expect(`${module}`).toContain("add nuw i16 %index, 256");
});
