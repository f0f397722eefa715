// Changes an input so that a branch or comparison may come out the other way. From the values that a run left in
// its registers, it works back through the arithmetic to the arguments, memory and call results that fed it.
// It only guesses: the next run shows whether the guess was right.

import type { Value } from "sandbox-ir";
import type { Item } from "../changes/outline.js";
import type { Code, Parameter } from "../interpreter/code.js";
import { Pointer, type RuntimeValue } from "../interpreter/values.js";
import type { Input, InputLane } from "./input.js";
import type { Random } from "./random.js";
import { argumentSlots, cellSlot, cellSlots, resultSlots, type Slot } from "./slots.js";

/** A finished run of one function. */
export interface Observed {
  readonly code: Code;
  readonly registers: readonly RuntimeValue[];
  /** The parameters of the tested code, and the values of the function that they stand for. */
  readonly parameters: readonly Parameter[];
  readonly inputs: readonly Item[];
}

const MAX_VISITS = 40;

/** Divides, rounding away from zero, so that a small change is not lost. */
function scaledDown(change: bigint, factor: bigint): bigint {
  if (factor === 0n) return change;
  const quotient = change / factor;
  if (quotient * factor === change) return quotient;
  return quotient + (change < 0n === factor < 0n ? 1n : -1n);
}

export class Steering {
  hasEdited = false;
  private visits = 0;

  /** `input` is a copy of the input that was observed, and is edited. */
  constructor(
    private readonly input: Input,
    private readonly observed: Observed,
    private readonly random: Random,
  ) {}

  /** `item` is a conditional terminator or a comparison. */
  flip(item: Item): void {
    const [condition, ...rest] = item.uses;
    if (item.operation === "switch") {
      const cases = rest.flatMap((value) => this.numberOf(value) ?? []);
      this.want(item, condition, (cases.length > 0 ? this.random.pick(cases) : 0n) + (this.random.oneIn(8) ? 1n : 0n));
    } else if (item.operation === "br") this.want(item, condition, this.numberOf(condition) === 0n ? 1n : 0n);
    else this.solve(item, 0n);
  }

  /** Makes one operand of a comparison differ from the other by `offset`. */
  approach(comparison: Item, offset: number): void {
    if (comparison.operands.length === 0) return;
    const operand = this.random.pick(comparison.operands);
    this.solve(operand, this.otherOperand(comparison, operand) + BigInt(offset));
  }

  /** Gives any value of the input another. */
  redraw(): void {
    const { input, random } = this;
    const args = this.observed.parameters.flatMap((parameter, i) => argumentSlots(input, parameter, i));
    const groups = [args, cellSlots(input), resultSlots(input)].filter(({ length }) => length > 0);
    if (groups.length > 0) this.assign(random.pick(random.pick(groups)), null);
  }

  private valueOf(value: Value): RuntimeValue | undefined {
    return this.observed.registers[this.observed.code.slots.get(value) ?? -1];
  }

  /** Integers are read as signed, but for `i1`. */
  private numberOf(value: Value): bigint | null {
    const held = this.valueOf(value);
    if (held instanceof Pointer) return held.address;
    if (typeof held !== "bigint") return null;
    const bits = value.type.scalarSizeInBits;
    return bits === 1 ? held : BigInt.asIntN(bits, held);
  }

  private otherOperand({ uses }: Item, operand: Item): bigint {
    return this.numberOf(uses.find((use) => use !== operand.value) ?? operand.value) ?? 0n;
  }

  private want(user: Item, operand: Value, wanted: bigint): void {
    const item = user.operands.find(({ value }) => value === operand);
    if (item !== undefined) this.solve(item, wanted);
  }

  private solve(item: Item, wanted: bigint): void {
    if (++this.visits > MAX_VISITS) return;
    const current = item.type.isFloatingPoint ? null : this.numberOf(item.value);
    const slot = this.slotOf(item);
    const isLogic = item.type.scalarSizeInBits === 1 && ["and", "or", "select"].includes(item.operation);
    if (slot !== null) this.assign(slot, current === null ? null : wanted);
    else if (item.operands.length === 0) return;
    else if (item.operation === "icmp") this.solveComparison(item);
    else if (current === null) this.solve(this.random.pick(item.operands), 0n);
    else if (isLogic) this.solveLogic(item, wanted);
    else this.solveArithmetic(item, current, wanted);
  }

  /** A conjunction may need all its operands changed, and a disjunction only one. */
  private solveLogic({ operands, operation }: Item, wanted: bigint): void {
    const { random } = this;
    const unlike = operands.filter(({ value }) => this.numberOf(value) !== wanted);
    const needsAll = operation === "select" ? random.oneIn(2) : (operation === "and") === (wanted === 1n);
    for (const operand of needsAll || unlike.length === 0 ? unlike : [random.pick(unlike)]) this.solve(operand, wanted);
  }

  private solveArithmetic(item: Item, current: bigint, wanted: bigint): void {
    const { random } = this;
    // A phi or a select passes one of its operands on.
    const passed = item.operands.filter(({ value, type }) => type === item.type && this.numberOf(value) === current);
    const isChoice = item.operation === "phi" || item.operation === "select";
    // A number that is put together from bytes needs each of them set.
    if (item.operation === "or" && random.oneIn(2)) {
      for (const part of item.operands) this.solve(part, wanted);
      return;
    }
    const operand = random.pick(isChoice && passed.length > 0 && !random.oneIn(4) ? passed : item.operands);
    this.solve(operand, this.operandFor(item, operand, current, wanted));
  }

  /** The value of one operand that may make `item` give `wanted` where it gave `current`. */
  private operandFor(item: Item, operand: Item, current: bigint, wanted: bigint): bigint {
    const was = this.numberOf(operand.value) ?? 0n;
    const isFirst = item.uses[0] === operand.value;
    const other = this.otherOperand(item, operand);
    const change = wanted - current;
    if (operand.type.scalarSizeInBits === 1) return 1n - was;
    switch (item.operation) {
      case "sub":
        return isFirst ? was + change : was - change;
      case "mul":
        return was + scaledDown(change, other);
      case "shl":
        if (!isFirst) return BigInt(this.random.below(32));
        return this.random.oneIn(4) ? was + scaledDown(change, 1n << (other & 63n)) : wanted >> (other & 63n);
      case "lshr":
      case "ashr":
        return isFirst ? was + (change << (other & 63n)) : BigInt(this.random.below(32));
      case "udiv":
      case "sdiv":
        return isFirst ? was + change * other : 1n;
      case "and":
        // If the mask hides the change, try the mask's lowest bit, or all of its bits.
        if ((wanted & other) === current) return was ^ (this.random.oneIn(2) ? other & -other : other);
        return (was & ~other) | (wanted & other);
      case "or":
      case "xor":
        return was ^ current ^ wanted;
      case "getelementptr":
        return was + (isFirst ? change : scaledDown(change, BigInt(this.random.elementSize())));
      default:
        return was + change;
    }
  }

  /** Moves one operand onto the other, or a little to either side. */
  private solveComparison(item: Item): void {
    const { random } = this;
    const operand = random.pick(item.operands);
    const was = this.numberOf(operand.value) ?? 0n;
    const other = this.otherOperand(item, operand);
    const step = BigInt(random.oneIn(2) ? 1 : random.pick([random.width(), random.elementSize()]));
    const beyond = was < other ? step : -step;
    this.solve(operand, other + random.pick(was === other ? [step, step, -step] : [0n, 0n, beyond, beyond, -beyond]));
  }

  /** The place in the input that `item` took its value from, if there is one. */
  private slotOf(item: Item): Slot | null {
    const { input, observed, random } = this;
    const index = observed.inputs.indexOf(item);
    if (index >= 0) return random.pick(argumentSlots(input, observed.parameters[index], index)) ?? null;
    if (item.isPure || item.operation === "phi" || item.operation === "freeze") return null;
    const held = this.valueOf(item.value);
    const holdsIt = ({ value }: Slot): boolean =>
      held instanceof Pointer ? input.addressAt(value) === held.address : value === held;
    const pointer = item.operation === "load" ? this.valueOf(item.uses[0]) : undefined;
    if (pointer instanceof Pointer && pointer.object !== null) {
      const { key, origin: zero } = pointer.object;
      const slots = [...input.cells].flatMap(([origin, cells]) => {
        const isOfObject = origin === key || origin.startsWith(`${key} `);
        const cell = isOfObject ? cells.get(Number(pointer.address - zero)) : undefined;
        return cell === undefined ? [] : [cellSlot(origin, cell)];
      });
      const slot = slots.findLast(holdsIt) ?? (random.oneIn(2) ? slots.at(-1) : undefined);
      if (slot !== undefined) return slot;
    }
    // The value may have come through a store or a callee, so any place that holds it may be its origin.
    const results = item.operation === "load" ? [] : resultSlots(input).filter(holdsIt);
    const places = results.length > 0 && !random.oneIn(4) ? results : cellSlots(input).filter(holdsIt);
    return places.length === 0 ? null : random.pick(places);
  }

  /** With null, any other value will do. */
  private assign(slot: Slot, wanted: bigint | null): void {
    const { input, random } = this;
    const { type, bits, value } = slot;
    let lane: InputLane;
    if (type?.kind === "pointer") lane = input.pointerNear(value, wanted);
    else if (type?.kind === "float") lane = random.float(type, random.oneIn(2) ? input.flavor.spread : "mixed");
    else if (wanted !== null) lane = BigInt.asUintN(bits, wanted);
    else if (bits === 1 && typeof value === "bigint") lane = 1n - value;
    else lane = random.oneIn(4) ? BigInt.asUintN(bits, random.tripCount()) : random.integer(bits, random.anySpread());
    this.hasEdited ||= lane !== value;
    slot.set(input, lane);
  }
}
