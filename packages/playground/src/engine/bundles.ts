// Finds which scalars a new vector instruction stands for. A trace does not say, so every lane of both
// versions gets a value number, and equal numbers are matched. It only colours the views.

import {
  CallInst,
  Constant,
  ConstantInt,
  ExtractElementInst,
  FixedVectorType,
  InsertElementInst,
  type Instruction,
  LoadInst,
  PHINode,
  ShuffleVectorInst,
  StoreInst,
  type Type,
  type Value,
} from "sandbox-ir";
import { addressOf } from "sandbox-ir/passes";
import type { Item } from "../protocol.js";
import { type Excerpt, excerptOf } from "./excerpt.js";
import type { Page } from "./page.js";

export type Bundles = ReadonlyMap<number, NonNullable<Item["bundle"]>>;

const MAX_LANES = 256;

const widthOf = (type: Type): number => (type instanceof FixedVectorType ? Math.min(type.numElements, MAX_LANES) : 1);
const dataType = (inst: Instruction): Type => (inst instanceof StoreInst ? inst.valueOperand.type : inst.type);
const movesLanes = (inst: Instruction): boolean =>
  inst instanceof ShuffleVectorInst || inst instanceof InsertElementInst || inst instanceof ExtractElementInst;

/** The value numbers of one version's lanes. Both versions draw them from one table. */
class Numbering {
  readonly ids: Excerpt["ids"];
  readonly lanes = new Map<Instruction, number[]>();

  constructor(
    { fn, ids }: Excerpt,
    private readonly numbers: Map<string, number>,
  ) {
    this.ids = ids;
    for (const inst of fn.instructions)
      this.lanes.set(
        inst,
        Array.from({ length: widthOf(dataType(inst)) }, (_, lane) => this.compute(inst, lane)),
      );
  }

  private number(...parts: unknown[]): number {
    const key = parts.join(" ");
    if (!this.numbers.has(key)) this.numbers.set(key, this.numbers.size);
    return this.numbers.get(key) as number;
  }

  private of(value: Value, wanted: number): number {
    const lane = value.type.isVector ? wanted : 0;
    if (value instanceof Constant) {
      const element = (value.type.isVector ? value.getAggregateElement(lane) : null) ?? value;
      return this.number(element.type, element.ref);
    }
    return this.lanes.get(value as Instruction)?.[lane] ?? this.number("value", this.ids.get(value), lane);
  }

  private compute(inst: Instruction, lane: number): number {
    const [first, second, third] = inst.operands;
    if (inst instanceof ShuffleVectorInst) {
      const [source, length] = [inst.mask[lane], inst.sourceLength];
      return source >= 0 ? this.of(source < length ? first : second, source % length) : this.number("poison");
    }
    if (inst instanceof ExtractElementInst && second instanceof ConstantInt)
      return this.of(first, Number(second.zextValue));
    if (inst instanceof InsertElementInst && third instanceof ConstantInt)
      return this.of(Number(third.zextValue) === lane ? second : first, lane);
    const type = dataType(inst).scalarType;
    if (inst instanceof LoadInst || inst instanceof StoreInst) {
      const { base, offset, terms } = addressOf(inst.pointerOperand, inst.dataLayout);
      const variable = terms.map(({ value, scale }) => `${this.of(value, 0)}*${scale}`).sort();
      const at = offset + BigInt(lane * inst.dataLayout.getTypeStoreSize(type));
      return this.number(inst.opcode, type, this.of(base, 0), variable, at);
    }
    const isOpaqueCall = inst instanceof CallInst && inst.intrinsicID === null;
    if (inst instanceof PHINode || inst.opcode === "alloca" || isOpaqueCall)
      return this.number("value", this.ids.get(inst), lane);
    const operands = (inst instanceof CallInst ? inst.args : inst.operands).map((operand) => this.of(operand, lane));
    return this.number(inst.facts.name, type, inst.isCommutative ? operands.sort() : operands);
  }
}

/** The bundles that are made, or taken back, between two versions of a function. */
export function bundlesBetween(first: Page, second: Page, fn: number): Bundles {
  const hasNewVectors = (page: Page, other: Page): boolean =>
    page.body(fn).some(({ id, text }) => other.node(id) === null && /<\d+ x /.test(text.join("")));
  const bundles = new Map<number, NonNullable<Item["bundle"]>>();
  const isMade = hasNewVectors(second, first);
  if (!isMade && !hasNewVectors(first, second)) return bundles;
  const [scalarPage, vectorPage] = isMade ? [first, second] : [second, first];
  const excerpts = [scalarPage, vectorPage].flatMap((page) => excerptOf(page, fn) ?? []);
  if (excerpts.length < 2) return bundles;
  const numbers = new Map<string, number>();
  const [scalar, vector] = excerpts.map((excerpt) => new Numbering(excerpt, numbers));
  const scalars = new Map<number, number[]>();
  for (const [inst, [number]] of scalar.lanes) {
    if (!dataType(inst).isVector && !movesLanes(inst))
      scalars.set(number, [...(scalars.get(number) ?? []), scalar.ids.get(inst) as number]);
  }
  // Accesses to one address have one number, so a scalar that was replaced goes before those that stay.
  const membersOf = (number: number): number[] => {
    const all = scalars.get(number) ?? [];
    const replaced = all.filter((id) => vectorPage.node(id) === null);
    return replaced.length > 0 ? replaced : all;
  };
  let group = 0;
  for (const [inst, lanes] of vector.lanes) {
    const id = vector.ids.get(inst) as number;
    if (lanes.length < 2 || movesLanes(inst) || scalarPage.node(id) !== null) continue;
    const members = lanes.flatMap((number, lane) => membersOf(number).map((member) => ({ member, lane })));
    if (members.length === 0) continue;
    for (const { member, lane } of members) if (!bundles.has(member)) bundles.set(member, { group, lane });
    bundles.set(id, { group: group++, lane: null });
  }
  return bundles;
}
