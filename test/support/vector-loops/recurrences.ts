// Random values that go from one iteration to the next. Floats that may be regrouped hold small whole numbers,
// so that every order gives the same bits.

import { type Carried, ORDERINGS, type Writer } from "./writer.js";

type Recurrence = (w: Writer) => void;

const integer = (w: Writer, type = w.type()): Carried => w.carry(type, w.random.pick(["0", "1", "-1", "5", "100"]));
const float = (w: Writer): Carried =>
  w.carry(w.random.pick(["float", "double"]), w.random.pick(["0.0", "-0.0", "2.0"]));

/** Applies `step` once or twice, each time perhaps under a condition. */
function fold(w: Writer, phi: Carried, step: (running: string) => string): void {
  do {
    const running = phi.next;
    phi.next = w.random.chance(0.25) ? w.sometimes(phi.type, () => step(running), running) : step(running);
  } while (w.random.chance(0.2));
}

/** Lets the rest of the loop see the running value. */
function reveal(w: Writer, { type, ref, next }: Carried): void {
  const seen = w.random.pick([ref, next]);
  if (type.startsWith("i")) w.store(type, w.offer(type, seen));
  else w.store("i32", w.emit(`fptosi ${type} ${seen} to i32`));
}

const reduction: Recurrence = (w) => {
  const { pick, chance } = w.random;
  const phi = integer(w);
  const { type } = phi;
  const [opcode, extreme] = [pick(["mul", "and", "or", "xor"]), pick(["smin", "smax", "umin", "umax"])];
  const step = pick<(running: string) => string>([
    (running) => w.emit(`${pick(["add", "add", "sub"])} ${w.flag("nsw", "nuw")} ${type} ${running}, ${w.value(type)}`),
    // Taken in another order, these terms overflow.
    (running) =>
      w.emit(`add nsw ${type} ${running}, ${w.select(w.emit(`trunc i64 ${w.loop.index} to i1`), type, -20, 20)}`),
    (running) => w.emit(`${opcode} ${type} ${w.value(type)}, ${running}`),
    (running) => w.call(extreme, type, running, w.value(type)),
  ]);
  fold(w, phi, step);
  if (chance(0.3)) reveal(w, phi);
  else if (chance(0.15)) w.store(type, phi.next, "%p");
};

const narrowSum: Recurrence = (w) => {
  const phi = integer(w, w.random.pick(["i32", "i64"]));
  const type = w.random.pick(["i1", "i8", "i16"]);
  const term = type === "i1" ? w.condition() : w.value(type, 1);
  phi.next = w.emit(`add ${phi.type} ${phi.ref}, ${w.cast({ type, ref: term }, phi.type, "zext")}`);
};

const flags: Recurrence = (w) => {
  const phi = w.carry("i1", w.random.pick(["true", "false"]));
  const opcode = w.random.pick(["and", "or", "xor"]);
  fold(w, phi, (running) => w.emit(`${opcode} i1 ${running}, ${w.condition()}`));
};

const floatSum: Recurrence = (w) => {
  const { pick, chance } = w.random;
  const phi = float(w);
  const { type } = phi;
  const fast = pick(["", "reassoc", "reassoc nsz", "reassoc nsz nnan ninf"]);
  // A strict sum must round, or any order would pass.
  const term = (): string => (fast ? w.wholeFloat(type) : w.emit(`fdiv ${type} ${w.wholeFloat(type)}, 3.0`));
  const extreme = pick(["minimum", "maximum", "nsz minnum", "nsz maxnum"]);
  const step = pick<(running: string) => string>([
    (running) => w.emit(`${pick(["fadd", "fadd", "fsub"])} ${fast} ${type} ${running}, ${term()}`),
    (running) => w.emit(`fadd ${fast} ${type} ${term()}, ${running}`),
    (running) => w.call(`${fast} fmuladd`, type, term(), "2.0", running),
    (running) =>
      w.emit(`fmul ${fast} ${type} ${running}, ${w.select(w.condition(), type, "-1.0", fast ? "1.0" : "1.25")}`),
    (running) => w.call(extreme, type, running, term()),
  ]);
  fold(w, phi, step);
  if (fast && chance(0.3)) reveal(w, phi);
};

const floatCounter: Recurrence = (w) => {
  const phi = float(w);
  phi.next = w.emit(`${w.random.pick(["fadd", "fsub"])} reassoc ${phi.type} ${phi.ref}, 0.5`);
  reveal(w, phi);
};

/** A float among which there are NaNs, and zeros of both signs. */
function awkwardFloat(w: Writer, type: string): string {
  const value = w.emit(`fmul ${type} ${w.wholeFloat(type)}, ${w.random.pick(["1.0", "1.0", "0.0"])}`);
  const withNaNs = w.select(w.condition(0), type, "0x7FF8000000000000", value);
  return w.random.chance(0.2) ? w.call("fabs", type, withNaNs) : withNaNs;
}

/** A value to keep, along with an extreme or as the last that was found. */
function keepsake(w: Writer): [Carried, () => string] {
  if (w.random.chance(0.4)) return [integer(w, "i64"), () => w.loop.index];
  const phi = integer(w);
  return [phi, () => w.value(phi.type, 1)];
}

const extreme: Recurrence = (w) => {
  const { pick, chance, below } = w.random;
  const isFloat = chance(0.5);
  const phi = isFloat ? float(w) : integer(w);
  const { type, ref } = phi;
  const candidate = isFloat ? awkwardFloat(w, type) : w.emit(`srem ${type} ${w.value(type, 1)}, 12`);
  const predicate = pick(isFloat ? ["olt", "ole", "ogt", "oge", "olt", "ogt", "ult", "uge"] : ORDERINGS);
  const operands = chance(0.5) ? [candidate, ref] : [ref, candidate];
  const test = w.emit(`${isFloat ? "fcmp" : "icmp"} ${predicate} ${type} ${operands.join(", ")}`);
  const takesIfTrue = chance(0.75);
  const take = (each: Carried, value: string): void => {
    each.next = takesIfTrue ? w.select(test, each.type, value, each.ref) : w.select(test, each.type, each.ref, value);
  };
  if (isFloat || chance(0.7)) take(phi, candidate);
  else phi.next = w.call(`${predicate[0]}${pick(["min", "max"])}`, type, ref, candidate);
  for (let count = below(3); count > 0; count--) {
    const [other, value] = keepsake(w);
    take(other, value());
  }
};

const selection: Recurrence = (w) => {
  const [phi, value] = keepsake(w);
  const replacement = w.random.chance(0.35) ? () => "7" : value;
  do phi.next = w.sometimes(phi.type, replacement, phi.next);
  while (w.random.chance(0.3));
};

const previous: Recurrence = (w) => {
  const phi = integer(w);
  const older = w.random.chance(0.3) ? integer(w, phi.type) : phi;
  older.next = phi.ref;
  const isReadFirst = w.random.chance(0.4);
  if (isReadFirst) w.store(phi.type, older.ref);
  phi.next = w.value(phi.type, 1);
  if (!isReadFirst) w.store(phi.type, w.emit(`sub ${phi.type} ${phi.next}, ${w.offer(phi.type, older.ref)}`));
};

/** A hash. With a right shift it is not linear, and no lanes can compute it. */
const hash: Recurrence = (w) => {
  const { pick, chance } = w.random;
  const phi = integer(w);
  const { type, ref } = phi;
  const scaled = w.emit(`${pick(["mul", "mul", "shl", "lshr"])} ${type} ${ref}, ${pick([0, 3, 5, 7])}`);
  const base = chance(0.3) ? w.emit(`${pick(["add", "sub"])} ${type} ${scaled}, ${ref}`) : scaled;
  const added = (): string => w.emit(`${pick(["add", "sub"])} ${type} ${base}, ${w.value(type, 1)}`);
  phi.next = chance(0.25) ? w.sometimes(type, added, base) : added();
  if (chance(0.2)) reveal(w, phi);
  else if (chance(0.3)) w.store(type, w.emit(`xor ${type} ${w.load(type)}, ${phi.next}`));
};

const RECURRENCES = [reduction, reduction, reduction, narrowSum, flags, floatSum, floatSum, floatCounter];
const OTHERS = [extreme, extreme, selection, selection, previous, hash, hash];

export function recurrence(w: Writer): void {
  w.random.pick([...RECURRENCES, ...OTHERS])(w);
}
