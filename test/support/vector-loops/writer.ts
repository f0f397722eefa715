// The text of one random kernel while it grows: its blocks, the values in scope, and the addresses and operations
// that statements are made of.

import type { Random } from "../../../packages/analysis/test/seeded.js";

export interface Typed {
  readonly type: string;
  readonly ref: string;
}

/** A phi of a loop's header. */
export interface Carried extends Typed {
  readonly start: string;
  next: string;
}

export interface OpenLoop {
  /** The counter, as an i64. */
  readonly index: string;
  readonly phis: Carried[];
}

export const ORDERINGS = ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const TYPES = ["i8", "i8", "i16", "i32", "i32", "i32", "i32", "i64"];
const ODD_TYPES = ["i24", "i128"];

export const bitsOf = (type: string): number => Number(type.slice(1));

export class Writer {
  readonly lines: string[] = [];
  block = "entry";
  /** The integers that the current block may use, besides the arguments. */
  values: Typed[] = [];
  /** The open loops, from the outside in. */
  readonly loops: OpenLoop[] = [];
  /** How often an operation gets a flag that may make poison. */
  private readonly boldness: number;
  private readonly usualType: string;
  private readonly isAligned: boolean;
  /** In a nest, whether it is the outer counter that walks along a row. */
  private readonly walksColumns: boolean;
  private names = 0;

  constructor(readonly random: Random) {
    this.boldness = random.pick([0, 0, 0.1, 0.3]);
    this.usualType = random.pick(random.chance(0.04) ? ODD_TYPES : TYPES);
    this.isAligned = random.chance(0.3);
    this.walksColumns = random.chance(0.7);
  }

  get loop(): OpenLoop {
    return this.loops.at(-1) as OpenLoop;
  }

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  emit(text: string): string {
    const ref = this.name("%v");
    this.lines.push(`  ${ref} = ${text}`);
    return ref;
  }

  jump(terminator: string, next: string): void {
    this.lines.push(`  ${terminator}`, `${next}:`);
    this.block = next;
  }

  type(): string {
    return this.random.chance(0.8) ? this.usualType : this.random.pick(TYPES);
  }

  flag(...flags: string[]): string {
    return this.random.chance(this.boldness) ? this.random.pick(flags) : "";
  }

  cast({ type, ref }: Typed, to: string, extension = this.random.pick(["sext", "zext"])): string {
    if (type === to) return ref;
    return this.emit(`${bitsOf(type) > bitsOf(to) ? "trunc" : extension} ${type} ${ref} to ${to}`);
  }

  call(name: string, type: string, ...args: (string | number)[]): string {
    const suffix = { float: "f32", double: "f64" }[type] ?? type;
    const [flags, intrinsic] = [name.split(" ").slice(0, -1).join(" "), name.split(" ").at(-1)];
    return this.emit(
      `call ${flags} ${type} @llvm.${intrinsic}.${suffix}(${args.map((arg) => `${type} ${arg}`).join()})`,
    );
  }

  select(condition: string, type: string, ifTrue: string | number, ifFalse: string | number, flags = ""): string {
    return this.emit(`select ${flags} i1 ${condition}, ${type} ${ifTrue}, ${type} ${ifFalse}`);
  }

  carry(type: string, start: string): Carried {
    const ref = this.name("%c");
    const phi = { type, ref, start, next: ref };
    this.loop.phis.push(phi);
    return phi;
  }

  /** Makes a value available to what follows. */
  offer(type: string, ref: string): string {
    this.values.push({ type, ref });
    return ref;
  }

  /** The element at an index. An i24 takes three bytes, so that it has neighbours without padding. */
  element(type: string, base: string, index: string): string {
    const element = type === "i24" ? "[3 x i8]" : type;
    return this.emit(
      `getelementptr ${this.random.pick(["inbounds", "inbounds", ""])} ${element}, ptr ${base}, i64 ${index}`,
    );
  }

  /** `factor * i + offset`, in the row or the column that an outer loop has reached. */
  subscript(factor: number | string, offset: number): string {
    const indices = this.loops.slice(-2).map(({ index }) => index);
    const [along, across] = this.walksColumns ? indices : indices.toReversed();
    let index = factor === 1 ? along : this.emit(`mul nsw i64 ${along}, ${factor}`);
    if (across !== undefined && this.random.chance(0.85)) {
      const row = this.emit(`mul nsw i64 ${across}, ${this.random.pick(["%n", "%m", 16, 16, 1])}`);
      index = this.emit(`add nsw i64 ${this.random.chance(0.15) ? 0 : index}, ${row}`);
    }
    return offset === 0 ? index : this.emit(`add nsw i64 ${index}, ${offset}`);
  }

  address(type: string, isWritten: boolean): string {
    const { pick, chance, below } = this.random;
    const base = pick(isWritten ? ["%p", "%p", "%p", "%p", "%p", "%q"] : ["%q", "%q", "%q", "%q", "%p", "@initial"]);
    if (chance(0.06)) return this.element(type, base, `${below(3)}`);
    if (chance(0.06)) return this.element(type, base, this.emit(`and i64 ${this.value("i64", 1)}, 31`));
    const factor = chance(0.8) ? 1 : pick([-1, -1, 2, 3, -2, "%s"]);
    return this.element(type, base, this.subscript(factor, chance(0.7) ? 0 : pick([1, 1, -1, below(19) - 9])));
  }

  private alignment(type: string): number {
    return this.isAligned && type !== "i24" ? Math.min(4, bitsOf(type) / 8) : 1;
  }

  load(type: string, pointer = this.address(type, false)): string {
    return this.offer(type, this.emit(`load ${type}, ptr ${pointer}, align ${this.alignment(type)}`));
  }

  store(type: string, value: string, pointer = this.address(type, true)): void {
    this.lines.push(`  store ${type} ${value}, ptr ${pointer}, align ${this.alignment(type)}`);
  }

  /** An integer that is at most `depth` operations away from a load, a counter or an argument. */
  value(type: string, depth = 2): string {
    const { pick, chance, below } = this.random;
    if (depth === 0 || chance(0.3)) return this.leaf(type);
    const operand = (): string => this.value(type, depth - 1);
    const other = (): string => (chance(0.35) ? `${below(20) - 5}` : operand());
    const amount = (): string => (chance(0.7) ? `${below(8)}` : this.emit(`and ${type} ${operand()}, 7`));
    const choices = [
      () => this.emit(`${pick(["add", "sub", "mul"])} ${this.flag("nsw", "nuw")} ${type} ${operand()}, ${other()}`),
      () => this.emit(`${pick(["add", "and", "or", "xor"])} ${type} ${operand()}, ${other()}`),
      () => this.emit(`${pick(["shl", "lshr", "ashr"])} ${type} ${operand()}, ${amount()}`),
      () => this.call(pick(["smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat"]), type, operand(), other()),
      () => this.select(this.condition(depth - 1), type, operand(), other()),
      () => this.emit(`${pick(["udiv", "sdiv", "urem", "srem"])} ${type} ${operand()}, ${this.divisor(type)}`),
      () => this.promoted(type, depth),
      () => this.promoted(type, depth),
      () => this.emit(`call ${type} @llvm.abs.${type}(${type} ${operand()}, i1 false)`),
      () => this.cast({ type: "i32", ref: this.emit(`fptosi float ${this.wholeFloat("float")} to i32`) }, type),
    ];
    return this.offer(type, pick(choices)());
  }

  private divisor(type: string): string {
    const { chance, below } = this.random;
    return chance(0.5) ? `${2 + below(9)}` : this.emit(`or ${type} ${this.value(type, 0)}, 1`);
  }

  /** Arithmetic in a wider type, as C does it. */
  private promoted(type: string, depth: number): string {
    const wide = bitsOf(type) < 32 ? "i32" : "i64";
    return this.cast({ type: wide, ref: this.value(wide, depth) }, type);
  }

  private leaf(type: string): string {
    const { pick, chance } = this.random;
    if (chance(0.07)) return this.cast({ type: "i64", ref: pick(["%m", "%s"]) }, type);
    if (chance(0.5)) return this.cast(pick(this.values), type);
    const loaded = this.type();
    return this.cast({ type: loaded, ref: this.load(loaded) }, type);
  }

  condition(depth = 1): string {
    const { pick, chance, below } = this.random;
    if (chance(0.1)) return this.emit(`icmp ${pick(ORDERINGS)} i64 ${this.loop.index}, ${pick(["%m", below(40)])}`);
    const type = chance(0.3) ? "i32" : this.type();
    const value = this.value(type, depth);
    if (chance(0.5))
      return this.emit(
        `icmp ${pick(["eq", "ne"])} ${type} ${this.emit(`and ${type} ${value}, ${pick([1, 3, 15])}`)}, 0`,
      );
    return this.emit(`icmp ${pick(ORDERINGS)} ${type} ${value}, ${chance(0.6) ? below(100) : this.value(type, 0)}`);
  }

  /** A small whole number, so that sums are exact in any order and extremes are often tied. */
  wholeFloat(type: string): string {
    return this.emit(`sitofp i32 ${this.emit(`srem i32 ${this.value("i32", 0)}, 8`)} to ${type}`);
  }

  /** Writes the arms of a branch or a switch, each of which gives a value of `type`, and joins them. */
  arms(type: string, terminator: (labels: string[]) => string, arms: readonly (() => string)[]): string {
    const labels = arms.map(() => this.name("arm"));
    const join = this.name("join");
    const { length } = this.values;
    this.jump(terminator(labels.map((label) => `label %${label}`)), labels[0]);
    const incoming = arms.map((arm, i) => {
      const edge = `[ ${arm()}, %${this.block} ]`;
      this.values.length = length;
      this.jump(`br label %${join}`, labels[i + 1] ?? join);
      return edge;
    });
    return this.emit(`phi ${type} ${incoming.join(", ")}`);
  }

  branch(condition: string, type: string, ifTrue: () => string, ifFalse: () => string): string {
    return this.arms(type, (labels) => `br i1 ${condition}, ${labels.join(", ")}`, [ifTrue, ifFalse]);
  }

  /** `changed` where a condition holds, and otherwise `kept`: by a select either way round, or by a branch. */
  sometimes(type: string, changed: () => string, kept: string): string {
    const condition = this.condition();
    return this.random.pick([
      () => this.select(condition, type, changed(), kept),
      () => this.select(condition, type, kept, changed()),
      () => this.branch(condition, type, changed, () => kept),
    ])();
  }
}
