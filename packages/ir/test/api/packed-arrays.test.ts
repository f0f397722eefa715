// Arrays of plain numbers are kept as bytes, and must read like any other array.

import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";
import { opt } from "./support.js";

const ELEMENTS = {
  i16: ["-32768", "65535", "0", "70000"],
  i32: ["-2147483648", "4294967295", "999999999", "1000000000", "4294967297", "u0xFF"],
  i64: ["-1", "-4294967297", "999999999999999", "-9223372036854775808", "18446744073709551615"],
  half: ["0xH7E01", "-0.0", "1.5"],
  bfloat: ["0xR8000", "2.0"],
  float: ["0x7FF4000000000000", "-0.0", "0x3FB99999A0000000"],
  double: ["0x7FF0000000000001", "1.0e-6", "-0.0"],
};
const arrayText = (type, items) => `[${items.length} x ${type}] [${items.map((item) => `${type} ${item}`).join(", ")}]`;

test.each(Object.entries(ELEMENTS))("an array of %s has the operands that its text names", (type, items) => {
  const context = new ir.Context();
  const elements = items.map((item) => ir.parseConstant(`${type} ${item}`, context));
  const array = ir.parseConstant(arrayText(type, items), context);
  const ids = (values) => values.map(({ id }) => id);
  expect(array).toBe(ir.ConstantArray.get(array.type, elements));
  expect([array.kind, array.constructor, array.numOperands]).toEqual(["aggregate", ir.ConstantArray, items.length]);
  expect(ids(array.operands)).toEqual(ids(elements));
  expect(array.getOperand(1)).toBe(elements[1]);
  expect(() => array.getOperand(items.length)).toThrow(`has no operand ${items.length}`);
  expect(() => array.setOperand(0, elements[1])).toThrow("constants are immutable");
  expect(ids(array.operandUses.map(({ value }) => value))).toEqual(ids(elements));
  expect(array.getOperandUse(1)).toBe(array.operandUses[1]);
  expect(`${array}`).toBe(`${array.type} [${elements.join(", ")}]`);
});

test.each([
  ["[2 x i32] [i32 0, i32 4294967296]", "[2 x i32] zeroinitializer"],
  ["[2 x i8] [i8 104, i8 -151]", '[2 x i8] c"hi"'],
  ["[3 x i32] [i32 1, i32 poison, i32 3]", "[3 x i32] [i32 1, i32 poison, i32 3]"],
  ["[2 x i32] [i32 1, i32 add (i32 1, i32 1)]", "[2 x i32] [i32 1, i32 2]"],
])("%s is %s", (text, canonical) => {
  const context = new ir.Context();
  expect(`${ir.parseConstant(text, context)}`).toBe(canonical);
  expect(ir.parseConstant(text, context)).toBe(ir.parseConstant(canonical, context));
});

test.each([
  ["[4000000000 x i32] [i32 1, i32 2]", "1:20: error: [4000000000 x i32] has 4000000000 elements, but here are 2"],
  ["[1 x i32] [i32 1, i32 2]", "1:19: error: [1 x i32] has only 1 elements"],
  ["[2 x i32] [i32 1, i64 2]", "1:19: error: this element has type i64"],
  ["[2 x float] [float 1.0, float 2]", "1:31: error: an integer cannot have type float"],
])("%s is refused", (text, message) => {
  expect(() => ir.parseConstant(text, new ir.Context())).toThrow(message);
});

describeWithLLVM("beside LLVM", () => {
  test("they print the same", () => {
    const globals = Object.entries(ELEMENTS).map(([type, items]) => `@${type} = global ${arrayText(type, items)}\n`);
    expect(opt(globals.join(""))).toContain(ir.printModule(ir.parseModule(globals.join(""))));
  });
});
