// Loops that tempt one rule or carrier into code which is wrong only on rare inputs.

import { parseModule, printModule } from "sandbox-ir";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { createLoopVectorizer, PassRegistry, runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { FILTER, loop } from "./loops.js";

const ONE_PLAN = { moves: [], planner: () => [{ stages: [{ lanes: 4, interleave: 1 }], tactics: [] }] };
const OUTER_ONLY = { planner: () => [] };

function vectorize(text, parts = ONE_PLAN) {
  const module = parseModule(text);
  const registry = new PassRegistry().add(createLoopVectorizer({ name: "fixed", ...parts }));
  runPipeline(module, "fixed(force,lanes=4,interleave=1)", { verifyEach: true, registry });
  return printModule(module);
}

/** Returns the vectorized text. */
function expectRefined(text) {
  const result = vectorize(text);
  const [before, after] = [text, result].map((each) => parseModule(each).getFunction("f"));
  const verdict = testRefinement(before, after, { inputs: 200 });
  expect(verdict.verdict, `${formatVerdict(verdict)}\n${result}`).toBe("tested");
  return result;
}

const TABLE = `@table = constant [256 x i8] c"${"abcdefgh".repeat(32)}"`;

test("a load keeps its mask if its address is poison where it does not run", () => {
  const text = loop(
    `%j = zext i8 %x to i64; %p = getelementptr i8, ptr @table, i64 %j; %y = load i8, ptr %p
     %c = icmp sgt i8 %x, 0; br i1 %c, label %then, label %latch
     then:; %l = zext nneg i8 %x to i64; %q = getelementptr i8, ptr @table, i64 %l; %z = load i8, ptr %q; br label %latch
     latch:; %w = phi i8 [ %z, %then ], [ 0, %loop ]; %v = add i8 %w, %y; store i8 %v, ptr %to`,
    { type: "i8", rest: TABLE },
  );
  expect(expectRefined(text)).toContain("<4 x i8>");
});

test("a load keeps its mask if its address is in bounds, but the simpler one that its branch allows is not", () => {
  const text = loop(
    `%low = call i64 @llvm.umin.i64(i64 %n, i64 7); %j = add i64 %i, %low
     %p = getelementptr i8, ptr @table, i64 %j; %c = icmp ult i64 %n, 8; br i1 %c, label %then, label %latch
     then:; %y = load i8, ptr %p; br label %latch
     latch:; %z = phi i8 [ %y, %then ], [ %x, %loop ]; store i8 %z, ptr %to`,
    { type: "i8", rest: TABLE },
  );
  const bounded = text.replace("slt i64 %next, %n", "ult i64 %next, 9").replace("i64 %n, i8", "i64 noundef %n, i8");
  expect(expectRefined(bounded)).toContain("<4 x i8>");
});

test("loads before an early exit take no mask from the lanes past it", () => {
  const text = `${TABLE}
    define i64 @f(i8 %k) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %step ]
      %p = getelementptr i8, ptr @table, i64 %i
      %x = load i8, ptr %p
      %small = add nuw i8 %x, %k
      %outer = icmp ne i8 %small, 0
      br i1 %outer, label %choose, label %latch
    choose:
      %odd = trunc i64 %i to i1
      br i1 %odd, label %one, label %other
    one:
      %y = load i8, ptr %p
      br label %test
    other:
      %z = load i8, ptr %p
      br label %test
    test:
      %w = phi i8 [ %y, %one ], [ %z, %other ]
      br label %latch
    latch:
      %v = phi i8 [ %w, %test ], [ 0, %loop ]
      %found = icmp eq i8 %v, 98
      br i1 %found, label %exit, label %step
    step:
      %next = add i64 %i, 1
      %more = icmp ult i64 %next, 40
      br i1 %more, label %loop, label %exit
    exit:
      ret i64 %i
    }`;
  const result = vectorize(text);
  expect(result).toContain("load <4 x i8>");
  expect(result).not.toContain("llvm.masked.load");
});

test("a remainder that is computed in floats uses one value of an undef dividend", () => {
  const result = expectRefined(loop("%y = urem i16 %x, %k; store i16 %y, ptr %to", { type: "i16" }));
  expect(result).toMatch(/(%\w+) = freeze <4 x i16>.*fdiv.*sub <4 x i16> \1,/s);
});

test("a huge stride does not become the size of a type", () => {
  const text = loop(`%j = shl i64 %i, 61; %p = getelementptr i8, ptr %b, i64 %j; store ptr %p, ptr %to`, {
    type: "ptr",
  });
  const result = vectorize(text);
  expect(result).toContain("store <4 x ptr>");
  expect(result).not.toContain(`[${2n ** 61n} x i8]`);
});

test("no iteration is done twice if it might choose another store the second time", () => {
  const overlapped = {
    moves: [],
    planner: () => [{ stages: [{ lanes: 4, interleave: 1, tail: "overlapped" }], tactics: [] }],
  };
  const branchOn = (choice) =>
    loop(
      `%y = ${choice}; %c = icmp sgt i32 %y, 0; br i1 %c, label %one, label %other
       one:; store i32 1, ptr %to; br label %latch
       other:; %p = getelementptr inbounds i32, ptr %b, i64 %i; store i32 2, ptr %p; br label %latch; latch:`,
    ).replace("ptr %b,", "ptr noalias %b,");
  expect(vectorize(branchOn("xor i32 %x, 5"), overlapped)).toContain("llvm.masked.store");
  expect(vectorize(branchOn("freeze i32 %x"), overlapped)).not.toContain("llvm.masked.store");
});

const hash = (body) => loop(body, { phis: "%s = i32 from %k then %t", result: "i32 %t" });

test("a value that is sometimes replaced is no linear recurrence, as that would keep its poison", () => {
  const text = hash(
    "%zero = mul i32 %s, 0; %y = shl nuw i32 %x, 8; %u = add i32 %zero, %y; %c = icmp slt i32 %x, 0; %t = select i1 %c, i32 %u, i32 1",
  );
  expect(vectorize(text)).not.toContain("x i32>");
});

test("a long chain of selects is not searched along all its paths", () => {
  const links = Array.from(
    { length: 60 },
    (_, i) => `%a${i} = add i32 %s${i}, 1; %s${i + 1} = select i1 %c, i32 %a${i}, i32 %s${i}`,
  );
  const text = hash(`%c = icmp slt i32 %x, 0; %s0 = lshr i32 %s, 1; ${links.join("; ")}; %t = add i32 %s60, %x`);
  expect(vectorize(text)).not.toContain("x i32>");
});

test("an outer loop may call an intrinsic", () => {
  const text = FILTER.replace("fmul float %x, %y", "call float @llvm.copysign.f32(float %x, float %y)");
  expect(vectorize(text, OUTER_ONLY)).toMatch(/inner.outer:.*llvm.copysign.v4f32/s);
});
