// Tries three ways to compute `x * 9` and keeps the cheapest. Each runs once.

import { BinaryOperator, type Instruction, IRBuilder, type IRFunction, parseModule, type Value } from "sandbox-ir";

const module = parseModule(`
define i32 @f(i32 noundef %x) {
  %y = mul i32 %x, 9
  ret i32 %y
}`);
const f = module.getFunction("f") as IRFunction;
const [mul] = f.instructions;
const [x] = f.args;

const rewrites: Record<string, (b: IRBuilder) => Value> = {
  "two multiplications": (b) => b.mul(b.mul(x, 3), 3),
  "shift and add": (b) => b.add(b.shl(x, 3), x),
  "doubling by addition": (b) => {
    const double = (value: Value): Value => b.add(value, value);
    return b.add(double(double(double(x))), x);
  },
};

const price = (inst: Instruction): number => (inst.opcode === "mul" ? 3 : inst instanceof BinaryOperator ? 1 : 0);
const cost = (): number => f.instructions.reduce((sum, inst) => sum + price(inst), 0);

const candidates = Object.entries(rewrites).map(([name, build]) => () => {
  mul.replaceAllUsesWith(build(new IRBuilder({ before: mul })));
  mul.eraseFromParent();
  return name;
});

const { baseline, attempts } = module.context.bestOf(candidates, cost);
console.log(`as written: ${baseline}`);
for (const { result, cost, verdict } of attempts) console.log(`${result}: ${cost}, ${verdict}`);
console.log(`${f}`);
