import { dependences, formatCondition, isDereferenceableInLoop, runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { traceDependences } from "../../../test/support/dependence-trace.js";
import { randomLoops } from "../../../test/support/random-loops.js";
import { loopsOf } from "./loop-text.js";

/** `load p[i + 1]` or `store p[i * m + j]`, as instructions. An index is a sum of products. */
function access(text, number, inbounds) {
  const [, opcode, base, index, metadata] = /^(\w+) (\w+)\[(.*)\](.*)$/.exec(text);
  const lines = [];
  const fold = (operation, operands) =>
    operands.reduce(
      (a, b) => `%t${number}.${lines.push(`%t${number}.${lines.length + 1} = ${operation} nsw i64 ${a}, ${b}`)}`,
    );
  const operand = (word) => (/\d/.test(word) ? word : `%${word}`);
  const sum = fold(
    "add",
    index.split(" + ").map((term) => fold("mul", term.split(" * ").map(operand))),
  );
  const pointer = base === "table" ? "@table" : `%${base}`;
  lines.push(`%at${number} = getelementptr ${inbounds ? "inbounds" : ""} i32, ptr ${pointer}, i64 ${sum}`);
  return `${lines.join("")}\n${opcode === "load" ? `%v${number} = load i32` : "store i32 0"}, ptr %at${number}${metadata}`;
}

/** The statements in `for (i < n) for (j < m)`, or in the outer loop alone if none mentions j. */
function nest(statements, { inbounds = true, bound = "%n", entry = "", rest = "" } = {}) {
  const body = statements
    .map((text, i) => (/^(load|store) \w+\[/.test(text) ? access(text, i, inbounds) : text))
    .join("\n");
  const inner = `br label %inner
    inner:
      %j = phi i64 [ 0, %loop ], [ %j.next, %inner ]
      ${body}
      %j.next = add nsw i64 %j, 1
      %j.more = icmp slt i64 %j.next, %m
      br i1 %j.more, label %inner, label %latch`;
  return loopsOf(`
    @table = global [100 x i32] zeroinitializer
    declare void @work()
    define void @f(ptr %p, ptr %q, ptr noalias %r, i64 noundef %n, i64 noundef %m, i64 noundef %s) {
    entry:
      ${entry}
      %rows = icmp sgt i64 %n, 0
      %columns = icmp sgt i64 %m, 0
      %both = and i1 %rows, %columns
      br i1 %both, label %loop, label %exit
    loop:
      %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
      ${body.includes("%j") ? inner : `${body}\nbr label %latch`}
    latch:
      %i.next = add nsw i64 %i, 1
      %i.more = icmp slt i64 %i.next, ${bound}
      br i1 %i.more, label %loop, label %exit
    exit:
      ret void
    }
    ${rest}`);
}

const summary = ({ all }) =>
  all.map(
    ({ kind, directions, distances }) =>
      `${kind} ${directions.map((each, level) => distances[level] ?? each).join(" ")}`,
  );
const ANY = Number.POSITIVE_INFINITY;

describe.each([true, false])("distances, with inbounds %s", (inbounds) => {
  test.each([
    [["load p[i]", "store p[i]"], ["anti 0"], ANY],
    [["load p[i]", "store p[i + 8]"], ["flow 8"], 8],
    [["load p[i + 1]", "store p[i]"], ["anti 1"], ANY],
    [["store p[i]", "load p[i + 1]"], ["anti 1"], 1],
    [["load p[-1 * i]", "store p[-1 * i + -3]"], ["flow 3"], 3],
    [["load p[2 * i]", "store p[2 * i + 5]"], [], ANY],
    [["load p[i]", "store r[i + 1]"], [], ANY],
    [["store p[0]"], ["output <"], 1],
    [["load p[i * m + j]", "store p[i * m + j]"], ["anti 0 0"], ANY],
    [["load p[i * m + j]", "store p[i * m + j + m]"], ["flow 1 0"], 1],
    [["load p[i + j]", "store r[i]"], ["output 0 <"], ANY],
  ])("%j", (statements, expected, lanes) => {
    const found = dependences(nest(statements, { inbounds }).loop);
    expect([summary(found), found.maxSafeLanes]).toEqual([expected, lanes]);
  });
});

test("a distance that the loop is too short for is no dependence", () => {
  expect(summary(dependences(nest(["load p[i]", "store p[i + n]"]).loop))).toEqual([]);
  expect(summary(dependences(nest(["load p[i]", "store p[i + 8]"], { bound: "8" }).loop))).toEqual([]);
  expect(summary(dependences(nest(["load p[i]", "store p[i + 8]"], { bound: "9" }).loop))).toEqual(["flow 8"]);
});

test("a dependence against the inner loop forbids interchange", () => {
  const found = dependences(nest(["load p[i * m + j + 1]", "store p[i * m + m + j]"]).loop);
  expect(found.all.map(({ directions }) => directions.join(""))).toContain("<>");
});

describe("run-time checks", () => {
  const checks = (statements, lanes = 4) => dependences(nest(statements).loop).checksFor(lanes)?.map(formatCondition);

  test("equal strides need one comparison for neighbouring accesses", () => {
    expect(checks(["load q[i]", "load q[i + 1]", "store p[i]"])).toEqual(["(-1 + %p + (-1 * %q)) ugt 18 (distance)"]);
  });

  test("other strides need a range for each group", () => {
    expect(checks(["load q[2 * i]", "load q[2 * i + 1]", "store p[i]"])).toEqual([
      "((-1 * %p) + %q) uge (4 * %n) (no-overlap)",
      "(%p + (-1 * %q)) uge (8 * %n) (no-overlap)",
    ]);
  });

  test("none is needed within the safe width, and none helps beyond it", () => {
    expect([checks(["load p[i]", "store p[i + 4]"]), checks(["load p[i]", "store p[i + 4]"], 5)]).toEqual([
      [],
      undefined,
    ]);
  });

  test("a variable stride may be assumed to be 1, but not the length of a row", () => {
    const assumed = (statements) =>
      dependences(nest(statements).loop, { unitStrides: true }).assumptions.map(formatCondition);
    expect([assumed(["store p[i * s]"]), assumed(["store p[i * m + j]"])]).toEqual([["%s eq 1 (unit-stride)"], []]);
  });

  test("a call allows nothing", () => {
    const found = dependences(nest(["store p[i]", "call void @work()"]).loop);
    expect([found.unanalyzed.length, found.maxSafeLanes, found.checksFor(2)]).toEqual([1, 1, null]);
  });
});

test("an alias scope counts only if it is declared outside the loop", () => {
  const statements = ["load q[i], !alias.scope !0", "store p[i], !noalias !0"];
  const declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !0)";
  const rest = "!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}";
  expect(dependences(nest(statements, { entry: declaration, rest }).loop).maxSafeLanes).toBe(ANY);
  expect(dependences(nest([declaration, ...statements], { rest }).loop).maxSafeLanes).toBe(1);
});

test.each([
  ["load table[i]", "100", true],
  ["load table[i]", "101", false],
  ["load table[i]", "%n", false],
  ["load table[i + -1]", "100", false],
  ["load table[-2 * i + 99]", "50", true],
  ["load table[i], align 8", "100", false],
  ["load p[i]", "100", false],
])("%s before %s, behind an early exit, is dereferenceable: %s", (statement, bound, expected) => {
  const { loop, value } = nest([statement, "%zero = icmp eq i32 %v0, 0\nbr i1 %zero, label %exit, label %on\non:"], {
    bound,
  });
  expect(isDereferenceableInLoop(value("v0"), loop)).toBe(expected);
});

test("a result is cached by stamp, and describes the state that it was asked in", () => {
  const { fn, loop, value } = nest(["load p[i]", "store p[i + 8]"]);
  const first = dependences(loop);
  fn.context.tracker.save();
  value("at1").setOperand(1, value("i"));
  expect([summary(dependences(loop)), summary(first)]).toEqual([["anti 0"], ["flow 8"]]);
  fn.context.tracker.revert();
  expect(dependences(loop)).toBe(first);
});

test("the printers", () => {
  const lines = [];
  const { fn } = nest(["load q[i]", "store p[i]"]);
  runPipeline(fn.parent, "print<scalar-evolution>,print<recurrences>,print<dependences>(lanes=4)", {
    print: (line) => lines.push(line),
  });
  expect(lines.join("")).toMatchInlineSnapshot(`
    "Loop %loop in @f:
      %n sgt 0 (guard)
      %m sgt 0 (guard)
      backedge-taken count: (-1 + %n)
        at most 9223372036854775806
      %i = {0,+,1}<nuw><nsw><%loop>, ends as (-1 + %n)
      %at0 = {%q,+,4}<nuw><%loop>, ends as (-4 + %q + (4 * %n))
      %at1 = {%p,+,4}<nuw><%loop>, ends as (-4 + %p + (4 * %n))
      %i.next = {1,+,1}<nuw><nsw><%loop>, ends as %n
    Loop %loop in @f:
      %i: induction from 0 by 1
    Loop %loop in @f:
      #1 load of 4 at {%q,+,4}<%loop>, stride 4
      #2 store of 4 at {%p,+,4}<%loop>, stride 4
      anti #1 -> #2 [<], may alias
      flow #2 -> #1 [<], may alias
      anti #1 -> #2 [0], may alias
      safe lanes: 1
      for 4 lanes, check (-1 + %p + (-1 * %q)) ugt 14 (distance)
    "
  `);
});

test("claims about random loops agree with the accesses that they make", () => {
  const runs = [11, 12, 13, 14].map((seed) =>
    traceDependences(randomLoops(seed), 300_000, ({ name }) => name.startsWith("kernel")),
  );
  expect(runs.flatMap(({ wrong }) => wrong)).toEqual([]);
  for (const key of Object.keys(runs[0].tally))
    expect(
      runs.some(({ tally }) => tally[key] > 0),
      key,
    ).toBe(true);
});
