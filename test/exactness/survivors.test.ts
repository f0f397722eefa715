// Keeps types, constants and metadata from reverted and stashed attempts, parses into the context at any time, and
// uses what it kept later. Each use must throw, or leave a module on which our verifier and llvm-as agree.

import { spawnSync } from "node:child_process";
import * as ir from "sandbox-ir";
import { printSnapshot, snapshot } from "sandbox-ir/trace";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../support/llvm.js";
import { assertAsObserved, assertSameText, observe } from "./observe.js";
import { NOTHING_TO_PICK, Picker } from "./picker.js";

const SCALE = Number(process.env.EXACTNESS_SCALE ?? 1);
const NAMES = ["T", "U", "T.0"];
const TEXT = `%T = type { i8, ptr }
%U = type opaque
@a = global %T zeroinitializer
@b = external global %U
define void @f(ptr %p) {
  %x = load i32, ptr %p
  ret void
}`;

/** All that was ever made in one context, whatever has been reverted since. */
class Survivors {
  readonly modules = [ir.parseModule(TEXT)];
  readonly ctx = this.modules[0].context;
  readonly p: Picker;
  readonly structs = this.ctx.namedStructs;
  readonly types: ir.Type[] = [this.ctx.i32, this.ctx.ptr, ...this.structs];
  readonly constants: ir.Constant[] = [ir.ConstantInt.get(this.ctx.i32, 1), ...this.modules[0].globalVariables];
  readonly metadata: ir.Metadata[] = [];
  readonly stashes: ir.Stash[] = [];

  constructor(seed: number) {
    this.p = new Picker(this.modules[0], seed);
  }

  constantOf(type: ir.Type): ir.Constant {
    const kept = this.constants.filter((constant) => constant.type === type);
    return kept.length > 0 ? this.p.of(kept) : ir.Constant.getNullValue(type);
  }

  addStruct(struct: ir.StructType): void {
    this.structs.push(struct);
    this.types.push(struct);
  }
}

function actions(s: Survivors): Record<string, () => unknown> {
  const { p, ctx, types, structs, constants, metadata } = s;
  const [module] = s.modules;
  const f = module.getFunction("f");
  const start = { atStart: f.entryBlock };
  const body = () => p.some(2, () => p.of(types));
  const node = () => p.of(metadata.filter((each) => each instanceof ir.MDNode));
  return {
    createStruct: () => s.addStruct(ir.StructType.create(ctx, p.of(NAMES), p.bool() ? body() : undefined)),
    setBody: () => p.of(structs).setBody(body()),
    renameStruct: () => p.of(structs).setName(p.of(NAMES)),
    arrayType: () => types.push(ir.ArrayType.get(p.of(types), 1)),
    literalType: () => types.push(ir.StructType.get(ctx, body())),
    parse: () => {
      const name = p.of(NAMES);
      const parsed = ir.parseModule(`%${name} = type { i64 }\n@g = external global %${name}`, { context: ctx });
      s.modules.push(parsed);
      s.addStruct(parsed.globalVariables[0].valueType as ir.StructType);
    },
    structConstant: () => {
      const type = p.of(structs);
      constants.push(
        ir.ConstantStruct.get(
          type,
          type.elements.map((element) => s.constantOf(element)),
        ),
      );
    },
    arrayConstant: () => {
      const element = p.of(constants);
      constants.push(ir.ConstantArray.get(ir.ArrayType.get(element.type, 1), [element]));
    },
    poison: () => constants.push(ir.PoisonValue.get(p.of(types))),
    field: () => {
      const path = [0, p.int(2)].map((index) => ir.ConstantInt.get(ctx.i32, index));
      constants.push(ir.ConstantExpr.getGetElementPtr(p.of(structs), s.constantOf(ctx.ptr), path));
    },
    block: () => {
      // LLVM cannot read the address of a numbered block after its function.
      const block = ir.BasicBlock.create(f, { name: "b" });
      ir.UnreachableInst.create(ctx, { atEnd: block });
      constants.push(ir.BlockAddress.get(block));
    },
    wrap: () => metadata.push(ir.ValueAsMetadata.get(p.of(constants))),
    tuple: () => metadata.push(ir.MDNode[p.of(["get", "getDistinct"])](ctx, [p.of(metadata)])),
    eraseGlobal: () => p.of(module.globalVariables).eraseFromParent(),

    declare: () => constants.push(ir.GlobalVariable.create(module, "d", p.of(types))),
    declareElsewhere: () => ir.GlobalVariable.create(p.of(s.modules), "e", p.of(types)),
    declareFunction: () => constants.push(ir.IRFunction.create(module, "h", ir.FunctionType.get(p.of(types), body()))),
    define: () => {
      const initializer = p.of(constants);
      constants.push(ir.GlobalVariable.create(module, "v", initializer.type, { initializer }));
    },
    store: () => ir.StoreInst.create(p.of(constants), f.args[0], start),
    freeze: () => ir.FreezeInst.create(p.of(constants), start),
    load: () => ir.LoadInst.create(p.of(types), f.args[0], start),
    alloca: () => ir.AllocaInst.create(p.of(types), start),
    attach: () => f.getValue("x").setMetadata(p.of(["one", "two"]), node()),
    nameMetadata: () => module.setNamedMetadata(p.of(["one", "two"]), [node()]),
  };
}

/** Our verifier may refuse a module, such as one with an initializer of no size, but never for what a revert left. */
function checkAgainstLLVM(module: ir.Module, when: string): boolean {
  const text = ir.printModule(module);
  const ours = ir.verifyModule(module).map(({ message }) => message);
  const { stderr } = spawnSync(llvmTool("llvm-as"), ["-disable-output"], { input: text, encoding: "utf8" });
  expect(ours.length === 0, `${when}: we say '${ours}', and llvm-as '${stderr}' of\n${text}`).toBe(stderr === "");
  expect(
    ours.filter((message) => !/size/.test(message)),
    when,
  ).toEqual([]);
  return ours.length === 0;
}

describeWithLLVM("types, constants and metadata from reverted attempts", () => {
  test(
    "are refused, or leave the module valid",
    () => {
      const succeeded = new Set<string>();
      let refusedAsStale = 0;
      let valid = 0;
      const seeds = 30 * SCALE;
      for (let seed = 0; seed < seeds; seed++) {
        const s = new Survivors(seed);
        const { p, ctx } = s;
        const [module] = s.modules;
        const menu = Object.entries(actions(s));
        const act = () => {
          const [name, action] = p.of(menu);
          try {
            action();
            succeeded.add(name);
          } catch (error) {
            if (error !== NOTHING_TO_PICK && !(error instanceof ir.IRError)) throw error;
            if (/was erased|has been reverted/.test(error.message)) refusedAsStale++;
          }
          const names = s.structs.map(({ name }) => name).filter((name) => name !== "");
          expect(ctx.namedStructs.map(({ name }) => name).sort(), `seed ${seed}`).toEqual(names.sort());
          if (p.oneIn(4))
            assertSameText(printSnapshot(snapshot(module)), ir.printModule(module), `seed ${seed}, after ${name}`);
        };
        for (let round = 0; round < 8; round++) {
          const before = observe(module);
          const parsed = s.modules.length;
          s.stashes.push(ctx.tracker.attempt(() => p.some(30, act)));
          // A parse is not reverted, and adds to the named structs.
          if (s.modules.length === parsed) assertAsObserved(module, before, `seed ${seed}, after a stash`);
          else assertSameText(ir.printModule(module), before.text, `seed ${seed}, after a stash`);
          p.some(round, act);
          const ready = s.stashes.filter((stash) => ctx.tracker.canApply(stash));
          if (ready.length > 0 && p.bool()) ctx.apply(p.of(ready));
        }
        p.some(40, act);
        if (checkAgainstLLVM(module, `seed ${seed}`)) valid++;
        checkAgainstLLVM(p.of(s.modules), `seed ${seed}, in a parsed module`);
      }
      expect([...succeeded].sort()).toEqual(Object.keys(actions(new Survivors(0))).sort());
      expect(refusedAsStale).toBeGreaterThan(seeds);
      expect(valid).toBeGreaterThan(seeds / 2);
    },
    60_000 * SCALE,
  );
}, []);
