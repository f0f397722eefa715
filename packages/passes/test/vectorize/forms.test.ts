// Work that is not written as one plain operator in every lane.

import { spawnSync } from "node:child_process";
import { parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { inputs, kernel, lanes, load, store, stored, vectorize } from "./kernels.js";

const FORCE = "vectorize(force)";

describe("reductions that are written as selects", () => {
  const chain = (count, step) => lanes(count - 1, (i) => step(`%t${i + 1}`, i === 0 ? "%s0" : `%t${i}`, `%s${i + 1}`));

  test.each([
    ["and", (all, next) => `i1 ${all}, i1 ${next}, i1 false`],
    ["or", (all, next) => `i1 ${all}, i1 true, i1 ${next}`],
  ])("a logical %s freezes the lanes that it might have skipped", (name, arms) => {
    const tests = lanes(8, (i) => `%d${i} = sub nsw i32 %a${i}, %b${i}\n%s${i} = icmp sgt i32 %d${i}, 0`);
    const joined = chain(8, (result, all, next) => `${result} = select ${arms(all, next)}`);
    const { text } = vectorize(
      kernel(`${inputs("i32", 8)}\n${tests}\n${joined}\n%r = zext i1 %t7 to i8\n${store("%r", "i8", 0)}`),
    );
    expect(text).toMatch(new RegExp(`(%\\d+) = freeze <8 x i1>.*\\n.*reduce.${name}.v8i1\\(<8 x i1> \\1`));
  });

  const extreme = (type, compare, select, swapped = false) => {
    const step = (result, best, next) =>
      `${result}.c = ${compare} ${type} ${best}, ${next}
${result} = ${select} i1 ${result}.c, ${type} ${swapped ? next : best}, ${type} ${swapped ? best : next}`;
    const module = parseModule(
      kernel(`${lanes(8, (i) => load(`s${i}`, type, "a", i))}\n${chain(8, step)}\n${store("%t7", type, 0)}`),
    );
    runPipeline(module, "vectorize", { verifyEach: true });
    return /reduce\.(\w+)/.exec(printModule(module))?.[1] ?? null;
  };

  test.each([
    ["i32", "icmp sgt", "select", false, "smax"],
    ["i32", "icmp sgt", "select", true, "smin"],
    ["i32", "icmp ule", "select", false, "umin"],
    ["i32", "icmp ult", "select", true, "umax"],
    ["i32", "icmp eq", "select", false, null],
    ["float", "fcmp nnan ogt", "select nsz", false, "fmax"],
    ["float", "fcmp nnan ogt", "select nsz", true, "fmin"],
    ["float", "fcmp ogt", "select nsz", false, null],
    ["float", "fcmp fast ogt", "select", false, null],
  ])("%s, %s, %s, swapped: %s gives %s", (type, compare, select, swapped, reduction) => {
    expect(extreme(type, compare, select, swapped)).toBe(reduction);
  });
});

test("a sum that takes each leaf twice needs no shuffle", () => {
  const sum = lanes(7, (i) => `%t${i + 1} = add i32 ${i === 0 ? "%s0" : `%t${i}`}, %s${(i + 1) >> 1}`);
  const products = lanes(4, (i) => `%s${i} = mul i32 %a${i}, %b${i}`);
  const { opcodes } = vectorize(kernel(`${inputs("i32", 4)}\n${products}\n${sum}\n${store("%t7", "i32", 0)}`));
  expect(opcodes).toEqual(["load", "load", "mul", "add", "call", "store"]);
});

describe("lanes of several kinds", () => {
  test("casts of one type are all done, and blended", () => {
    const body = lanes(
      8,
      (i) => `${load(`a${i}`, "i16", "a", i)}\n%s${i} = ${i % 3 ? "sext" : "zext"} i16 %a${i} to i32`,
    );
    const { opcodes } = vectorize(kernel(`${body}\n${stored(8)}`));
    expect(opcodes.toSorted()).toEqual(["load", "sext", "shufflevector", "store", "zext"]);
  });

  test("so are comparisons, each mirrored to match its kind", () => {
    const tests = ["slt i32 %a0, %b0", "eq i32 %a1, %b1", "sgt i32 %b2, %a2", "eq i32 %b3, %a3"];
    const body = lanes(4, (i) => `%c${i} = icmp ${tests[i]}\n%s${i} = sext i1 %c${i} to i32`);
    const { opcodes } = vectorize(kernel(`${inputs("i32", 4)}\n${body}\n${stored(4)}`));
    expect(opcodes.toSorted()).toEqual(["icmp", "icmp", "load", "load", "sext", "shufflevector", "store"]);
  });

  test("casts of different types are split, and joined", () => {
    const [type, base] = [(i) => (i < 4 ? "i32" : "i16"), (i) => (i < 4 ? "a" : "b")];
    const body = lanes(
      8,
      (i) =>
        `${load(`a${i}`, type(i), base(i), i)}\n%c${i} = sitofp ${type(i)} %a${i} to float\n%s${i} = fneg float %c${i}`,
    );
    const { text } = vectorize(kernel(`${body}\n${stored(8, "s", "float")}`));
    expect(text.match(/(sitofp|fneg) <.*?>/g)).toEqual(["sitofp <4 x i32>", "sitofp <4 x i16>", "fneg <8 x float>"]);
  });

  test("a division never runs on the lanes of another operation", () => {
    const body = lanes(4, (i) => `%s${i} = ${i < 2 ? "udiv" : "urem"} i32 %a${i}, %b${i}`);
    const { text } = vectorize(kernel(`${inputs("i32", 4)}\n${body}\n${stored(4)}`), "vectorize(force,budget=1)");
    expect(text.match(/u(div|rem) <.*?>/g)).toEqual(["udiv <2 x i32>", "urem <2 x i32>"]);
  });
});

describe("aggregates", () => {
  const doubled = (type, element, paths, end = `store ${type} %r${paths.length}, ptr %out`) =>
    kernel(`%r0 = load ${type}, ptr %a
${lanes(
  paths.length,
  (i) => `%x${i} = extractvalue ${type} %r0, ${paths[i]}
%y${i} = mul ${element} %x${i}, ${i + 2}
%r${i + 1} = insertvalue ${type} %r${i}, ${element} %y${i}, ${paths[i]}`,
)}
${end}`);

  test.each([
    ["[4 x i32]", ["2", "0", "1", "3"]],
    ["{ i32, { [2 x i32] }, i32 }", ["0", "1, 0, 1", "1, 0, 0", "2"]],
  ])("%s is loaded and stored as a vector", (type, paths) => {
    expect(vectorize(doubled(type, "i32", paths)).opcodes).toEqual(["load", "mul", "store"]);
  });

  test.each([
    ["padded fields", doubled("[4 x i24]", "i24", [0, 1, 2, 3])],
    ["a field that is never set", doubled("[4 x i32]", "i32", [0, 1, 2, 2])],
    ["a volatile store", doubled("[2 x i32]", "i32", [0, 1], "store volatile [2 x i32] %r2, ptr %out")],
  ])("%s stay out of a vector store", (_, text) => {
    expect(vectorize(text, FORCE).text).not.toMatch(/store (volatile )?</);
  });
});

describeWithLLVM("intrinsics", () => {
  // `X` stands for the lane's own value. The last operand of `powi` and the scale of `fix` stay scalar.
  const CALLS = [
    ["float", "float", "roundeven(float X)"],
    ["float", "float", "minimumnum(float X, float 1.0)"],
    ["float", "float", "powi(float X, i32 5)"],
    ["float", "float", "ldexp(float X, i32 5)"],
    ["float", "float", "pow(float X, float X)"],
    ["float", "float", "canonicalize(float X)"],
    ["float", "i32", "fptosi.sat(float X)"],
    ["float", "i64", "lrint(float X)"],
    ["double", "i64", "llround(double X)"],
    ["float", "i1", "is.fpclass(float X, i32 3)"],
    ["double", "float", 'fptrunc.round(double X, metadata !"round.tonearest")'],
    ["i32", "i32", "scmp(i32 X, i32 7)"],
    ["i32", "i8", "ucmp(i32 X, i32 7)"],
    ["i32", "i32", "smul.fix(i32 X, i32 X, i32 3)"],
    ["i32", "i32", "udiv.fix.sat(i32 X, i32 9, i32 3)"],
    ["i32", "i32", "ushl.sat(i32 X, i32 3)"],
    ["ptr", "ptr", "ptrmask(ptr X, i64 -8)"],
  ];

  function forced(from, to, callIn) {
    const insert = (i) => `%v${i + 1} = insertelement <4 x ${to}> ${i ? `%v${i}` : "poison"}, ${to} %s${i}, i32 ${i}`;
    const line = (i) =>
      `${load(`a${i}`, from, "a", i)}\n%s${i} = call ${to} @llvm.${callIn(i).replaceAll("X", `%a${i}`)}\n${insert(i)}`;
    const module = parseModule(kernel(`${lanes(4, line)}\nstore <4 x ${to}> %v4, ptr %out`));
    runPipeline(module, FORCE, { verifyEach: true });
    return printModule(module);
  }

  test.each(CALLS)("%s to %s by %s", (from, to, call) => {
    const input = forced(from, to, () => call);
    expect(input).toContain(`call <4 x ${to}> @llvm.${call.slice(0, call.indexOf("("))}.v4`);
    expect(spawnSync(llvmTool("llvm-as"), ["-disable-output"], { input, encoding: "utf8" }).stderr).toBe("");
  });

  test("lanes whose scalar operands differ do not share one", () => {
    const text = forced("i32", "i32", (i) => `smul.fix(i32 X, i32 X, i32 ${i === 3 ? 4 : 3})`);
    expect(text.match(/(?<=call .*smul.fix.*, i32 )\d(?=\))/g)).toEqual(["3", "4"]);
  });
}, []);
