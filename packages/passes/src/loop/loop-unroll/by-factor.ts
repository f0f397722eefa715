// Puts a main loop in front of a loop, which stays as the remainder:
//
//   preheader:  rounds = (iterations that are sure to run) / factor;  if rounds == 0 goto resume
//   main:       `factor` copies of the body without the exit test, `rounds` times
//   middle:     if the test is in the latch, the last copy's, which may leave the loop
//   resume:     the original loop, from where the main one stopped
//
// The count may be too low, for instance if the counter wraps, since the remainder runs whatever is left.

import {
  BasicBlock,
  BranchInst,
  ConstantInt,
  type Instruction,
  IntPredicate,
  type IRBuilder,
  type IRFunction,
  MDNode,
  MDString,
  replaceTerminator,
  type Value,
  ValueAsMetadata,
} from "sandbox-ir";
import { type ExitTest, exitTest, isGuaranteedNotPoison, type Loop } from "#analysis";
import {
  builderBefore,
  copyIterations,
  leadTo,
  makeLoopId,
  nameOfProperty,
  propertiesOf,
  wrapped,
} from "../../utils/index.js";

export interface Counted {
  readonly exiting: BasicBlock;
  readonly test: ExitTest;
}

/** An exit whose counter moves towards its bound, preferably in the latch. */
export function countedExit(loop: Loop, factor: number): Counted | null {
  for (const exiting of loop.exitingBlocks.reverse()) {
    const test = exitTest(loop, exiting);
    if (test === null || factor >= 2 ** (test.bound.type.scalarSizeInBits - 1)) continue;
    const { predicate, induction } = test;
    if (predicate === "ne" || (induction.step > 0n ? IntPredicate.isLess : IntPredicate.isGreater)(predicate))
      return { exiting, test };
  }
  return null;
}

/** How many times in a row the test is sure to let the loop go on. */
function passesOf(b: IRBuilder, { predicate, induction, testsNext, compare }: ExitTest, start: Value): Value {
  const { step, phi, next } = induction;
  const { type } = phi;
  // The loop might have ended, by a call or another exit, before it branched on poison.
  const defined = (value: Value): Value => (isGuaranteedNotPoison(value) ? value : b.freeze(value));
  const bound = defined(compare.lhs === phi || compare.lhs === next ? compare.rhs : compare.lhs);
  const first = testsNext ? b.add(defined(start), wrapped(type, step)) : defined(start);
  const distance = step > 0n ? b.sub(bound, first) : b.sub(first, bound);
  const stride = wrapped(type, step > 0n ? step : -step);
  if (predicate === "ne") return b.udiv(distance, stride);
  const span = IntPredicate.isNonStrict(predicate) ? distance : b.sub(distance, 1);
  return b.select(b.icmp(predicate, first, bound), b.add(b.udiv(span, stride), 1), 0);
}

/** Gives a latch a loop id like `original`, which says how often the loop runs and not to unroll it again. */
function mark(branch: Instruction, original: MDNode | null, disable: string, estimate: number): void {
  const { context } = branch;
  const count = ValueAsMetadata.get(ConstantInt.get(context.i32, Math.min(2 ** 31 - 1, Math.max(1, estimate))));
  const kept = propertiesOf(original).filter((each) => !/^llvm\.loop\.(unroll\.|estimated)/.test(nameOfProperty(each)));
  const added = [
    MDNode.get(context, [MDString.get(context, `llvm.loop.unroll.${disable}`)]),
    MDNode.get(context, [MDString.get(context, "llvm.loop.estimated_trip_count"), count]),
  ];
  branch.setMetadata("llvm.loop", makeLoopId(context, [...kept, ...added]));
}

/** Unrolls a closed loop that is expected to run `estimate` times. Returns the main loop's blocks, the header first. */
export function unrollByFactor(
  loop: Loop,
  preheader: BasicBlock,
  { exiting, test }: Counted,
  factor: number,
  estimate: number,
): BasicBlock[] {
  const { header } = loop;
  const latch = loop.latch as BasicBlock;
  const { phis } = header;
  const { phi: counter, step } = test.induction;
  const initial = phis.map((phi) => phi.getIncomingValueForBlock(preheader) as Value);
  const start = initial[phis.indexOf(counter)];
  const block = (suffix: string): BasicBlock =>
    BasicBlock.create(header.parent as IRFunction, { before: header, name: header.name && `${header.name}.${suffix}` });
  const outside = exiting.successors.find((each) => !loop.contains(each)) as BasicBlock;

  const entry = preheader.terminator as Instruction;
  const b = builderBefore(entry);
  const passes = passesOf(b, test, start);
  // An iteration is complete once it reaches the latch, whatever the test there says.
  const rounds = b.udiv(exiting === latch ? b.add(passes, 1) : passes, factor, "rounds");

  const main = block("unrolled");
  b.setPosition({ atEnd: main });
  const left = b.phi(counter.type, [[rounds, preheader]], "rounds.left");
  const carried = phis.map((phi, i) => b.phi(phi.type, [[initial[i], preheader]], phi.name && `${phi.name}.unrolled`));
  const iterations = copyIterations(loop, factor, carried);
  const last = iterations[factor - 1];
  b.br(iterations[0].header);

  const [again, middle, resume] = ["again", "middle", "resume"].map(block);
  leadTo(last, again);
  b.setPosition({ atEnd: again });
  b.setDebugLoc(latch.terminator?.debugLoc ?? null);
  const fewer = b.sub(left, 1, "rounds.next");
  left.addIncoming(fewer, again);
  for (const [i, phi] of carried.entries()) phi.addIncoming(last.carried[i], again);
  const original = latch.terminator?.getMetadata("llvm.loop") ?? null;
  mark(b.condBr(b.icmp("ne", fewer, 0), main, middle), original, "disable", Math.floor(estimate / factor));
  mark(latch.terminator as Instruction, original, "runtime.disable", estimate % factor);

  // With constants the counter's value after the main loop is known, and so is the remainder's trip count.
  const isKnown = start instanceof ConstantInt && rounds instanceof ConstantInt;
  const reached = isKnown ? start.zextValue + rounds.zextValue * BigInt(factor) * step : null;
  const resumed = last.carried.map((value, i) =>
    reached !== null && phis[i] === counter ? wrapped(counter.type, reached) : value,
  );

  b.setPosition({ atEnd: middle });
  if (exiting === latch) {
    const tested = test.testsNext ? test.induction.next : counter;
    const final =
      reached === null ? last.copyOf<Value>(tested) : wrapped(counter.type, reached - (test.testsNext ? 0n : step));
    const bound = test.compare.lhs === tested ? test.compare.rhs : test.compare.lhs;
    b.condBr(b.icmp(test.predicate, final, bound), resume, outside);
    for (const phi of outside.phis) phi.addIncoming(phi.getIncomingValueForBlock(last.latch) as Value, middle);
  } else b.br(resume);

  for (const { copyOf } of iterations) {
    const branch = copyOf(exiting).terminator as BranchInst;
    replaceTerminator(branch, BranchInst.create(branch.successors[branch.successors[0] === outside ? 1 : 0]));
  }

  b.setPosition({ atEnd: resume });
  for (const [i, phi] of phis.entries()) {
    const merged = b.phi(
      phi.type,
      [
        [initial[i], preheader],
        [resumed[i], middle],
      ],
      phi.name && `${phi.name}.resume`,
    );
    const index = phi.getBasicBlockIndex(preheader);
    phi.setIncomingValue(index, merged);
    phi.setIncomingBlock(index, resume);
  }
  b.br(header);

  const guard = builderBefore(entry);
  guard.condBr(guard.icmp("ne", rounds, 0), main, resume);
  entry.eraseFromParent();
  return [main, ...iterations.flatMap(({ blocks }) => blocks), again];
}
