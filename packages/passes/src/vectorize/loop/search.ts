// The search. Each plan that the planner yields is emitted as real IR, priced and stashed, and so is each preparing move
// together with the best plans for what it leaves. The cheapest is applied again, or the loop stays scalar.

import type { Instruction, IRFunction } from "sandbox-ir";
import type { PartPrice } from "#analysis";
import type { Price } from "../../manager/meters.js";
import { type Candidate, definePass, type FunctionPass, type PassContext } from "../../manager/pass.js";
import { type SimpleLoop, simplifyLoop, simplifyLoops } from "../../utils/index.js";
import { mayGain } from "./forecast.js";
import { hasHintsInside, hintsOf, isVectorized } from "./hints.js";
import { judgeLoop } from "./legality.js";
import type { LoopMove, MoveRequest, Preparation } from "./move.js";
import { LOOP_OPTIONS, type LoopVectorizeOptions } from "./options.js";
import { type LoopVectorizerParts, STANDARD_LOOP_PARTS } from "./parts.js";
import { LoopPlanning } from "./planning.js";
import { LoopRefusal, orRefusal } from "./refusal.js";

type Plan = Candidate<unknown>;

/** The most preparing moves in one plan. */
const MAX_MOVES = 2;
/** A plan must save this share of the scalar cost. One that wins by less loses as often on a real machine. */
const MARGIN = 0.1;
/** No move is tried once a plan costs less than this share of the scalar loop. */
const GOOD_ENOUGH = 0.2;
/** A loop that never has so many iterations, such as what unrolling by 8 leaves, is not worth a guard. */
const MIN_TRIP_COUNT = 8;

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
      if (pass.options.lanes === 1) return pass.remark("no loop is vectorized, since one lane was asked for");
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
    if (isVectorized(loop)) return false;
    return loop.snapshot.children.length === 0 ? this.visitInnermost(loop, made) : this.visitNest(loop, made);
  }

  private visitInnermost(loop: SimpleLoop, made: readonly LoopMove[]): boolean {
    const { pass, parts } = this;
    const isForced = this.isForced(loop);
    let verdict = this.banOn(loop);
    if (verdict !== null) return this.refuse(loop, verdict);
    const legal = orRefusal(() => judgeLoop(loop, parts.carriers, isForced ? 0 : MIN_TRIP_COUNT));
    if (legal instanceof LoopRefusal) verdict = legal;
    else if (!isForced && !mayGain(legal, pass.costModel)) verdict = new LoopRefusal("nothing-to-gain");
    else {
      const scalar = this.priceOf(loop);
      const ceiling = isForced ? Number.POSITIVE_INFINITY : (1 - MARGIN) * scalar.total;
      const plans = new LoopPlanning(legal, parts, pass, scalar).candidates(ceiling);
      if (!(plans instanceof LoopRefusal)) return this.decide(loop, plans, this.preparedBy(loop, legal, made), scalar);
      verdict = plans;
    }
    this.refuse(loop, verdict);
    const isUnprofitable = verdict.reason === "nothing-to-gain" || verdict.reason === "too-costly";
    const prepared = this.preparedBy(loop, isUnprofitable ? legal : verdict, made);
    return prepared.length > 0 && this.decide(loop, [], prepared);
  }

  private visitNest(loop: SimpleLoop, made: readonly LoopMove[]): boolean {
    const { snapshot } = loop;
    const inner = snapshot.children.map(simplifyLoop).filter((child) => typeof child !== "string");
    // A move on a nest would overrule what a pragma says of a loop inside it.
    const prepared = this.banOn(loop) !== null || hasHintsInside(snapshot) ? [] : this.preparedBy(loop, null, made);
    if (prepared.length === 0) return this.visitAll(inner, made);
    const run = (): string | undefined => (this.visitAll(inner, made) ? undefined : "none of them gains");
    return this.decide(loop, [{ name: "inner loops", run }], prepared);
  }

  private refuse(loop: SimpleLoop, { message, at }: LoopRefusal): false {
    const place = at?.debugLoc ? at : (loop.latch.terminator as Instruction);
    this.pass.remark(`loop ${loop.header.ref} not vectorized: ${message}`, place);
    return false;
  }

  private isForced(loop: SimpleLoop): boolean {
    return this.pass.options.force || hintsOf(loop).enabled === true;
  }

  private priceOf({ preheader, exitBlocks }: SimpleLoop): PartPrice {
    return this.pass.costModel.priceBetween(preheader, exitBlocks);
  }

  /** Tries the loop as it stands, and then the preparing moves unless that has left little to gain. */
  private decide(loop: SimpleLoop, asItStands: Iterable<Plan>, prepared: Plan[], scalar = this.priceOf(loop)): boolean {
    const { pass } = this;
    const { preheader, exitBlocks, header } = loop;
    const { version } = header.context.tracker;
    const price = (): PartPrice =>
      header.context.tracker.version === version ? scalar : pass.costModel.priceBetween(preheader, exitBlocks);
    const scalarCost = this.isForced(loop) ? Number.POSITIVE_INFINITY : scalar.total;
    let least = scalarCost;
    function* candidates(): Generator<Plan> {
      for (const plan of asItStands) {
        const priced = (cost: number): void => {
          least = Math.min(least, cost);
          plan.priced?.(cost);
        };
        yield { ...plan, priced };
      }
      if (scalarCost === Number.POSITIVE_INFINITY || least > GOOD_ENOUGH * scalarCost) yield* prepared;
    }
    const cost = (): Price => {
      const { setup, body, remainder, size } = price();
      return { "set-up": setup, body, remainder, size };
    };
    const threshold = this.isForced(loop) ? Number.NEGATIVE_INFINITY : MARGIN * scalarCost;
    const at = loop.latch.terminator as Instruction;
    return pass.bestOf(`vectorize loop ${loop.header.ref}`, candidates(), { cost, threshold, at }).best !== null;
  }

  private preparedBy(loop: SimpleLoop, verdict: MoveRequest["verdict"], made: readonly LoopMove[]): Plan[] {
    const moves = made.length < MAX_MOVES ? this.parts.moves.filter((move) => !made.includes(move)) : [];
    return moves.flatMap((move) =>
      Array.from(move({ loop, verdict, pass: this.pass }), (each) => this.afterMove(each, [...made, move])),
    );
  }

  private afterMove({ name, apply }: Preparation, made: readonly LoopMove[]): Plan {
    const run = (): string | undefined => {
      const loops = apply();
      if (typeof loops === "string") return loops;
      this.pass.count(`plans that begin with ${name}`);
      return loops.length === 0 || this.visitAll(loops, made) ? undefined : "what it leaves does not vectorize";
    };
    return { name, run };
  }

  /** Why neither a plan nor a move may touch a loop. */
  private banOn(loop: SimpleLoop): LoopRefusal | null {
    const fn = loop.header.parent as IRFunction;
    const { enabled } = hintsOf(loop);
    if (enabled === false) return new LoopRefusal("disabled");
    // Checks and remainders make code larger, so only a pragma overrules a wish for small code.
    const wishes = enabled ? [] : (["optsize", "minsize"] as const);
    const attribute = (["noimplicitfloat", "strictfp", "presplitcoroutine", ...wishes] as const).find((kind) =>
      fn.hasFnAttr(kind),
    );
    return attribute === undefined ? null : new LoopRefusal("function-attribute", undefined, attribute);
  }
}
