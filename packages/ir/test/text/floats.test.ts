import { parseModule, printModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { FLOAT_TYPES, lostPatterns, misroundedDecimals, Random } from "./float-trips.js";

const printed = (constant, options) =>
  printModule(parseModule(`@g = global ${constant}`, options)).replace(/^@g = global \S+ |\n$/g, "");

// scripts/checks/versions.ts runs more of both.
test.each(FLOAT_TYPES)("every bit of a %s survives both versions' text", (type) => {
  expect(lostPatterns(type, 300, new Random(1n))).toEqual([]);
});

test.each(FLOAT_TYPES)("a decimal %s is rounded once, to nearest and ties to even", (type) => {
  expect(misroundedDecimals(type, 80, new Random(2n))).toEqual([]);
});

test.each([
  ["float 0.1", "1.000000e-01"],
  // Rounding to double first would land on a tie, and then go down.
  ["float 1.00000005960464477539062500001", "f0x3F800001"],
  ["double 3.14159265358979", "f0x400921FB54442D11"],
  ["double 1234567.0", "f0x4132D68700000000"],
  ["double 123456.0", "1.234560e+05"],
  ["double -0.0", "-0.000000e+00"],
  ["double 0x1.8p3", "1.200000e+01"],
  ["half -0x1.p-24", "-5.960460e-08"],
  ["float 0x3FB99999A0000000", "1.000000e-01"],
  ["half 0xH7E01", "+nan(0x1)"],
  ["x86_fp80 0xKFFFF800000000000007B", "-snan(0x7B)"],
  ["x86_fp80 +inf", "+inf"],
  // No name or decimal reads back as an unnormal.
  ["x86_fp80 0xK3FFF0000000000000001", "f0x3FFF0000000000000001"],
  ["fp128 0xL00000000000000013FFF000000000000", "f0x3FFF0000000000000000000000000001"],
  ["ppc_fp128 0xM7FF00000000000003FF0000000000000", "f0x3FF00000000000007FF0000000000000"],
  ["ppc_fp128 -qnan", "-qnan"],
])("LLVM 23 prints %s as %s", (constant, expected) => {
  expect(printed(constant, { llvmVersion: 23 })).toBe(expected);
});

test.each([
  ["float 1.0e39", "too large for float"],
  ["half 65520.0", "too large for half"],
  ["double 1.0e400", "too large for double"],
  ["double 1.0e-400", "too small for double"],
  ["fp128 0x1.0p-99999999999", "too small for fp128"],
  ["float f0x3C00", "take 8 digits, but here are 4"],
  ["half +nan(0x200)", "at most 9 bits"],
  ["float +snan(0x0)", "not zero"],
  ["double 0x1.8", "written like -0x1.8p3"],
  ["double -0x3FF0000000000000", "written like -0x1.8p3"],
  ["i32 +inf", "cannot have type i32"],
])("LLVM 23 refuses %s", (constant, reason) => {
  expect(() => printed(constant, { llvmVersion: 23 })).toThrow(reason);
});

test("a decimal that LLVM 22 reads keeps its meaning there", () => {
  expect(printed("double 1.0e400")).toBe("0x7FF0000000000000");
  expect(() => printed("float 0.1", { llvmVersion: 22 })).toThrow("the nearest value is 0x3FB99999A0000000");
});
