import { parseModule, printModule } from "sandbox-ir";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { createLoopVectorizer, formatRemark, loopInfo, PassRegistry, runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { FILTER, loop, REFUSED, VECTORIZED } from "./loops.js";

function vectorize(text, pipeline = "loop-vectorize", registry = new PassRegistry()) {
  const module = parseModule(text);
  const remarks = [];
  const instrumentation = [{ remark: (remark) => remarks.push(formatRemark(remark)) }];
  runPipeline(module, pipeline, { verifyEach: true, instrumentation, registry });
  return { module, text: printModule(module), remarks: remarks.join("\n") };
}

function expectRefines(text, { module }) {
  const verdict = testRefinement(parseModule(text).getFunction("f"), module.getFunction("f"), { inputs: 300 });
  expect(verdict.verdict, `${formatVerdict(verdict)}\n${printModule(module)}`).toBe("tested");
}

/** Runs one plan, whatever the planner would choose. */
function withPlan(text, stages, tactics = []) {
  const pass = createLoopVectorizer({ name: "one-plan", moves: [], planner: () => [{ stages, tactics }] });
  return vectorize(text, "one-plan(force)", new PassRegistry().add(pass));
}

describe.each(Object.entries(VECTORIZED))("%s", (_, [text, pattern]) => {
  test("is vectorized correctly", () => {
    const result = withPlan(text, [
      { lanes: 4, interleave: 2 },
      { lanes: 2, interleave: 1 },
    ]);
    expect(result.text, result.remarks).toMatch(pattern);
    expectRefines(text, result);
  });

  test("has a remainder in vector code, or refuses that plan", () => {
    const results = ["overlapped", "masked"].map((tail) => withPlan(text, [{ lanes: 4, interleave: 1, tail }]));
    for (const result of results) {
      if (result.remarks.includes(" kept: ")) expectRefines(text, result);
      else expect(result.remarks).toMatch(/unsupported-plan: .*the remainder cannot be/);
    }
  });
});

test.each([
  ["a table lookup", "gather", /llvm.masked.gather/],
  ["records of two fields", "ungrouped", /extractelement <4 x i32>/],
  ["a guarded division", "divide-integers", /sdiv <4 x i32>/],
  ["bytes that C widens", "keep-wide", /mul <4 x i32>/],
  ["a count of matches", "wide-sums", /zext <4 x i1>/],
  ["arrays that may overlap", "separate-arrays", /store <4 x i32>/],
])("%s with the tactic %s", (name, tactic, pattern) => {
  const [text] = VECTORIZED[name];
  const result = withPlan(text, [{ lanes: 4, interleave: 1 }], [tactic]);
  expect(result.text).toMatch(pattern);
  expect(result.text).not.toBe(withPlan(text, [{ lanes: 4, interleave: 1 }]).text);
  expectRefines(text, result);
});

test.each(REFUSED)("a loop is refused as %s, and left as it was", (reason, text) => {
  const result = vectorize(text, "loop-vectorize(force)");
  expect(result.remarks).toContain(` ${reason}: `);
  expect(result.text).toBe(printModule(parseModule(text)));
});

test("an outer loop is vectorized where its inner loop cannot gain", () => {
  expect(vectorize(FILTER).remarks).toMatch(/plan 'outer loop, 8 lanes.*the least/);
  expectRefines(FILTER, vectorize(FILTER, "loop-vectorize(force,lanes=2,interleave=2)"));
});

describe("the search", () => {
  const [copy] = VECTORIZED["arrays that may overlap"];

  test("prices each plan in parts, and its loops are not vectorized again", () => {
    const { text, remarks } = vectorize(copy);
    expect(remarks).toMatch(/plan '8 lanes.*' costs [\d.]+ \(set-up [\d.]+, body [\d.]+, remainder [\d.]+/);
    expect(vectorize(text, "loop-vectorize(force)")).toMatchObject({
      text: printModule(parseModule(text)),
      remarks: "",
    });
  });

  test("keeps a loop scalar if no plan pays, unless it is forced", () => {
    const [text] = VECTORIZED["a strict float sum"];
    expect(vectorize(text).text).toBe(printModule(parseModule(text)));
    expect(vectorize(text, "loop-vectorize(force)").text).toContain("x float>");
  });

  test("estimates several plans, and builds only the best one whole", () => {
    const { remarks } = vectorize(copy);
    const figures = (verb) =>
      Array.from(remarks.matchAll(new RegExp(`plan '([^']*)' ${verb} [\\d.]+ .*?body ([\\d.]+)`, "g")), (match) =>
        match.slice(1),
      );
    const [estimates, [[name, body], another]] = [new Map(figures("is estimated at")), figures("costs")];
    expect(estimates.size).toBeGreaterThan(2);
    expect(another).toBeUndefined();
    expect(estimates.get(name) / body).toBeCloseTo(1, 1);
  });

  test("estimates a sum with its final reduction", () => {
    const { remarks } = vectorize(VECTORIZED["a count of matches"][0], "loop-vectorize(interleave=1,lanes=8)");
    const setUps = Array.from(remarks.matchAll(/plan '8 lanes(, wide-sums)?' is estimated at \S+ \(set-up ([\d.]+)/g));
    expect(Number(setUps[1][2])).toBeGreaterThan(Number(setUps[0][2]));
  });

  test("gives no backedge to a stage that cannot run twice", () => {
    const loopsOf = (...steps) => {
      const result = withPlan(
        copy,
        steps.map(([interleave, tail]) => ({ lanes: 4, interleave, tail })),
      );
      expectRefines(copy, result);
      return loopInfo(result.module.getFunction("f")).loops.length;
    };
    expect([loopsOf([2], [1]), loopsOf([4], [1]), loopsOf([1], [1, "masked"])]).toEqual([2, 3, 2]);
  });

  test("leaves a loop alone that has at most seven iterations, and knows a longer one's bound", () => {
    const upTo = (most) => copy.replace("entry:", `entry:\n%m = and i64 %n, ${most}`).replace("%next, %n", "%next, %m");
    expect(vectorize(upTo(7)).remarks).toContain("too-short");
    const [, scalarCost] = vectorize(upTo(31)).remarks.match(/kept: .*\(cost ([\d.]+)/);
    expect(Number(scalarCost)).toBeLessThan(10 * 31);
  });

  test("obeys pragmas", () => {
    const hints = [
      'vectorize.enable", i1 true',
      'vectorize.width", i32 2',
      'interleave.count", i32 2',
      'vectorize.predicate.enable", i1 true',
    ];
    const { remarks } = vectorize(
      loop("store i32 %x, ptr %to", { hints: hints.map((hint) => `!{!"llvm.loop.${hint}}`).join() }),
    );
    expect(remarks.match(/plan '[^']*' costs/g)).toEqual(["plan '2 lanes x 2, then 2 lanes masked' costs"]);
  });

  test("needs no check for accesses that are declared parallel", () => {
    const hints = '!{!"llvm.loop.parallel_accesses", !1}';
    const text = loop("store i32 %x, ptr %to, !llvm.access.group !1", { out: "ptr", hints, rest: "!1 = distinct !{}" });
    expect(vectorize(text).text).toContain("checks");
    expect(vectorize(text.replace("ptr %from\n", "ptr %from, !llvm.access.group !1\n")).text).not.toContain("checks");
  });

  test.each([
    [[]],
    [[{ lanes: 3, interleave: 1 }]],
    [[{ lanes: 4, interleave: 0 }]],
    [
      [
        { lanes: 4, interleave: 1, tail: "masked" },
        { lanes: 2, interleave: 1 },
      ],
    ],
  ])("refuses the malformed plan %j", (stages) => {
    expect(withPlan(copy, stages).remarks).toContain("is refused: unsupported-plan");
  });

  test("holds every stage to the dependences, not only the first", () => {
    const [text] = VECTORIZED["a dependence eight iterations apart"];
    const stages = [2, 16].map((lanes) => ({ lanes, interleave: 1 }));
    expect(withPlan(text, stages).remarks).toContain("is refused: dependence");
  });

  test("takes no more lanes than a dependence allows", () => {
    const [text] = VECTORIZED["a dependence eight iterations apart"];
    expect(vectorize(text, "loop-vectorize(force,lanes=32)").remarks).toMatch(/plan '8 lanes.*the least/);
  });
});
