// What `tested` demands, and how inputs are chosen to meet that.

import { readFileSync } from "node:fs";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { describe, expect, test } from "vitest";
import { define, pair, valid } from "./support.js";

const textOf = (name) => readFileSync(new URL(`cases/verdicts/${name}.ll`, import.meta.url), "utf8");

function verdictOf(text, options) {
  const module = valid(text);
  return testRefinement(module.getFunction("src"), module.getFunction("tgt"), options);
}

const argumentsOf = ({ counterexample }) => counterexample.arguments.map(({ value }) => value);

describe("loops", () => {
  test.each([1, 2, 3])(
    "a missing or short run-time check shows at the least trip count and distance, seed %i",
    (seed) => {
      const shrunk = (name) =>
        argumentsOf(verdictOf(textOf(name), { seed })).map((text) => text.replace(/buffer\d/, "b"));
      expect(shrunk("overlap-guard-missing")).toEqual(["ptr b+4", "ptr b", "i64 8"]);
      expect(shrunk("overlap-guard-too-short")).toEqual(["ptr b+16", "ptr b", "i64 8"]);
    },
  );

  test("the same loop with a check that is long enough is tested", () => {
    const text = textOf("overlap-guard-too-short").replace("%distance, 16", "%distance, 32");
    expect(verdictOf(text).verdict).toBe("tested");
  });

  test("a narrowed counter is run past its limit, if maxSteps allows", () => {
    expect(argumentsOf(verdictOf(textOf("counter-narrowed")))).toEqual(["i32 32769"]);
    const short = verdictOf(textOf("counter-narrowed"), { maxSteps: 2000 });
    expect(short.skipped.tooLong).toBeGreaterThan(0);
    expect(formatVerdict(short)).toMatch(/skipped \d+ inputs as too long/);
  }, 60_000);

  test("a long loop that was deleted is wrong, or with too few steps unknown", () => {
    expect(verdictOf(textOf("long-loop-deleted")).verdict).toBe("wrong");
    const short = verdictOf(textOf("long-loop-deleted"), { maxSteps: 1000 });
    expect(short).toMatchObject({ verdict: "unknown", unreached: expect.arrayContaining(["%d in the source"]) });
  });
});

test("changed code that cannot be run is unknown, and is named", () => {
  const result = verdictOf(textOf("only-early-return-runs"));
  expect(result).toMatchObject({ verdict: "unknown", unreached: ["%work in the source", "%work in the target"] });
  expect(formatVerdict(result)).toMatch(
    /not modelled: .*x86_fp80.*not reached: %work in the source.*skipped \d+ inputs/s,
  );
});

test("comparisons steer inputs through a file's magic number", () => {
  const behindMagic = (value) =>
    `%a = load i32, ptr %p | %m = xor i32 %a, 1515870810 | %ok = icmp eq i32 %m, 1196314761 | br i1 %ok, label %more, label %no
     more: %q = getelementptr i8, ptr %p, i64 4 | %b = load i16, ptr %q | %s = lshr i16 %b, 4 | %t = add i16 %s, 77
     %fine = icmp eq i16 %t, 3000 | br i1 %fine, label %yes, label %no | yes: ret i32 ${value} | no: ret i32 0`;
  const result = testRefinement(...pair("i32 (ptr %p)", behindMagic(1), behindMagic(2)), { inputs: 200 });
  expect(result.counterexample.memory).toContain(`buffer1 holds i32 ${1515870810 ^ 1196314761}`);
});

describe("a change that no input reaches", () => {
  // Only a square root would get past this branch.
  const hidden = (work) =>
    `%h = mul i64 %key, %key | %c = icmp eq i64 %h, 1524157875019052100 | br i1 %c, label %deep, label %out
     deep: ${work} | br label %out | out: %v = phi i32 [ 0, %0 ], [ %r, %deep ] | ret i32 %v`;
  const SIGNATURE = "i32 (i64 %key, i32 %x, ptr %p)";
  const check = (source, target, signature = SIGNATURE) =>
    testRefinement(...pair(signature, hidden(source), hidden(target), "declare void @use(ptr)"), { inputs: 100 });

  test("is unknown without regions", () => {
    const functions = pair(SIGNATURE, hidden("%r = mul i32 %x, 2"), hidden("%r = shl i32 %x, 1"));
    expect(testRefinement(...functions, { inputs: 100, regions: false }).unreached).toContain("%deep in the target");
  });

  test("is unknown if a comparison differs only at its boundary", () => {
    const below = (predicate) => `%y = mul i32 %x, 3 | %b = icmp ${predicate} i32 %y, 300003 | %r = zext i1 %b to i32`;
    for (const seed of [1, 2, 3, 4, 5]) {
      const functions = pair(SIGNATURE, hidden(below("slt")), hidden(below("sle")));
      expect(testRefinement(...functions, { inputs: 100, seed }).verdict).toBe("unknown");
    }
  });

  test("is tested on its own", () => {
    const result = check("%r = mul i32 %x, 2", "%r = shl i32 %x, 1");
    expect(result).toMatchObject({ verdict: "tested", regions: 1 });
    expect(formatVerdict(result)).toContain("with 1 region run alone");
  });

  test.each([
    ["a value that leaves it", "%r = mul i32 %x, 2", "%r = shl i32 %x, 2"],
    ["memory", "%r = add i32 %x, 0 | store i32 1, ptr %p", "%r = add i32 %x, 0 | store i32 2, ptr %p"],
    ["a call", "%r = add i32 %x, 0 | call void @use(ptr %p)", "%r = add i32 %x, 0 | call void @use(ptr null)"],
  ])("is unknown if %s differs there", (_, source, target) => {
    expect(check(source, target)).toMatchObject({
      verdict: "unknown",
      reason: expect.stringMatching(/region of the source that starts at %deep.*no input from the entry/),
      unreached: expect.arrayContaining(["%deep in the target"]),
    });
  });

  test("is unknown if a stack slot differs when the region is left", () => {
    const body = (value) =>
      `%s = alloca i32 | store i32 0, ptr %s | ${hidden(`%r = add i32 %x, 0 | store i32 ${value}, ptr %s`)}`.replace(
        "ret i32 %v",
        "%w = load i32, ptr %s | ret i32 %w",
      );
    expect(testRefinement(...pair(SIGNATURE, body(1), body(2)), { inputs: 100 }).verdict).toBe("unknown");
  });

  const START = "call void @llvm.lifetime.start.p0(ptr %s)";
  test.each([
    ["a store that only it reads is deleted", "store i32 2, ptr %s | ", ""],
    ["its slot shrinks", "[2 x i32]", "[1 x i32]"],
    ["it passes a slot to a tail call", "call void @use", "tail call void @use"],
    ["it starts its slot's lifetime again", "%r = load", `${START} | %r = load`],
    ["an assumption rules it out", "br i1 %c", "%not = xor i1 %c, true | call void @llvm.assume(i1 %not) | br i1 %c"],
  ])("is unknown if %s", (_, before, after) => {
    const source = `%s = alloca [2 x i32], align 4 | ${START} | store i32 1, ptr %s | store i32 2, ptr %s | ${hidden("%r = load i32, ptr %s | store i64 0, ptr %s, align 4 | call void @use(ptr %s)")}`;
    const functions = pair(SIGNATURE, source, source.replace(before, after), "declare void @use(ptr)");
    expect(testRefinement(...functions, { inputs: 100 }).verdict).toBe("unknown");
  });

  test("is unknown if only it uses a load that has changed", () => {
    const body = (address) =>
      `%q = getelementptr i32, ptr %p, i64 1 | %w = load i32, ptr %q | %u = load i32, ptr %p | %l = load i32, ptr ${address} | ${hidden("%r = add i32 %l, 1")}`;
    expect(testRefinement(...pair(SIGNATURE, body("%p"), body("%q")), { inputs: 100 }).verdict).toBe("unknown");
  });

  test("is unknown if it reads memory that the function promises not to", () => {
    const source = hidden("%r = add i32 %x, 0");
    const target = source.replace("%r =", "%unused = load i32, ptr @g | %r =");
    const functions = pair(`${SIGNATURE} memory(argmem: read)`, source, target, "@g = global i32 0");
    expect(testRefinement(...functions, { inputs: 100 }).verdict).toBe("unknown");
  });

  test("is unknown under a new attribute, which only whole calls can show to hold", () => {
    const work = "%r = load i32, ptr %p";
    expect(check(work, work, [SIGNATURE, `${SIGNATURE} memory(none)`]).verdict).toBe("unknown");
  });

  test("is looked for in callees too", () => {
    const caller = define("f", SIGNATURE, "%r = call i32 @g(i64 %key, i32 %x, ptr %p) | ret i32 %r");
    const using = (work) => valid(caller + define("g", `internal ${SIGNATURE}`, hidden(work))).functions[0];
    const against = (work) => testRefinement(using("%r = mul i32 %x, 2"), using(work), { inputs: 100 });
    expect(against("%r = shl i32 %x, 1").verdict).toBe("tested");
    expect(against("%r = shl i32 %x, 2").unreached).toContain("%deep in @g of the target");
  });
});

test("arithmetic that was only moved needs no input to reach it, but a division does", () => {
  const guarded = (
    work,
    before,
    inside,
  ) => `%h = mul i64 %key, %key | ${before ? work : ""} | %c = icmp eq i64 %h, 1524157875019052100
    br i1 %c, label %deep, label %out | deep: ${inside ? work : ""} | ret i32 %r | out: ret i32 0`;
  const hoisted = (work) =>
    testRefinement(...pair("i32 (i64 %key, i32 %x)", guarded(work, false, true), guarded(work, true, false)), {
      inputs: 100,
      regions: false,
    });
  expect(hoisted("%r = mul nsw i32 %x, 7").verdict).toBe("tested");
  expect(hoisted("%r = udiv i32 7, %x").verdict).toBe("wrong");
});

test("a callee far below is entered if the verdict depends on it", () => {
  const chain = [1, 2, 3, 4, 5].map((n) =>
    define(
      `f${n}`,
      "i32 (i32 %x)",
      n < 5 ? `%r = call i32 @f${n + 1}(i32 %x) | ret i32 %r` : "%r = and i32 %x, 7 | ret i32 %r",
    ),
  );
  const masked = (mask) => `%v = call i32 @f1(i32 %x) | %r = and i32 %v, ${mask} | ret i32 %r`;
  const verdict = (mask) =>
    testRefinement(...pair("i32 (i32 %x)", masked(255), masked(mask), chain.join("")), { inputs: 100 }).verdict;
  expect([verdict(7), verdict(3)]).toEqual(["tested", "wrong"]);
});

test("a region is widened when the rewrite relies on an earlier branch", () => {
  const body = (result) =>
    `%h = mul i64 %key, %key | %c = icmp eq i64 %h, 1524157875019052100 | br i1 %c, label %deep, label %out
     deep: %small = icmp ult i32 %x, 8 | br i1 %small, label %use, label %out | use: ${result} | out: ret i32 0`;
  const result = testRefinement(
    ...pair("i32 (i64 %key, i32 %x)", body("%r = and i32 %x, 7 | ret i32 %r"), body("ret i32 %x")),
  );
  expect(result).toMatchObject({ verdict: "tested", regions: expect.any(Number) });
});

test("each argument is tried as poison while the others are zero", () => {
  const exit = "%z = icmp eq i32 %n, 0 | %e = icmp eq i32 %m, 0";
  const ending = "br i1 %c, label %a, label %b | a: ret i32 0 | b: ret i32 1";
  const source = `${exit} | %c = select i1 %z, i1 true, i1 %e | ${ending}`;
  const result = testRefinement(...pair("i32 (i32 %n, i32 %m)", source, `${exit} | %c = or i1 %z, %e | ${ending}`), {
    inputs: 1,
  });
  expect(argumentsOf(result)).toEqual(["i32 0", "i32 poison"]);
});

test.each([
  ["", "unknown"],
  [" mustprogress", "tested"],
])("deleting a loop that may never end in a function with '%s' is %s", (attribute, verdict) => {
  const source =
    "e: br label %l | l: %i = phi i32 [ 0, %e ], [ %j, %l ] | %j = add i32 %i, 2 | %c = icmp ne i32 %j, %x | br i1 %c, label %l, label %o | o: ret i32 0";
  expect(testRefinement(...pair(`i32 (i32 %x)${attribute}`, source, "ret i32 0"), { inputs: 100 }).verdict).toBe(
    verdict,
  );
});

test("code behind a constant condition needs no test", () => {
  const source = "br i1 false, label %dead, label %live | dead: ret i32 1 | live: ret i32 %x";
  expect(testRefinement(...pair("i32 (i32 %x)", source, "ret i32 %x")).verdict).toBe("tested");
});

test("a table that differs between two modules is unknown if no test reads the difference", () => {
  const reading = (last) =>
    valid(`@t = constant [2 x i8] [i8 1, i8 ${last}]\n${define("f", "i8 ()", "%v = load i8, ptr @t | ret i8 %v")}`)
      .functions[0];
  expect(testRefinement(reading(2), reading(3))).toEqual({
    verdict: "unknown",
    reason: "the initializer of @t differs",
  });
});

test("a counterexample shows floats in decimal, what was read, and the first element that differs", () => {
  const scaled = (factor) =>
    `%v = load <4 x float>, ptr %p | %s = fadd <4 x float> %v, <float 1.0, float 2.5, float ${factor}, float 4.0>
     store <4 x float> %s, ptr %p | ret void`;
  expect(formatVerdict(testRefinement(...pair("void (ptr %p)", scaled("0x3FB99999A0000000"), scaled("0.25"))))).toBe(
    `wrong: memory differs on return
  %p = ptr buffer1
  buffer1 holds float 0.0 (4 times)
  source: has float 1.0, 2.5, [0.1], 4.0 at buffer1
  target: has float 1.0, 2.5, [0.25], 4.0 at buffer1`,
  );
});

describe("code that is new and cannot be reached from the entry", () => {
  const SIGNATURE = "void (ptr %p, i64 %n)";
  const scalar = (
    start,
  ) => `loop: %i = phi i64 [ ${start} ], [ %j, %body ] | %more = icmp ult i64 %i, %n | br i1 %more, label %body, label %out
    body: %at = getelementptr i8, ptr %p, i64 %i | store i8 1, ptr %at | %j = add i64 %i, 1 | br label %loop | out: ret void`;
  const source = `entry: br label %loop | ${scalar("0, %entry")}`;
  const verdict = (target) => testRefinement(...pair(SIGNATURE, source, target), { inputs: 200 });

  test.each([
    ["0", "tested"],
    ["1", "unknown"],
  ])("an edge for huge trip counts that resumes at %s is %s", (start, expected) => {
    const target = `entry: %huge = icmp ugt i64 %n, 4000000000 | br i1 %huge, label %loop, label %fill
      fill: call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false) | br label %out | ${scalar(`${start}, %entry`)}`;
    expect(verdict(target).verdict).toBe(expected);
  });

  test("such an edge is met beside a new loop too", () => {
    const target = `entry: %huge = icmp ugt i64 %n, 4000000000 | br i1 %huge, label %loop, label %down
      down: %k = phi i64 [ %n, %entry ], [ %l, %fill ] | %done = icmp eq i64 %k, 0 | br i1 %done, label %out, label %fill
      fill: %l = sub i64 %k, 1 | %to = getelementptr i8, ptr %p, i64 %l | store i8 1, ptr %to | br label %down
      ${scalar("0, %entry")}`;
    expect(formatVerdict(verdict(target))).toMatch(/^tested/);
  });
});

test("a counterexample may be left as it was found", () => {
  const functions = pair("i32 (i32 %x)", "%r = sdiv i32 %x, 1000 | ret i32 %r", "ret i32 0");
  const [small, found] = [true, false].map((shrink) => testRefinement(...functions, { shrink }));
  expect([small.verdict, found.verdict]).toEqual(["wrong", "wrong"]);
  expect(argumentsOf(found)).not.toEqual(argumentsOf(small));
});
