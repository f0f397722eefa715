// Builds a module from nothing: the sum of the positive numbers in an array.

import {
  BasicBlock,
  ConstantInt,
  Context,
  FunctionType,
  IRBuilder,
  IRFunction,
  Module,
  printModule,
  verifyModule,
} from "sandbox-ir";

const ctx = new Context();
const module = Module.create(ctx, "example");
const fn = IRFunction.create(module, "sumPositive", FunctionType.get(ctx.i32, [ctx.ptr, ctx.i64]));
const [array, length] = fn.args;
array.setName("array");
length.setName("length");

const b = new IRBuilder({ atEnd: BasicBlock.create(fn, { name: "entry" }) });
const [sum] = b.forRange(0, length, [ConstantInt.get(ctx.i32, 0)], (i, total) => {
  const item = b.load(ctx.i32, b.gep(ctx.i32, array, [i]), "item");
  return [b.add(total, b.intrinsic("llvm.smax", [item, 0]), "total")];
});
b.ret(sum);

console.log(printModule(module));
console.log(`; ${verifyModule(module).length} problems`);
