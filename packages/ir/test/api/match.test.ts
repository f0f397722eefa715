import { m, visit } from "sandbox-ir";
import { expect, test } from "vitest";
import { EVERYTHING } from "./fixture.js";
import { load } from "./support.js";

const { v } = load(`
@g = global i32 0
define void @f(i32 %x, i32 %y, <2 x i8> %v, float %r, ptr %p) {
  %sum = add nsw i32 %x, %y
  %diff = sub i32 %sum, %y
  %twice = add i32 %x, %x
  %both = mul i32 %sum, %twice
  %mul = mul i32 8, %x
  %not = xor <2 x i8> splat (i8 -1), %v
  %neg = sub <2 x i8> zeroinitializer, %v
  %ragged = add <2 x i8> %v, <i8 1, i8 2>
  %less = icmp slt i32 %x, 5
  %pick = select i1 %less, i32 %x, i32 5
  %max = call i32 @llvm.umax.i32(i32 3, i32 %x)
  %sat = call i32 @llvm.usub.sat.i32(i32 3, i32 %x)
  %fadd = fadd float %r, -0.0
  %load = load i32, ptr %p
  %wide = zext nneg i32 %load to i64
  %expr = add i64 %wide, add (i64 ptrtoint (ptr @g to i64), i64 1)
  ret void
}`);

/** The captures as text, or null. */
function captures(pattern, name) {
  const found = pattern.match(v(name));
  return found && Object.fromEntries(Object.entries(found).map(([key, value]) => [key, value.ref ?? value]));
}

test.each([
  [m.add("a", "b"), "sum", { a: "%x", b: "%y" }],
  [m.add("a", "a"), "sum", null],
  [m.add("a", "a"), "twice", { a: "%x" }],
  [m.add(v("y"), "a", ["nsw"]), "sum", { a: "%x" }],
  [m.add("a", "b", ["nuw"]), "sum", null],
  [m.sub("a", m.add("b", "c")), "diff", null],
  [m.mul("a", m.powerOfTwo("c")), "mul", { a: "%x", c: "8" }],
  [
    m.mul(
      m.any(),
      m.int("c").where((c) => c.isOne),
    ),
    "mul",
    null,
  ],
  [m.not("a"), "not", { a: "%v" }],
  [m.xor("a", 255), "not", { a: "%v" }],
  [m.xor("a", 511), "not", null],
  [m.xor("a", m.int("c").as("all")), "not", { a: "%v", c: "-1", all: "splat (i8 -1)" }],
  [m.neg("a"), "neg", { a: "%v" }],
  [m.sub(m.int("c"), m.any()), "neg", { c: "0" }],
  [m.add("a", m.int()), "ragged", null],
  [m.add("a", m.constant("c")), "ragged", { a: "%v", c: "<i8 1, i8 2>" }],
  [m.icmp("sgt", 5, "a"), "less", { a: "%x" }],
  [m.icmp("slt", 5, "a"), "less", null],
  [m.icmp("p", m.int(), "a"), "less", { p: "sgt", a: "%x" }],
  [m.select(m.icmp("p", "a", "b"), "b", "a"), "pick", { p: "sgt", a: "5", b: "%x" }],
  [m.intrinsic("llvm.umax", "a", 3), "max", { a: "%x" }],
  [m.intrinsic("llvm.usub.sat", "a", 3), "sat", null],
  [m.intrinsic("llvm.umin"), "max", null],
  [m.fadd("a", m.float(-0)), "fadd", { a: "%r" }],
  [m.fadd("a", m.float(0)), "fadd", null],
  [m.fadd("a", m.zero()), "fadd", null],
  [m.either(m.sext("a"), m.zext(m.load("a").oneUse(), ["nneg"])), "wide", { a: "%p" }],
  [m.sub(m.add("a", "b").oneUse(), "b"), "diff", null],
  [m.op("select", "c"), "pick", { c: "%less" }],
  [m.add(m.zext("a"), m.add("b", 1)), "expr", null],
])("pattern %#", (pattern, name, expected) => {
  expect(captures(pattern, name)).toEqual(expected);
});

test("an inner commutative pattern is tried again when a later operand disagrees", () => {
  expect(captures(m.sub(m.add("a", "b"), "a"), "diff")).toEqual({ a: "%y", b: "%x" });
});

test("one pattern may occur twice, and a test may run a match of its own", () => {
  const sum = m.add(m.any(), "a");
  expect(captures(m.mul(sum, sum), "both")).toEqual({ a: "%x" });
  const doubled = m.any("b").where((value) => m.add("a", "a").match(value) !== null);
  expect(captures(m.mul("a", doubled), "both")).toEqual({ a: "%sum", b: "%twice" });
});

test("a test that throws leaves no captures behind", () => {
  const broken = m.add(
    "a",
    m.any().where(() => JSON.parse("")),
  );
  expect(() => broken.match(v("sum"))).toThrow(SyntaxError);
  expect(captures(m.mul("a", 8), "mul")).toEqual({ a: "%x" });
});

test("a pattern that could never match is refused", () => {
  expect(() => m.add("a", 1.5)).toThrow("expected a pattern, a name, an integer or a value");
  expect(() => m.and("a", "b", ["nsw"])).toThrow("and cannot have the flags nsw");
  expect(() => m.op("plus")).toThrow("there is no opcode named plus");
  expect(() => m.intrinsic("llvm.umax.i32")).toThrow("without type suffixes");
  expect(() => m.any().match(null)).toThrow("expected a value");
});

test("the visitor calls the most specific handler, and lets it erase", () => {
  const { module, f } = load(EVERYTHING);
  const seen = {};
  const note = (key) => (value) => {
    seen[key] = [...(seen[key] ?? []), value.opcode ?? value.name];
  };
  const keys = ["function", "block", "add", "binary", "cmp", "callBase", "invoke", "terminator", "instruction"];
  visit(f, Object.fromEntries(keys.map((key) => [key, note(key)])));
  expect(seen).toMatchObject({
    function: ["f"],
    block: ["entry", "left", "right", "join", "pad", "stop", "spare"],
    add: ["add"],
    binary: ["udiv", "or", "mul", "fadd"],
    cmp: ["icmp", "fcmp"],
    callBase: ["call", "call"],
    invoke: ["invoke"],
    terminator: ["br", "switch", "ret", "resume", "unreachable", "ret"],
  });
  expect(seen.instruction).toContain("phi");
  visit(module, { binary: (inst) => inst.hasUses || inst.eraseFromParent() });
  expect(f.instructions.filter((inst) => inst.lhs && !inst.predicate).map(({ name }) => name)).toEqual(["add", "fadd"]);
});
