import fc from "fast-check";
import { ConstantFP, ConstantInt, Context, Fold, IntegerType, parseModule, UndefValue } from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";
import { opt } from "./support.js";

const ctx = new Context();
const WIDTHS = [1, 3, 8, 32, 64, 65, 128, 200];
const FLOATS = ["half", "bfloat", "float", "double"];
const random = (bits, count) =>
  fc.sample(fc.bigInt(0n, 2n ** BigInt(bits) - 1n), { seed: 7 + bits, numRuns: count, unbiased: true });

function ints(bits) {
  const sign = 2n ** BigInt(bits - 1);
  const values = [0n, 1n, 2n, BigInt(bits - 1), BigInt(bits), -1n, sign, sign - 1n, ...random(bits, 2)];
  return [
    ...new Set(values.map((value) => ConstantInt.get(IntegerType.get(ctx, bits), BigInt.asUintN(bits, value)).ref)),
  ];
}

function floats(name) {
  const type = ctx[name];
  const { bits, fractionBits } = type.floatFormat;
  const largest = 2n ** BigInt(bits - 1) - 2n ** BigInt(fractionBits) - 1n;
  return [
    ...[0, -0, 1, -0.5, 2.5, -3.5, 0.1, 255.5, -128.5, Infinity, -Infinity].map((value) => ConstantFP.get(type, value)),
    ...[1n, 2n ** BigInt(fractionBits) + 1n, largest, ...random(bits, 3)].map((value) =>
      ConstantFP.fromBits(type, value),
    ),
    ConstantFP.getNaN(type, { negative: true, payload: 5n }),
    ConstantFP.getNaN(type, { signaling: true }),
  ].map(({ ref }) => ref);
}

const pairs = (values) => values.flatMap((a) => values.map((b) => [a, b]));
const triples = (values, count) =>
  fc.sample(fc.tuple(...[0, 1, 2].map(() => fc.constantFrom(...values))), { seed: 1, numRuns: count });

/** Folds each `[type, instruction]` here and in LLVM, and lists those where `agree` fails. Both must fold most. */
function differences(cases, { layout = "", agree = (ours, theirs) => ours === theirs } = {}) {
  const body = cases.map(([type, text], i) => `%v${i} = ${text}\nstore volatile ${type} %v${i}, ptr %p`).join("\n");
  const module = parseModule(`target datalayout = "${layout}"\ndefine void @f(ptr %p) {\n${body}\nret void\n}`);
  const stores = (each) => each.getFunction("f").instructions.filter(({ opcode }) => opcode === "store");
  const theirs = stores(parseModule(opt(`${module}`, "instsimplify"), { context: module.context }));
  expect(theirs).toHaveLength(cases.length);
  let compared = 0;
  const found = stores(module).flatMap(({ valueOperand: inst }, i) => {
    const expected = theirs[i].valueOperand;
    if (expected.kind === "instruction") return [];
    compared++;
    const folded = Fold.instruction(inst);
    return agree(folded, expected, inst) ? [] : [`${cases[i][1]}: ${folded} but LLVM has ${expected}`];
  });
  expect(compared).toBeGreaterThan(cases.length * 0.8);
  return found.slice(0, 20);
}

const call = (result, name, ...args) => [result, `call ${result} @llvm.${name}(${args.join(", ")})`];

describeWithLLVM("folding agrees with opt", () => {
  test("integer operators and comparisons", () => {
    const cases = WIDTHS.flatMap((bits) =>
      pairs(ints(bits)).flatMap(([a, b]) => [
        ..."add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
          .split(" ")
          .map((op) => [`i${bits}`, `${op} i${bits} ${a}, ${b}`]),
        ..."eq ne ult ule ugt uge slt sle sgt sge".split(" ").map((p) => ["i1", `icmp ${p} i${bits} ${a}, ${b}`]),
      ]),
    );
    // In i1, -1 / -1 overflows, so any result is right.
    expect(differences(cases)).toEqual([
      "sdiv i1 true, true: i1 poison but LLVM has i1 true",
      "srem i1 true, true: i1 poison but LLVM has i1 false",
    ]);
  });

  test("floating-point operators and comparisons, bit for bit", () => {
    const predicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(" ");
    const cases = FLOATS.flatMap((type) =>
      pairs(floats(type)).flatMap(([a, b], i) => [
        ...["fadd", "fsub", "fmul", "fdiv", "frem"].map((op) => [type, `${op} ${type} ${a}, ${b}`]),
        ["i1", `fcmp ${predicates[i % 16]} ${type} ${a}, ${b}`],
        [type, `fneg ${type} ${a}`],
      ]),
    );
    // Where the other operand is the identity, LLVM passes a signalling NaN on, which the LangRef allows too.
    const agree = (ours, theirs) => ours === theirs || (theirs.isSignalingNaN && ours.isNaN && !ours.isSignalingNaN);
    expect(differences(cases, { agree })).toEqual([]);
  });

  test("casts", () => {
    const cases = [];
    for (const from of WIDTHS) {
      for (const a of ints(from)) {
        for (const to of WIDTHS)
          for (const op of to < from ? ["trunc"] : to > from ? ["zext", "sext"] : [])
            cases.push([`i${to}`, `${op} i${from} ${a} to i${to}`]);
        for (const to of FLOATS)
          for (const op of ["uitofp", "sitofp"]) cases.push([to, `${op} i${from} ${a} to ${to}`]);
      }
    }
    for (const from of FLOATS) {
      const { bits } = ctx[from].floatFormat;
      for (const a of floats(from)) {
        cases.push([`i${bits}`, `bitcast ${from} ${a} to i${bits}`]);
        for (const to of WIDTHS) {
          for (const op of ["fptoui", "fptosi"])
            cases.push([`i${to}`, `${op} ${from} ${a} to i${to}`], call(`i${to}`, `${op}.sat`, `${from} ${a}`));
        }
        for (const to of FLOATS) {
          const growth = ctx[to].floatFormat.bits - bits;
          if (growth !== 0) cases.push([to, `${growth > 0 ? "fpext" : "fptrunc"} ${from} ${a} to ${to}`]);
        }
      }
    }
    expect(differences(cases)).toEqual([]);
  });

  test("integer intrinsics", () => {
    const cases = [3, 8, 64, 128].flatMap((bits) => {
      const t = `i${bits}`;
      const values = ints(bits).map((value) => `${t} ${value}`);
      return [
        ...values.flatMap((a) => [
          ...["ctpop", "bitreverse", ...(bits >= 16 ? ["bswap"] : [])].map((name) => call(t, name, a)),
          ...["abs", "ctlz", "cttz"].flatMap((name) => [call(t, name, a, "i1 true"), call(t, name, a, "i1 false")]),
        ]),
        ...pairs(values).flatMap((args) => [
          ..."smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat".split(" ").map((name) => call(t, name, ...args)),
          ...["scmp", "ucmp"].map((name) => call("i2", name, ...args)),
          ..."sadd uadd ssub usub smul umul"
            .split(" ")
            .map((name) => call(`{ ${t}, i1 }`, `${name}.with.overflow`, ...args)),
        ]),
        ...triples(values, 100).flatMap((args) => [
          ...["fshl", "fshr"].map((name) => call(t, name, ...args)),
          ..."add mul and or xor smax umin"
            .split(" ")
            .map((name) => call(t, `vector.reduce.${name}`, `<3 x ${t}> <${args}>`)),
        ]),
      ];
    });
    expect(differences(cases)).toEqual([]);
  });

  test("floating-point intrinsics", () => {
    const cases = FLOATS.flatMap((t) => {
      const values = floats(t).map((value) => `${t} ${value}`);
      return [
        ...values.flatMap((a) => [
          ..."fabs sqrt floor ceil trunc round roundeven rint nearbyint".split(" ").map((name) => call(t, name, a)),
          ...[1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((classes) => call("i1", "is.fpclass", a, `i32 ${classes}`)),
          ...[-2000000000, -20, 3, 1100].map((power) => call(t, "ldexp", a, `i32 ${power}`)),
        ]),
        ...pairs(values).flatMap((args) =>
          "copysign minimum maximum minnum maxnum minimumnum maximumnum"
            .split(" ")
            .map((name) => call(t, name, ...args)),
        ),
        ...triples(values, 500).map((args) => call(t, "fma", ...args)),
      ];
    });
    // Where several NaNs meet, LLVM may give any of them. A signalling one stays unfolded in minnum and maxnum.
    const agree = (ours, theirs, inst) =>
      ours === theirs ||
      (ours?.isNaN && theirs.isNaN) ||
      (ours === null && /m(in|ax)num$/.test(inst.intrinsicID) && inst.args.some((arg) => arg.isSignalingNaN));
    expect(differences(cases, { agree })).toEqual([]);
  });

  test("undef and poison operands give LLVM's result, or a value where it keeps undef", () => {
    const vague = (values) => pairs([...values, "undef", "poison"]).filter((pair) => /undef|poison/.test(`${pair}`));
    const cases = [
      ...vague(["0", "1", "2", "-1", "9"]).flatMap(([a, b]) => [
        ..."add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
          .split(" ")
          .map((op) => ["i8", `${op} i8 ${a}, ${b}`]),
        ..."eq ne ult uge sgt sle".split(" ").map((p) => ["i1", `icmp ${p} i8 ${a}, ${b}`]),
        ...["true", "false", "undef", "poison"].map((c) => ["i8", `select i1 ${c}, i8 ${a}, i8 ${b}`]),
      ]),
      ...vague(["1.0"]).flatMap(([a, b]) => [
        ["float", `fmul float ${a}, ${b}`],
        ...["oeq", "ult"].map((p) => ["i1", `fcmp ${p} float ${a}, ${b}`]),
      ]),
      ...["undef", "poison"].flatMap((a) => [
        ["i8", `trunc i32 ${a} to i8`],
        ["i32", `sext i8 ${a} to i32`],
        ["float", `uitofp i8 ${a} to float`],
        ["double", `fpext float ${a} to double`],
        ["float", `fneg float ${a}`],
      ]),
    ];
    // A shift past the width is poison whatever is shifted, though LLVM gives 0 for undef.
    const agree = (ours, theirs, inst) =>
      inst.isShift && inst.rhs.zextValue >= 8n
        ? ours.kind === "poison"
        : ours === theirs || (theirs.kind === "undef" && ours !== null && !(ours instanceof UndefValue));
    expect(differences(cases, { agree })).toEqual([]);
  });

  test.each(["e", "E"])("vectors and aggregates, with byte order %s", (layout) => {
    const v = "<4 x i8> <i8 1, i8 -2, i8 poison, i8 64>";
    const w = "<4 x i8> <i8 5, i8 6, i8 7, i8 -8>";
    const s = "{ i8, [2 x i16] } { i8 1, [2 x i16] [i16 2, i16 3] }";
    const cases = [
      ["<4 x i8>", `mul ${v}, splat (i8 3)`],
      ["<4 x i1>", `icmp slt ${v}, zeroinitializer`],
      ["<4 x i16>", `sext ${v} to <4 x i16>`],
      ["<4 x i8>", `select <4 x i1> <i1 1, i1 0, i1 0, i1 poison>, ${v}, ${w}`],
      ["<vscale x 2 x i8>", "add <vscale x 2 x i8> splat (i8 1), splat (i8 2)"],
      ...[0, 2, 3, 4].flatMap((i) => [
        ["i8", `extractelement ${v}, i32 ${i}`],
        ["<4 x i8>", `insertelement ${v}, i8 9, i32 ${i}`],
      ]),
      ["<3 x i8>", `shufflevector ${v}, ${w}, <3 x i32> <i32 7, i32 2, i32 1>`],
      ["i16", `extractvalue ${s}, 1, 1`],
      ["{ i8, [2 x i16] }", `insertvalue ${s}, i16 9, 1, 0`],
      ["{ i8, i8 }", "insertvalue { i8, i8 } poison, i8 9, 1"],
      ...["i32", "float", "<2 x i16>", "<2 x half>", "<8 x i4>", "<32 x i1>"].map((to) => [
        to,
        `bitcast ${w} to ${to}`,
      ]),
      ["<4 x i8>", "bitcast i32 16909060 to <4 x i8>"],
      call("<4 x i8>", "umax", v, w),
      call("<4 x i8>", "ctlz", w, "i1 true"),
      call("{ <4 x i8>, <4 x i1> }", "umul.with.overflow", w, w),
    ];
    expect(differences(cases, { layout })).toEqual([]);
  });
}, ["opt"]);
