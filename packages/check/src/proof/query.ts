// The question for the solver: is there an input, and a behaviour of the target, that no behaviour of the source allows?

import type { AttributeKind, IRFunction } from "sandbox-ir";
import { mayFlushDenormals } from "#ir";
import { unsupported } from "../interpreter/values.js";
import type { Subject } from "../judging/subject.js";
import { Encoder } from "./encoder.js";
import { SHARED } from "./memory.js";
import { Regions } from "./regions.js";
import { bv, FALSE, type Side, type Symbolic, type SymbolicValue, sort, type Term, Terms } from "./terms.js";
import { loopBounds } from "./unrolling.js";

export interface Pair {
  readonly functions: readonly [IRFunction, IRFunction];
  readonly subjects: readonly [Subject, Subject];
}

export interface Query {
  /** Unsatisfiable only if the target refines the source. */
  readonly script: string;
  readonly args: readonly SymbolicValue[];
  readonly regions: Regions;
  readonly targetChoices: readonly { readonly name: Term; readonly signature: string }[];
  readonly sourceHasChoices: boolean;
}

/** Attributes that change what a function may do, and that the encoding knows nothing of. */
const UNMODELLED: readonly AttributeKind[] = [
  "byval",
  "byref",
  "inalloca",
  "preallocated",
  "swifterror",
  "initializes",
];

function requireModelledAttributes([source, target]: Pair["functions"]): void {
  if ([source, target].some(({ attributes }) => mayFlushDenormals(attributes.fn)))
    unsupported("flushing subnormal floats");
  if (target.hasFnAttr("speculatable")) unsupported("speculatable");
  for (const { attributes } of target.args) {
    const kind = UNMODELLED.find((each) => attributes.has(each));
    if (kind !== undefined) unsupported(`the attribute ${kind}`);
  }
}

function refines(t: Terms, a: Symbolic, b: Symbolic): Term {
  // A pointer must keep its provenance, if it has any.
  const regions = [...(a.regions ?? [])].map(([id, when]) => t.or(t.not(when), b.regions?.get(id) ?? FALSE));
  const isAnyValue = t.and(a.undef ?? FALSE, t.or(b.undef ?? FALSE, t.not(b.poison)));
  return t.or(a.poison, isAnyValue, t.and(t.not(b.poison), t.eq(a.bits, b.bits), ...regions));
}

/**
 * With `quantified` the source may make any choices. Without it, each is tied to a likely match among the
 * target's: that needs no quantifier, and a proof stays one, but a counterexample may be none.
 */
export function buildQuery({ functions, subjects }: Pair, quantified: boolean): Query {
  requireModelledAttributes(functions);
  const t = new Terms();
  const { shapes } = subjects[0].program;
  const regions = new Regions(t, shapes.layout.getPointerSizeInBits());
  const args = subjects[0].code.parameters.map(({ shape }, i) =>
    shape.lanes.map(({ kind, bits }): Symbolic => {
      const [value, poison] = [t.fresh(sort(bits)), t.fresh("Bool")];
      if (kind !== "pointer") return { bits: value, poison };
      return bits === regions.bits ? regions.argument(i, value, poison, functions[0]) : unsupported("address spaces");
    }),
  );
  const open = new Map<string, Term>();
  const unspecified: Side["unspecified"] = (signature) => {
    if (!open.has(signature)) open.set(signature, t.fresh("Bool"));
    return open.get(signature) as Term;
  };
  const targetChoices: { name: Term; bits: number; signature: string }[] = [];
  const chooseInTarget: Side["choose"] = (bits, signature) => {
    targetChoices.push({ name: t.fresh(sort(bits)), bits, signature });
    return targetChoices[targetChoices.length - 1].name;
  };
  const bound: string[] = [];
  const taken = new Set<object>();
  const chooseInSource: Side["choose"] = (bits, signature) => {
    const name = `s${bound.length}`;
    bound.push(`(${name} ${sort(bits)})`);
    if (quantified) return name;
    const family = signature.split(" ")[0];
    const alike = targetChoices.filter((choice) => choice.bits === bits && choice.signature.startsWith(family));
    const equal = alike.filter((choice) => choice.signature === signature);
    const isFree = (choice: object): boolean => !taken.has(choice);
    const match = equal.find(isFree) ?? equal[0] ?? alike.find(isFree) ?? alike.at(-1);
    if (match !== undefined) taken.add(match);
    return match?.name ?? bv(0, bits);
  };
  const bounds = loopBounds(...functions);
  const target = new Encoder(t, false, functions[1], subjects[1].program, regions, chooseInTarget, unspecified);
  target.encode(args, bounds);
  const source = new Encoder(t, true, functions[0], subjects[0].program, regions, chooseInSource, unspecified);
  source.encode(args, bounds);

  const agreements = source.result.map((lane, i) => refines(t, lane, target.result[i]));
  if (source.memory.hasSharedStores || target.memory.hasSharedStores) {
    const address = t.fresh(sort(regions.bits));
    // Under the quantifier the address would have to be chosen after the source's choices.
    if (quantified && bound.length > 0) unsupported("stores together with nondeterminism");
    agreements.push(refines(t, source.memory.byteAt(SHARED, address), target.memory.byteAt(SHARED, address)));
  }
  // Nothing is left to observe after a trap.
  const agrees = t.and(t.eq(source.traps, target.traps), t.or(source.traps, t.and(...agreements)));
  // A path that runs a loop more often than it was unrolled counts against the target, so a proof shows the bound too.
  const fails = t.or(source.overruns, target.overruns, target.isUndefined, t.not(agrees));
  const violation = t.and(...regions.facts, t.not(source.isUndefined), fails);
  const body =
    quantified && bound.length > 0 ? `(forall (${bound.join(" ")}) ${t.close(violation)})` : t.close(violation);
  const script = `${t.declarations.join("\n")}\n(assert ${body})`;
  return { script, args, regions, targetChoices, sourceHasChoices: bound.length > 0 };
}
