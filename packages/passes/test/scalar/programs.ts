// Random functions over narrow integers, so that every input can be tried. `pick` chooses one of a list.

export type Pick = <T>(choices: readonly T[]) => T;

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const WRAP = ["", "", "", "nsw", "nuw", "nuw nsw"];
const EXACT = ["", "", "exact"];
const FLAGS = {
  ...{ add: WRAP, sub: WRAP, mul: WRAP, shl: WRAP, lshr: EXACT, ashr: EXACT, udiv: EXACT, sdiv: EXACT },
  ...{ urem: [""], srem: [""], and: [""], or: ["", "", "disjoint"], xor: [""] },
};

/** Straight-line code, in which each instruction is likely to use the one before. */
export function expression(pick: Pick): string {
  const values: Record<number, string[]> = { 1: [], 4: ["%x", "%y"], 8: [] };
  const constant = (bits: number): string =>
    bits === 1
      ? pick(["true", "false"])
      : String(pick([0, 1, 1, 2, 3, 4, 7, -1, -1, -2, -8, ...(bits > 4 ? [8, 15, 16, 127, -128] : [])]));
  const operand = (bits: number): string => pick([...values[bits], constant(bits), constant(bits)]);
  const lines: string[] = [];
  let [last, bits] = ["%x", 4];
  for (const i of range(pick([2, 3, 4, 5, 6]))) {
    const pair = pick([0, 0, 1]) ? `${operand(bits)}, ${last}` : `${last}, ${operand(bits)}`;
    const kind = pick(["binary", "binary", "binary", "cast", "cast", "compare", "select"]);
    const from = `i${bits}`;
    let text: string;
    if (kind === "binary") {
      const opcode = pick([...Object.keys(FLAGS), "add", "sub", "and", "or", "xor"]);
      text = `${opcode} ${pick(FLAGS[opcode])} ${from} ${pair}`;
    } else if (kind === "compare") {
      text = `icmp ${pick(["", "", "", "samesign"])} ${pick(PREDICATES)} ${from} ${pair}`;
      bits = 1;
    } else if (kind === "cast") {
      const to = pick([1, 4, 8].filter((each) => each !== bits));
      text = `${to < bits ? `trunc ${pick(WRAP)}` : pick(["zext", "sext", "sext", "zext nneg"])} ${from} ${last} to i${to}`;
      bits = to;
    } else {
      const condition = bits === 1 ? last : operand(1);
      bits = bits === 1 ? pick([1, 4, 8]) : bits;
      text = `select i1 ${condition}, i${bits} ${operand(bits)}, i${bits} ${operand(bits)}`;
    }
    last = `%v${i}`;
    values[bits].push(last);
    lines.push(`${last} = ${text}`);
  }
  return `define i${bits} @f(i4 %x, i4 %y) {\n${lines.join("\n")}\nret i${bits} ${last}\n}`;
}

/** A counted loop, which may wrap, may have a second exit, and whose values are used after it. */
export function loop(pick: Pick, hasConstantLimits = false): string {
  const limit = (argument: string): string => {
    const constant = String(pick(range(16)) - 8);
    return hasConstantLimits ? constant : pick([argument, argument, constant]);
  };
  const step = pick([1, 1, 1, -1, -1, 2, -2, 3, -3, -8]);
  const tested = pick(["%i", "%next"]);
  const compare = `%go = icmp ${pick(PREDICATES)} i4 ${pick([`${tested}, ${limit("%y")}`, `${limit("%y")}, ${tested}`])}`;
  const leave = (stay: string): string =>
    `${compare}\nbr i1 %go, ${pick([`label ${stay}, label %exit`, `label %exit, label ${stay}`])}`;
  const testsFirst = pick([true, false]);
  const early = pick([null, null, "%exit", "%early"]);
  return `define i16 @f(i4 %x, i4 %y) {
entry:
  br label %header
header:
  %i = phi i4 [ ${limit("%x")}, %entry ], [ %next, %latch ]
  %sum = phi i16 [ 1, %entry ], [ %mixed, %latch ]
  %previous = phi i16 [ 0, %entry ], [ %sum, %latch ]
  %next = add ${pick(WRAP)} i4 %i, ${step}
  %wide = zext i4 %i to i16
  %scaled = mul i16 %sum, 17
  %mixed = add i16 %scaled, %wide
  ${testsFirst ? leave("%body") : "br label %body"}
body:
  %low = and i16 %mixed, 7
  %stop = icmp eq i16 %low, 3
  ${early ? `br i1 %stop, label ${early}, label %latch` : "br label %latch"}
latch:
  ${testsFirst ? "br label %header" : leave("%header")}
early:
  br label %end
exit:
  br label %end
end:
  %how = phi i16 [ 1000, %early ], [ %previous, %exit ]
  %result = xor i16 %how, %mixed
  ret i16 %result
}`;
}

/** Blocks that jump anywhere, with their state in stack slots, and a helper that they call. */
export function maze(pick: Pick, endings = ["jump", "branch", "branch", "switch", "back"]): string {
  const count = pick([3, 4, 6, 8]);
  let next = 0;
  const blocks = range(count).map((index) => {
    const lines = [`b${index}:`];
    const emit = (text: string): string => {
      lines.push(`%t${next} = ${text}`);
      return `%t${next++}`;
    };
    const slot = (): string => pick(["%a", "%b", "%pair", "%high", "@g"]);
    const value = (): string => (pick([0, 0, 1]) ? pick(["%p", "%q", "1", "3"]) : emit(`load i8, ptr ${slot()}`));
    for (const _ of range(pick([0, 0, 1, 1, 2]))) {
      const kind = pick(["add", "add nsw", "xor", "mul", "udiv", "call", "call", "swap", "copy"]);
      if (kind === "swap")
        lines.push(`store i16 ${emit(`mul i16 ${emit("load i16, ptr %pair, align 1")}, 259`)}, ptr %pair, align 1`);
      else if (kind === "copy")
        lines.push(`call void @llvm.memmove.p0.p0.i64(ptr ${slot()}, ptr ${slot()}, i64 1, i1 false)`);
      else {
        const result = emit(
          kind === "call" ? `call i8 @helper(i8 ${value()}, ptr ${slot()})` : `${kind} i8 ${value()}, ${value()}`,
        );
        lines.push(`store i8 ${result}, ptr ${slot()}`);
      }
    }
    const ahead = (): string => `label %b${Math.min(count, index + pick([1, 1, 2, 3]))}`;
    const end = pick(endings);
    if (end === "jump") lines.push(`br ${ahead()}`);
    else if (end === "switch") lines.push(`switch i8 ${value()}, ${ahead()} [ i8 1, ${ahead()} i8 3, ${ahead()} ]`);
    else if (end === "branch")
      lines.push(`br i1 ${emit(`icmp ${pick(PREDICATES)} i8 ${value()}, ${value()}`)}, ${ahead()}, ${ahead()}`);
    else {
      const left = emit(`add i8 ${emit("load i8, ptr %fuel")}, -1`);
      lines.push(`store i8 ${left}, ptr %fuel`);
      lines.push(`br i1 ${emit(`icmp sgt i8 ${left}, 0`)}, label %b${pick(range(index + 1))}, ${ahead()}`);
    }
    return lines.join("\n");
  });
  return `target datalayout = "e"
@g = global i8 5
define i8 @helper(i8 %v, ptr %to) {
  %small = icmp ult i8 %v, 3
  br i1 %small, label %write, label %read
write:
  store i8 %v, ptr %to
  ret i8 9
read:
  %old = load i8, ptr %to
  ret i8 %old
}
define [3 x i16] @f(i3 %x, i3 %y) {
  %a = alloca i8
  %b = alloca i8
  %fuel = alloca i8
  %pair = alloca i16
  %high = getelementptr inbounds i8, ptr %pair, i64 1
  %p = zext i3 %x to i8
  %q = sext i3 %y to i8
  store i8 %p, ptr %a
  store i8 %q, ptr %b
  store i8 5, ptr %fuel
  store i16 513, ptr %pair
  br label %b0
${blocks.join("\n")}
b${count}:
  %last.a = load i8, ptr %a
  %last.b = load i8, ptr %b
  %last.pair = load i16, ptr %pair
  %wide.a = zext i8 %last.a to i16
  %wide.b = zext i8 %last.b to i16
  %r0 = insertvalue [3 x i16] poison, i16 %wide.a, 0
  %r1 = insertvalue [3 x i16] %r0, i16 %wide.b, 1
  %r2 = insertvalue [3 x i16] %r1, i16 %last.pair, 2
  ret [3 x i16] %r2
}`;
}
