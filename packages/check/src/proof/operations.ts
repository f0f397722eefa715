// The instructions and intrinsics that compute a value from their operands alone.

import {
  BinaryOperator,
  CastInst,
  type CastOpcode,
  CmpInst,
  type ExtractValueInst,
  type Instruction,
  type IRFlag,
  type ShuffleVectorInst,
} from "sandbox-ir";
import { flagsOf, valueFlags } from "../interpreter/fast-math.js";
import { reducedWith } from "../interpreter/intrinsics.js";
import type { LaneType, Shape, Shapes } from "../interpreter/shape.js";
import { unsupported } from "../interpreter/values.js";
import { Floats } from "./floats.js";
import { integerBinary, integerCast, integerCompare, integerIntrinsic, overflows } from "./integers.js";
import type { Regions } from "./regions.js";
import { bv, FALSE, poisonOf, type Side, type Symbolic, type SymbolicValue, type Term } from "./terms.js";

/** A scalar operand of a vector operation goes to every lane. */
export const laneOf = (value: SymbolicValue, i: number): Symbolic => value[value.length === 1 ? 0 : i];

export class Operations {
  constructor(
    private readonly side: Side,
    private readonly shapes: Shapes,
    private readonly regions: Regions,
  ) {}

  /** What `nnan`, `ninf` and `nsz` do to the value that a `select` or `phi` passes on. */
  passed({ type, flags }: Instruction, value: SymbolicValue): SymbolicValue {
    const kept = valueFlags(flags);
    const { lanes } = this.shapes.of(type);
    return kept.length === 0 ? value : value.map((lane, i) => new Floats(this.side, lanes[i], kept).flagged(lane));
  }

  instruction(inst: Instruction, [a, b, c]: readonly SymbolicValue[]): SymbolicValue {
    const { side, shapes } = this;
    const t = side.terms;
    const flags = flagsOf(inst);
    const shape = shapes.of(inst.type);
    const from = shapes.of(inst.numOperands > 0 ? inst.getOperand(0).type : inst.type);
    const [type] = from.lanes;
    if (inst instanceof BinaryOperator) return a.map((lane, i) => this.binary(inst.opcode, flags, type, lane, b[i]));
    if (inst instanceof CastInst) return this.cast(inst.opcode, flags, from, shape, a);
    if (inst instanceof CmpInst) {
      if (type.kind === "float")
        return a.map((lane, i) => new Floats(side, type, valueFlags(flags)).compare(inst.predicate, lane, b[i]));
      return a.map((lane, i) =>
        integerCompare(t, inst.predicate, flags, type.bits, this.observed(lane), this.observed(b[i])),
      );
    }
    switch (inst.opcode) {
      case "fneg":
        return a.map((lane) => new Floats(side, type, flags).negate(lane));
      case "select":
        return this.passed(
          inst,
          b.map((lane, i) => t.poisonIf(t.select(t.isSet(laneOf(a, i).bits), lane, c[i]), laneOf(a, i).poison)),
        );
      case "freeze":
        return a.map((lane, i) => {
          const isOpen = t.or(lane.poison, lane.undef ?? FALSE);
          if (isOpen === FALSE) return lane;
          const chosen = side.choose(shape.lanes[i].bits, `freeze ${lane.bits} ${lane.poison}`);
          return { ...t.select(isOpen, { bits: chosen, poison: FALSE }, lane), poison: FALSE, undef: FALSE };
        });
      case "extractelement": {
        const picks = this.picks(b[0], shapes.lane(inst.getOperand(1).type).bits, a.length);
        return [
          t.poisonIf(
            a.reduce((rest, lane, i) => t.select(picks[i], lane, rest), poisonOf(shape)[0]),
            b[0].poison,
          ),
        ];
      }
      case "insertelement": {
        const picks = this.picks(c[0], shapes.lane(inst.getOperand(2).type).bits, a.length);
        return a.map((lane, i) => t.poisonIf(t.select(picks[i], b[0], lane), c[0].poison, t.not(t.or(...picks))));
      }
      case "shufflevector": {
        const both = [...a, ...b];
        const [poison] = poisonOf(shape);
        return (inst as ShuffleVectorInst).mask.map((i) => both[i] ?? poison);
      }
      case "extractvalue":
      case "insertvalue": {
        const first = shapes.firstLane(from.type, (inst as ExtractValueInst).indices);
        return b === undefined ? a.slice(first, first + shape.lanes.length) : a.map((lane, i) => b[i - first] ?? lane);
      }
      default:
        return unsupported(inst.opcode);
    }
  }

  binary(opcode: string, flags: readonly IRFlag[], type: LaneType, a: Symbolic, b: Symbolic): Symbolic {
    if (type.kind === "float") return new Floats(this.side, type, flags).binary(opcode, a, b);
    return integerBinary(this.side, opcode, flags, type.bits, a, b);
  }

  cast(opcode: CastOpcode, flags: readonly IRFlag[], from: Shape, to: Shape, value: SymbolicValue): SymbolicValue {
    const { side } = this;
    const [[source], [result]] = [from.lanes, to.lanes];
    if (opcode === "bitcast") return source.kind === "pointer" ? value : this.bitcast(source, to, value);
    const floats = (type: LaneType): Floats => new Floats(side, type, flags);
    return value.map((lane) => {
      if (opcode === "fptrunc" || opcode === "fpext") return floats(result).fromFloat(floats(source), lane);
      if (opcode === "fptoui" || opcode === "fptosi")
        return floats(source).toInteger(lane, result.bits, opcode === "fptosi", false);
      if (opcode === "uitofp" || opcode === "sitofp")
        return floats(result).fromInteger(lane, source.bits, opcode === "sitofp");
      if (result.kind === "pointer") unsupported(opcode);
      return integerCast(side.terms, opcode, flags, source.bits, result.bits, this.observed(lane));
    });
  }

  /** `name` has no `llvm.` and no type suffixes. */
  intrinsic(
    name: string,
    flags: readonly IRFlag[],
    types: readonly Shape[],
    result: Shape,
    args: readonly SymbolicValue[],
  ): SymbolicValue {
    const t = this.side.terms;
    const [type] = result.lanes;
    if (args.length === 0 || type === undefined) unsupported(`llvm.${name}`);
    const overflow = /^([su])(add|sub|mul)\.with\.overflow$/.exec(name);
    if (overflow !== null) {
      const [, sign, opcode] = overflow;
      const pairs = args[0].map((a, i) => [a.bits, args[1][i].bits, t.or(a.poison, args[1][i].poison)]);
      return [
        ...pairs.map(([a, b, poison]) => ({ bits: t.op(`bv${opcode}`, a, b), poison })),
        ...pairs.map(([a, b, poison]) => ({
          bits: t.fromBool(overflows(t, opcode, a, b, type.bits, sign === "s")),
          poison,
        })),
      ];
    }
    const step = reducedWith(name);
    if (step === null) {
      const lanes = types.map((shape) => shape.lanes[0]);
      return result.lanes.map((_, i) =>
        this.laneIntrinsic(
          name,
          flags,
          lanes,
          type,
          args.map((arg) => laneOf(arg, i)),
        ),
      );
    }
    const combine = (a: Symbolic, b: Symbolic): Symbolic =>
      "opcode" in step
        ? this.binary(step.opcode, flags, type, a, b)
        : this.laneIntrinsic(step.intrinsic, flags, [type, type], type, [a, b]);
    return [args.flat().reduce(combine)];
  }

  private laneIntrinsic(
    name: string,
    flags: readonly IRFlag[],
    types: readonly LaneType[],
    result: LaneType,
    operands: readonly Symbolic[],
  ): Symbolic {
    const lane =
      types[0].kind === "float"
        ? new Floats(this.side, types[0], flags).intrinsic(name, operands, types, result.bits)
        : integerIntrinsic(this.side.terms, name, types[0].bits, result.bits, operands);
    return lane ?? unsupported(`llvm.${name}`);
  }

  private observed(lane: Symbolic): Symbolic {
    return this.regions.mayBeLocal(lane) ? unsupported("the address of an alloca") : lane;
  }

  /** For each lane, whether an index picks it. */
  private picks(index: Symbolic, bits: number, length: number): Term[] {
    return Array.from({ length }, (_, i) => (i < 2 ** bits ? this.side.terms.eq(index.bits, bv(i, bits)) : FALSE));
  }

  private bitcast(source: LaneType, to: Shape, value: SymbolicValue): SymbolicValue {
    if (value.length === to.lanes.length) return value.map(({ bits, poison }) => ({ bits, poison }));
    const t = this.side.terms;
    const { isBigEndian } = this.shapes.layout;
    const lowFirst = isBigEndian ? value.toReversed() : value;
    const whole = t.concat(lowFirst.toReversed().map(({ bits }) => bits));
    return to.lanes.map(({ bits }, i) => {
      const start = bits * (isBigEndian ? to.lanes.length - 1 - i : i);
      const pieces = lowFirst.slice(Math.floor(start / source.bits), Math.ceil((start + bits) / source.bits));
      return { bits: t.extract(whole, start, bits), poison: t.or(...pieces.map(({ poison }) => poison)) };
    });
  }
}
