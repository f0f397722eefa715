// Seeded random loops and nests. Kernels are written with no care for flags, bounds or termination, and then the
// interpreter picks the arguments with which they end without undefined behaviour. So counters wrap, and flags
// make poison, as far as a correct program allows.

import { type IRFunction, parseModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { type Random, seeded } from "../../packages/analysis/test/seeded.js";

const WORDS = 192;
const MAX_STEPS = 40_000;
const EDGES = [0, 1, -1, -2, 126, 127, 128, 129, -127, -128, 250, 254, 255, 256, 32767, 65535, 2 ** 31 - 1, -(2 ** 31)];
const PREDICATES = ["ne", "eq", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

interface Typed {
  readonly type: string;
  readonly ref: string;
}

interface Counter extends Typed {
  readonly start: string;
  readonly step: string;
  readonly next: string;
  readonly flags: string;
}

const bitsOf = (type: string): number => Number(type.slice(1));

/** Writes `i64 @name(ptr %p, ptr %q, i64 %n, i64 %m, i64 %s)`. */
class KernelWriter {
  private readonly lines: string[] = [];
  private block = "entry";
  private names = 0;
  /** What the kernel returns: every load and every value that leaves a loop goes into it. */
  private total = "0";
  /** A tame kernel looks like what clang makes of C. */
  private readonly isTame: boolean;

  constructor(
    private readonly random: Random,
    private readonly isRectangle: boolean,
  ) {
    this.isTame = random.chance(isRectangle ? 0.8 : 0.5);
  }

  write(name: string, noalias: boolean): string {
    const { pick, chance } = this.random;
    do this.loop([], this.isRectangle ? 1 : pick([0, 0, 0, 1, 1, 2]));
    while (chance(0.15));
    const [pointer, integer] = [noalias ? "ptr noalias" : "ptr", chance(0.7) ? "i64 noundef" : "i64"];
    const parameters = `${pointer} %p, ${pointer} %q, ${integer} %n, ${integer} %m, ${integer} %s`;
    const attributes = chance(0.3) ? "noinline mustprogress" : "noinline";
    return `define i64 @${name}(${parameters}) ${attributes} {\nentry:\n${this.lines.join("\n")}\n  ret i64 ${this.total}\n}\n`;
  }

  private name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  private emit(text: string, ref = this.name("%v")): string {
    this.lines.push(`  ${ref} = ${text}`);
    return ref;
  }

  private jump(terminator: string, next: string): void {
    this.lines.push(`  ${terminator}`, `${next}:`);
    this.block = next;
  }

  private flags(): string {
    return this.random.pick(this.isTame ? ["nsw", "nsw", "nsw", ""] : ["", "", "", "nsw", "nuw", "nuw nsw"]);
  }

  private cast({ type, ref }: Typed, to: string): string {
    if (type === to) return ref;
    const extension = this.random.pick(["sext", "sext", "zext", "zext", "zext nneg"]);
    return this.emit(`${bitsOf(type) > bitsOf(to) ? "trunc" : extension} ${type} ${ref} to ${to}`);
  }

  private constant(type: string): string {
    const { pick, chance, below } = this.random;
    return `${BigInt.asIntN(bitsOf(type), BigInt(this.isTame || chance(0.6) ? below(40) : pick(EDGES)))}`;
  }

  /** A start or a bound. */
  private invariant(type: string, outer: readonly Typed[]): string {
    const { pick, chance, below } = this.random;
    if (chance(0.25)) return this.constant(type);
    const argument = (): string => this.cast({ type: "i64", ref: pick(["%n", "%n", "%m"]) }, type);
    const value =
      outer.length > 0 && chance(this.isRectangle ? 0.03 : 0.25) ? this.cast(pick(outer), type) : argument();
    if (chance(0.7)) return value;
    const extreme = pick(["smin", "smax", "umin", "umax"]);
    return pick([
      () => this.emit(`add ${this.flags()} ${type} ${value}, ${below(7) - 3}`),
      () => this.emit(`sub ${this.flags()} ${type} ${argument()}, ${value}`),
      () =>
        this.emit(`${pick(["udiv", "sdiv", "urem", "lshr", "ashr", "shl", "mul"])} ${type} ${value}, ${1 + below(4)}`),
      () => this.emit(`and ${type} ${value}, ${pick([-4, -2, 7, 28, 127])}`),
      () => this.emit(`call ${type} @llvm.${extreme}.${type}(${type} ${value}, ${type} ${this.constant(type)})`),
      () => {
        const other = argument();
        const test = this.emit(`icmp ${pick(PREDICATES)} ${type} ${value}, ${other}`);
        return this.emit(`select i1 ${test}, ${type} ${value}, ${type} ${other}`);
      },
    ])();
  }

  private counter(type: string, start: string, step: string): Counter {
    const ref = this.name("%i");
    const flags = type === "ptr" ? this.random.pick(["inbounds", "inbounds", ""]) : this.flags();
    return { type, ref, start, step, next: `${ref}.next`, flags };
  }

  /** The counter that ends a loop, its bound, and the predicate under which the loop goes on. */
  private control(outer: readonly Typed[]): { counter: Counter; bound: Typed; predicate: string } {
    const { pick, chance } = this.random;
    const isUp = chance(0.7);
    const usual = isUp ? ["slt", "slt", "ult", "ne", "sle", "ule"] : ["sgt", "sgt", "ugt", "ne", "sge", "uge"];
    const stride = (isUp ? 1 : -1) * pick(this.isTame ? [1, 1, 1, 1, 2, 3] : [1, 1, 1, 2, 3, 4, 6, 100]);
    if (chance(0.12)) {
      const end = this.emit(
        `getelementptr inbounds ${pick(["i32", "i32", "i8"])}, ptr %q, i64 ${this.invariant("i64", outer)}`,
      );
      const counter = this.counter("ptr", isUp ? "%q" : end, `${4 * stride}`);
      return { counter, bound: { type: "ptr", ref: isUp ? end : "%q" }, predicate: pick(["ne", usual[2], usual[5]]) };
    }
    const type = pick(this.isTame ? ["i64", "i64", "i32"] : ["i8", "i8", "i8", "i16", "i32", "i64"]);
    const boundType = isUp && chance(0.2) ? "i64" : type;
    const low = chance(this.isTame ? 0.85 : 0.4) ? pick(["0", "0", "1"]) : this.invariant(type, outer);
    const high = this.invariant(boundType, outer);
    const step = chance(0.1) ? this.cast({ type: "i64", ref: "%s" }, type) : `${stride}`;
    const predicate = pick(this.isTame || chance(0.85) ? usual : PREDICATES);
    return {
      counter: this.counter(type, isUp ? low : high, step),
      bound: { type: boundType, ref: isUp ? high : low },
      predicate,
    };
  }

  private loop(outer: readonly Typed[], innerLoops: number): void {
    const { pick, chance, below } = this.random;
    const { counter, bound, predicate } = this.control(outer);
    const counters = [counter];
    if (counter.type === "ptr" || chance(0.3)) {
      const type = pick(["i8", "i32", "i64"]);
      counters.push(this.counter(type, chance(0.6) ? "0" : this.invariant(type, outer), pick(["1", "1", "2", "-1"])));
    }
    const integers = counters.filter(({ type }) => type !== "ptr");
    const [header, exit] = [this.name("loop"), this.name("exit")];
    const leaving: string[] = [];
    const test = (ref: string): string =>
      this.emit(`icmp ${predicate} ${bound.type} ${this.cast({ type: counter.type, ref }, bound.type)}, ${bound.ref}`);
    const branch = (condition: string, stay: string, value: string, next = stay): void => {
      leaving.push(`[ ${this.emit(`add i64 ${this.total}, ${value}`)}, %${this.block} ]`);
      if (chance(0.85)) this.jump(`br i1 ${condition}, label %${stay}, label %${exit}`, next);
      else this.jump(`br i1 ${this.emit(`xor i1 ${condition}, true`)}, label %${exit}, label %${stay}`, next);
    };
    const liveOut = (): string => (chance(this.isRectangle ? 0.05 : 0.4) ? this.cast(pick(integers), "i64") : "0");
    const shape = pick(["guarded", "guarded", "guarded", "while", "while", "do"]);
    if (chance(0.2)) {
      const type = pick(["i8", "i32", "i64"]);
      const argument = this.cast({ type: "i64", ref: pick(["%n", "%m", "%s"]) }, type);
      branch(
        this.emit(`icmp ${pick(PREDICATES)} ${type} ${argument}, ${this.invariant(type, outer)}`),
        this.name("before"),
        "0",
      );
    }
    if (shape === "guarded") branch(test(counter.start), this.name("before"), "0");

    const [entering, before] = [this.block, this.total];
    this.jump(`br label %${header}`, header);
    const phisAt = this.lines.length;
    const carried = this.name("%total");
    this.total = carried;
    if (shape === "while") branch(test(counter.ref), this.name("body"), liveOut());
    const scope = [...outer, ...integers];
    if (!this.isRectangle && chance(0.15)) branch(this.secondTest(scope, outer), this.name("body"), liveOut());
    for (let count = below(innerLoops > 0 ? 2 : 3) + Number(innerLoops === 0); count > 0; count--)
      this.statement(scope, counter);
    if (innerLoops > 0 && this.isRectangle) this.rowOf(scope, carried);
    else if (innerLoops > 0) this.loop(scope, innerLoops - 1);
    if (innerLoops > 0 && chance(0.4)) this.statement(scope, counter);

    for (const { type, ref, step, next, flags } of counters) {
      this.emit(
        type === "ptr" ? `getelementptr ${flags} i8, ptr ${ref}, i64 ${step}` : `add ${flags} ${type} ${ref}, ${step}`,
        next,
      );
    }
    const latch = this.block;
    if (shape === "while") this.jump(`br label %${header}`, exit);
    else {
      let goesOn = test(chance(0.85) ? counter.next : counter.ref);
      if (chance(0.07)) goesOn = this.emit(`select i1 ${goesOn}, i1 ${this.secondTest(scope, outer)}, i1 false`);
      branch(goesOn, header, liveOut(), exit);
    }
    const phis = [...counters, { type: "i64", ref: carried, start: before, next: this.total }];
    this.lines.splice(
      phisAt,
      0,
      ...phis.map(
        ({ type, ref, start, next }) => `  ${ref} = phi ${type} [ ${start}, %${entering} ], [ ${next}, %${latch} ]`,
      ),
    );
    this.total = this.emit(`phi i64 ${leaving.join(", ")}`);
  }

  /** An inner loop whose total is stored or dropped, so that the outer loop carries nothing but its counters. */
  private rowOf(scope: readonly Typed[], carried: string): void {
    this.total = "0";
    this.loop(scope, 0);
    if (this.random.chance(0.3))
      this.lines.push(`  store i64 ${this.total}, ptr ${this.address(scope, "i64")}, align 1`);
    this.total = carried;
  }

  private secondTest(scope: readonly Typed[], outer: readonly Typed[]): string {
    const { pick, chance } = this.random;
    if (chance(0.4))
      return this.emit(`icmp ne i32 ${this.emit(`and i32 ${this.load(this.address(scope, "i32"), "i32")}, 15`)}, 3`);
    const { type, ref } = scope.at(-1) as Typed;
    return this.emit(`icmp ${pick(["ne", "ult", "slt", "ule", "sge"])} ${type} ${ref}, ${this.invariant(type, outer)}`);
  }

  private address(scope: readonly Typed[], element: string): string {
    const { pick, chance, below } = this.random;
    const own = chance(0.8) ? (scope.at(-1) as Typed) : pick(scope);
    const type = chance(0.6) ? own.type : "i64";
    const apply = (opcode: string, a: string, b: string | number): string =>
      this.emit(`${opcode} ${this.flags()} ${type} ${a}, ${b}`);
    const argument = (ref: string): string => this.cast({ type: "i64", ref }, type);
    let index = chance(0.06) ? "0" : this.cast(own, type);
    if (chance(0.25)) index = apply("mul", index, chance(0.25) ? argument("%s") : pick([2, 2, 3, -1]));
    if (scope.length > 1 && chance(0.6)) {
      const row = this.cast(pick(scope.filter((each) => each !== own)), type);
      const rowLength = pick(["%n", "%m", "8", "1"]);
      const shifted = chance(0.3) ? apply("add", row, pick([-1, 1])) : row;
      index = apply("add", apply("mul", shifted, rowLength.startsWith("%") ? argument(rowLength) : rowLength), index);
    }
    if (chance(0.5)) index = apply("add", index, chance(0.15) ? argument("%m") : pick([1, -1, below(19) - 9]));
    if (chance(0.04)) index = this.cast({ type: "i8", ref: this.load(this.address(scope, "i8"), "i8") }, type);
    if (chance(this.isTame ? 0.02 : 0.2)) index = this.emit(`and ${type} ${index}, 63`);
    const flags = pick(["inbounds", "inbounds", "inbounds", ""]);
    return this.emit(
      `getelementptr ${flags} ${element}, ptr ${pick(["%p", "%p", "%q", "%q", "@a"])}, i64 ${this.cast({ type, ref: index }, "i64")}`,
    );
  }

  private load(pointer: string, type: string): string {
    return this.emit(`load ${type}, ptr ${pointer}, align 1`);
  }

  private statement(scope: readonly Typed[], counter: Counter): void {
    const { pick, chance } = this.random;
    const type = pick(["i32", "i32", "i32", "i32", "i8", "i16", "i64"]);
    const pointer = (): string => (counter.type === "ptr" && chance(0.5) ? counter.ref : this.address(scope, type));
    const position = this.cast(pick(scope), type);
    const value = chance(0.85)
      ? this.emit(`${pick(["add", "xor", "mul"])} ${type} ${this.load(pointer(), type)}, ${position}`)
      : position;
    if (chance(0.3)) {
      this.total = this.emit(
        `${pick(["add", "add", "xor"])} i64 ${this.total}, ${this.cast({ type, ref: value }, "i64")}`,
      );
      return;
    }
    const [then, join] = chance(0.2) ? [this.name("then"), this.name("join")] : [];
    if (then !== undefined) {
      const test = this.emit(`icmp ${pick(PREDICATES)} ${type} ${pick([value, position])}, ${this.constant(type)}`);
      this.jump(`br i1 ${test}, label %${then}, label %${join}`, then);
    }
    this.lines.push(`  store ${type} ${value}, ptr ${pointer()}, align 1`);
    if (join !== undefined) this.jump(`br label %${join}`, join);
  }
}

const INITIAL = Array.from(
  { length: WORDS },
  (_, i) => `i64 ${BigInt.asIntN(64, BigInt(i + 1) * 0x9e3779b97f4a7c15n)}`,
);
const PRELUDE = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [${WORDS} x i64] zeroinitializer
@b = global [${WORDS} x i64] zeroinitializer
@c = global [${WORDS} x i64] zeroinitializer
@initial = constant [${WORDS} x i64] [${INITIAL.join(", ")}]
@format = private constant [6 x i8] c"%llx\\0A\\00"

declare i32 @printf(ptr, ...)

define void @report(i64 %result) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i64 [ %result, %entry ], [ %hash.c, %loop ]
${["a", "b", "c"]
  .map(
    (array, i) => `  %at.${array} = getelementptr i64, ptr @${array}, i64 %i
  %word.${array} = load volatile i64, ptr %at.${array}
  %mixed.${array} = mul i64 ${["%hash", "%hash.a", "%hash.b"][i]}, 31
  %hash.${array} = add i64 %mixed.${array}, %word.${array}`,
  )
  .join("\n")}
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, ${WORDS}
  br i1 %more, label %loop, label %done
done:
  %printed = call i32 (ptr, ...) @printf(ptr @format, i64 %hash.c)
  ret void
}
`;

/** Resets the arrays, calls a kernel with pointers at two offsets, and prints a hash of all that it did. */
function runner(kernel: string, [first, second]: readonly string[]): string {
  const resets = ["@a", "@b", "@c"].map(
    (to) => `  call void @llvm.memcpy.p0.p0.i64(ptr ${to}, ptr @initial, i64 ${8 * WORDS}, i1 false)`,
  );
  return `define void @run.${kernel}(i64 %x, i64 %y, i64 %n, i64 %m, i64 %s) noinline {
${resets.join("\n")}
  %p = getelementptr i8, ptr ${first}, i64 %x
  %q = getelementptr i8, ptr ${second}, i64 %y
  %result = call i64 @${kernel}(ptr %p, ptr %q, i64 %n, i64 %m, i64 %s)
  call void @report(i64 %result)
  ret void
}
`;
}

function randomArguments({ pick, chance, below }: Random): number[] {
  const count = (): number => (chance(0.8) ? below(pick([6, 12, 70])) : pick(EDGES));
  const x = 512 + 4 * below(4);
  const y = chance(0.6) ? x + pick([1, 4, 4, 4]) * (below(25) - 12) : pick([64, 1024]);
  return [x, y, count(), count(), pick([1, 1, 1, 2, 3, 0, -1, -2])];
}

export interface KernelSource {
  /** The text of `i64 @name(ptr %p, ptr %q, i64 %n, i64 %m, i64 %s)`. It may use `@a` and read `@initial`. */
  write(random: Random, name: string, noalias: boolean): string;
  /** The offsets of `%p` and `%q` in their arrays, and then `%n`, `%m` and `%s`. */
  argumentsOf(random: Random): number[];
}

/** Kernels with all kinds of counters. With `rectangles`, most are two loops with independent bounds. */
export function randomLoops(seed: number, kernels = 3, { rectangles = false } = {}): string {
  return randomProgram(seed, kernels, {
    write: (random, name, noalias) => new KernelWriter(random, rectangles).write(name, noalias),
    argumentsOf: randomArguments,
  });
}

/**
 * A module whose `@main` calls each of the functions `@kernel0`, `@kernel1`, … a few times, and prints a line for
 * each call. It has no undefined behaviour.
 */
export function randomProgram(seed: number, kernels: number, source: KernelSource): string {
  const random = seeded(seed);
  const functions: string[] = [];
  const calls: string[] = [];
  while (functions.length < kernels) {
    const name = `kernel${functions.length}`;
    const noalias = random.chance(0.25);
    const arrays = noalias
      ? ["@b", "@c"]
      : random.pick([
          ["@a", "@a"],
          ["@b", "@b"],
          ["@a", "@b"],
        ]);
    const text = `${source.write(random, name, noalias)}\n${runner(name, arrays)}`;
    const run = parseModule(PRELUDE + text).getFunction(`run.${name}`) as IRFunction;
    const tried = Array.from({ length: 6 }, () => {
      const args = source.argumentsOf(random);
      return { args, outcome: interpret(run, args, { maxSteps: MAX_STEPS }) };
    });
    const good = tried.filter(({ outcome }) => outcome.kind === "returned");
    // If all of them took as many steps, they probably skipped the loop.
    if (good.length < 2 || (tried.length > good.length && new Set(good.map(({ outcome }) => outcome.steps)).size === 1))
      continue;
    functions.push(text);
    calls.push(...good.map(({ args }) => `  call void @run.${name}(${args.map((arg) => `i64 ${arg}`).join(", ")})`));
  }
  return `${PRELUDE}\n${functions.join("\n")}\ndefine i32 @main() {\n${calls.join("\n")}\n  ret i32 0\n}\n`;
}
