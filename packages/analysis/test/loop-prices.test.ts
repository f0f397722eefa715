import { BasicBlock, parseModule } from "sandbox-ir";
import { blockFrequencies, costModelNamed, estimatedTripCount, loopInfo } from "sandbox-ir/passes";
import { describe, expect, test, vi } from "vitest";

const model = costModelNamed("x86-64-avx2");
const counted = (count) => `!llvm.loop !{!{}, !{!"llvm.loop.estimated_trip_count", i32 ${count}}}`;
const define = (body) =>
  parseModule(`target datalayout = "e"\ndefine void @f(ptr %p, ptr %q, i64 %n, i1 %c) {\n${body}\n}`).getFunction("f");

/** A loop that does 1,024 iterations' work, `step` at a time. `%a` and `%b` walk over elements of `bytes`. */
function priceOf(body, { step = 1, bytes = 4, phis = "", after = "" } = {}) {
  const fn = define(`entry: br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %latch ]
      ${phis}
      %a = getelementptr [${bytes} x i8], ptr %p, i64 %i
      %b = getelementptr [${bytes} x i8], ptr %q, i64 %i
      ${body}
      br label %latch
    latch:
      %next = add i64 %i, ${step}
      %more = icmp ne i64 %next, %n
      br i1 %more, label %loop, label %end, ${counted(1024 / step)}
    end:
      ${after}
      ret void`);
  return model.priceOf(fn.blocks).loops[0];
}

const typeOf = (lanes, element) => (lanes === 1 ? element : `<${lanes} x ${element}>`);

function sum(lanes) {
  const type = typeOf(lanes, "float");
  const phis = `%s = phi ${type} [ zeroinitializer, %entry ], [ %t, %latch ]`;
  return priceOf(`%x = load ${type}, ptr %a\n%t = fadd ${type} %s, %x`, { step: lanes, phis });
}

function copy(lanes, distance) {
  const type = typeOf(lanes, "i32");
  const body = `%x = load ${type}, ptr %a\n%to = getelementptr i32, ptr %a, i64 ${distance}\nstore ${type} %x, ptr %to`;
  return priceOf(body, { step: lanes });
}

describe("an iteration", () => {
  test("is bound by latency until enough sums run side by side", () => {
    expect([1, 8, 16, 64].map((lanes) => sum(lanes).limit)).toEqual(["latency", "latency", "latency", "load"]);
    expect(sum(8).total / sum(16).total).toBeGreaterThan(1.8);
  });

  test("pays for the sums that do not fit the registers", () => {
    expect([sum(64).spills, sum(256).spills > 16]).toEqual([0, true]);
    expect(sum(256).total).toBeGreaterThan(1.5 * sum(64).total);
  });

  test("waits for what an earlier one stored, and longer if its load straddles that store", () => {
    const [independent, forwarded, straddling] = [-8, 8, 9].map((distance) => copy(8, distance));
    expect([independent.limit, forwarded.limit, straddling.limit]).toEqual(["branch", "latency", "latency"]);
    expect(straddling.cycles).toBeGreaterThan(1.5 * forwarded.cycles);
    expect(copy(1, 1).cycles).toBeGreaterThan(3 * copy(1, 100).cycles);
  });

  test("stalls on a load that straddles two recent stores, even if no chain leads through it", () => {
    const behind = (elements) =>
      priceOf(
        `store <8 x i32> splat (i32 1), ptr %a
        %earlier = getelementptr i32, ptr %a, i64 -${elements}
        %x = load <8 x i32>, ptr %earlier
        store <8 x i32> %x, ptr %b`,
        { step: 8 },
      ).cycles;
    // The cycles are those of native runs on a Xeon.
    for (const [elements, cycles] of [
      [1, 21.6],
      [9, 10.7],
      [17, 7.4],
    ])
      expect(Math.abs(behind(elements) - cycles)).toBeLessThan(1);
    expect(behind(8)).toBeLessThan(4);
  });

  test("is bound by the divider, however wide the integers", () => {
    const divide = (lanes, element, opcode) => {
      const type = typeOf(lanes, element);
      return priceOf(`%x = load ${type}, ptr %a\n%y = ${opcode} ${type} %x, %x\nstore ${type} %y, ptr %b`, {
        step: lanes,
      });
    };
    expect([divide(1, "i32", "udiv").limit, divide(8, "i32", "udiv").limit]).toEqual(["divide", "divide"]);
    expect(divide(8, "i32", "udiv").total).toBeGreaterThan(0.9 * divide(1, "i32", "udiv").total);
    expect(divide(8, "float", "fdiv").total).toBeLessThan(0.25 * divide(1, "float", "fdiv").total);
  });

  test("pays nothing for affine addresses, but for those that depend on data", () => {
    const load = (index) =>
      priceOf(
        `%x = load i64, ptr %b\n%j = add i64 ${index}, %n\n%k = add i64 %j, 7\n%at = getelementptr i32, ptr %p, i64 %k\nstore i32 0, ptr %at`,
      );
    expect(load("%i").cycles).toBe(priceOf("%x = load i64, ptr %b\nstore i32 0, ptr %a").cycles);
    expect(load("%x").cycles).toBeGreaterThan(load("%i").cycles);
  });

  test("pays for cache lines of which it uses little", () => {
    const strided = (bytes) => priceOf("%x = load i32, ptr %a\nstore i32 %x, ptr %b", { bytes });
    expect([strided(4).limit, strided(400).limit]).toEqual(["branch", "memory"]);
  });

  test("pays for the gaps in a wide load", () => {
    const body =
      "%x = load <64 x i64>, ptr %a\n%y = shufflevector <64 x i64> %x, <64 x i64> poison, <2 x i32> <i32 0, i32 32>";
    expect(priceOf(body, { bytes: 512 }).limit).toBe("memory");
    const all = Array.from({ length: 64 }, (_, lane) => `i32 ${lane}`);
    const throughAnother = body
      .replace("%x = load", "%w = load")
      .replace("%y", `%x = shufflevector <64 x i64> %w, <64 x i64> poison, <64 x i32> <${all}>\n%y`);
    expect(priceOf(throughAnother, { bytes: 512 }).limit).toBe("memory");
  });

  test("pays for a branch on data, unless that is known to go one way", () => {
    const branch = (on, weights = "") =>
      priceOf(
        `%x = load i64, ptr %a\n%t = icmp ult i64 ${on}, 5\nbr i1 %t, label %then, label %latch ${weights}\nthen:`,
      ).cycles;
    expect(branch("%x") - branch("%i")).toBeGreaterThan(0.5);
    expect(branch("%x", ', !prof !{!"branch_weights", i32 1, i32 999}') - branch("%i")).toBeLessThan(0.1);
  });

  const loads = (element, extension) =>
    ["a", "b"]
      .map(
        (from) =>
          `%${from}0 = load <16 x ${element}>, ptr %${from}\n%${from}1 = ${extension} <16 x ${element}> %${from}0 to <16 x i32>`,
      )
      .join("\n");

  test.each([
    [
      "psadbw",
      `${loads("i8", "zext")}\n%d = sub <16 x i32> %a1, %b1\n%x = call <16 x i32> @llvm.abs(<16 x i32> %d, i1 true)`,
    ],
    ["pmaddwd", `${loads("i16", "sext")}\n%x = mul <16 x i32> %a1, %b1`],
  ])("has %s only if the lanes are summed in the end", (_, body) => {
    const phis = "%s = phi <16 x i32> [ zeroinitializer, %entry ], [ %t, %latch ]";
    const ending = (reduction) =>
      priceOf(`${body}\n%t = add <16 x i32> %s, %x`, {
        step: 16,
        bytes: 2,
        phis,
        after: `call i32 @llvm.vector.reduce.${reduction}(<16 x i32> %t)`,
      });
    expect(ending("xor").cycles).toBeGreaterThan(2 * ending("add").cycles);
  });

  const clamp = (top) =>
    `%s = add <16 x i32> %a1, %b1\n%l = call <16 x i32> @llvm.smax(<16 x i32> %s, <16 x i32> splat (i32 -32768))
     %x = call <16 x i32> @llvm.smin(<16 x i32> %l, <16 x i32> splat (i32 ${top}))`;
  test.each([
    ["a saturating pack", "sext", clamp, 32767],
    ["pmulhw", "sext", (by) => `%m = mul <16 x i32> %a1, %b1\n%x = lshr <16 x i32> %m, splat (i32 ${by})`, 16],
    [
      "pavgw",
      "zext",
      (one) =>
        `%m = add <16 x i32> %a1, splat (i32 ${one})\n%s = add <16 x i32> %m, %b1\n%x = lshr <16 x i32> %s, splat (i32 1)`,
      1,
    ],
  ])("has %s only with the right constant", (_, extension, body, constant) => {
    const cycles = (n) =>
      priceOf(
        `${loads("i16", extension)}\n${body(n)}\n%y = trunc <16 x i32> %x to <16 x i16>\nstore <16 x i16> %y, ptr %a`,
        { step: 16, bytes: 2 },
      ).cycles;
    expect(cycles(constant + 2)).toBeGreaterThan(1.1 * cycles(constant));
  });
});

/** A loop named `name` that adds 1 to `lanes` integers at a time, and then goes to `exit`. */
const increments = (name, from, exit, lanes, latch) => `${name}:
  %${name}.i = phi i64 [ 0, %${from} ], [ %${name}.next, %${name} ]
  %${name}.at = getelementptr i32, ptr %p, i64 %${name}.i
  %${name}.x = load <${lanes} x i32>, ptr %${name}.at
  %${name}.y = add <${lanes} x i32> %${name}.x, splat (i32 1)
  store <${lanes} x i32> %${name}.y, ptr %${name}.at
  %${name}.next = add i64 %${name}.i, ${lanes}
  %${name}.more = icmp ne i64 %${name}.next, %n
  br i1 %${name}.more, label %${name}, label %${exit}${latch && `, ${latch}`}`;

describe("a part of a function", () => {
  const SPLIT = `entry: br label %check
    check: br i1 %c, label %resume, label %main
    ${increments("main", "check", "middle", 8, counted(63))}
    middle: br i1 %c, label %end, label %resume
    resume: br label %rest
    ${increments("rest", "resume", "end", 1, counted(7))}
    end: ret void`;

  test("is split into set-up, body and remainder, and its guards enter their loops", () => {
    const fn = define(SPLIT);
    const price = model.priceBetween(fn.getValue("check"), [fn.getValue("end")]);
    expect(price.loops.map(({ header, tripCount, isRemainder }) => [header.name, tripCount, isRemainder])).toEqual([
      ["main", 63, false],
      ["rest", 7, true],
    ]);
    expect([price.body, price.remainder]).toEqual(price.loops.map(({ total }) => total));
    expect(price.total).toBeCloseTo(price.setup + price.body + price.remainder + price.size);
    expect(blockFrequencies(fn).get(fn.getValue("main"))).toBeCloseTo(63, 1);
    expect(blockFrequencies(fn).get(fn.getValue("rest"))).toBeCloseTo(7, 1);
    expect(model.functionCost(fn)).toBeCloseTo(model.priceOf(fn.blocks.toReversed()).total);
    expect(model.priceOf([fn.getValue("main")]).body).toBeCloseTo(price.body, 0);
  });

  test("does all its work though a check may lead to a fallback loop", () => {
    const fn = define(`entry: br i1 %c, label %main, label %fallback
      ${increments("main", "entry", "end", 8, counted(64))}
      fallback: br label %rest
      ${increments("rest", "fallback", "end", 1, counted(0))}
      end: ret void`);
    expect(blockFrequencies(fn).get(fn.getValue("main"))).toBeCloseTo(64, 1);
  });

  test("keeps an even choice between two loops when one of them is split", () => {
    const fn = define(`${SPLIT.replace("entry: br label %check", "entry: br i1 %c, label %check, label %other")}
      ${increments("other", "entry", "end", 1, counted(100))}`);
    expect(blockFrequencies(fn).get(fn.getValue("other"))).toBe(50);
  });

  test("costs less vectorized than scalar, by the default cost", () => {
    const scalar = define(`entry: br label %rest\n${increments("rest", "entry", "end", 1, "")}\nend: ret void`);
    expect(model.functionCost(scalar) / model.functionCost(define(SPLIT))).toBeGreaterThan(6);
  });

  test("is priced without a look at the rest", () => {
    const others = Array.from({ length: 300 }, (_, i) => `b${i}: br label %b${i + 1}`).join("\n");
    const fn = define(SPLIT.replace("end: ret void", `end: br label %b0\n${others}\nb300: ret void`));
    const successors = vi.spyOn(BasicBlock.prototype, "successors", "get");
    model.priceBetween(fn.getValue("check"), [fn.getValue("end")]);
    const asked = successors.mock.contexts.map(({ name }) => name);
    successors.mockRestore();
    expect([...new Set(asked)].sort()).toEqual(["check", "main", "middle", "rest", "resume"]);
  });

  test("lets the runs of a short inner loop overlap", () => {
    const nest = (count) =>
      model.priceOf(
        define(`entry: br label %outer
          outer: br label %inner
          inner:
            %s = phi float [ 1.0, %outer ], [ %t, %inner ]
            %t = fmul float %s, %s
            br i1 %c, label %inner, label %latch, ${counted(count)}
          latch: br i1 %c, label %outer, label %end
          end: ret void`).blocks,
      ).loops[0].cycles;
    expect(nest(10_000)).toBeGreaterThan(2 * nest(4));
  });
});

test.each([
  ["nothing", "", "%n", 511],
  ["metadata", counted(9), "%n", 9],
  ["metadata that says never", counted(0), "%n", 0],
  ["branch weights", '!prof !{!"branch_weights", i32 99, i32 1}', "%n", 100],
  ["a constant bound", '!prof !{!"branch_weights", i32 99, i32 1}', "2000", 2000],
])("the trip count from %s", (_, latch, bound, expected) => {
  const loop = increments("l", "entry", "end", 1, latch).replace(", %n", `, ${bound}`);
  expect(estimatedTripCount(loopInfo(define(`entry: br label %l\n${loop}\nend: ret void`)).loops[0])).toBe(expected);
});
