// Random loops and nests whose bodies are meant for a vectorizer. `../random-loops.ts` has the wilder counters.

import { type KernelSource, randomProgram } from "../random-loops.js";
import { recurrence } from "./recurrences.js";
import { statement } from "./statements.js";
import { type Carried, type Typed, Writer } from "./writer.js";

/**
 * Writes a guarded loop of `bound` iterations, and returns the values that leave it.
 * `hoistedGuard` says that the bound is positive, and gives the loop a 64-bit counter.
 */
function loop(
  w: Writer,
  bound: string,
  body: (leaveIf: (condition: string) => void) => void,
  hoistedGuard?: string,
): Typed[] {
  const { pick, chance } = w.random;
  const type = hoistedGuard ? "i64" : pick(["i64", "i64", "i64", "i32", "i32", "i16", "i8"]);
  const isUp = chance(0.8);
  const count = w.cast({ type: "i64", ref: bound }, type);
  const [header, exit, counter] = [w.name("loop"), w.name("exit"), w.name("%i")];
  const guard = hoistedGuard ?? w.emit(`icmp sgt ${type} ${count}, 0`);
  const before = w.block;
  w.jump(`br i1 ${guard}, label %${header}, label %${exit}`, header);
  const [phisAt, inScope] = [w.lines.length, w.values.length];
  const index = w.offer("i64", w.cast({ type, ref: counter }, "i64"));
  const phis: Carried[] = [];
  w.loops.push({ index, phis });
  const leavers: string[] = [];
  body((condition) => {
    const stay = w.name("stay");
    leavers.push(w.block);
    w.jump(`br i1 ${condition}, label %${exit}, label %${stay}`, stay);
  });
  const last = pick(w.values.slice(inScope));
  const next = w.emit(`add ${pick(["nsw", "nsw", ""])} ${type} ${counter}, ${isUp ? 1 : -1}`);
  const test = isUp
    ? `${pick(["slt", "ult", "ne"])} ${type} ${next}, ${count}`
    : `${pick(["sgt", "ne"])} ${type} ${next}, 0`;
  const goesOn = w.emit(`icmp ${test}`);
  const latch = w.block;
  w.jump(`br i1 ${goesOn}, label %${header}, label %${exit}`, exit);
  w.loops.pop();
  w.values.length = inScope;

  const all = [{ type, ref: counter, start: isUp ? "0" : count, next }, ...phis];
  const lines = all.map(
    (phi) => `  ${phi.ref} = phi ${phi.type} [ ${phi.start}, %${before} ], [ ${phi.next}, %${latch} ]`,
  );
  w.lines.splice(phisAt, 0, ...lines);
  const leaving = all.filter((phi, i) => phi.type !== "ptr" && (i > 0 || leavers.length > 0 || chance(0.1)));
  if (leavers.length === 0 && chance(0.08)) leaving.push({ ...last, start: "0", next: last.ref });
  return leaving.map(({ type, ref, start, next }) => {
    const early = leavers.map((block) => `[ ${ref}, %${block} ], `).join("");
    return {
      type,
      ref: w.emit(`phi ${type} [ ${start}, %${before} ], ${early}[ ${chance(0.93) ? next : ref}, %${latch} ]`),
    };
  });
}

/** An exit by a second count, or by a test of data. Only `@initial` is known to be there past that exit. */
function exitCondition(w: Writer): string {
  const { pick, chance } = w.random;
  if (chance(0.3)) return w.emit(`icmp ${pick(["eq", "ugt"])} i64 ${w.loop.index}, %m`);
  const type = pick(["i8", "i16", "i32"]);
  const index = w.emit(`add i64 ${w.loop.index}, ${w.random.below(40)}`);
  const x = chance(0.85) ? w.load(type, w.element(type, "@initial", index)) : w.value(type, 1);
  return w.emit(`icmp eq ${type} ${w.emit(`urem ${type} ${x}, ${pick([23, 59])}`)}, 1`);
}

function innermost(w: Writer, bound: string, most: number): Typed[] {
  const { chance, below } = w.random;
  const exits = most > 1 && chance(0.15);
  return loop(w, exits ? w.emit(`and i64 ${bound}, 127`) : bound, (leaveIf) => {
    if (exits && chance(0.8)) leaveIf(exitCondition(w));
    for (let count = 1 + below(chance(0.5) ? 1 : most); count > 0; count--) {
      if (chance(0.5)) recurrence(w);
      else statement(w, most > 1 || chance(0.2) ? 2 : 0);
      if (exits && chance(0.25)) leaveIf(exitCondition(w));
    }
  });
}

/** All the bits of a result, but for those that IR leaves open: a NaN's payload, and the sign of a zero under `nsz`. */
function bitsOfResult(w: Writer, { type, ref }: Typed, to: string): string {
  if (type.startsWith("i")) return w.cast({ type, ref }, to);
  const signed = w.lines.some((line) => line.includes("nsz")) ? w.emit(`fadd ${type} ${ref}, 0.0`) : ref;
  const number = w.select(w.emit(`fcmp uno ${type} ${ref}, 0.0`), type, "77.0", signed);
  const integer = type === "float" ? "i32" : "i64";
  return w.cast({ type: integer, ref: w.emit(`bitcast ${type} ${number} to ${integer}`) }, to);
}

function nest(w: Writer): Typed[] {
  const { pick, chance } = w.random;
  const rows = w.emit("and i64 %m, 7");
  const [outer, inner] = pick([
    ["%n", rows],
    ["%n", rows],
    [rows, "%n"],
  ]);
  const isFirst = w.emit("icmp sgt i64 %s, 0");
  const row = (): string => {
    const type = w.type();
    for (const result of innermost(w, inner, 1)) w.store(type, bitsOfResult(w, result, type));
    return "0";
  };
  return loop(w, outer, () => {
    if (chance(0.15)) statement(w, 0);
    if (chance(0.1)) w.branch(isFirst, "i8", row, row);
    else row();
  });
}

/** A nest as `licm` leaves it, which the moves on nests can take. */
function rectangle(w: Writer): Typed[] {
  const { chance, pick } = w.random;
  const [outer, inner] = [pick(["%n", w.emit("and i64 %n, 15")]), w.emit("and i64 %m, 7")];
  const [hasOuter, hasInner] = [outer, inner].map((bound) => w.emit(`icmp sgt i64 ${bound}, 0`));
  const type = w.type();
  const at = (base: string): string => w.element(type, base, w.subscript(1, chance(0.8) ? 0 : pick([1, -1])));
  const body = (): void => {
    const term = w.load(type, at("%q"));
    if (chance(0.3)) {
      const sum = w.carry(type, "0");
      sum.next = w.emit(`add ${type} ${sum.ref}, ${term}`);
    } else w.store(type, w.emit(`add ${type} ${term}, ${chance(0.5) ? w.load(type, at("%p")) : 3}`), at("%p"));
  };
  const row = (): void => {
    for (const result of loop(w, inner, body, hasInner)) w.store(result.type, result.ref, at("%p"));
  };
  return loop(w, outer, row, hasOuter);
}

const VECTOR_KERNELS: KernelSource = {
  write(random, name, noalias) {
    const w = new Writer(random);
    const results = random.chance(0.25)
      ? random.pick([nest, rectangle])(w)
      : innermost(w, random.chance(0.9) ? "%n" : `${4 + random.below(37)}`, 3);
    const total = results.reduce(
      (sum, result) => w.emit(`add i64 ${w.emit(`mul i64 ${sum}, 31`)}, ${bitsOfResult(w, result, "i64")}`),
      "0",
    );
    const pointer = noalias ? "ptr noalias" : "ptr";
    const parameters = `${pointer} %p, ${pointer} %q, i64 noundef %n, i64 %m, i64 %s`;
    return `define i64 @${name}(${parameters}) noinline {\nentry:\n${w.lines.join("\n")}\n  ret i64 ${total}\n}\n`;
  },
  argumentsOf({ pick, chance, below }) {
    const p = 512 + 4 * below(4);
    const q = chance(0.4) ? p + pick([1, 4, 4, 4]) * (below(25) - 12) : pick([160, 1000]);
    return [
      p,
      q,
      chance(0.15) ? pick([8, 16, 32, 64]) : below(pick([12, 40, 40, 90])),
      below(40),
      pick([1, 1, 1, 2, 0, -1]),
    ];
  },
};

/** A program as `randomProgram` describes it. */
export const randomVectorLoops = (seed: number, kernels: number): string =>
  randomProgram(seed, kernels, VECTOR_KERNELS);
