// Seeded functions whose lanes are nearly alike: one expression tree, copied per lane with small
// faults of likeness, between stores, reductions, calls and other users that a vectorizer must respect.

import { seeded } from "../../../analysis/test/seeded.js";

const INT_OPS = ["add", "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "srem"];
const FLOAT_OPS = ["fadd", "fsub", "fmul", "fdiv"];
const FLAGS: Record<string, string[]> = {
  ...{ add: ["nuw", "nsw"], sub: ["nuw", "nsw"], mul: ["nuw", "nsw"], shl: ["nuw", "nsw"], or: ["disjoint"] },
  ...{ lshr: ["exact"], ashr: ["exact"], udiv: ["exact"], zext: ["nneg"], trunc: ["nuw", "nsw"] },
  ...{ fadd: ["nnan", "ninf"], fsub: ["nnan"], fmul: ["nnan", "ninf"], fdiv: ["ninf"], icmp: ["samesign"] },
};
const BITS: Record<string, number> = { i8: 8, i16: 16, i32: 32, i64: 64, float: 32, double: 64 };

/** Writes one lane of a tree, and gives the operand that holds its result. */
type Tree = (lane: number) => string;

class Generator {
  private readonly random: ReturnType<typeof seeded>;
  private lines: string[] = [];
  private count = 0;
  private readonly lanes: number;
  private readonly type: string;
  /** How often a lane departs from its tree. */
  private readonly noise: number;
  /** Results that other code may use as well. */
  private readonly results: string[] = [];
  private readonly trees: Tree[] = [];

  constructor(seed: number) {
    this.random = seeded(seed);
    this.lanes = this.pick([2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 16]);
    this.type = this.pick(["i8", "i16", "i32", "i32", "i64", "float", "double"]);
    this.noise = this.pick([0, 0.03, 0.1, 0.25]);
  }

  generate(): string {
    const { type } = this;
    const shape = this.pick(["stores", "stores", "stores", "reduction", "inserts", "loop", "logical", "fields"]);
    const bodies: Record<string, () => void> = {
      stores: () => this.stores(0),
      reduction: () => this.reduction(),
      inserts: () => this.inserts(),
      loop: () => this.loop(),
      logical: () => this.logical(),
      fields: () => this.fields(),
    };
    bodies[shape]();
    if (shape !== "loop" && this.chance(0.3)) this.stores(this.pick([1, this.lanes]));
    const result = this.results.length > 0 && this.chance(0.5) ? this.pick(this.results) : "%x";
    const restrict = this.chance(0.7) ? " noalias" : "";
    return `target triple = "x86_64-unknown-linux-gnu"
declare void @observe(${type})
declare void @peek(ptr) nounwind willreturn memory(argmem: read)
define ${type} @f(ptr${restrict} %out, ptr %a, ptr %b, ${type} %x) "target-features"="${this.pick(["+avx2", "+sse2"])}" {
entry:
${this.lines.join("\n")}
  ret ${type} ${result}
}
`;
  }

  private chance(probability: number): boolean {
    return this.random.chance(probability);
  }

  private pick<Item>(items: readonly Item[]): Item {
    return this.random.pick(items);
  }

  private emit(text: string): string {
    this.lines.push(`  %v${this.count} = ${text}`);
    return `%v${this.count++}`;
  }

  private flags(opcode: string, usual: boolean): string {
    return (FLAGS[opcode] ?? [])
      .map((flag) => (usual !== this.chance(this.noise) && this.chance(0.9) ? ` ${flag}` : ""))
      .join("");
  }

  private address(base: string, type: string, index: number): string {
    return index === 0 ? base : this.emit(`getelementptr inbounds ${type}, ptr ${base}, i64 ${index}`);
  }

  private constant(type: string): string {
    if (type[0] !== "i") return this.pick(["0.0", "-0.0", "1.0", "2.5", "-3.0"]);
    return `${this.pick([0, 1, 2, 3, 7, -1, 16, -(2 ** (Math.min(BITS[type], 32) - 1))])}`;
  }

  private leaf(type: string): Tree {
    const { lanes } = this;
    const kind = this.pick(["load", "load", "load", "load", "constant", "argument", "shared"]);
    if (kind === "argument" && type === this.type) return () => "%x";
    if (kind === "constant") return () => this.constant(type);
    if (kind === "shared" && type === this.type && this.trees.length > 0) {
      const [tree, turn] = [this.pick(this.trees), this.pick([0, 1, 2])];
      return (lane) => tree((lane ^ turn) % lanes);
    }
    const [base, first] = [this.pick(["%a", "%a", "%b", "%b", "%out"]), this.pick([0, 0, 1, 2])];
    const order = this.pick<(lane: number) => number>([
      (i) => i,
      (i) => i,
      (i) => i,
      (i) => lanes - 1 - i,
      (i) => i ^ 1,
      (i) => i >> 1,
      (i) => (2 * i) % 16,
      () => 0,
    ]);
    return (lane) => {
      const pointer = this.address(
        base,
        type,
        this.chance(this.noise) ? this.random.below(lanes) : first + order(lane),
      );
      return this.emit(`load ${this.chance(this.noise / 8) ? "volatile " : ""}${type}, ptr ${pointer}, align 1`);
    };
  }

  private tree(type: string, depth: number): Tree {
    const make = depth === 0 || this.chance(0.1) ? this.leaf(type) : this.inner(type, depth - 1);
    const made = new Map<number, string>();
    const tree: Tree = (lane) => {
      const value = made.get(lane) ?? make(lane);
      if (!made.has(lane) && type === this.type && value.startsWith("%v")) this.results.push(value);
      made.set(lane, value);
      return value;
    };
    if (type === this.type) this.trees.push(tree);
    return tree;
  }

  private inner(type: string, depth: number): Tree {
    const isInt = type[0] === "i";
    const kind = this.pick(["binary", "binary", "binary", "binary", "cast", "select", "intrinsic", "unary", "freeze"]);
    if (kind === "cast" && isInt) return this.cast(type, depth);
    const [left, right] = [this.tree(type, depth), this.tree(type, this.random.below(depth + 1))];
    if (kind === "freeze") return (lane) => this.emit(`freeze ${type} ${left(lane)}`);
    if (kind === "select") return this.select(type, left, right);
    if (kind === "unary" && !isInt)
      return (lane) => (this.chance(0.6) ? this.emit(`fneg ${type} ${left(lane)}`) : left(lane));
    if (kind === "unary")
      return (lane) => this.emit(`call ${type} @llvm.abs(${type} ${left(lane)}, i1 ${this.chance(0.7)})`);
    if (kind === "intrinsic") {
      const names = isInt ? ["smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat", "scmp"] : ["copysign", "maximum"];
      const usual = this.pick(names);
      return (lane) => {
        const name = this.chance(this.noise) ? this.pick(names) : usual;
        return this.emit(`call ${type} @llvm.${name}(${type} ${left(lane)}, ${type} ${right(lane)})`);
      };
    }
    const opcodes = isInt ? INT_OPS : FLOAT_OPS;
    const [even, flagged] = [this.pick(opcodes), this.chance(0.3)];
    const odd = this.chance(0.25) ? this.pick(opcodes.slice(0, 4)) : even;
    return (lane) => {
      if (this.chance(this.noise)) return left(lane);
      const opcode = this.chance(this.noise) ? this.pick(opcodes) : lane % 2 === 0 ? even : odd;
      const operands = [left(lane), right(lane)];
      if (this.chance(2 * this.noise)) operands.reverse();
      if (/sh/.test(opcode))
        operands[1] = this.chance(0.8)
          ? `${this.random.below(BITS[type])}`
          : this.emit(`and ${type} ${operands[1]}, 15`);
      if (/udiv|srem/.test(opcode)) operands[1] = this.emit(`or ${type} ${operands[1]}, 1`);
      return this.emit(`${opcode}${this.flags(opcode, flagged)} ${type} ${operands.join(", ")}`);
    };
  }

  private cast(type: string, depth: number): Tree {
    const from = this.pick(["i8", "i16", "i32", "i64"].filter((other) => other !== type));
    const [operand, usual] = [
      this.tree(from, depth + Number(BITS[from] > BITS[type] && depth < 2)),
      this.pick(["sext", "zext"]),
    ];
    return (lane) => {
      const opcode = BITS[from] > BITS[type] ? "trunc" : this.chance(this.noise) ? "zext" : usual;
      return this.emit(`${opcode}${this.flags(opcode, false)} ${from} ${operand(lane)} to ${type}`);
    };
  }

  private select(type: string, left: Tree, right: Tree): Tree {
    const predicates = type[0] === "i" ? ["slt", "sgt", "ult", "eq"] : ["olt", "ogt", "une"];
    const usual = this.pick(predicates);
    return (lane) => {
      const [a, b] = [left(lane), right(lane)];
      const opcode = type[0] === "i" ? "icmp" : "fcmp";
      const test = this.emit(
        `${opcode}${this.flags(opcode, false)} ${this.chance(this.noise) ? this.pick(predicates) : usual} ${type} ${a}, ${b}`,
      );
      return this.emit(`select i1 ${test}, ${type} ${a}, ${type} ${b}`);
    };
  }

  private someOrder(): number[] {
    const order = Array.from({ length: this.lanes }, (_, lane) => lane);
    return this.chance(0.7)
      ? order
      : order
          .map((lane) => [this.random.below(100), lane])
          .sort(([a], [b]) => a - b)
          .map(([, lane]) => lane);
  }

  private disturb(): void {
    if (!this.chance(this.noise)) return;
    const { type } = this;
    const value = this.results.length > 0 ? this.pick(this.results) : "%x";
    const kind = this.pick(["observe", "peek", "store", "store"]);
    if (kind === "store") this.store(value, this.pick(["%a", "%b", "%out"]), this.random.below(this.lanes));
    else this.lines.push(kind === "peek" ? "  call void @peek(ptr %out)" : `  call void @observe(${type} ${value})`);
  }

  private store(value: string, base: string, index: number): void {
    this.lines.push(`  store ${this.type} ${value}, ptr ${this.address(base, this.type, index)}, align 1`);
  }

  private stores(first: number): void {
    const tree = this.tree(this.type, 1 + this.random.below(3));
    if (this.chance(0.4)) for (const lane of this.someOrder()) tree(lane);
    for (const lane of this.someOrder()) {
      this.store(tree(lane), "%out", first + lane);
      this.disturb();
    }
  }

  private reduction(): void {
    const { type } = this;
    const tree = this.tree(type, this.random.below(3));
    const opcode = this.pick(
      type[0] === "i" ? ["add nsw", "add", "mul", "xor", "or disjoint", "smax", "umin"] : ["fadd", "fmul", "maximum"],
    );
    const total = this.someOrder().reduce((sum, lane) => {
      const leaf = tree(lane);
      this.disturb();
      if (/^[su]m/.test(opcode) && this.chance(0.5)) {
        // A wrong order of the arms gives the opposite extreme.
        const arms = this.chance(this.noise) ? [leaf, sum] : [sum, leaf];
        const test = this.emit(`icmp ${opcode === "smax" ? "sgt" : "ule"} ${type} ${sum}, ${leaf}`);
        return this.emit(`select i1 ${test}, ${type} ${arms[0]}, ${type} ${arms[1]}`);
      }
      return this.emit(
        /^([su]m|max)/.test(opcode)
          ? `call ${type} @llvm.${opcode}(${type} ${sum}, ${type} ${leaf})`
          : `${opcode} ${type} ${sum}, ${leaf}`,
      );
    }, "%x");
    this.store(total, "%out", 17);
  }

  /** Tests that are joined as `&&` or `||` would, so a later one may be poison where an earlier one decides. */
  private logical(): void {
    const { type } = this;
    const [tree, isAnd] = [this.tree(type, this.random.below(3)), this.chance(0.5)];
    const compare = type[0] === "i" ? "icmp slt" : "fcmp ult";
    const tests = this.someOrder().map((lane) => this.emit(`${compare} ${type} ${tree(lane)}, %x`));
    const total = tests.reduce((all, test) => {
      if (this.chance(this.noise)) return this.emit(`${isAnd ? "and" : "or"} i1 ${all}, ${test}`);
      return this.emit(
        `select i1 ${all}, ${isAnd !== this.chance(this.noise) ? `i1 ${test}, i1 false` : `i1 true, i1 ${test}`}`,
      );
    });
    this.lines.push(`  store i8 ${this.emit(`zext i1 ${total} to i8`)}, ptr %out`);
  }

  /** An array is loaded whole, changed field by field, and stored whole or in part. */
  private fields(): void {
    const { type } = this;
    const array = `[${this.lanes} x ${type}]`;
    const loaded = this.emit(`load ${array}, ptr %a, align 1`);
    const [tree, turn] = [this.tree(type, this.random.below(2)), this.pick([0, 0, 1])];
    const built = this.someOrder().reduce((value, lane) => {
      const field = this.emit(`extractvalue ${array} ${loaded}, ${(lane + turn) % this.lanes}`);
      const sum = this.emit(`${type[0] === "i" ? "sub" : "fsub"} ${type} ${field}, ${tree(lane)}`);
      this.disturb();
      return this.emit(`insertvalue ${array} ${value}, ${type} ${sum}, ${this.chance(this.noise / 2) ? 0 : lane}`);
    }, loaded);
    this.lines.push(`  store ${array} ${built}, ptr %out, align 1`);
    if (this.chance(0.3)) this.results.push(this.emit(`extractvalue ${array} ${built}, 1`));
  }

  /** Two vectors, stored side by side, so that vectors are lanes too. */
  private inserts(): void {
    const vector = `<${this.lanes} x ${this.type}>`;
    for (const index of [0, 1]) {
      const tree = this.tree(this.type, this.random.below(3));
      const built = this.someOrder().reduce(
        (value, lane) => this.emit(`insertelement ${vector} ${value}, ${this.type} ${tree(lane)}, i32 ${lane}`),
        "poison",
      );
      const loaded = this.emit(`load ${vector}, ptr ${this.address("%a", this.type, index * this.lanes)}, align 1`);
      const sum = this.emit(`${this.type[0] === "i" ? "add" : "fadd"} ${vector} ${built}, ${loaded}`);
      this.lines.push(`  store ${vector} ${sum}, ptr ${this.address("%out", this.type, index * this.lanes)}, align 1`);
    }
  }

  private loop(): void {
    const { type, lanes } = this;
    const start = this.leaf(type);
    const initial = Array.from({ length: lanes }, (_, lane) => start(lane));
    const before = [...this.lines, "  br label %loop", "loop:", "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]"];
    this.lines = [];
    const turn = this.pick([0, 0, 1]);
    const [tree, opcode] = [
      this.tree(type, this.random.below(3)),
      this.pick((type[0] === "i" ? INT_OPS : FLOAT_OPS).slice(0, 4)),
    ];
    const next = initial.map((_, lane) => this.emit(`${opcode} ${type} %p${(lane + turn) % lanes}, ${tree(lane)}`));
    this.disturb();
    const phis = this.someOrder().map(
      (lane) => `  %p${lane} = phi ${type} [ ${initial[lane]}, %entry ], [ ${next[lane]}, %loop ]`,
    );
    const latch = [
      "  %next = add i32 %i, 1",
      "  %more = icmp ult i32 %next, 3",
      "  br i1 %more, label %loop, label %exit",
      "exit:",
    ];
    this.lines = [...before, ...phis, ...this.lines, ...latch];
    const stride = this.pick([1, 1, 2]);
    for (const lane of this.someOrder())
      this.store(this.chance(this.noise) ? `%p${lane}` : next[lane], "%out", stride * lane);
  }
}

/** A module with one function, `@f`. */
export function randomBlock(seed: number): string {
  return new Generator(seed).generate();
}
