// The search. Each plan for a loop is emitted as real IR, priced and stashed, and so is each preparing move
// together with the best plans for what it leaves. The cheapest is applied again, or the loop stays scalar.

import type { Instruction, IRFunction } from "sandbox-ir";
import { type Candidate, definePass, type FunctionPass, type PassContext } from "../../manager/pass.js";
import { type SimpleLoop, simplifyLoop, simplifyLoops } from "../../utils/index.js";
import { emitPlan, nameOfPlan, type VectorPlan } from "./emit.js";
import { hasHintsInside, hintsOf, isVectorized } from "./hints.js";
import { judgeLoop, type LegalLoop } from "./legality.js";
import type { LoopMove, Preparation } from "./move.js";
import { LOOP_OPTIONS, type LoopVectorizeOptions } from "./options.js";
import { type LoopVectorizerParts, STANDARD_LOOP_PARTS } from "./parts.js";
import { LoopRefusal, orRefusal } from "./refusal.js";

/** The most preparing moves in one plan. */
const MAX_MOVES = 2;
/** A plan must save this share of the scalar cost. One that wins by less loses as often on a real machine. */
const MARGIN = 0.1;

/** Makes a loop vectorizer. The parts that are not given are those of `loop-vectorize`. */
export function createLoopVectorizer({
  name = "loop-vectorize",
  ...parts
}: Partial<LoopVectorizerParts> & { name?: string } = {}): FunctionPass<LoopVectorizeOptions> {
  return definePass({
    name,
    description: "Tries vector plans for each loop, also after preparing moves, and keeps the cheapest",
    options: LOOP_OPTIONS,
    runOnFunction(fn, pass) {
      const search = new LoopSearch(pass, { ...STANDARD_LOOP_PARTS, ...parts });
      // The canonical form is only worth keeping along with some vector code.
      fn.context.transaction((tx) => {
        const outermost = simplifyLoops(fn).filter((loop) => loop.snapshot.parent === null);
        if (search.visitAll(outermost, [])) pass.run("simplifycfg", fn);
        else tx.revert();
      });
    },
  });
}

class LoopSearch {
  constructor(
    private readonly pass: PassContext<LoopVectorizeOptions>,
    private readonly parts: LoopVectorizerParts,
  ) {}

  /** Returns whether any loop was vectorized. `made` are the moves that led to these loops. */
  visitAll(loops: readonly SimpleLoop[], made: readonly LoopMove[]): boolean {
    return loops.filter((loop) => this.visit(loop, made)).length > 0;
  }

  private visit(loop: SimpleLoop, made: readonly LoopMove[]): boolean {
    const { pass } = this;
    if (isVectorized(loop)) return false;
    const at = loop.latch.terminator as Instruction;
    const inner = loop.snapshot.children.map(simplifyLoop).filter((child) => typeof child !== "string");
    const isInnermost = loop.snapshot.children.length === 0;
    const ban = banOn(loop);
    const verdict = isInnermost ? (ban ?? orRefusal(() => judgeLoop(loop, this.parts.carriers))) : null;
    if (verdict instanceof LoopRefusal)
      pass.remark(`loop ${loop.header.ref} not vectorized: ${verdict.message}`, verdict.at?.debugLoc ? verdict.at : at);

    // A move on a nest would overrule what a pragma says of a loop inside it.
    const mayMove = ban === null && made.length < MAX_MOVES && !hasHintsInside(loop.snapshot);
    const moves = mayMove ? this.parts.moves.filter((move) => !made.includes(move)) : [];
    const prepared = moves.flatMap((move) =>
      Array.from(move({ loop, verdict, pass }), (preparation) => this.afterMove(preparation, [...made, move])),
    );
    if (prepared.length === 0 && !isInnermost) return this.visitAll(inner, made);
    if (prepared.length === 0 && verdict instanceof LoopRefusal) return false;

    const { preheader, exitBlocks } = loop;
    const cost = () => {
      const { setup, body, remainder, size } = pass.costModel.priceBetween(preheader, exitBlocks);
      return { "set-up": setup, body, remainder, size };
    };
    const scalarCost = pass.costModel.priceBetween(preheader, exitBlocks).total;
    const isForced = pass.options.force || hintsOf(loop).enabled === true;
    const asItStands =
      verdict === null
        ? [{ name: "inner loops", run: () => (this.visitAll(inner, made) ? undefined : "none gains") }]
        : verdict instanceof LoopRefusal
          ? []
          : this.plansFor(verdict, isForced ? Number.POSITIVE_INFINITY : scalarCost);
    const threshold = isForced ? Number.NEGATIVE_INFINITY : MARGIN * scalarCost;
    const candidates = chain<Candidate<unknown>>(asItStands, prepared);
    return pass.bestOf(`vectorize loop ${loop.header.ref}`, candidates, { cost, threshold, at }).best !== null;
  }

  private afterMove({ name, apply }: Preparation, made: readonly LoopMove[]): Candidate<unknown> {
    const run = (): string | undefined => {
      const loops = apply();
      if (typeof loops === "string") return loops;
      this.pass.count(`plans that begin with ${name}`);
      return loops.length === 0 || this.visitAll(loops, made) ? undefined : "what it leaves does not vectorize";
    };
    return { name, run };
  }

  private *plansFor(legal: LegalLoop, scalarCost: number): Generator<Candidate<unknown>> {
    const { pass, parts } = this;
    const hints = hintsOf(legal.loop);
    const costs = new Map<VectorPlan, number>();
    const consulted = new Map<VectorPlan, Set<string>>();
    const plans = parts.planner({
      legal,
      costModel: pass.costModel,
      lanes: pass.options.lanes ?? hints.lanes,
      interleave: pass.options.interleave ?? hints.interleave,
      masked: hints.masked,
      scalarCost,
      costOf: (plan) => costs.get(plan) ?? Number.POSITIVE_INFINITY,
      tacticsOf: (plan) => consulted.get(plan) ?? [],
    });
    for (const plan of plans) {
      const tactics = new Set<string>();
      consulted.set(plan, tactics);
      const run = (): void => {
        emitPlan(legal, plan, parts.rules, tactics);
        pass.count("loops vectorized");
      };
      yield { name: nameOfPlan(plan), run, priced: (cost) => costs.set(plan, cost) };
    }
  }
}

/** Why neither a plan nor a move may touch a loop. */
function banOn(loop: SimpleLoop): LoopRefusal | null {
  const fn = loop.header.parent as IRFunction;
  const { enabled } = hintsOf(loop);
  if (enabled === false) return new LoopRefusal("disabled");
  // Checks and remainders make code larger, so only a pragma overrules a wish for small code.
  const wishes = enabled ? [] : (["optsize", "minsize"] as const);
  const attribute = (["noimplicitfloat", "strictfp", ...wishes] as const).find((kind) => fn.hasFnAttr(kind));
  return attribute === undefined ? null : new LoopRefusal("function-attribute", undefined, attribute);
}

function* chain<Item>(...lists: Iterable<Item>[]): Generator<Item> {
  for (const list of lists) yield* list;
}
