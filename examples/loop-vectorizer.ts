// A loop vectorizer as a plug-in. docs/writing-a-loop-pass.md walks through it.
//   sandbox-ir opt in.ll -S -load-pass-plugin=./loop-vectorizer.ts -passes=my-vectorize

import { Constant, type Instruction, LoadInst, StoreInst, type Type, type Value, VectorType } from "sandbox-ir";
import * as passes from "sandbox-ir/passes";

/** All that the plans need to know of a loop, or the reason why it stays scalar. */
function analyze(loop: passes.SimpleLoop, evolution: passes.ScalarEvolution) {
  if (loop.blocks.length > 1) return "it has several blocks";
  if (passes.loopProperty(loop, "llvm.loop.isvectorized")) return "it is vectorized already";
  const hasEffect = (inst: Instruction) => inst.mayHaveSideEffects && !(inst instanceof StoreInst);
  if (loop.header.instructions.some(hasEffect)) return "it has a side effect";

  const counted = evolution.assumedBackedgeTakenCount(loop.snapshot);
  if (counted === null) return "its trip count is unknown";

  const { inductions, reductions } = passes.recurrences(loop.snapshot);
  const sums = reductions.filter(({ operation }) => operation === "add");
  if (inductions.length + sums.length < loop.header.phis.length) return "a phi is neither a counter nor a sum";
  if (!loop.liveOuts.every((value) => sums.some(({ update }) => update === value))) return "a value leaves it";

  const memory = passes.dependences(loop.snapshot, { assume: true });
  const isConsecutive = ({ inst: { accessType: type }, stride, size }: passes.LoopAccess) =>
    stride?.constant === BigInt(size) && !type.isVector && type.primitiveSizeInBits === 8 * size;
  if (!memory.accesses.every(isConsecutive)) return "an access does not walk through an array of numbers";
  return { loop, counted, sums, memory };
}
type Facts = Exclude<ReturnType<typeof analyze>, string>;

/** Builds the body of the vector loop, which does `lanes` iterations at a time. */
function buildBody({ loop, sums, memory }: Facts, lanes: number, main: passes.MainLoop): void {
  const { setup, body, middle } = main;
  const wide = (type: Type) => VectorType.get(type, lanes);
  const partialSums = sums.map(({ phi }) => main.carry(Constant.getNullValue(wide(phi.type))));
  const vectors = new Map<Value, Value>(sums.map(({ phi }, i) => [phi, partialSums[i]]));

  const widen = (value: Value): Value => {
    if (loop.isInvariant(value)) return setup.splat(value, lanes);
    const inst = value as Instruction;
    const isPlain = inst.facts.scalarOperands.every((i) => loop.isInvariant(inst.getOperand(i)));
    if (!isPlain || passes.shapeOf(inst) === null) throw new passes.Refusal(`${inst.ref} has no vector form`);
    // A partial sum may overflow where the whole sum does not, so the flags go.
    const options = { ...body.position, flags: [] };
    return passes.widenInstruction([inst], passes.laneOperands(inst).map(vectorOf), wide(inst.type), options);
  };
  const vectorOf = (value: Value): Value => {
    if (!vectors.has(value)) vectors.set(value, widen(value));
    return vectors.get(value) as Value;
  };

  for (const { inst, address } of memory.accesses) {
    const [pointer, options] = [main.valueOf(address) as Value, { align: inst.alignment }];
    if (inst instanceof LoadInst) vectors.set(inst, body.load(wide(inst.type), pointer, options));
    else body.store(vectorOf(inst.valueOperand), pointer, options);
  }
  for (const [i, { phi, update }] of sums.entries()) {
    main.setNext(partialSums[i], vectorOf(update));
    main.resume(phi, middle.add(main.initialValue(phi), middle.reduce("add", vectorOf(update))));
  }
}

/** One plan: run-time checks, a vector loop, and the original loop for what is left. */
function vectorize(facts: Facts, lanes: number): string | undefined {
  const { loop, counted, memory } = facts;
  const noOverlap = memory.checksFor(lanes);
  if (noOverlap === null) return "a dependence forbids so many lanes";
  const conditions = [...counted.assumptions, ...memory.assumptions, ...noOverlap];
  const stage = { step: lanes, build: (main: passes.MainLoop) => buildBody(facts, lanes, main) };
  const split = passes.splitLoop(loop, stage, { count: counted.count, conditions });
  if (typeof split === "string") return split;
  for (const each of [...split.mains, loop]) passes.setLoopProperty(each, "llvm.loop.isvectorized", 1);
  return undefined;
}

export default passes.definePass({
  name: "my-vectorize",
  runOnFunction(fn, pass) {
    for (const loop of passes.simplifyLoops(fn)) {
      const facts = analyze(loop, passes.scalarEvolution(fn));
      if (typeof facts === "string") {
        pass.remark(`${loop.header.ref} stays scalar: ${facts}`);
        continue;
      }
      const plans = [4, 8, 16, 32].map((lanes) => ({ name: `${lanes} lanes`, run: () => vectorize(facts, lanes) }));
      pass.bestOf(`vectorize ${loop.header.ref}`, plans);
    }
  },
});
