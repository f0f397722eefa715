import { Constant, Instruction, type IRFunction, LoadInst, PHINode, type Value } from "sandbox-ir";
import { shapeOf } from "../shared/lane-wise.js";
import { allSame, earliest, floorPowerOfTwo, groupBy } from "../shared/lanes.js";
import { type LoadedField, loadedField } from "./aggregates.js";
import type { MemoryDependences } from "./dependences.js";
import { matchOperation, type Operation } from "./operations.js";

/** Why a plan, or a bundle within it, stays scalar. */
export type RefusalReason =
  | "not-instructions"
  | "different-blocks"
  | "different-opcodes"
  | "different-types"
  | "unsupported-opcode"
  | "lane-depends-on-lane"
  | "not-simple"
  | "padded-type"
  | "not-consecutive"
  | "memory-dependence"
  | "no-place"
  | "computed-twice"
  | "too-large"
  | "nothing-to-gain";

/** How a bundle can become a vector. Packing its scalars one by one always works, and says why nothing better does. */
export type BundleVerdict =
  | { readonly kind: "constant" | "splat" }
  | { readonly kind: "load"; readonly loads: readonly LoadInst[] }
  | { readonly kind: "phi"; readonly phis: readonly PHINode[] }
  | { readonly kind: "widen"; readonly operation: Operation }
  /** Fields of aggregates, which can be loaded as vectors. */
  | { readonly kind: "fields"; readonly fields: readonly LoadedField[] }
  /** Lanes of several kinds. Each part can be a vector of its own, and the other lanes are packed. */
  | { readonly kind: "split"; readonly parts: readonly (readonly Value[])[] }
  | { readonly kind: "pack"; readonly reason: RefusalReason };

const MAX_INCOMING = 16;
/** How many instructions are searched for a path from one lane to another. */
const WALK_PER_LANE = 12;

const pack = (reason: RefusalReason): BundleVerdict => ({ kind: "pack", reason });

/** Why a whole function must stay scalar, or null. */
export function objectionTo(fn: IRFunction): string | null {
  const attribute = (["noimplicitfloat", "strictfp"] as const).find((name) => fn.hasFnAttr(name));
  return attribute === undefined ? null : `not vectorized: the function is ${attribute}`;
}

/** Judges a bundle by its lanes alone. Whether loads can move together is for the scheduler to say. */
export function judgeBundle(
  lanes: readonly Value[],
  dependences: MemoryDependences,
  rewrite = true,
  lookahead = 2,
): BundleVerdict {
  if (!allSame(lanes, ({ type }) => type)) return pack("different-types");
  if (lanes.every((lane) => lane instanceof Constant)) return { kind: "constant" };
  if (allSame(lanes)) return { kind: "splat" };
  const instructions = lanes.filter((lane) => lane instanceof Instruction);
  if (instructions.length === 0) return pack("not-instructions");
  if (!allSame(instructions, ({ parent }) => parent)) return pack("different-blocks");
  if (lanes.every((lane) => lane instanceof PHINode)) return judgePhis(lanes, dependences, rewrite, lookahead);
  if (lanes.every((lane) => lane instanceof LoadInst)) {
    if (!lanes.every(({ isSimple }) => isSimple)) return pack("not-simple");
    return lanes.every((load): boolean => dependences.isMergeable(load))
      ? { kind: "load", loads: lanes }
      : pack("padded-type");
  }

  const fields = lanes.map(loadedField);
  if (fields.every((field) => field !== null)) return { kind: "fields", fields };

  const operation = matchOperation(lanes, rewrite);
  if (operation === null) {
    const parts = partsOf(lanes).filter((part) => judgeBundle(part, dependences, false).kind === "widen");
    if (2 * parts.flat().length >= lanes.length) return { kind: "split", parts };
    if (instructions.length < lanes.length) return pack("not-instructions");
    return pack(
      allSame(instructions, ({ opcode }) => opcode) && shapeOf(lanes[0]) === null
        ? "unsupported-opcode"
        : "different-opcodes",
    );
  }
  const computed = operation.steps.flatMap(({ source }) => source ?? []);
  return isChain(computed) ? pack("lane-depends-on-lane") : { kind: "widen", operation };
}

/**
 * Whether a lane is computed from another, as far as a short walk finds. The vector would then need a lane before
 * it has computed it, so a serial chain would be done twice, and more slowly.
 */
function isChain(lanes: readonly Instruction[]): boolean {
  const members = new Set(lanes);
  const first = earliest(lanes);
  const between = new Set(lanes);
  for (const inst of between) {
    for (const operand of inst.operands) {
      if (!(operand instanceof Instruction) || operand.parent !== first.parent) continue;
      if (members.has(operand)) return true;
      if (between.size < WALK_PER_LANE * lanes.length && first.comesBefore(operand)) between.add(operand);
    }
  }
  return false;
}

/** The largest bundles, of a power of two, in which all lanes do the same. */
function partsOf(lanes: readonly Value[]): Value[][] {
  const alike = [...groupBy(new Set(lanes), shapeOf)].filter(([shape, part]) => shape !== null && part.length > 1);
  return alike.map(([, part]) => part.slice(0, floorPowerOfTwo(part.length)));
}

/** A vector phi pays only if some of what comes in is vector work. */
function judgePhis(
  phis: readonly PHINode[],
  dependences: MemoryDependences,
  rewrite: boolean,
  lookahead: number,
): BundleVerdict {
  if (lookahead === 0 || phis[0].numIncoming > MAX_INCOMING) return pack("too-large");
  const verdicts = phis[0].incomingBlocks.map((block) =>
    judgeBundle(
      phis.map((phi) => phi.getIncomingValueForBlock(block) as Value),
      dependences,
      rewrite,
      lookahead - 1,
    ),
  );
  const isWork = (verdict: BundleVerdict): boolean =>
    verdict.kind === "load" ||
    verdict.kind === "phi" ||
    (verdict.kind === "widen" && verdict.operation.form !== "partial");
  return verdicts.some(isWork) ? { kind: "phi", phis } : pack("nothing-to-gain");
}
