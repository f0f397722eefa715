import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { EVERYTHING } from "./fixture.js";
import { load, refused } from "./support.js";

const { ctx, module, f, v } = load(EVERYTHING);
const [x, r, add, call, g] = ["x", "r", "add", "call", "@g"].map(v);
const foreign = load(EVERYTHING).v("x");
const erased = v("dead");
erased.eraseFromParent();
const user = ir.FreezeInst.create(add);
const one = ir.ConstantInt.get(ctx.i32, 1);

test.each([
  [/operands of one type, but has float and i32/, () => add.setOperand(0, r)],
  [/has no operand 2; it has 2/, () => add.setOperand(2, x)],
  [/expected a value, but got 5/, () => add.setOperand(0, 5)],
  [/belongs to another context/, () => add.setOperand(0, foreign)],
  [/%dead.*was erased/, () => add.setOperand(0, erased)],
  [/%dead.*was erased/, () => erased.setName("again")],
  [/%add.*still used by/, () => add.eraseFromParent()],
  [/%left.*still used by/, () => v("left").eraseFromParent()],
  [/@g.*still used by/, () => g.eraseFromParent()],
  [/their types are i32 and float/, () => add.replaceAllUsesWith(r)],
  [/keeps no list of its uses/, () => one.replaceAllUsesWith(x)],
  [/must be a constant too/, () => g.replaceAllUsesWith(v("p"))],
  [/with itself/, () => add.replaceWith(add)],
  [/which uses it/, () => add.replaceWith(user)],
  [/constants have no names/, () => one.setName("one")],
  [/constants are immutable/, () => v("@table").initializer.setOperand(0, v("@h"))],
  [/cannot have the flag exact/, () => add.setIsExact(true)],
  [/no flag named nws/, () => add.setFlag("nws", true)],
  [/is in a block already/, () => add.insertBefore(call)],
  [/expected a position/, () => ir.FreezeInst.create(x, add)],
  [/just one of/, () => add.moveTo({ before: call, after: call })],
  [/not in one block/, () => add.comesBefore(v("phi"))],
  [/not commutative/, () => v("div").swapOperands()],
  [/predicate of icmp/, () => v("cmp").setPredicate("oeq")],
  [/must be a constant i32/, () => v("gep").setOperand(2, x)],
  [/power of two/, () => v("load").setAlignment(3)],
  [/load cannot be release/, () => v("load").setOrdering("release")],
  [/floating-point value for fadd/, () => v("rmw").setOperation("fadd")],
  [/picks lane 8/, () => v("shuf").setMask([0, 1, 2, 8])],
  [/takes 2 branch weights, but got 1/, () => v("sel").setBranchWeights([1])],
  [/whole number below 2\^32/, () => v("sel").setBranchWeights([1, -1])],
  [/takes 0 arguments, but gets 1/, () => call.setCalledFunction(v("@nothing"))],
  [/needs the option 'functionType'/, () => ir.CallInst.create(v("p"))],
  [/not a function attribute/, () => f.addFnAttr("nonnull")],
  [/no attribute named nocapture/, () => x.addAttr("nocapture")],
  [/must stay at the top/, () => v("join").splitBefore(v("phi"))],
  [/constant of type i32/, () => g.setInitializer(g)],
  [/a linkage must be one of/, () => g.setLinkage("ghost")],
  [/cannot declare @g as void \(\)/, () => module.getOrInsertFunction("g", ir.FunctionType.get(ctx.void))],
  [/bad data layout item 'q'/, () => module.setDataLayout("e-q")],
  [/must be a DILocation/, () => add.setDebugLoc(f.getMetadata("dbg"))],
  [/uniqued metadata node cannot be edited/, () => add.debugLoc.setField("line", 1)],
  [/can hold constants only/, () => ir.MDNode.get(ctx, [ir.ValueAsMetadata.get(x)])],
])("%s", (message, body) => {
  refused(module, body, message);
});

test("the error classes take the arguments of Error", () => {
  for (const Class of [ir.IRError, ir.TrackerError]) {
    expect(new Class().message).toBe("");
    expect(new Class("a", { cause: 1 })).toMatchObject({ message: "a", cause: 1 });
  }
});

test("parseType does not quote a whole module that it gets for a context", () => {
  expect(() => ir.parseType("i8", ir.parseModule("@g = global i8 0"))).toThrow(
    /but got a module; pass module.context$/,
  );
});
