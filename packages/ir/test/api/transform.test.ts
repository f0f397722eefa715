import * as ir from "sandbox-ir";
import { describe, expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";
import { EVERYTHING } from "./fixture.js";
import { edit, expectValid, lines, load, observe, opt, refused } from "./support.js";

const FLOW = `
define i32 @f(i32 %x, i1 %c) {
entry:
  switch i32 %x, label %next [ i32 0, label %next ]
next:
  %same = phi i32 [ %x, %entry ], [ %x, %entry ]
  switch i32 %same, label %loop [ i32 1, label %exit
                                  i32 2, label %exit ]
loop:
  %i = phi i32 [ 0, %next ], [ %inc, %loop ]
  %inc = add i32 %i, 1
  br i1 %c, label %loop, label %exit
dead1:
  %a = add i32 %b, 1
  br label %dead2
dead2:
  %b = add i32 %a, 1
  br i1 %c, label %dead1, label %exit
exit:
  %r = phi i32 [ %same, %next ], [ %same, %next ], [ %inc, %loop ], [ %b, %dead2 ]
  ret i32 %r
}`;

/** An edit that also leaves the module valid. */
function validEdit(module, body) {
  const result = edit(module, body);
  expectValid(module);
  return result;
}

const entries = (phi) => `${phi}`.replace(/.*?\[/, "[");

describe("control flow", () => {
  test("merging folds phis and renames the successors' entries", () => {
    const { module, f, v } = load(FLOW);
    expect(validEdit(module, () => ir.mergeBlockIntoPredecessor(v("next")))).toBe(true);
    expect(lines(f).slice(0, 2)).toEqual(["entry:", "switch i32 %x, label %loop ["]);
    expect(entries(v("r"))).toMatch("[ %x, %entry ], [ %x, %entry ]");
  });

  test("a block that cannot be merged is left alone", () => {
    const flow = load(FLOW);
    const all = load(EVERYTHING);
    const taken = load("define ptr @f() {\ne: br label %b\nb: ret ptr blockaddress(@f, %b)\n}");
    for (const [{ module, v }, names] of [
      [flow, "entry loop exit dead1"],
      [all, "pad jumps/a funclets/first"],
      [taken, "b"],
    ]) {
      const before = observe(module);
      for (const name of names.split(" ")) expect(ir.mergeBlockIntoPredecessor(v(name)), name).toBe(false);
      expect(observe(module)).toEqual(before);
    }
  });

  test("splitting takes every edge to a block, or one by its index", () => {
    for (const [to, expected] of [
      [(v) => v("exit"), "[ %same, %mid ], [ %inc"],
      [() => 2, "[ %same, %mid ], [ %same, %next ], [ %inc"],
    ]) {
      const { module, v } = load(FLOW);
      validEdit(module, () => ir.splitEdge(v("next"), to(v), "mid"));
      expect(entries(v("r"))).toMatch(expected);
    }
  });

  test("some edges cannot be split", () => {
    const { module, v } = load(EVERYTHING);
    refused(module, () => ir.splitEdge(v("right"), v("pad")), "an exception pad must be entered directly");
    refused(module, () => ir.splitEdge(v("jumps/a"), 0), "an indirectbr jumps to the address");
    refused(module, () => ir.splitEdge(v("entry"), v("stop")), "from %entry to %stop: there is none");
    refused(module, () => ir.splitEdge(v("entry"), 2), "has no successor 2");
    v("phi").removeIncomingValue(v("left"));
    refused(module, () => ir.splitEdge(v("left"), v("join")), "has no entry for it");
  });

  test("removing a predecessor removes one entry", () => {
    const { module, v } = load(FLOW);
    edit(module, () => ir.removePredecessor(v("exit"), v("next")));
    expect(entries(v("r"))).toBe("[ %same, %next ], [ %inc, %loop ], [ %b, %dead2 ]");
    refused(module, () => ir.removePredecessor(v("exit"), v("entry")), "has no entry for %entry");
  });

  test("replacing a terminator drops and repeats phi entries", () => {
    const { module, v } = load(FLOW);
    const both = ir.BranchInst.createConditional(v("c"), v("exit"), v("exit"));
    validEdit(module, () => ir.replaceTerminator(v("loop").terminator, both));
    expect(entries(v("i"))).toBe("[ 0, %next ]");
    expect(v("r").incomingBlocks.filter((block) => block === v("loop"))).toHaveLength(2);
    const jump = ir.BranchInst.create(v("exit"));
    refused(module, () => ir.replaceTerminator(v("entry").terminator, jump), "has no value for %entry");
  });
});

describe("erasing and replacing", () => {
  test("blocks that use each other go together", () => {
    const { module, v } = load(FLOW);
    refused(module, () => ir.eraseTogether([v("dead2")]), "is still used by");
    validEdit(module, () => ir.eraseTogether([v("dead1"), v("dead2"), v("b")]));
    expect(v("r").numIncoming).toBe(3);
  });

  test("so do instructions, and globals", () => {
    const { module, v } = load(`@a = global ptr getelementptr (i8, ptr @f, i64 1)
      define void @f() {
      e: br label %l
      l: %i = phi ptr [ @a, %e ], [ %j, %l ]
         %j = getelementptr i8, ptr %i, i64 1
         store ptr @a, ptr null
         br label %l }`);
    validEdit(module, () => ir.eraseTogether([v("i"), v("j")]));
    refused(module, () => ir.eraseTogether([v("@f")]), "is still used by");
    validEdit(module, () => ir.eraseTogether([v("@a"), v("@f")]));
    expect(`${module}`).not.toMatch("@");
  });

  test("a body is deleted with what only a definition may have", () => {
    const { module, f } = load(EVERYTHING);
    f.setLinkage("internal");
    validEdit(module, () => ir.deleteBody(f));
    expect([f.isDeclaration, f.linkage, f.personality, f.metadata]).toEqual([true, "external", null, []]);
  });

  test("a global is replaced in constants too, and an unnamed replacement takes its name", () => {
    const { module, ctx, v } = load(EVERYTHING);
    const wider = ir.GlobalVariable.create(module, "", ctx.i64, { initializer: ir.toConstant(ctx.i64, 1) });
    validEdit(module, () => ir.replaceGlobal(v("@g"), wider));
    expect(v("@g")).toBe(wider);
    expect(v("@table").initializer.elements[1].getOperand(0)).toBe(wider);
    validEdit(module, () => ir.replaceGlobal(v("@resolver"), v("@resolver2")));
    expect(v("@ifunc").resolver.name).toBe("resolver2");
    refused(module, () => ir.replaceGlobal(wider, wider), "with itself");
  });

  test("a body whose block address is used elsewhere stays", () => {
    const { module, f } = load("@a = global ptr blockaddress(@f, %b)\ndefine void @f() {\nbr label %b\nb: ret void\n}");
    refused(module, () => ir.deleteBody(f), "is still used by");
  });
});

describe("cloning", () => {
  test("a loop is peeled by mapping its phi", () => {
    const { module, f, v } = load(FLOW);
    const map = new Map([
      [v("i"), v("i").getIncomingValue(0)],
      [v("loop"), v("loop")],
    ]);
    const [copy] = validEdit(module, () => ir.cloneBlocks([v("loop")], { map, suffix: ".1", after: v("next") }));
    expect(lines(copy)).toEqual(["loop.1:", "%inc.1 = add i32 0, 1", "br i1 %c, label %loop.1, label %exit"]);
    expect([map.get(v("inc")), f.blocks[2]]).toEqual([v("inc.1"), copy]);
    expect(entries(v("r"))).toMatch("[ %inc.1, %loop.1 ]");
  });

  test("a copied phi keeps the entries of copied blocks", () => {
    const { module, v } = load(FLOW);
    validEdit(module, () => ir.cloneBlocks([v("loop")], { suffix: ".1" }));
    expect(entries(v("i.1"))).toBe("[ %inc.1, %loop.1 ]");
  });

  test("blocks go into another function once their inputs are mapped", () => {
    const { module, f, v } = load(`${FLOW}\ndefine i32 @to(i32 %n) {\nstart: ret i32 %n\n}`);
    const map = new Map([[v("x"), v("to/n")]]);
    refused(
      module,
      () => ir.cloneBlocks(f.blocks, { map, after: v("to/start") }),
      "is in another function and is not mapped",
    );
    expect(map.size).toBe(1);
    map.set(v("c"), ir.ConstantInt.getBool(module.context, true));
    const stamp = f.bodyStamp;
    validEdit(module, () => ir.cloneBlocks(f.blocks, { map, after: v("to/start") }));
    expect(entries(v("to/same"))).toBe("[ %n, %entry ], [ %n, %entry ]");
    expect(f.bodyStamp).toBe(stamp);
  });

  test("the address of a block that was taken out of its function is kept", () => {
    const { v } = load("define ptr @f() {\ne: ret ptr blockaddress(@f, %b)\nb: unreachable\n}");
    v("b").removeFromParent();
    const [copy] = ir.cloneBlocks([v("e")]);
    expect(copy.terminator.returnValue).toBe(v("e").terminator.returnValue);
  });

  test("copies of a noalias declaration get their own scope", () => {
    const { v } = load(`define void @f(ptr %p) {
      e: call void @llvm.experimental.noalias.scope.decl(metadata !0)
         %l = load i8, ptr %p, !alias.scope !0
         ret void }
      !0 = !{!1}
      !1 = distinct !{!1, !2}
      !2 = distinct !{!2}`);
    const [copy] = ir.cloneBlocks([v("e")], { suffix: "2" });
    const [old, fresh] = ["l", "l2"].map((name) => v(name).getMetadata("alias.scope").getOperand(0));
    expect(fresh).not.toBe(old);
    expect(fresh.getOperand(0)).toBe(fresh);
    expect(fresh.getOperand(1)).toBe(old.getOperand(1));
    expect(copy.front.getArgOperand(0).metadata).toBe(v("l2").getMetadata("alias.scope"));
  });

  test("a function gets its own subprogram, scopes, variables and assignment ids, and shares the rest", () => {
    const { module, f, v } = load(EVERYTHING);
    const copy = validEdit(module, () => ir.cloneFunction(f, { name: "copy" }));
    const unnumbered = (fn) => lines(fn).map((line) => line.replace(/!\d+/g, "!"));
    expect(unnumbered(copy)).toEqual(unnumbered(f));
    const [[old], [fresh]] = ["gep", "copy/gep"].map((name) => v(name).debugRecords);
    const subprogram = copy.getMetadata("dbg");
    expect(subprogram).not.toBe(f.getMetadata("dbg"));
    expect(subprogram.getField("unit")).toBe(f.getMetadata("dbg").getField("unit"));
    expect(subprogram.getField("retainedNodes").getOperand(0)).toBe(fresh.variable);
    expect(fresh.variable.getField("scope").getField("scope")).toBe(subprogram);
    expect(fresh.variable.getField("type")).toBe(old.variable.getField("type"));
    expect(fresh.assignId).not.toBe(old.assignId);
    expect(fresh.address).toBe(v("copy/slot"));
  });

  test("a mapped argument leaves the signature, and block addresses and metadata operands follow", () => {
    const { module, ctx, f, v } = load(`declare void @llvm.mine(metadata)
      define ptr @f(i32 %x, i32 signext %y) {
      e: %s = add i32 %x, %y
         call void @llvm.mine(metadata i32 %s)
         br label %b
      b: ret ptr blockaddress(@f, %b) }`);
    const copy = edit(module, () => ir.cloneFunction(f, { map: new Map([[v("x"), ir.ConstantInt.get(ctx.i32, 7)]]) }));
    expect(`${copy}`).toMatch(/@f.1\(i32 signext %y\).*add i32 7, %y.*blockaddress\(@f.1, %b\)/s);
    expect(v("f.1/s").next.getArgOperand(0).metadata.value).toBe(v("f.1/s"));
    refused(module, () => ir.cloneFunction(f, { map: new Map([[v("x"), v("y")]]) }), "local to another function");
    refused(module, () => ir.cloneFunction(f, { map: new Map([[v("x"), f]]) }), "their types differ");
  });
});

describeWithLLVM("LLVM", () => {
  test("accepts a clone of every function of the fixture", () => {
    const { module } = load(EVERYTHING);
    for (const fn of module.functions) if (!fn.isDeclaration) ir.cloneFunction(fn);
    expect(opt(`${module}`).match(/distinct !DISubprogram/g)).toHaveLength(2);
  });
}, ["opt"]);
