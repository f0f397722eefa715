import { ConstantInt, Context, PoisonValue, verifyModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { Expression, formatCondition, scalarEvolution, tripCount } from "sandbox-ir/passes";
import { describe, expect, test, vi } from "vitest";
import { testEvolution } from "../../../test/support/evolution-assertions.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";
import { compareCounts } from "../../../test/support/loop-counts.js";
import { randomLoops } from "../../../test/support/random-loops.js";
import { loopsOf } from "./loop-text.js";

/** A loop that steps `%i` and then tests `%more`. */
function counted(type, start, step, body, { before = "br label %loop", attributes = "" } = {}) {
  return loopsOf(`
    declare void @work()
    define void @f(${type} %a, ${type} %n, ${type} %s, i64 %wide, ptr %p) ${attributes} {
    entry:
      ${before}
    loop:
      %i = phi ${type} [ ${start}, %entry ], [ %next, %loop ]
      %next = ${step}
      ${body}
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    }`);
}

const guard = (comparison) => ({ before: `%go = icmp ${comparison}\n br i1 %go, label %loop, label %exit` });
const FINITE = { attributes: "mustprogress" };

describe("backedge-taken counts", () => {
  test.each([
    ["0", "add nsw i32 %i, 1", "slt i32 %next, %n", {}, "(-1 + (%n smax 1))"],
    ["0", "add i32 %i, 1", "slt i32 %next, %n", guard("sgt i32 %n, 0"), "(-1 + %n)"],
    ["%a", "add i32 %i, 1", "ult i32 %next, %n", guard("ult i32 %a, %n"), "(-1 + (-1 * %a) + %n)"],
    ["%n", "add nsw i32 %i, -1", "sgt i32 %i, 0", guard("sge i32 %n, 0"), "%n"],
    ["0", "add nsw i32 %i, 4", "slt i32 %next, %n", guard("sgt i32 %n, 0"), "((-1 + %n) /u 4)"],
    ["0", "add i32 %i, 4", "ult i32 %next, %n", {}, "null"],
    ["0", "add i32 %i, 4", "ult i32 %next, %n", { ...guard("ne i32 %n, 0"), ...FINITE }, "((-1 + %n) /u 4)"],
    ["0", "add i32 %i, 3", "ult i32 %next, %n", FINITE, "null"],
    ["0", "add i32 %i, 1", "ule i32 %next, %n", {}, "null"],
    ["0", "add nuw i32 %i, 1", "ule i32 %next, %n", {}, "%n"],
    ["0", "add i32 %i, 3", "ne i32 %i, %n", {}, "(-1431655765 * %n)"],
    ["0", "add i32 %i, 2", "ne i32 %i, %n", {}, "null"],
    ["0", "add nuw i32 %i, 2", "ne i32 %i, %n", {}, "(%n /u 2)"],
    ["5", "add i32 %i, -1", "ult i32 %i, 9", {}, "6"],
  ])("from %s, %s, while %s", (start, step, comparison, options, expected) => {
    const { evolution, loop } = counted("i32", start, step, `%more = icmp ${comparison}`, options);
    expect(`${evolution.backedgeTakenCount(loop)}`).toBe(expected);
  });

  test("a call that may not return takes away the argument from overflow", () => {
    const { evolution, loop } = counted(
      "i32",
      "0",
      "add nuw i32 %i, 2",
      "call void @work()\n%more = icmp ne i32 %i, %n",
    );
    expect(evolution.backedgeTakenCount(loop)).toBeNull();
    expect(evolution.assumedBackedgeTakenCount(loop).assumptions.map(formatCondition)).toEqual([
      "(trunc i32 %n to i1) eq 0 (divisible)",
    ]);
  });

  test("a narrow counter with a wide bound is counted under a test", () => {
    const body = "%j = zext i8 %next to i64\n%more = icmp ult i64 %j, %wide";
    const { evolution, loop } = counted("i8", "0", "add i8 %i, 1", body);
    const { count, assumptions } = evolution.assumedBackedgeTakenCount(loop);
    expect(evolution.backedgeTakenCount(loop)).toBeNull();
    expect([`${count}`, ...assumptions.map(formatCondition)]).toEqual([
      "(-1 + (%wide umax 1))",
      "%wide ule 255 (no-wrap)",
    ]);
  });

  test("the trip count of a loop through all of a type does not wrap to 0", () => {
    const { loop } = counted("i8", "0", "add i8 %i, 1", "%more = icmp ne i8 %next, 0");
    expect(tripCount(loop)).toBe(256n);
  });
});

const TWO_EXITS = `
  define i32 @f(i32 noundef %parts, i32 %total) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %body ]
    %inside = icmp ult i32 %i, %parts
    br i1 %inside, label %body, label %exit
  body:
    %next = add nuw i32 %i, 1
    %limit = udiv i32 %total, %parts
    %more = icmp ult i32 %i, %limit
    br i1 %more, label %loop, label %exit
  exit:
    ret i32 %i
  }`;

describe("expansion", () => {
  test("a count behind another exit neither divides by 0 nor passes on poison", () => {
    const { fn, evolution, loop, value } = loopsOf(TWO_EXITS);
    expect(`${evolution.exitCount(loop, value("more").parent)}`).toBe("(%total /u %parts)");
    const count = evolution.expand(evolution.backedgeTakenCount(loop), { before: fn.entryBlock.terminator });
    fn.blocks.at(-1).terminator.setOperand(0, count);
    const poison = PoisonValue.get(count.type);
    expect(
      [
        [0, poison],
        [5, 15],
        [2, 90],
      ].map((args) => interpret(fn, args).text),
    ).toEqual(["i32 0", "i32 3", "i32 2"]);
  });

  test("reuses an instruction unless its flags may make it poison", () => {
    const expanded = (sum) => {
      const { fn, evolution, value } = loopsOf(`define void @f(i32 noundef %a, i32 noundef %b) {\n${sum}\nret void\n}`);
      return evolution.expand(evolution.of(value("sum")), { before: fn.entryBlock.terminator }) === value("sum");
    };
    expect(expanded("%sum = add i32 %b, %a")).toBe(true);
    expect(expanded("%sum = add nsw i32 %a, %b")).toBe(false);
    expect(expanded("%sum = add nsw i32 %a, %b\n%at = getelementptr i8, ptr null, i32 %sum\nstore i8 0, ptr %at")).toBe(
      true,
    );
  });

  test("a recurrence becomes a phi once, and a refusal changes nothing", () => {
    const { fn, evolution, loop, value } = loopsOf(TWO_EXITS);
    const tripled = evolution.of(value("i")).times(3);
    const text = `${fn}`;
    expect(() => evolution.expand(tripled, { before: fn.entryBlock.terminator })).toThrow(
      "cannot expand {0,+,3}<%loop> in %entry: it is not in the loop %loop",
    );
    expect(`${fn}`).toBe(text);
    const [first, second] = [1, 2].map(() => evolution.expand(tripled, { before: loop.latch.terminator }));
    expect([first.opcode, second, verifyModule(fn.parent)]).toEqual(["phi", first, []]);
  });
});

describe("flags", () => {
  const body = `
    %flagged = add nsw i32 %i, %s
    %plain = add i32 %i, %s
    %x = sext i32 %flagged to i64
    %y = sext i32 %plain to i64
    %at = getelementptr inbounds i32, ptr %p, i64 %x
    %more = icmp ne i32 %next, %n`;

  test("of one instruction say nothing of another that computes the same", () => {
    const { evolution, loop, value } = counted("i32", "0", "add nsw i32 %i, 1", body);
    expect(`${evolution.of(value("x")).recurrenceIn(loop).start}`).toBe("(sext i32 %s to i64)");
    expect(evolution.of(value("y")).recurrenceIn(loop)).toBeNull();
    expect(evolution.assumedRecurrence(value("y"), loop).assumptions).toHaveLength(1);
  });

  test("hold of a recurrence only where poison would be undefined behaviour", () => {
    const flagsOf = (more) => {
      const { evolution, value } = counted("i32", "0", "add nsw i32 %i, 1", body + more);
      return ["i", "flagged", "plain", "at"].map((name) => evolution.of(value(name)).flags.join());
    };
    expect(flagsOf("")).toEqual(["nuw,nsw", "", "", ""]);
    expect(flagsOf("\nstore i32 0, ptr %at")).toEqual(["nuw,nsw", "nsw", "", "nuw"]);
  });
});

test("ranges and comparisons use the guards and the count", () => {
  const { evolution, loop, value } = counted(
    "i8",
    "0",
    "add i8 %i, 1",
    "%more = icmp slt i8 %next, %n",
    guard("sgt i8 %n, 4"),
  );
  const [i, n] = [value("i"), value("n")].map((each) => evolution.of(each));
  expect(evolution.guards(loop).map(formatCondition)).toEqual(["%n sgt 4 (guard)"]);
  expect(evolution.range(n, { signed: false, at: loop })).toEqual({ min: 5n, max: 127n });
  expect(evolution.range(n, { signed: false })).toEqual({ min: 0n, max: 255n });
  expect([i, i.plus(1)].map((each) => evolution.isKnown("ult", each, n, loop.header))).toEqual([true, false]);
  expect([evolution.maxBackedgeTakenCount(loop), `${evolution.exitValue(value("next"), loop)}`]).toEqual([126n, "%n"]);
});

test("one object answers for the IR as it is, across edits and reverts", () => {
  const { fn, evolution, loop, value } = counted("i32", "0", "add i32 %i, 1", "%more = icmp ult i32 %next, 12");
  const before = evolution.of(value("next"));
  const { tracker } = fn.context;
  tracker.save();
  value("next").setOperand(1, ConstantInt.get(before.type, 3));
  expect([`${evolution.backedgeTakenCount(loop)}`, `${before}`]).toEqual(["3", "{1,+,1}<nuw><nsw><%loop>"]);
  loop.header.terminator.setSuccessor(0, fn.blocks.at(-1));
  expect(() => evolution.backedgeTakenCount(loop)).toThrow("%loop is not the header of a loop in this function");
  tracker.revert();
  expect(`${evolution.backedgeTakenCount(loop)}`).toBe("11");
});

test("misuse is named", () => {
  const { fn, evolution, value } = counted("i32", "0", "add i32 %i, 1", "%more = icmp ult i32 %next, 12");
  expect(() => evolution.of(fn.entryBlock)).toThrow("%entry has no evolution: its type is label");
  expect(() => evolution.of(value("n")).plus(evolution.of(value("wide")))).toThrow(
    "their types are i32 and i64; cast one",
  );
  expect(() => Expression.constant(new Context().float, 1)).toThrow("expected an integer type");
});

test("long chains and growing products are cut short, and spoil nothing else", () => {
  const chain = (name, operation) =>
    Array.from({ length: 3000 }, (_, k) => `%${name}${k + 1} = ${operation(`%${name}${k}`)}`).join("\n");
  const body = `%c0 = mul i32 %i, 3\n%m0 = add i32 %i, %a\n${chain("c", (x) => `add i32 ${x}, 1`)}\n${chain("m", (x) => `mul i32 ${x}, ${x}`)}`;
  const { evolution, value } = counted("i32", "0", "add i32 %i, 1", `${body}\n%more = icmp ult i32 %next, 12`);
  for (const name of ["c3000", "m3000", "c31", "c32", "c33"])
    expect(`${evolution.of(value(name))}`.length).toBeLessThan(500);
  expect(`${evolution.of(value("c1"))}`).toBe("{1,+,3}<nuw><nsw><%loop>");
});

describe("against execution", () => {
  test("every claim about random loops holds", () => {
    const runs = [1, 2, 3, 4].map((seed) => testEvolution(randomLoops(seed), 1_000_000));
    expect(runs.flatMap(({ wrong }) => wrong)).toEqual([]);
    expect(new Set(runs.flatMap(({ reached }) => reached)).size).toBe(8);
  });

  test("a wrong count would be caught", () => {
    const prototype = Object.getPrototypeOf(scalarEvolution(loopsOf(TWO_EXITS).fn));
    const { backedgeTakenCount } = prototype;
    const spy = vi.spyOn(prototype, "backedgeTakenCount").mockImplementation(function (loop) {
      return backedgeTakenCount.call(this, loop)?.plus(1) ?? null;
    });
    const { wrong } = testEvolution(randomLoops(1), 1_000_000);
    spy.mockRestore();
    expect(wrong.join()).toContain("backedges");
  });
});

describeWithLLVM("against opt", () => {
  test("random loops are counted about as often as by opt, and never differently", () => {
    const { ours, theirs, contradictions } = compareCounts(randomLoops(5, 12));
    expect(contradictions).toEqual([]);
    expect(theirs).toBeGreaterThan(5);
    expect(ours).toBeGreaterThanOrEqual(0.85 * theirs);
  });
}, ["opt"]);
