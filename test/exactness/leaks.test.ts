// What outlives a revert is refused at the call, or stays valid. survivors.test.ts tries the same at random.

import { spawnSync } from "node:child_process";
import * as ir from "sandbox-ir";
import { beforeEach, expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../support/llvm.js";

const { ConstantExpr, ConstantInt, ConstantStruct, GlobalVariable, MDNode, StructType, ValueAsMetadata } = ir;

const TEXT = `%T = type { i8 }
@a = global %T zeroinitializer
declare i32 @llvm.read_register.i32(metadata)
define i32 @f(i32 %x) {
entry:
  %sum = add i32 %x, 1
  ret i32 %sum
}
define void @g() {
  ret void
}`;

let module: ir.Module;
let ctx: ir.Context;
let f: ir.IRFunction;

beforeEach(() => {
  module = ir.parseModule(TEXT);
  ctx = module.context;
  f = module.getFunction("f");
});

function reverted(make) {
  ctx.save();
  const made = make();
  ctx.revert();
  return made;
}

function expectValid(checked = module) {
  expect(ir.verifyModule(checked)).toEqual([]);
  const options = { input: ir.printModule(checked), encoding: "utf8" } as const;
  expect(spawnSync(llvmTool("llvm-as"), ["-disable-output"], options)).toMatchObject({ status: 0, stderr: "" });
}

const int = (value) => ConstantInt.get(ctx.i32, value);
const tupleOf = (value) => MDNode.get(ctx, [ValueAsMetadata.get(value)]);
const store = (initializer) => GlobalVariable.create(module, "kept", initializer.type, { initializer });

/** Each makes a constant that is good only until the attempt is reverted. */
const CONSTANTS = {
  "a global": () => GlobalVariable.create(module, "new", ctx.i32),
  "an expression over a global": () =>
    ConstantExpr.getCast("ptrtoint", GlobalVariable.create(module, "new", ctx.i32), ctx.i64),
  "the address of a new block": () => ir.BlockAddress.get(ir.BasicBlock.create(f)),
  "the address of a moved block": () => {
    const block = module.getFunction("g").entryBlock;
    block.moveAfter(f.entryBlock);
    return ir.BlockAddress.get(block);
  },
  "a struct": () => ConstantStruct.get(StructType.create(ctx, "s", [ctx.i32]), [int(1)]),
  "a struct's zero": () => ir.Constant.getNullValue(StructType.create(ctx, "s", [ctx.i32])),
  "the zero of an array of structs": () =>
    ir.Constant.getNullValue(ir.ArrayType.get(StructType.create(ctx, "s", [ctx.i32]), 2)),
  "the poison of a struct that holds one": () =>
    ir.PoisonValue.get(StructType.get(ctx, [StructType.create(ctx, "s", [ctx.i32])])),
  "an array of structs": () => {
    const type = StructType.create(ctx, "s", [ctx.i32]);
    return ir.ConstantArray.get(ir.ArrayType.get(type, 1), [ConstantStruct.get(type, [int(1)])]);
  },
  "the size of a struct": () => ConstantExpr.getSizeOf(StructType.create(ctx, "s", [ctx.i32])),
};

describeWithLLVM("what outlives a revert", () => {
  test.each(Object.entries(CONSTANTS))("%s is refused, and metadata over it reads null", (_, make) => {
    const [constant, node, argument] = reverted(() => {
      const made = make();
      return [made, tupleOf(made), ir.MetadataAsValue.get(ValueAsMetadata.get(made))];
    });
    const reason = /was erased|has been reverted|no longer in that function/;
    expect(() => store(constant)).toThrow(reason);
    expect(() => ValueAsMetadata.get(constant)).toThrow(reason);
    expect(() => MDNode.get(ctx, [argument.metadata])).toThrow(reason);
    expect(() => ir.CallInst.create(module.getFunction("llvm.read_register.i32"), [argument])).toThrow(reason);
    module.setNamedMetadata("keep", [MDNode.get(ctx, [node])]);
    expect(node.operands).toEqual([null]);
    expectValid();
  });

  test.each(Object.entries(CONSTANTS))("%s is good again once its stash is applied", (_, make) => {
    ctx.save();
    const constant = make();
    const node = tupleOf(constant);
    ctx.apply(ctx.stash());
    expect(node.operands[0].value).toBe(constant);
    expect(store(constant).initializer).toBe(constant);
  });

  test("a struct's constant is good for an equal body only", () => {
    const type = StructType.create(ctx, "s");
    const constant = reverted(() => {
      type.setBody([ctx.i32]);
      return ConstantStruct.get(type, [int(1)]);
    });
    reverted(() => {
      type.setBody([ctx.double, ctx.i64]);
      expect(() => store(constant)).toThrow("a struct body that has been reverted");
    });
    type.setBody([ctx.i32]);
    store(constant);
    expectValid();
  });

  test("a struct that was created in the attempt is left unnamed and opaque", () => {
    const type = reverted(() => StructType.create(ctx, "s", [ctx.i32]));
    expect([type.name, type.isOpaque, ctx.getStructByName("s")]).toEqual(["", true, null]);
    GlobalVariable.create(module, "declared", type);
    expect(() => ir.IRFunction.create(module, "h", ir.FunctionType.get(ctx.void, [type]))).toThrow("has no body");
    expectValid();
  });

  test("a node keeps the constant that had replaced an instruction", () => {
    const sum = f.getValue("sum");
    const wrapped = ValueAsMetadata.get(sum);
    const node = reverted(() => {
      sum.replaceAllUsesWith(int(7));
      return MDNode.get(ctx, [wrapped]);
    });
    module.setNamedMetadata("keep", [node]);
    expect(`${node.operands}`).toBe("i32 7");
    expectValid();
  });

  test("a parsed struct takes no name that a revert gives back", () => {
    const first = ctx.getStructByName("T");
    const second = reverted(() => {
      first.setName("U");
      return ir.parseModule("%T = type {i32, i64}\n@g = global %T {i32 1, i64 2}", { context: ctx });
    });
    GlobalVariable.create(second, "b", first);
    expect(ctx.namedStructs.map(({ name }) => name)).toEqual(["T", "T.0"]);
    expectValid(second);
  });

  test("a parsed struct takes no name that a stash gives back", () => {
    const stash = ctx.tracker.attempt(() => StructType.create(ctx, "V", [ctx.i8]));
    ir.parseModule("%V = type { i64 }", { context: ctx });
    ctx.apply(stash);
    expect(ctx.namedStructs.map(({ name }) => name)).toEqual(["T", "V", "V.0"]);
  });

  test("a parsed struct may take a name that was given up for good", () => {
    ctx.getStructByName("T").setName("U");
    ir.parseModule("%T = type { i64 }", { context: ctx });
    expect(ctx.namedStructs.map(({ name }) => name)).toEqual(["U", "T"]);
  });

  test("a parsed kind of metadata takes no number that a stash gives back", () => {
    const stash = ctx.tracker.attempt(() => ctx.getMDKindID("stashed"));
    ir.parseModule("@g = global i8 0, !parsed !{}", { context: ctx });
    ctx.apply(stash);
    expect(ctx.getMDKindID("stashed")).not.toBe(ctx.getMDKindID("parsed"));
  });
}, []);
