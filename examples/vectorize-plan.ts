// Adds a plan to the vectorizer's search: storing the bytes of an integer, lowest first, is one store.
// The search emits it beside its own plans, prices them all, and keeps the cheapest.

import { BinaryOperator, CastInst, ConstantInt, parseModule, printModule, StoreInst, type Value } from "sandbox-ir";
import {
  createVectorizer,
  Emitter,
  formatRemark,
  PassRegistry,
  type Plan,
  type PlanRequest,
  Refusal,
  runPipeline,
  standardPlans,
} from "sandbox-ir/passes";

/** The integer of which a lane is the byte at `index`, or null. */
function sourceOfByte(lane: Value, index: number): Value | null {
  if (!(lane instanceof CastInst) || lane.opcode !== "trunc" || lane.type !== lane.context.i8) return null;
  const wide = lane.getOperand(0);
  if (index === 0) return wide;
  const shifted = wide instanceof BinaryOperator && wide.opcode === "lshr";
  return shifted && wide.rhs instanceof ConstantInt && wide.rhs.zextValue === BigInt(8 * index) ? wide.lhs : null;
}

function* wholeIntegerPlans({ group: { seeds, scope }, context }: PlanRequest): Generator<Plan> {
  const [seed] = seeds;
  if (seeds.length > 1 || seed.kind !== "stores") return;
  const [first] = seed.nodes;
  const [whole, ...others] = seed.lanes.map(sourceOfByte);
  if (whole?.type.primitiveSizeInBits !== 8 * seed.lanes.length || others.some((other) => other !== whole)) return;
  if (first.dataLayout.knownByteOrder !== "little") return;
  yield {
    name: "whole integer",
    emit() {
      const before = context.scheduler.windowFor(seed.nodes)?.last;
      if (before === undefined || !context.scheduler.isAvailable(first, before)) throw new Refusal("memory-dependence");
      StoreInst.create(whole, first.pointerOperand, { before, align: first.alignment });
      const emitter = new Emitter(context, scope);
      for (const store of seed.nodes) emitter.retire(store);
      emitter.finish();
    },
  };
}

const module = parseModule(`
target datalayout = "e"

define void @put(ptr %p, i32 %x) {
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
${[1, 2, 3]
  .map(
    (i) => `
  %s${i} = lshr i32 %x, ${8 * i}
  %b${i} = trunc i32 %s${i} to i8
  %p${i} = getelementptr i8, ptr %p, i64 ${i}
  store i8 %b${i}, ptr %p${i}`,
  )
  .join("")}
  ret void
}`);

const pass = createVectorizer({ name: "my-vectorize", planners: [standardPlans, wholeIntegerPlans] });
runPipeline(module, "my-vectorize", {
  registry: new PassRegistry().add(pass),
  instrumentation: [{ remark: (remark) => console.log(formatRemark(remark)) }],
});
console.log(printModule(module));
