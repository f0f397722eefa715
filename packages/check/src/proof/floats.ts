// Floating-point instructions and intrinsics. A lane is its bits, because SMT-LIB has only one NaN and IR has many.

import type { FloatFormat, IRFlag } from "sandbox-ir";
import { isRelaxed } from "../interpreter/fast-math.js";
import { type LaneType, landmarks, ones } from "../interpreter/shape.js";
import { unsupported } from "../interpreter/values.js";
import { bv, FALSE, type Side, type Symbolic, type Term, type Terms, TRUE } from "./terms.js";

const ROUNDINGS: Readonly<Record<string, string>> = {
  floor: "RTN",
  ceil: "RTP",
  trunc: "RTZ",
  round: "RNA",
  roundeven: "RNE",
  rint: "RNE",
  nearbyint: "RNE",
};
/** Scaling by more than this takes every finite double to zero or infinity. */
const MAX_SCALE = 4096;

/** The terms of one float type, for one instruction. */
export class Floats {
  private readonly t: Terms;
  private readonly format: FloatFormat;
  private readonly size: number;
  private readonly convert: string;

  constructor(
    private readonly side: Side,
    { format, type }: LaneType,
    private readonly flags: readonly IRFlag[] = [],
  ) {
    if (format === null || format.bits > 64) unsupported(`computing with ${type}`);
    // The exact result is one that a source may give, but a target may give others.
    if (!side.isSource && isRelaxed(flags)) unsupported("reassoc, arcp, contract and afn in the target");
    this.t = side.terms;
    this.format = format;
    this.size = format.bits;
    this.convert = `(_ to_fp ${format.exponentBits} ${format.fractionBits + 1})`;
  }

  private float(a: Symbolic): Term {
    return a.float ?? this.t.op(this.convert, a.bits);
  }

  private is(test: string, a: Symbolic): Term {
    return this.t.op(`fp.is${test}`, this.float(a));
  }

  private sign(a: Symbolic): Term {
    return this.t.isSet(a.bits, this.size - 1);
  }

  private flipIf(condition: Term, bits: Term): Term {
    return this.t.ite(condition, this.t.op("bvxor", bits, bv(landmarks(this.format).sign, this.size)), bits);
  }

  private isSignalling(a: Symbolic): Term {
    return this.t.and(this.is("NaN", a), this.t.not(this.t.isSet(a.bits, this.format.fractionBits - 1)));
  }

  /** Applies `nnan` and `ninf`, and `nsz` unless the sign of a zero cannot matter. */
  flagged(a: Symbolic, signMatters = true): Symbolic {
    const { t, flags } = this;
    const lane = t.poisonIf(
      a,
      flags.includes("nnan") ? this.is("NaN", a) : FALSE,
      flags.includes("ninf") ? this.is("Infinite", a) : FALSE,
    );
    if (!signMatters || !flags.includes("nsz")) return lane;
    const flips = t.and(this.is("Zero", a), t.isSet(this.side.choose(1, `zero ${a.bits}`)));
    return { bits: this.flipIf(flips, a.bits), poison: lane.poison };
  }

  /** A NaN result has either sign, and the preferred payload or that of a NaN operand, quieted or not. */
  private result(
    float: Term,
    operands: readonly Symbolic[],
    payloads = operands.map((a) => [this.is("NaN", a), a.bits]),
  ): Symbolic {
    const { t, size } = this;
    const { infinity, quiet } = landmarks(this.format);
    const choice = this.side.choose(4, `nan ${float}`);
    const preferred = bv(infinity | quiet, size);
    const first = payloads.reduceRight((rest, [holds, bits]) => t.ite(holds, bits, rest), preferred);
    const picks = (index: number): Term => t.eq(t.extract(choice, 2, 2), bv(index, 2));
    const picked = payloads.reduce(
      (rest, [holds, bits], i) => (i === 0 ? rest : t.ite(t.and(picks(i), holds), bits, rest)),
      t.ite(picks(3), preferred, first),
    );
    const nan = this.flipIf(t.isSet(choice), t.ite(t.isSet(choice, 1), t.op("bvor", picked, bv(quiet, size)), picked));
    const bits = t.ite(t.op("fp.isNaN", float), nan, t.op("fp.to_ieee_bv", float));
    return this.flagged({ bits, float, poison: t.or(...operands.map(({ poison }) => poison)) });
  }

  binary(opcode: string, x: Symbolic, y: Symbolic): Symbolic {
    const { t } = this;
    // The solver cannot see that these commute.
    const swaps = (opcode === "fadd" || opcode === "fmul") && x.bits > y.bits;
    const operands = (swaps ? [y, x] : [x, y]).map((a) => this.flagged(a, opcode === "fdiv"));
    const [a, b] = operands.map((lane) => this.float(lane));
    if (opcode !== "frem") return this.result(t.op(`fp.${opcode.slice(1)} RNE`, a, b), operands);
    if (this.size > 16) unsupported("frem on types wider than half");
    const nearest = t.op("fp.rem", t.op("fp.abs", a), t.op("fp.abs", b));
    const rest = t.ite(t.op("fp.isNegative", nearest), t.op("fp.add RNE", nearest, t.op("fp.abs", b)), nearest);
    return this.result(t.ite(t.op("fp.isNegative", a), t.op("fp.neg", rest), rest), operands);
  }

  negate(x: Symbolic): Symbolic {
    const a = this.flagged(x);
    return { bits: this.flipIf(TRUE, a.bits), poison: a.poison, float: this.t.op("fp.neg", this.float(a)) };
  }

  compare(predicate: string, x: Symbolic, y: Symbolic): Symbolic {
    const { t } = this;
    const [a, b] = [x, y].map((lane) => this.flagged(lane, false));
    const poison = t.or(a.poison, b.poison);
    if (predicate === "true" || predicate === "false") return { bits: t.fromBool(predicate), poison };
    const unordered = t.or(this.is("NaN", a), this.is("NaN", b));
    const test = (relation: string): Term => t.op(`fp.${relation}`, this.float(a), this.float(b));
    const relations: Readonly<Record<string, string[]>> = {
      eq: ["eq"],
      gt: ["gt"],
      ge: ["geq"],
      lt: ["lt"],
      le: ["leq"],
      ne: ["lt", "gt"],
      no: [],
    };
    // The first letter says whether a NaN makes it true, and the rest names the relation.
    const ordered = predicate === "ord" ? t.not(unordered) : t.or(...relations[predicate.slice(1)].map(test));
    return { bits: t.fromBool(predicate.startsWith("u") ? t.or(unordered, ordered) : ordered), poison };
  }

  fromFloat(from: Floats, x: Symbolic): Symbolic {
    const { t, format } = this;
    const a = from.flagged(x, false);
    const had = from.format.fractionBits;
    const has = format.fractionBits;
    const fraction =
      has <= had ? t.extract(a.bits, had - has, has) : t.concat([t.extract(a.bits, 0, had), bv(0, has - had)]);
    const payload = t.concat([t.extract(a.bits, from.size - 1, 1), bv(-1, format.exponentBits), fraction]);
    const survives = t.and(from.is("NaN", a), t.ne(fraction, bv(0, has)));
    return this.result(t.op(`${this.convert} RNE`, from.float(a)), [a], [[survives, payload]]);
  }

  fromInteger(a: Symbolic, bits: number, signed: boolean): Symbolic {
    const { t } = this;
    const float = t.op(`${this.convert} RNE`, t.resize(a.bits, bits, bits + 1, signed));
    const poison = t.or(a.poison, this.flags.includes("nneg") ? t.isSet(a.bits, bits - 1) : FALSE);
    return this.flagged({ bits: t.op("fp.to_ieee_bv", float), float, poison });
  }

  toInteger(a: Symbolic, bits: number, signed: boolean, saturates: boolean): Symbolic {
    const { t, format } = this;
    const bias = 2 ** (format.exponentBits - 1) - 1;
    const power = signed ? bits - 1 : bits;
    // A power of two beyond the format is its infinity.
    const bound = t.op(
      this.convert,
      bv(BigInt(Math.min(power, bias + 1) + bias) << BigInt(format.fractionBits), this.size),
    );
    const whole = t.op("fp.roundToIntegral RTZ", this.float(a));
    const least = signed ? t.op("fp.neg", bound) : t.op(this.convert, bv(0, this.size));
    const isHigh = t.op("fp.geq", whole, bound);
    const isLow = t.or(t.op("fp.lt", whole, least), t.and(this.is("Infinite", a), this.sign(a)));
    const isInvalid = this.is("NaN", a);
    const inRange = t.extract(t.op(`(_ fp.to_sbv ${bits + 2}) RTZ`, this.float(a)), 0, bits);
    const result = t.ite(
      isInvalid,
      bv(0, bits),
      t.ite(isHigh, bv(ones(power), bits), t.ite(isLow, bv(signed ? 1n << BigInt(power) : 0, bits), inRange)),
    );
    return { bits: result, poison: saturates ? a.poison : t.or(a.poison, isInvalid, isHigh, isLow) };
  }

  /** Whether it is in one of the classes of `llvm.is.fpclass`. */
  inClasses(a: Symbolic, mask: Term): Term {
    const { t } = this;
    const kinds = ["Infinite", "Normal", "Subnormal", "Zero"].map((test) => this.is(test, a));
    const classes = [
      this.isSignalling(a),
      t.and(this.is("NaN", a), t.not(this.isSignalling(a))),
      ...kinds.map((kind) => t.and(kind, this.sign(a))),
      ...kinds.toReversed().map((kind) => t.and(kind, t.not(this.sign(a)))),
    ];
    return t.or(...classes.map((holds, bit) => t.and(holds, t.isSet(mask, bit))));
  }

  private extreme(name: string, operands: readonly Symbolic[]): Symbolic {
    const { t, side } = this;
    const [a, b] = operands.toSorted((x, y) => (x.bits < y.bits ? -1 : 1));
    const [x, y] = [this.float(a), this.float(b)];
    const isUnderspecified = name === "minnum" || name === "maxnum";
    const open = (what: string): Term =>
      isUnderspecified ? side.unspecified(`${name} ${what} ${a.bits} ${b.bits}`) : FALSE;
    const areZeros = t.and(this.is("Zero", a), this.is("Zero", b));
    const isLess = t.ite(areZeros, t.op("xor", this.sign(a), open("zeros")), t.op("fp.lt", x, y));
    const ordered = name.startsWith("min") ? t.ite(isLess, x, y) : t.ite(isLess, y, x);
    const spreads = name.endsWith("num")
      ? t.and(open("signalling"), t.or(this.isSignalling(a), this.isSignalling(b)))
      : TRUE;
    return this.result(
      t.ite(this.is("NaN", a), t.ite(spreads, x, y), t.ite(this.is("NaN", b), t.ite(spreads, y, x), ordered)),
      [a, b],
    );
  }

  private scale(a: Symbolic, power: Symbolic, powerBits: number): Symbolic {
    const { t } = this;
    const bits = Math.max(powerBits, 16);
    const wide = t.resize(power.bits, powerBits, bits, true);
    const [least, most] = [bv(-MAX_SCALE, bits), bv(MAX_SCALE, bits)];
    const clamped = t.ite(t.op("bvslt", wide, least), least, t.ite(t.op("bvsgt", wide, most), most, wide));
    // With 15 exponent bits the product is exact, so it is rounded only once.
    const factor = t.op(
      "fp",
      bv(0, 1),
      t.op("bvadd", t.extract(clamped, 0, 15), bv(16383, 15)),
      bv(0, this.format.fractionBits),
    );
    const product = t.op("fp.mul RNE", t.op(`(_ to_fp 15 ${this.format.fractionBits + 1}) RNE`, this.float(a)), factor);
    return t.poisonIf(this.result(t.op(`${this.convert} RNE`, product), [a]), power.poison);
  }

  /** Null if the name is not that of a float intrinsic. */
  intrinsic(name: string, given: readonly Symbolic[], types: readonly LaneType[], resultBits: number): Symbolic | null {
    const { t, size } = this;
    const operands = given.map((lane, i) => (types[i].kind === "float" ? this.flagged(lane) : lane));
    const [a, b, c] = operands;
    const fused = (): Symbolic =>
      this.result(t.op("fp.fma RNE", ...operands.map((lane) => this.float(lane))), operands);
    if (Object.hasOwn(ROUNDINGS, name))
      return this.result(t.op(`fp.roundToIntegral ${ROUNDINGS[name]}`, this.float(a)), [a]);
    if (/^m(in|ax)(num|imum|imumnum)$/.test(name)) return this.extreme(name, operands);
    switch (name) {
      case "fabs":
        return this.flagged({
          bits: t.concat([bv(0, 1), t.extract(a.bits, 0, size - 1)]),
          poison: a.poison,
          float: t.op("fp.abs", this.float(a)),
        });
      case "copysign":
        return this.flagged({
          bits: t.concat([t.extract(b.bits, size - 1, 1), t.extract(a.bits, 0, size - 1)]),
          poison: t.or(a.poison, b.poison),
        });
      case "sqrt":
        return this.result(t.op("fp.sqrt RNE", this.float(a)), [a]);
      case "fma":
        return fused();
      case "fmuladd": {
        const fuses = t.isSet(this.side.choose(1, `fuse ${operands.map(({ bits }) => bits)}`));
        return t.select(fuses, fused(), this.binary("fadd", this.binary("fmul", a, b), c));
      }
      case "ldexp":
        return this.scale(a, b, types[1].bits);
      case "is.fpclass":
        return { bits: t.fromBool(this.inClasses(a, b.bits)), poison: a.poison };
      case "fptosi.sat":
      case "fptoui.sat":
        return this.toInteger(a, resultBits, name === "fptosi.sat", true);
      default:
        return null;
    }
  }
}
