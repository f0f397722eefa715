// Turns all that scalar evolution claims about a module into assertions, and runs them in the interpreter.
// Each loop gets a plain counter of its own, so that no claim is compared only with itself.

import {
  type BasicBlock,
  BranchInst,
  ConstantInt,
  type InsertPosition,
  type Instruction,
  IntegerType,
  IRBuilder,
  type IRFunction,
  type Module,
  PHINode,
  parseModule,
  SwitchInst,
  type Value,
  verifyModule,
} from "sandbox-ir";
import { interpret, type Outcome } from "sandbox-ir/check";
import {
  type Condition,
  dominates,
  dominatorTree,
  type Expression,
  formatCondition,
  type Loop,
  loopInfo,
  type Recurrence,
  type ScalarEvolution,
  scalarEvolution,
} from "sandbox-ir/passes";

const MAX_CLAIMS = 100_000;

/** Prints `@n` when claim n is first tested, and `!n` when it first fails. */
const RUNTIME = `
@claim.states = global [${2 * MAX_CLAIMS} x i8] zeroinitializer
@claim.format = constant [7 x i8] c"\\0A%c%d\\0A\\00"
define void @claim.test(i1 %holds, i32 %number) {
  %index = select i1 %holds, i32 0, i32 ${MAX_CLAIMS}
  %state = getelementptr i8, ptr @claim.states, i32 %index
  %own = getelementptr i8, ptr %state, i32 %number
  %seen = load i1, ptr %own
  br i1 %seen, label %done, label %print
print:
  store i1 true, ptr %own
  %mark = select i1 %holds, i32 64, i32 33
  %printed = call i32 (ptr, ...) @printf(ptr @claim.format, i32 %mark, i32 %number)
  br label %done
done:
  ret void
}`;

export type ClaimKind = "count" | "bound" | "value" | "recurrence" | "no-wrap" | "exit value" | "range" | "guard";

export interface Tested {
  /** The kind of each claim that the run reached. */
  readonly reached: ClaimKind[];
  readonly wrong: string[];
}

interface Claim {
  readonly kind: ClaimKind;
  readonly text: string;
  readonly at: InsertPosition;
  /** The claim says nothing where this is poison, or where its assumptions fail. */
  readonly subject?: Value;
  readonly assumptions?: readonly Condition[];
  readonly build: (b: IRBuilder) => Value;
}

/** The claims about one loop. They are all collected before the first edit. */
class LoopClaims {
  readonly claims: Claim[] = [];
  readonly place: string;
  private readonly evolution: ScalarEvolution;
  private readonly entry: InsertPosition;
  private readonly top: InsertPosition;
  private readonly wide: IntegerType;
  private counter: Value | null = null;

  constructor(private readonly loop: Loop) {
    const fn = loop.header.parent as IRFunction;
    this.place = `${fn.ref}, ${loop.header.ref}`;
    this.evolution = scalarEvolution(fn);
    this.entry = { before: dominatorTree(fn).idom(loop.header)?.terminator as Instruction };
    this.top = { before: loop.header.firstInsertionPoint as Instruction };
    this.wide = IntegerType.get(fn.context, 256);
    this.addCounts();
    for (const inst of loop.blocks.flatMap((block) => block.instructions)) {
      if ((inst.type.isInteger || inst.type.isPointer) && !inst.isTerminator) this.addValue(inst);
    }
    for (const guard of this.evolution.guards(loop)) {
      const build = (b: IRBuilder): Value => this.evolution.expandConditions([guard], b.position);
      this.claims.push({ kind: "guard", text: formatCondition(guard), at: this.top, build });
    }
  }

  insert(assert: (b: IRBuilder, holds: Value, claim: Claim) => void): void {
    const { loop, wide } = this;
    const counter = new IRBuilder({ atStart: loop.header }).phi(wide);
    const next = new IRBuilder(this.top).add(counter, 1);
    for (const block of loop.header.predecessors)
      counter.addIncoming(loop.contains(block) ? next : ConstantInt.get(wide, 0), block);
    this.counter = counter;
    for (const claim of this.claims) {
      const b = new IRBuilder(claim.at, { fold: false });
      // The interpreter freezes poison to 0, so a claim whose expansion is poison fails.
      let holds = b.freeze(claim.build(b));
      if (claim.subject) holds = b.or(holds, b.not(b.freeze(b.icmp("eq", claim.subject, claim.subject))));
      if (claim.assumptions?.length)
        holds = b.or(holds, b.not(this.evolution.expandConditions(claim.assumptions, this.entry)));
      assert(b, holds, claim);
    }
  }

  private get iteration(): Value {
    return this.counter as Value;
  }

  private onEntry(expression: Expression): Value {
    return this.evolution.expand(expression, this.entry);
  }

  private addCounts(): void {
    const { evolution, loop, wide } = this;
    const compare = (b: IRBuilder, predicate: "eq" | "ule", count: Expression): Value =>
      b.icmp(predicate, this.iteration, b.zext(this.onEntry(count), wide));
    const [symbolic, max] = [evolution.symbolicMaxBackedgeTakenCount(loop), evolution.maxBackedgeTakenCount(loop)];
    if (symbolic !== null && max !== null) {
      const build = (b: IRBuilder): Value => b.and(compare(b, "ule", symbolic), b.icmp("ule", this.iteration, max));
      this.claims.push({ kind: "bound", text: `at most ${symbolic} and ${max} backedges`, at: this.top, build });
    }
    const assumed = evolution.assumedBackedgeTakenCount(loop);
    for (const exiting of loop.exitingBlocks) {
      const [exact, own] = [evolution.backedgeTakenCount(loop), evolution.exitCount(loop, exiting)];
      if (exact !== null)
        this.atExit(exiting, { kind: "count", text: `${exact} backedges`, build: (b) => compare(b, "eq", exact) });
      if (own !== null)
        this.atExit(exiting, { kind: "count", text: `${own} at ${exiting.ref}`, build: (b) => compare(b, "eq", own) });
      if (exact !== null || assumed === null) continue;
      const { count, assumptions } = assumed;
      const text = `${count} backedges if ${assumptions.map(formatCondition).join(", ")}`;
      this.atExit(exiting, { kind: "count", text, assumptions, build: (b) => compare(b, "eq", count) });
    }
  }

  private atExit(exiting: BasicBlock, claim: Omit<Claim, "at">): void {
    const { terminator } = exiting;
    if (!(terminator instanceof BranchInst || terminator instanceof SwitchInst)) return;
    const stays = (b: IRBuilder): Value => {
      const isInside = (block: BasicBlock): Value => ConstantInt.get(block.context.i1, this.loop.contains(block));
      if (terminator instanceof BranchInst)
        return b.icmp("eq", terminator.condition as Value, isInside(exiting.successors[0]));
      const choose = (others: Value, { value, dest }: { value: Value; dest: BasicBlock }): Value =>
        b.select(b.icmp("eq", terminator.condition, value), isInside(dest), others);
      return terminator.cases.reduce(choose, isInside(terminator.defaultDest));
    };
    this.claims.push({ ...claim, at: { before: terminator }, build: (b) => b.select(stays(b), true, claim.build(b)) });
  }

  private addValue(subject: Instruction): void {
    const { evolution, loop } = this;
    const block = subject.parent as BasicBlock;
    const expression = evolution.of(subject);
    const at = { before: (subject instanceof PHINode ? block.firstInsertionPoint : subject.next) as Instruction };
    const add = (kind: ClaimKind, text: string, build: Claim["build"], assumptions?: readonly Condition[]): void => {
      this.claims.push({ kind, text: `${subject.ref} ${text}`, at, subject, assumptions, build });
    };
    const assumed = evolution.assumedRecurrence(subject, loop, { unitStride: subject.id % 2 === 0 });
    if (assumed !== null && (assumed.step.constant !== 0n || assumed.assumptions.length > 0)) {
      const text = `is {${assumed.start},+,${assumed.step}} if ${assumed.assumptions.map(formatCondition).join(", ")}`;
      add("recurrence", text, (b) => b.icmp("eq", subject, this.evaluate(b, assumed)), assumed.assumptions);
    }
    if (loopInfo(block.parent as IRFunction).loopFor(block) !== loop || expression.values.includes(subject)) return;
    add("value", `is ${expression}`, (b) => b.icmp("eq", subject, evolution.expand(expression, b.position)));
    for (const signed of subject.type.isInteger ? [false, true] : []) {
      const { min, max } = evolution.range(expression, { signed, at: block });
      const build = (b: IRBuilder): Value =>
        b.icmp("ule", b.sub(b.intCast(subject, this.wide, signed), min), max - min);
      if (max - min + 1n < 2n ** BigInt(expression.width)) add("range", `is from ${min} to ${max}`, build);
    }
    const recurrence = expression.recurrenceIn(loop);
    for (const flag of recurrence === null ? [] : expression.flags) {
      const build = (b: IRBuilder): Value =>
        this.doesNotWrap(b, recurrence as Recurrence, flag === "nsw", flag !== "nuw");
      this.claims.push({ kind: "no-wrap", text: `${subject.ref} is ${expression}: ${flag}`, at: this.top, build });
    }
    const last = evolution.exitValue(subject, loop);
    for (const exiting of last === null ? [] : loop.exitingBlocks) {
      if (!dominates(subject, exiting.terminator as Instruction)) continue;
      const build = (b: IRBuilder): Value => b.icmp("eq", subject, this.onEntry(last as Expression));
      this.atExit(exiting, { kind: "exit value", text: `${subject.ref} ends as ${last}`, subject, build });
    }
  }

  private evaluate(b: IRBuilder, { start, step }: Recurrence): Value {
    const moved = b.mul(b.trunc(this.iteration, step.type), this.onEntry(step));
    return start.type.isPointer ? b.gep(b.context.i8, this.onEntry(start), [moved]) : b.add(this.onEntry(start), moved);
  }

  private doesNotWrap(b: IRBuilder, { start, step }: Recurrence, signed: boolean, stepIsSigned: boolean): Value {
    const first = b.intCast(this.onEntry(start.cast(step.type)), this.wide, signed);
    const exact = b.add(first, b.mul(this.iteration, b.intCast(this.onEntry(step), this.wide, stepIsSigned)));
    return b.icmp("eq", exact, b.intCast(b.trunc(exact, step.type), this.wide, signed));
  }
}

/** A few csmith programs have undefined behaviour of their own, which is no fault of what was expanded in them. */
export function faultOf(outcome: Outcome | null): string | null {
  return outcome?.kind === "undefined-behavior" || outcome?.kind === "trapped" ? outcome.reason : null;
}

/** Most loops of a csmith program never run, and asserting in them would only take time. */
function loopsThatRun(loops: readonly Loop[], test: IRFunction, maxSteps: number): Loop[] {
  const { context, parent } = test;
  context.save();
  for (const [i, { header }] of loops.entries())
    new IRBuilder({ before: header.firstInsertionPoint as Instruction }).call(test, [true, i]);
  const { output } = interpret(parent?.getFunction("main") as IRFunction, [], { maxSteps: maxSteps / 4 });
  context.revert();
  const marks = new Set(output.split("\n"));
  return loops.filter((_, i) => marks.has(`@${i}`));
}

/** The module has a `@main`. `prepare` may transform it first. */
export function testEvolution(text: string, maxSteps: number, prepare: (module: Module) => void = () => {}): Tested {
  const module = parseModule(`${text}${text.includes("@printf(") ? "" : "declare i32 @printf(ptr, ...)"}${RUNTIME}`);
  prepare(module);
  const test = module.getFunction("claim.test") as IRFunction;
  // The loop that hashes the arrays of `randomLoops` is always the same, and would take most of the time.
  const loops = module.functions.flatMap((fn) => (fn.isDeclaration || fn.name === "report" ? [] : loopInfo(fn).loops));
  const claims: Claim[] = [];
  for (const each of loopsThatRun(loops, test, maxSteps).map((loop) => new LoopClaims(loop))) {
    each.insert((b, holds, claim) => {
      b.call(test, [holds, claims.push({ ...claim, text: `${each.place}: ${claim.text}` }) - 1]);
    });
  }
  const outcome = interpret(module.getFunction("main") as IRFunction, [], { maxSteps });
  const marked = (pattern: RegExp): Claim[] =>
    [...outcome.output.matchAll(pattern)].map(([, number]) => claims[Number(number)]);
  const wrong = [
    ...marked(/^!(\d+)$/gm).map(({ text }) => text),
    ...verifyModule(module).map(({ message }) => message),
  ];
  const fault = faultOf(outcome);
  if (fault !== null) {
    const plain = parseModule(text);
    prepare(plain);
    if (fault !== faultOf(interpret(plain.getFunction("main") as IRFunction, [], { maxSteps }))) wrong.push(fault);
  }
  return { reached: marked(/^@(\d+)$/gm).map(({ kind }) => kind), wrong };
}
