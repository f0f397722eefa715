// Undoes unrolling by hand. If a body is k copies of one piece, each a k-th of an iteration further on,
// the first copy alone can run k times as often.

import {
  BranchInst,
  ConstantInt,
  eraseTogether,
  type Instruction,
  type IRFunction,
  LoadInst,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { type Expression, estimatedTripCount, type Recurrence, scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { killDebugValue } from "../debug-info.js";
import { areSameOperation, isDeterministic } from "../expressions.js";
import { recurrenceAfter } from "./main-loop.js";
import { removeLoopProperties, setEstimatedTripCount } from "./metadata.js";
import { behindChecks, dependencesOf, type LoopRewrite, rewriteObstacle } from "./rewrite.js";
import type { SimpleLoop } from "./simple-loop.js";

/** Where an instruction will run: in which copy, and as which instruction of the first. */
interface Place {
  readonly copy: number;
  readonly as: Instruction;
}

const runsBefore = (a: Place, b: Place): boolean => (a.copy === b.copy ? a.as.comesBefore(b.as) : a.copy < b.copy);

/** How the copies in a body correspond. */
class Copies {
  /** For each instruction of the first copy, its twin in every copy. */
  readonly twins = new Map<Instruction, Instruction[]>();
  /** The counters and addresses of the first copy, with the step that they will have. */
  readonly linear = new Map<Value, Recurrence>();

  constructor(
    private readonly loop: SimpleLoop,
    readonly count: number,
  ) {}

  /** Whether `other` is to copy number `n` what `first` is to the first copy. */
  match(first: Value, other: Value, n: number): boolean {
    const { loop } = this;
    if (loop.isInvariant(first) || loop.isInvariant(other)) return first === other;
    const evolution = scalarEvolution(loop.header.parent as IRFunction);
    const [a, b] = [first, other].map((value) => evolution.recurrence(value, loop.snapshot));
    if (a !== null) return b !== null && this.matchLinear(first, a, b, n);

    const [inst, twin] = [first, other] as Instruction[];
    const known = this.twins.get(inst) ?? [inst];
    this.twins.set(inst, known);
    if (known[n] !== undefined) return known[n] === twin;
    known[n] = twin;
    if (inst.opcode === "phi" || !areSameOperation(inst, twin)) return false;
    return inst.operands.every((operand, i) => this.match(operand, twin.getOperand(i), n));
  }

  private matchLinear(first: Value, a: Recurrence, b: Recurrence, n: number): boolean {
    const [step, count] = [a.step.constant, BigInt(this.count)];
    if (step === null || step % count !== 0n || !a.step.equals(b.step)) return false;
    const shorter = a.step.times(0).plus(step / count);
    this.linear.set(first, { start: a.start, step: shorter });
    return a.start.plus(shorter.times(n)).equals(b.start);
  }
}

/** The stores of each copy are taken to be next to each other. */
function findCopies(loop: SimpleLoop, stores: readonly StoreInst[]): Copies | null {
  for (let each = 1; 2 * each <= stores.length; each++) {
    if (stores.length % each !== 0) continue;
    const copies = new Copies(loop, stores.length / each);
    const matches = (store: StoreInst, i: number): boolean =>
      copies.match(stores[i % each], store, Math.floor(i / each));
    if (stores.every((store, i) => i < each || matches(store, i))) return copies;
  }
  return null;
}

/** Makes the first copy promise no more than all of them did. */
function keepCommonPromises(inst: Instruction, twins: readonly Instruction[]): void {
  for (const twin of twins) {
    inst.intersectFlags(twin);
    if (inst instanceof LoadInst || inst instanceof StoreInst)
      inst.setAlignment(Math.min(inst.alignment, (twin as LoadInst).alignment));
    for (const { kind, node } of inst.metadata)
      if (kind !== "dbg" && twin.getMetadata(kind) !== node) inst.setMetadata(kind, null);
  }
}

function reroll(loop: SimpleLoop, copies: Copies, backedges: Expression, estimate: number): void {
  const { header, preheader } = loop;
  const old = header.instructions.slice(0, -1);
  const expander = scalarEvolution(header.parent as IRFunction).expanderAt({
    before: preheader.terminator as Instruction,
  });
  const { context } = header;
  // A store moves on in every iteration, so their number fits in 64 bits.
  const end = expander.expand(backedges.cast(context.i64).plus(1).times(copies.count));

  const b = builderBefore(header.firstNonPhi as Instruction);
  const index = b.phi(context.i64, [[ConstantInt.get(context.i64, 0), preheader]], "index");
  const replacements = new Map<Value, Value>();
  const expand = (invariant: Expression): Value => expander.expand(invariant);
  for (const [value, recurrence] of copies.linear)
    replacements.set(value, recurrenceAfter(b, recurrence, index, expand));
  for (const [inst, twins] of copies.twins) {
    keepCommonPromises(inst, twins);
    for (const use of inst.operandUses) use.set(replacements.get(use.value) ?? use.value);
  }

  const branch = header.terminator as BranchInst;
  b.setPosition({ before: branch });
  const next = b.add(index, 1, { name: "index.next", flags: ["nuw"] });
  index.addIncoming(next, header);
  branch.setCondition(b.icmp(branch.successors[0] === header ? "ne" : "eq", next, end));
  // An instruction now stands for all its twins, so a variable that named one of them would show the others too.
  for (const inst of copies.twins.keys()) for (const record of inst.debugUsers) killDebugValue(record);
  eraseTogether(old.filter((inst) => !copies.twins.has(inst)));
  // The copies of one iteration may depend on each other, and are now different iterations.
  removeLoopProperties(loop, "llvm.loop.parallel_accesses");
  setEstimatedTripCount(loop, estimate * copies.count);
}

/** Plans to reroll a loop of one block that leaves only stores behind. Returns the reason if it cannot. */
export function planRerolling(loop: SimpleLoop): LoopRewrite | string {
  const { header } = loop;
  const stores = header.instructions.filter((inst) => inst instanceof StoreInst);
  if (loop.blocks.length > 1 || !(header.terminator instanceof BranchInst)) return "it has several blocks, or a switch";
  if (stores.length < 2 || loop.liveOuts.length > 0) return "it has fewer than two stores, or a live-out";
  const reason = rewriteObstacle(loop);
  if (reason !== null) return reason;
  const copies = findCopies(loop, stores);
  const moves = (store: StoreInst): boolean => (copies?.linear.get(store.pointerOperand)?.step.constant ?? 0n) !== 0n;
  if (copies === null || !stores.some(moves)) return "its body is not several copies of one piece";

  const places = new Map<Instruction, Place[]>();
  for (const [as, twins] of copies.twins) {
    for (const [copy, twin] of twins.entries()) places.set(twin, [...(places.get(twin) ?? []), { copy, as }]);
  }
  if ([...places].some(([inst, { length }]) => length > 1 && !isDeterministic(inst)))
    return "its copies share a value that could differ if it were computed again";

  const { snapshot } = loop;
  const counted = scalarEvolution(header.parent as IRFunction).assumedBackedgeTakenCount(snapshot);
  const found = dependencesOf(loop);
  if (counted === null || counted.count.width > 64) return "its trip count is unknown";
  if (typeof found === "string") return found;
  const crossed = found.all.filter(({ source, sink, minDistance }) => {
    const [from, to] = [places.get(source.inst) ?? [], places.get(sink.inst) ?? []];
    return minDistance === 0n && from.some((early) => to.some((late) => runsBefore(late, early)));
  });
  const checks = found.checksToSeparate(crossed);
  if (checks === null) return "its accesses would pass each other";

  const estimate = estimatedTripCount(snapshot);
  return () =>
    behindChecks(loop, [...counted.assumptions, ...found.assumptions, ...checks], () => {
      reroll(loop, copies, counted.count, estimate);
      return [loop];
    });
}
