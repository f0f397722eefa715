import { parseModule } from "sandbox-ir";
import {
  estimatedTripCount,
  exitTest,
  inductionVariables,
  isGuaranteedNotPoison,
  isKnownNonNegative,
  isKnownNonZero,
  knownBits,
  loopInfo,
  maxTripCount,
  numSignBits,
  tripCount,
} from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { ALL_INPUTS, evaluate, holds, LINEAR, randomIntegers } from "./integer-model.js";
import { seeded } from "./seeded.js";

const OPERATIONS = [
  ...LINEAR,
  ..."and and and xor lshr ashr udiv sdiv urem srem select".split(" "),
  ..."umin umax smin smax abs ctpop".split(" ").map((name) => `@llvm.${name}`),
];

describe("known bits", () => {
  test("every claim holds for every input of random expressions", () => {
    let claims = 0;
    for (let seed = 0; seed < 500; seed++) {
      const { lines } = randomIntegers(seeded(seed), 12, OPERATIONS, [3, 4, 7]);
      const fn = parseModule(
        `define void @f(i4 noundef %a, i4 noundef %b) {\n${lines.join("\n")}\nret void\n}`,
      ).getFunction("f");
      const facts = fn.instructions.slice(0, -1).map((inst) => ({
        inst,
        ...knownBits(inst),
        signBits: numSignBits(inst),
        nonZero: isKnownNonZero(inst),
      }));
      claims += facts.filter(({ zero, one }) => zero | one).length;
      for (const input of ALL_INPUTS) {
        const values = evaluate(fn, input);
        for (const { inst, width, zero, one, signBits, nonZero } of facts) {
          const value = values.get(inst);
          if (value === null) continue;
          const fits = BigInt.asIntN(width - signBits + 1, value) === BigInt.asIntN(width, value);
          if (value & zero || ~value & one || !fits || (nonZero && value === 0n)) {
            expect.fail(`seed ${seed}: ${inst} is ${value} for ${input}\n${fn}`);
          }
        }
      }
    }
    expect(claims).toBeGreaterThan(2000);
  });

  const fn = parseModule(`
    define void @f(i8 %x, i8 noundef range(i8 0, 10) %small, <2 x i8> %v, ptr %p, i1 %c) {
    entry:
      %masked = and i8 %x, 15
      %scaled = shl i8 %masked, 2
      %sum = add i8 %scaled, 1
      %lanes = and <2 x i8> %v, <i8 3, i8 6>
      %holed = and <2 x i8> %v, <i8 3, i8 undef>
      %loaded = load i8, ptr %p, !range !0
      %wrapped = load i8, ptr %p, !range !1
      %frozen = freeze i8 %masked
      %defined = mul i8 %small, %frozen
      %flagged = mul nsw i8 %small, %frozen
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %j = phi i8 [ 0, %entry ], [ %wraps, %loop ]
      %next = add nsw i8 %i, 4
      %wraps = add i8 %j, 4
      br label %loop
    }
    !0 = !{i8 16, i8 20}
    !1 = !{i8 -2, i8 2}`).getFunction("f");

  test.each([
    ["sum", "00????01"],
    ["small", "0000????"],
    ["lanes", "00000???"],
    ["holed", "????????"],
    ["loaded", "000100??"],
    ["wrapped", "????????"],
    ["frozen", "????????"],
    ["i", "0?????00"],
    ["j", "??????00"],
  ])("%%%s is %s", (name, pattern) => {
    const { zero, one } = knownBits(fn.getValue(name));
    const bits = [7n, 6n, 5n, 4n, 3n, 2n, 1n, 0n].map((bit) =>
      (zero >> bit) & 1n ? "0" : (one >> bit) & 1n ? "1" : "?",
    );
    expect(bits.join("")).toBe(pattern);
    expect(isKnownNonNegative(fn.getValue(name))).toBe(pattern[0] === "0");
  });

  test("poison", () => {
    const defined = [...fn.args, ...fn.instructions].filter((value) => value.name && isGuaranteedNotPoison(value));
    expect(defined.map((value) => value.name)).toEqual(["small", "frozen", "defined"]);
  });
});

describe("trip counts", () => {
  test("match a simulation of random loops, wrapping included", () => {
    let known = 0;
    let finite = 0;
    for (let seed = 0; seed < 4000; seed++) {
      const { below, pick, chance } = seeded(seed);
      const width = pick([1, 4, 5, 8]);
      const [start, step, bound] = [0, 0, 0].map(() => BigInt(chance(0.3) ? below(2) : below(2 ** width)));
      const predicate = pick("eq ne ult ule ugt uge slt sle sgt sge".split(" "));
      const [op, tested, swapped, staysIfTrue] = [
        pick(["add", "sub"]),
        pick(["%i", "%next"]),
        chance(0.5),
        chance(0.5),
      ];
      const fn = parseModule(`define void @f() {
        entry:
          br label %loop
        loop:
          %i = phi i${width} [ ${start}, %entry ], [ %next, %loop ]
          %next = ${op} i${width} %i, ${step}
          %c = icmp ${predicate} i${width} ${swapped ? `${bound}, ${tested}` : `${tested}, ${bound}`}
          br i1 %c, ${staysIfTrue ? "label %loop, label %end" : "label %end, label %loop"}
        end:
          ret void
        }`).getFunction("f");
      let actual = null;
      for (let i = start, runs = 1n; actual === null && runs <= 2 ** width; runs++) {
        const next = BigInt.asUintN(width, op === "add" ? i + step : i - step);
        const value = tested === "%i" ? i : next;
        if (holds(predicate, ...(swapped ? [bound, value] : [value, bound]), width) !== staysIfTrue) actual = runs;
        i = next;
      }
      const count = tripCount(loopInfo(fn).loops[0]);
      if (count !== null) expect(count, `seed ${seed}\n${fn}`).toBe(actual);
      known += count !== null;
      finite += actual !== null && step !== 0n;
    }
    expect(known / finite).toBeGreaterThan(0.9);
  });

  const loopWith = (body) =>
    loopInfo(
      parseModule(`define void @f(i1 %c, i32 %n) {
      entry:
        br label %head
      head:
        %i = phi i32 [ 2, %entry ], [ %next, %latch ]
        %more = icmp slt i32 %i, 20
        ${body}
      latch:
        %next = add i32 %i, 3
        br label %head, !llvm.loop !0
      end:
        ret void
      }
      !0 = distinct !{!0, !{!"llvm.loop.estimated_trip_count", i32 5}}`).getFunction("f"),
    ).loops[0];

  test("a second exit leaves only a bound", () => {
    const loop = loopWith("br i1 %more, label %body, label %end\nbody: br i1 %c, label %latch, label %end");
    expect([tripCount(loop), maxTripCount(loop), estimatedTripCount(loop)]).toEqual([null, 7n, 5]);
  });

  test("a test that some iterations skip bounds nothing", () => {
    const loop = loopWith("br i1 %c, label %body, label %latch\nbody: br i1 %more, label %latch, label %end");
    expect([maxTripCount(loop), estimatedTripCount(loop)]).toEqual([null, 5]);
  });

  test("an exit test with an unknown bound is described", () => {
    const loop = loopWith("%done = icmp ule i32 %n, %i\nbr i1 %done, label %end, label %latch");
    const { predicate, bound, testsNext, induction } = exitTest(loop, loop.header);
    expect([predicate, bound.name, testsNext, induction.step, tripCount(loop)]).toEqual(["ult", "n", false, 3n, null]);
    expect(inductionVariables(loop).map(({ phi }) => phi.name)).toEqual(["i"]);
    expect([loop.preheader.name, loop.latch.name]).toEqual(["entry", "latch"]);
  });
});
