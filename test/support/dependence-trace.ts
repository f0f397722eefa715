// Compares what `dependences` claims with the accesses that a program really makes, step by step in the interpreter.

import {
  type BasicBlock,
  ConstantInt,
  type Instruction,
  type IRFunction,
  MemoryAccessInst,
  parseModule,
  type Value,
} from "sandbox-ir";
import { Interpreter, interpret, type Pointer } from "sandbox-ir/check";
import {
  type Condition,
  type Dependence,
  type Dependences,
  dependences,
  dominatorTree,
  type Loop,
  type LoopAccess,
  loopInfo,
  scalarEvolution,
} from "sandbox-ir/passes";
import { faultOf } from "./evolution-assertions.js";

const LANES = [2, 4, 16];
/** Only the first accesses of each run of a loop are compared, since every pair is. */
const MAX_EVENTS = 300;

export interface Traced {
  readonly tally: Record<"runs" | "overlaps" | "strides" | "checksPassed" | "checksFailed", number>;
  readonly wrong: string[];
}

interface Event {
  readonly access: LoopAccess;
  readonly address: bigint;
  /** For each loop around the access, from the outside in. */
  readonly iterations: readonly number[];
}

/** What is claimed of one loop, with the run-time tests expanded ahead of it. */
interface Claims {
  readonly loop: Loop;
  readonly found: Dependences;
  readonly assumed: Value;
  readonly strides: ReadonlyMap<LoopAccess, Value | null>;
  readonly laneChecks: readonly (Value | null)[];
  readonly separable: readonly Dependence[];
  readonly separated: Value | null;
}

function claimsOf(fn: IRFunction): Claims[] {
  const all = loopInfo(fn).loops.flatMap((loop) =>
    [dependences(loop), dependences(loop, { assume: true, unitStrides: true })].map((found) => ({ loop, found })),
  );
  const evolution = scalarEvolution(fn);
  return all.map(({ loop, found }) => {
    const at = { before: dominatorTree(fn).idom(loop.header)?.terminator as Instruction };
    const test = (conditions: readonly Condition[] | null): Value | null =>
      conditions && evolution.expandConditions(conditions, at);
    const separable = found.all.filter((dependence) => found.checksToSeparate([dependence]) !== null);
    return {
      loop,
      found,
      assumed: test(found.assumptions) as Value,
      strides: new Map(found.accesses.map((access) => [access, access.stride && evolution.expand(access.stride, at)])),
      laneChecks: LANES.map((lanes) => test(found.checksFor(lanes))),
      separable,
      separated: test(found.checksToSeparate(separable)),
    };
  });
}

function describes(
  { source, sink, directions, distances, minDistance }: Dependence,
  first: Event,
  second: Event,
): boolean {
  if (source !== first.access || sink !== second.access) return false;
  const gaps = directions.map((_, level) => second.iterations[level] - first.iterations[level]);
  const agrees = (gap: number, level: number): boolean =>
    ["*", gap > 0 ? "<" : gap < 0 ? ">" : "="].includes(directions[level]) &&
    (distances[level] ?? BigInt(gap)) === BigInt(gap);
  return gaps.every(agrees) && gaps[0] >= minDistance;
}

/** One run of a loop, from its entry to its exit. */
class Run {
  readonly events: Event[] = [];
  private readonly safeLanes: number;
  private readonly separated: readonly Dependence[];
  private readonly strides: ReadonlyMap<LoopAccess, bigint | null>;

  constructor(
    readonly claims: Claims,
    read: (value: Value) => bigint,
    private readonly traced: Traced,
  ) {
    const passes = (check: Value | null): boolean => {
      if (check?.kind === "instruction") traced.tally[read(check) === 1n ? "checksPassed" : "checksFailed"]++;
      return check !== null && read(check) === 1n;
    };
    this.safeLanes = Math.max(claims.found.maxSafeLanes, ...LANES.filter((_, i) => passes(claims.laneChecks[i])));
    this.separated = passes(claims.separated) ? claims.separable : [];
    this.strides = new Map([...claims.strides].map(([access, stride]) => [access, stride && read(stride)]));
    traced.tally.runs++;
  }

  add(second: Event): void {
    for (const first of this.events) this.compare(first, second);
    this.events.push(second);
  }

  private compare(first: Event, second: Event): void {
    const { loop, found } = this.claims;
    const [a, b] = [first.access, second.access];
    const fail = (what: string): void => {
      this.traced.wrong.push(
        `${loop.header.parent?.ref}, ${loop.header.ref}: ${what}: ${a.inst} in ${first.iterations}, ${b.inst} in ${second.iterations}`,
      );
    };
    const gap = second.iterations[0] - first.iterations[0];
    const stride = a === b && gap === 1 ? (this.strides.get(a) ?? null) : null;
    if (stride !== null && first.iterations.every((n, level) => level === 0 || n === second.iterations[level])) {
      this.traced.tally.strides++;
      if (BigInt.asUintN(64, second.address - first.address) !== stride) fail(`the stride is not ${a.stride}`);
    }
    if (
      (!a.isWrite && !b.isWrite) ||
      first.address >= second.address + BigInt(b.size) ||
      second.address >= first.address + BigInt(a.size)
    )
      return;
    this.traced.tally.overlaps++;
    const dependence = found.all.find((each) => describes(each, first, second));
    if (dependence === undefined) {
      fail("a dependence is missing");
      return;
    }
    if (this.separated.includes(dependence)) fail("a range check passed");
    const inner = dependence.directions
      .map((_, level) => second.iterations[level] - first.iterations[level])
      .find((n, level) => level > 0 && n !== 0);
    const keepsOrder = inner === undefined ? found.accesses.indexOf(a) < found.accesses.indexOf(b) : inner > 0;
    if (gap > 0 && gap < this.safeLanes && !keepsOrder) fail(`${this.safeLanes} lanes are not safe`);
  }
}

/** Runs `@main`, and watches the loops of the functions that `watches` accepts, whose loops must call none of the others. */
export function traceDependences(text: string, maxSteps: number, watches: (fn: IRFunction) => boolean): Traced {
  const module = parseModule(text);
  const traced: Traced = { tally: { runs: 0, overlaps: 0, strides: 0, checksPassed: 0, checksFailed: 0 }, wrong: [] };
  const watched = new Map(
    module.functions.filter((fn) => !fn.isDeclaration && watches(fn)).map((fn) => [fn, claimsOf(fn)]),
  );
  const machine = new Interpreter(module.getFunction("main") as IRFunction, [], { maxSteps });
  const read = (value: Value): bigint =>
    value instanceof ConstantInt ? value.zextValue : (machine.read(value)?.value as bigint);
  const iterations = new Map<Loop, number>();
  let runs: Run[] = [];
  let from: BasicBlock | null = null;
  for (let inst = machine.next; inst !== null; machine.step(), inst = machine.next) {
    const claims = watched.get(inst.function as IRFunction);
    if (claims === undefined) continue;
    const block = inst.parent as BasicBlock;
    const innermost = loopInfo(inst.function as IRFunction).loopFor(block);
    if (from !== null) runs = runs.filter((run) => run.claims.loop.contains(block));
    if (from !== null && innermost?.header === block) {
      const isEntry = !innermost.contains(from);
      iterations.set(innermost, isEntry ? 0 : (iterations.get(innermost) as number) + 1);
      for (const each of claims)
        if (isEntry && each.loop === innermost && read(each.assumed) === 1n) runs.push(new Run(each, read, traced));
    }
    from = inst.isTerminator ? block : null;
    if (!(inst instanceof MemoryAccessInst)) continue;
    const pointer = machine.read(inst.pointerOperand)?.value as Pointer | undefined;
    for (const run of runs) {
      const access = run.claims.found.accessOf(inst);
      if (access === null || pointer?.address === undefined || run.events.length === MAX_EVENTS) continue;
      const around: number[] = [];
      for (let loop = innermost; loop !== null && run.claims.loop.contains(loop); loop = loop.parent)
        around.unshift(iterations.get(loop) as number);
      run.add({ access, address: pointer.address, iterations: around });
    }
  }
  const fault = faultOf(machine.outcome);
  const ownFault = (): string | null =>
    faultOf(interpret(parseModule(text).getFunction("main") as IRFunction, [], { maxSteps }));
  if (fault !== null && fault !== ownFault()) traced.wrong.push(fault);
  return traced;
}
