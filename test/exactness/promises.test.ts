// The seven promises of docs/transactions.md, one group each. exactness.test.ts tries them at random.

import { readFileSync } from "node:fs";
import * as ir from "sandbox-ir";
import { UndoHistory } from "sandbox-ir/tracker";
import { beforeEach, describe, expect, test } from "vitest";
import { assertAsObserved, observe } from "./observe.js";

const TEXT = readFileSync(new URL("everything.ll", import.meta.url), "utf8");

let module: ir.Module;
let ctx: ir.Context;
let flow: ir.IRFunction;
const local = (name, fn = "flow") => module.getFunction(fn).getValue(name);
const global = (name) => module.getNamedValue(name);
const int = (value) => ir.ConstantInt.get(ctx.i32, value);
const add = (name) => ir.BinaryOperator.create("add", local("n"), int(1), { before: local("unused"), name });

beforeEach(() => {
  module = ir.parseModule(TEXT);
  ctx = module.context;
  flow = module.getFunction("flow");
});

/** Checks that an edit shows, is undone by a stash, is redone by apply, and is undone again. */
function roundTrip(edit, check = () => {}) {
  const before = observe(module);
  ctx.save();
  edit();
  check();
  const after = observe(module);
  expect(after.text).not.toBe(before.text);
  const stash = ctx.stash();
  assertAsObserved(module, before, "after the stash");
  ctx.save();
  ctx.apply(stash);
  assertAsObserved(module, after, "after apply");
  ctx.revert();
  assertAsObserved(module, before, "after the revert");
}

describe("1. every edit is tracked", () => {
  test.each(
    Object.entries({
      operands: () => local("next").setOperand(1, int(2)),
      flags: () => local("next").setIsDisjoint(false),
      names: () => local("next").setName("i"),
      order: () => local("more").moveBefore(local("next")),
      blocks: () => local("loop").splitBefore(local("more")),
      functions: () => global("data").eraseFromParent(),
      globals: () => ir.replaceGlobal(global("counter"), global("spare")),
      attributes: () => flow.addFnAttr("cold"),
      metadata: () => module.getNamedMetadata("notes")[0].setOperand(1, null),
      "debug records": () => local("unused").debugRecords[0].eraseFromParent(),
      "struct bodies": () => ctx.getStructByName("later").setBody([ctx.i8]),
    }),
  )("%s", (_, edit) => roundTrip(edit));
});

describe("2. after a revert nothing observable differs", () => {
  test("the next automatic name", () => {
    const names = () => [
      add("n").name,
      ir.GlobalVariable.create(module, "counter", ctx.i8).name,
      ir.StructType.create(ctx, "pair").name,
    ];
    ctx.save();
    const first = names();
    expect(names()).not.toEqual(first);
    ctx.revert();
    expect(names()).toEqual(first);
  });

  test("the order in which later attachments print", () => {
    const attach = (kinds) => {
      for (const kind of kinds) local("next").setMetadata(kind, ir.MDNode.get(ctx));
      return local("next").metadata.map(({ kind }) => kind);
    };
    ctx.save();
    attach(["second"]);
    ctx.revert();
    expect(attach(["first", "second"])).toEqual(["first", "second"]);
  });

  test("a revert makes as many changes in a large function as in a small one", () => {
    const changesInRevert = () => {
      ctx.save();
      local("next").replaceAllUsesWith(add("x"));
      let count = 0;
      const stop = ctx.tracker.observe({ changed: () => count++ });
      ctx.revert();
      stop();
      return count;
    };
    const small = changesInRevert();
    for (let i = 0; i < 1000; i++) add("");
    expect(changesInRevert()).toBe(small);
  });

  test("what the attempt created is erased until apply brings the same objects back", () => {
    ctx.save();
    const made = add("made");
    const stash = ctx.stash();
    expect([made.isErased, made.parent, flow.getValue("made")]).toEqual([true, null, null]);
    expect(() => made.setName("y")).toThrow("it was erased");
    ctx.apply(stash);
    expect(made.isErased).toBe(false);
    expect(flow.getValue("made")).toBe(made);
  });

  test("a stash applies in the state of its save, whatever was tried since, and in no other", () => {
    ctx.save();
    add("made");
    const stash = ctx.stash();
    ctx.save();
    local("unused").eraseFromParent();
    expect(() => ctx.apply(stash)).toThrow(ir.TrackerError);
    ctx.revert();
    ctx.apply(stash);
    expect(local("unused").prev.name).toBe("made");
    expect(() => ctx.apply(stash)).toThrow(ir.TrackerError);
  });

  test("a constant over a global is among its users only while it is in use", () => {
    const { users } = global("leaf");
    const offset = ir.ConstantExpr.getGetElementPtr(ctx.i8, global("leaf"), [int(5)]);
    roundTrip(
      () => ir.LoadInst.create(ctx.i8, offset, { before: local("unused") }),
      () => expect(global("leaf").users[0]).toBe(offset),
    );
    expect(global("leaf").users.map(({ id }) => id)).toEqual(users.map(({ id }) => id));
  });
});

test("3. checkpoints nest, and an outer revert undoes an inner accept", () => {
  const before = observe(module);
  ctx.save();
  const outer = add("outer");
  ctx.save();
  const kept = add("kept");
  ctx.accept();
  ctx.save();
  const dropped = add("dropped");
  ctx.revert();
  expect([outer, kept, dropped].map(({ isErased }) => isErased)).toEqual([false, false, true]);
  ctx.revert();
  assertAsObserved(module, before, "after the outer revert");
});

test("4. an edit takes effect at once, and one that throws part-way has changed nothing", () => {
  ctx.save();
  const made = add("made");
  expect(local("n").users[0]).toBe(made);
  expect(ir.printModule(module)).toContain("%made = add i32 %n, 1");
  const before = observe(module);
  // The first users of @counter could take an argument, and the constants over it cannot.
  expect(() => global("counter").replaceAllUsesWith(local("p"))).toThrow("must be a constant");
  expect(() => ir.StructType.create(ctx, "half", [ctx.void])).toThrow(ir.IRError);
  assertAsObserved(module, before, "after the refusals");
});

describe("5. local misuse throws at the faulty call and names the values", () => {
  test.each([
    ["a wrong type", () => local("next").setOperand(0, local("c")), /%next.*%c|%c.*%next/],
    ["a replacement of another type", () => local("next").replaceAllUsesWith(local("c")), /i32 %next with i1 %c/],
    ["erasing what has users", () => local("more").eraseFromParent(), /%more.*still used by.*%chosen/],
    ["erasing a block that is a successor", () => local("last").eraseFromParent(), /%last.*still used/],
    [
      "mixing contexts",
      () => local("next").setOperand(0, ir.ConstantInt.get(new ir.Context().i32, 4)),
      /i32 4.*another context/,
    ],
    ["an accept without a save", () => ctx.accept(), /no checkpoint is open/],
    ["a revert without a save", () => ctx.revert(), /no checkpoint is open/],
    ["a stash without a save", () => ctx.stash(), /no checkpoint is open/],
  ])("%s", (_, misuse, message) => {
    const before = observe(module);
    expect(misuse).toThrow(message);
    assertAsObserved(module, before, "after the misuse");
  });

  test("editing or using what was erased", () => {
    const unused = local("unused");
    unused.eraseFromParent();
    expect(() => unused.setOperand(1, int(1))).toThrow(/%unused.*was erased/);
    expect(() => local("next").setOperand(0, unused)).toThrow(/%unused.*was erased/);
  });

  test("editing an erased global that referred to itself", () => {
    const cycle = ir.GlobalVariable.create(module, "cycle", ctx.ptr);
    cycle.setInitializer(cycle);
    cycle.eraseFromParent();
    expect(() => cycle.setName("other")).toThrow(/@cycle.*was erased/);
  });

  test("dominance may be broken between edits, and the verifier reports it", () => {
    const problems = () => ir.verifyFunction(flow).filter(({ message }) => /dominate/.test(message));
    expect(problems()).toEqual([]);
    local("next").moveAfter(local("more"));
    expect(problems()).toHaveLength(1);
  });
});

describe("6. listeners", () => {
  test("see every change, and its opposite during a revert, and both again on apply", () => {
    const seen = [];
    ctx.addListener(({ kind, target }) => seen.push(`${kind} ${target.name}`));
    ctx.save();
    const made = add("made");
    made.setOperand(1, int(2));
    made.setHasNoSignedWrap(true);
    made.moveAfter(local("unused"));
    made.eraseFromParent();
    const forward = ["create made", "set-use made", "set-field made", "move made", "erase made"];
    expect(seen.splice(0)).toEqual(forward);
    const stash = ctx.stash();
    expect(seen.splice(0)).toEqual(["create made", "move made", "set-field made", "set-use made", "erase made"]);
    ctx.apply(stash);
    expect(seen).toEqual(forward);
  });

  test.each(
    Object.entries({
      edit: () => local("more").setName("other"),
      create: () => add("other"),
      save: () => ctx.save(),
      accept: () => ctx.accept(),
      revert: () => ctx.revert(),
    }),
  )("may not %s", (_, act) => {
    ctx.save();
    const stop = ctx.addListener(act);
    expect(() => local("next").setName("renamed")).toThrow("a listener may read, but not edit");
    stop();
    expect([local("other"), local("renamed").opcode, ctx.tracker.depth]).toEqual([null, "or", 1]);
  });

  test("an error is rethrown once the operation is complete", () => {
    const before = observe(module);
    const n = local("n");
    ctx.addListener(() => JSON.parse("{"));
    ctx.save();
    expect(() => n.replaceAllUsesWith(int(3))).toThrow(SyntaxError);
    expect(n.hasUses).toBe(false);
    expect(() => ctx.revert()).toThrow(SyntaxError);
    assertAsObserved(module, before, "after the revert");
  });
});

describe("7. stamps", () => {
  const stamps = () => ({
    cfg: flow.cfgStamp,
    body: flow.bodyStamp,
    module: module.stamp,
    other: global("data").bodyStamp,
  });

  test.each([
    ["an operand", () => local("next").setOperand(1, int(2)), ["body"]],
    ["a successor", () => local("entry").terminator.setSuccessor(1, local("done")), ["cfg", "body"]],
    ["a global", () => global("counter").setName("renamed"), ["module"]],
    ["a struct", () => ctx.getStructByName("pair").setName("renamed"), ["module"]],
  ])("changing %s changes just the stamps that cover it, and revert and redo restore them", (_, edit, expected) => {
    const before = stamps();
    ctx.save();
    edit();
    const after = stamps();
    expect(Object.keys(after).filter((key) => after[key] !== before[key])).toEqual(expected);
    const stash = ctx.stash();
    expect(stamps()).toEqual(before);
    ctx.apply(stash);
    expect(stamps()).toEqual(after);
  });

  test("a different edit after a revert never gets the reverted one's stamp", () => {
    const seen = [1, 2, 3].map((value) =>
      ctx.transaction((tx) => {
        local("next").setOperand(1, int(value + 1));
        const stamp = flow.bodyStamp;
        tx.revert();
        return stamp;
      }),
    );
    expect(new Set([...seen, flow.bodyStamp]).size).toBe(4);
  });

  test("the module's stamp covers what was removed and still shows in the text", () => {
    const [done, next] = [local("done"), local("next")];
    done.removeFromParent();
    next.removeFromParent();
    for (const edit of [() => done.terminator.eraseFromParent(), () => next.setName("renamed")]) {
      const [stamp, text] = [module.stamp, ir.printModule(module)];
      edit();
      expect(ir.printModule(module)).not.toBe(text);
      expect(module.stamp).not.toBe(stamp);
    }
  });
});

describe("faults of LLVM 22's SandboxIR", () => {
  test("a revert keeps nnan after setFast", () => {
    roundTrip(() => local("sum", "data").setFast(true));
    expect(local("sum", "data").flags).toEqual(["nnan"]);
  });

  test("a revert restores an atomicrmw's operation", () => {
    roundTrip(() => local("old", "data").setOperation("xor"));
    expect(local("old", "data").operation).toBe("add");
  });

  test("a revert restores a call's function type", () => {
    const call = ir.CallInst.create(global("one"), [int(1)], { before: local("unused") });
    roundTrip(
      () => call.setCalledFunction(global("wide")),
      () => expect(call.functionType).toBe(global("wide").functionType),
    );
    expect(call.functionType).toBe(global("one").functionType);
  });

  test("a revert restores a phi's block after the block was replaced", () => {
    const blocks = () => local("i").incomingBlocks.map(({ name }) => name);
    roundTrip(
      () => local("side").replaceAllUsesWith(local("done")),
      () => expect(blocks()).toEqual(["entry", "loop", "done"]),
    );
    expect(blocks()).toEqual(["entry", "loop", "side"]);
  });

  test("a revert restores a #dbg_value's operand", () => {
    const sum = local("unused").getOperand(0);
    const [record] = sum.debugUsers;
    roundTrip(
      () => sum.replaceAllUsesWith(local("n")),
      () => expect(record.operands[0]).toBe(local("n")),
    );
    expect(record.operands[0]).toBe(sum);
  });

  test.each([
    ["an erase", () => local("unused").eraseFromParent()],
    ["a move", () => local("unused").moveBefore(local("more"))],
  ])("a revert leaves debug records in place after %s", (_, edit) => {
    roundTrip(edit);
    expect([local("unused"), local("unused").next].map(({ debugRecords }) => debugRecords.length)).toEqual([2, 1]);
  });

  test("a revert keeps the order of users", () => {
    const order = () => local("n").uses.map(({ user, operandNo }) => `${user.id}.${operandNo}`);
    const before = order();
    expect(before.length).toBeGreaterThan(3);
    roundTrip(() => local("more").setOperand(1, int(0)));
    roundTrip(() => local("n").replaceAllUsesWith(int(0)));
    expect(order()).toEqual(before);
  });

  test("a revert undoes only the inner of two levels", () => {
    ctx.save();
    local("next").setName("outer");
    ctx.save();
    local("outer").setName("inner");
    ctx.revert();
    expect(local("outer").opcode).toBe("or");
  });

  test("swapSuccessors swaps the branch weights", () => {
    const branch = local("entry").terminator;
    const weights = () => branch.getMetadata("prof").operands.slice(1).map(String);
    roundTrip(
      () => branch.swapSuccessors(),
      () => expect(weights()).toEqual(["i32 1", "i32 9"]),
    );
    expect(weights()).toEqual(["i32 9", "i32 1"]);
  });
});

test("a stamp that was read is never given to other IR, however edits in one block and reads are mixed", () => {
  const texts = new Map();
  const read = () => {
    const text = `${flow}`;
    expect(texts.get(flow.bodyStamp) ?? text).toBe(text);
    texts.set(flow.bodyStamp, text);
  };
  const sum = add("sum");
  let count = 0;
  const edit = () => sum.setOperand(1, int(++count));
  const history = new UndoHistory(ctx.tracker);
  const steps = [
    read,
    edit,
    () => ctx.transaction(edit),
    () => ctx.tracker.attempt(() => [edit(), read()]),
    () => ctx.apply(ctx.tracker.attempt(() => [edit(), edit()])),
    () => [history.step("edit", edit), history.undo(), read(), history.redo()],
  ];
  for (const a of steps) for (const b of steps) for (const c of steps) for (const step of [a, b, c, read]) step();
  expect(texts.size).toBeGreaterThan(steps.length ** 3);
});
