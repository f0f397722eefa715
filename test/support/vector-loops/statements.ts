// Random statements that work on memory, under branches and switches too.

import { bitsOf, type Writer } from "./writer.js";

type Statement = (w: Writer, depth: number) => void;

const assign: Statement = (w) => {
  const type = w.type();
  w.store(type, w.value(type));
};

/** `p[i] += x`, which may also be a histogram or a sum in memory. */
const update: Statement = (w) => {
  const type = w.type();
  const pointer = w.random.chance(0.25) ? "%p" : w.address(type, true);
  w.store(type, w.emit(`add ${type} ${w.load(type, pointer)}, ${w.value(type, 1)}`), pointer);
};

/** Some fields of a record are read, and all or most are written. */
const records: Statement = (w) => {
  const { pick, chance, below } = w.random;
  const type = w.type();
  const size = pick([2, 2, 3, 4, 5]);
  const first = w.subscript(chance(0.8) ? size : -size, 0);
  const field = (base: string, offset: number): string =>
    w.element(type, base, w.emit(`add nsw i64 ${first}, ${offset}`));
  const offsets = Array.from({ length: size }, (_, i) => i);
  const from = pick(["%q", "%q", "%p"]);
  if (chance(0.35)) {
    // As if it had been unrolled.
    for (const offset of offsets)
      w.store(type, w.emit(`mul ${type} ${w.load(type, field(from, offset))}, 3`), field("%p", offset));
    return;
  }
  const loaded = offsets.filter(() => chance(0.7)).map((offset) => w.load(type, field(from, offset)));
  const mixed = (): string => w.emit(`sub ${type} ${pick(loaded) ?? 1}, ${pick(loaded) ?? 2}`);
  if (chance(0.4)) w.store(type, mixed());
  else
    for (const offset of offsets)
      if (chance(0.95)) w.store(type, mixed(), field("%p", chance(0.95) ? offset : below(size)));
};

function arm(w: Writer, type: string, depth: number, shared: string | null): string {
  if (shared !== null) w.store(type, w.value(type, 1), shared);
  else if (w.random.chance(0.5)) statement(w, depth - 1);
  return w.value(type, 1);
}

const choice: Statement = (w, depth) => {
  const { chance } = w.random;
  const type = w.type();
  const shared = chance(0.3) ? w.address(type, true) : null;
  const write = (): string => arm(w, type, depth, shared);
  let joined: string;
  if (chance(0.7)) joined = w.branch(w.condition(), type, write, chance(0.5) ? write : () => "1");
  else {
    const tested = w.emit(`and i8 ${w.value("i8", 1)}, 7`);
    const terminator = ([other, one, two]: string[]): string =>
      `switch i8 ${tested}, ${other} [ i8 0, ${one} i8 3, ${two} i8 ${chance(0.5) ? `4, ${two}` : `5, ${other}`} ]`;
    joined = w.arms(type, terminator, [write, write, write]);
  }
  w.offer(type, joined);
  if (shared === null && chance(0.7)) w.store(type, joined);
};

/** Where its guard fails, the arm would trap, read far outside its array or branch on poison. */
const guarded: Statement = (w, depth) => {
  const { pick, chance } = w.random;
  const type = w.type();
  const x = w.emit(`ashr ${type} ${w.value(type, 1)}, ${bitsOf(type) - pick([2, 5, 7])}`);
  const isSmall = (): string => w.emit(`icmp ult ${type} ${x}, 8`);
  const [guard, risky] = pick<[() => string, () => string]>([
    [
      () => w.emit(`icmp sgt ${type} ${x}, 0`),
      () => w.emit(`${pick(["udiv", "sdiv", "urem", "srem"])} ${type} ${w.value(type, 1)}, ${x}`),
    ],
    [isSmall, () => w.load(type, w.element(type, "%q", w.cast({ type, ref: x }, "i64", "zext")))],
    [isSmall, () => w.emit(`shl nuw ${type} 1, ${x}`)],
    [isSmall, () => w.emit(`add nuw ${type} ${x}, 100`)],
  ]);
  const write = (): string => {
    const value = w.offer(type, risky());
    if (chance(0.5)) return value;
    const test = w.emit(`icmp ult ${type} ${value}, ${pick([4, 103])}`);
    return w.branch(
      test,
      type,
      () => arm(w, type, depth, null),
      () => value,
    );
  };
  w.store(
    type,
    w.offer(
      type,
      w.branch(guard(), type, write, () => x),
    ),
  );
};

/** An intrinsic whose second operand must be the same in all lanes, and is not. */
const scalarCall: Statement = (w) => {
  const exponent = w.emit(`and i32 ${w.value("i32", 0)}, 3`);
  const power = w.emit(`call float @llvm.powi.f32.i32(float ${w.wholeFloat("float")}, i32 ${exponent})`);
  w.store("i32", w.emit(`fptosi float ${power} to i32`));
};

/** Lanes of pointers, and a pointer that counts. */
const pointers: Statement = (w) => {
  const type = w.type();
  const cursor = w.carry("ptr", "%q");
  cursor.next = w.element(type, cursor.ref, `${w.random.pick([1, 1, -1, 2])}`);
  const chosen = w.random.chance(0.5) ? cursor.ref : w.select(w.condition(), "ptr", cursor.ref, w.address(type, false));
  w.store(type, w.load(type, chosen));
};

/** A division by a value that varies. */
const divide: Statement = (w) => {
  const type = w.type();
  const divisor = w.emit(`or ${type} ${w.load(type)}, 1`);
  w.store(type, w.emit(`${w.random.pick(["udiv", "sdiv", "urem", "srem"])} ${type} ${w.load(type)}, ${divisor}`));
};

/** Reads what a later statement wrote in an earlier iteration, so the two must change places. */
const backwards: Statement = (w) => {
  const type = w.type();
  const at = (base: string, offset: number): string => w.element(type, base, w.subscript(1, offset));
  w.store(type, w.load(type, at("%p", -1 - w.random.below(3))), at("%q", 0));
  w.store(type, w.cast({ type: "i64", ref: w.loop.index }, type), at("%p", 0));
};

/** Mixes the output of a scalar generator into an array. Only SLP on the unrolled body can give that lanes. */
const scramble: Statement = (w) => {
  const type = w.type();
  const state = w.carry(type, "77");
  state.next = w.emit(
    `xor ${type} ${w.emit(`lshr ${type} ${state.ref}, 1`)}, ${w.emit(`mul ${type} ${state.ref}, 5`)}`,
  );
  const pointer = w.element(type, "%p", w.subscript(1, 0));
  w.store(type, w.emit(`add ${type} ${w.load(type, pointer)}, ${state.next}`), pointer);
};

const RARE = [pointers, pointers, scalarCall, divide, divide, backwards, scramble];
const PLAIN = [assign, assign, assign, assign, assign, assign, update, update, records, records];

/** Branches nest at most `depth` deep. */
export function statement(w: Writer, depth = 2): void {
  const { pick, chance } = w.random;
  if (depth === 2 && chance(0.25)) pick(RARE)(w, depth);
  else pick(depth > 0 && chance(0.35) ? [choice, choice, guarded] : PLAIN)(w, depth);
}
