// The solver's encoding and the interpreter are written apart, so each operation is compared between them.

import { interpret, proveRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { pair } from "./support.js";

const halves = ["0000", "8000", "3C00", "BE00", "4100", "0001", "7BFF", "5800", "D810", "7C00", "FC00", "7E00"];
const SAMPLES = {
  i1: ["false", "true"],
  i16: ["0", "1", "-1", "3", "15", "16", "-32768", "32767", "-21555", "4096"],
  half: halves.map((bits) => `0xH${bits}`),
  float: ["0.0", "-1.5", "65520.0", "0x3E70000000000000", "0x7FF0000000000000"],
};

const binary = (type, heads) => heads.map((head) => [type, [type, type], (a, b) => `${head} ${a}, ${b.split(" ")[1]}`]);
const compare = (type, heads) => binary(type, heads).map(([, ...rest]) => ["i1", ...rest]);
const casts = (from, to, heads) => heads.map((head) => [to, [from], (a) => `${head} ${a} to ${to}`]);
const calls = (result, types, names, more = "") =>
  names.map((name) => [result, types, (...args) => `call ${result} @llvm.${name}(${args.join(", ")}${more})`]);
const words = (text) => text.split(",");

const OPERATIONS = [
  ...binary(
    "i16",
    words(
      "add nsw,add nuw,sub nsw,sub nuw,mul nsw,mul nuw,shl nsw,shl nuw,lshr exact,ashr exact,or disjoint,and,xor,udiv exact,sdiv exact,urem,srem",
    ),
  ),
  ...compare(
    "i16",
    words("eq,ne,ult,sle,samesign ugt,sge").map((predicate) => `icmp ${predicate}`),
  ),
  ...casts("i16", "i8", words("trunc nsw,trunc nuw")),
  ...casts("i16", "i32", words("zext nneg,sext")),
  ...calls("i16", ["i16", "i16"], words("smax,umin,sadd.sat,uadd.sat,ssub.sat,usub.sat,sshl.sat,ushl.sat")),
  ...calls("i16", ["i16", "i16"], words("fshl,fshr"), ", i16 19"),
  ...calls("i8", ["i16", "i16"], words("scmp,ucmp")),
  ...calls("{ i16, i1 }", ["i16", "i16"], words("smul.with.overflow,usub.with.overflow")),
  ...calls("i16", ["i16"], words("ctpop,bswap,bitreverse")),
  ...["true", "false"].flatMap((flag) => calls("i16", ["i16"], words("abs,ctlz,cttz"), `, i1 ${flag}`)),
  ...binary("half", words("fadd,fsub ninf,fmul,fdiv nnan,frem")),
  ...compare(
    "half",
    words("oeq,one,ueq,ult,oge,ord,uno,nnan ogt").map((predicate) => `fcmp ${predicate}`),
  ),
  ...casts("half", "i8", words("fptosi,fptoui")),
  ...casts("half", "i32", words("fptosi,fptoui")),
  ...casts("i16", "half", words("sitofp,uitofp nneg")),
  ...casts("float", "half", ["fptrunc"]),
  ...casts("half", "float", ["fpext"]),
  ...calls("i8", ["half"], words("fptosi.sat,fptoui.sat")),
  ...calls("half", ["half"], words("fabs,sqrt,floor,ceil,trunc,round,roundeven")),
  ...calls("half", ["half", "half"], words("copysign,minimum,maximum,minimumnum,maximumnum")),
  ...calls("half", ["half", "half"], ["fma"], ", half 0xHBC00"),
  ...calls("half", ["half", "i16"], ["ldexp"]),
  ...[0b1001100110, 0b0101010101].flatMap((mask) => calls("i1", ["half"], ["is.fpclass"], `, i32 ${mask}`)),
];

/** Every combination of samples, as one function that returns an array of the results. */
function body(type, instructions) {
  const array = `[${instructions.length} x ${type}]`;
  const steps = instructions.map(
    (text, i) =>
      `%r${i} = ${text} | %a${i + 1} = insertvalue ${array} ${i === 0 ? "poison" : `%a${i}`}, ${type} %r${i}, ${i}`,
  );
  return [array, `${steps.join("|")} | ret ${array} %a${instructions.length}`];
}

const evaluate = (type, text) => interpret(pair(`${type} ()`, text, "unreachable")[0]);

test.each(OPERATIONS.map(([type, types, make]) => [make(...types.map((each) => `${each} _`)), type, types, make]))(
  "%s",
  async (_, type, types, make) => {
    const operands = types.reduce(
      (lists, each) => lists.flatMap((list) => SAMPLES[each].map((value) => [...list, `${each} ${value}`])),
      [[]],
    );
    const outcomes = operands.map((list) => [make(...list), evaluate(type, `%r = ${make(...list)} | ret ${type} %r`)]);
    const defined = outcomes.filter(([, { kind }]) => kind === "returned");
    expect(defined.length).toBeGreaterThan(operands.length / 2);
    const prove = async (signature, source, target) =>
      (await proveRefinement(...pair(signature, source, target), { timeout: 60_000 })).verdict;

    const [array, computed] = body(
      type,
      defined.map(([text]) => text),
    );
    expect(await prove(`${array} ()`, computed, `ret ${evaluate(array, computed).text}`)).toBe("proved");
    // A NaN constant does not allow the other NaNs that the operation may give.
    const [exactArray, exact] = body(
      type,
      defined.filter(([, { text }]) => !/0xH[7F]E|0x7FF8/.test(text)).map(([text]) => text),
    );
    expect(await prove(`${exactArray} ()`, `ret ${evaluate(exactArray, exact).text}`, exact)).toBe("proved");
    for (const [text] of outcomes.filter(([, { kind }]) => kind !== "returned").slice(-3))
      expect(await prove("void ()", `%r = ${text} | ret void`, "unreachable")).toBe("proved");
  },
  120_000,
);
