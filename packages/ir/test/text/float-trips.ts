// Random floats of every format, judged by exact arithmetic that shares no code with the library's.

import { type ConstantFP, parseModule, printModule } from "sandbox-ir";

/** The bits of exponent, the bits of precision, and whether the leading one is stored. */
const FORMATS = {
  half: [5, 11, false],
  bfloat: [8, 8, false],
  float: [8, 24, false],
  double: [11, 53, false],
  x86_fp80: [15, 64, true],
  fp128: [15, 113, false],
} as const;

export const FLOAT_TYPES = [...Object.keys(FORMATS), "ppc_fp128"];

export class Random {
  constructor(private state: bigint) {}

  bits(count: number): bigint {
    let value = 0n;
    for (let have = 0; have < count; have += 32) {
      this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
      value = (value << 32n) | (this.state >> 32n);
    }
    return BigInt.asUintN(count, value);
  }

  below(limit: number): number {
    return Number(this.bits(32)) % limit;
  }

  /** Zeros, ones and short patterns are far likelier than by chance, since the special values are made of them. */
  field(count: number): bigint {
    const choice = this.below(8);
    if (choice < 2) return choice === 0 ? 0n : (1n << BigInt(count)) - 1n;
    if (choice === 2) return 1n << BigInt(this.below(count));
    return choice === 3 ? this.bits(3) << BigInt(count - 3) : this.bits(count);
  }
}

function randomPattern(type: string, random: Random): bigint {
  if (type === "ppc_fp128")
    return randomPattern("double", random) | (random.below(2) === 0 ? 0n : randomPattern("double", random) << 64n);
  const [exponentBits, precision, explicit] = FORMATS[type as keyof typeof FORMATS];
  const stored = precision - (explicit ? 0 : 1);
  const head = (random.bits(1) << BigInt(exponentBits)) | random.field(exponentBits);
  return (head << BigInt(stored)) | random.field(stored);
}

const moduleOf = (type: string, literals: readonly string[]): string =>
  literals.map((literal, i) => `@g${i} = global ${type} ${literal}\n`).join("");

const bitsIn = (text: string, llvmVersion: 22 | 23): bigint[] =>
  parseModule(text, { llvmVersion }).globalVariables.map(({ initializer }) => (initializer as ConstantFP).bits);

/** The patterns, of `count` random ones, that change on the way through the text of LLVM 22, 23 and 22 again. */
export function lostPatterns(type: string, count: number, random: Random): string[] {
  const digits = { half: 4, bfloat: 4, float: 8, double: 16, x86_fp80: 20 }[type] ?? 32;
  const patterns = Array.from({ length: count }, () => randomPattern(type, random));
  const literals = patterns.map((bits) => `f0x${bits.toString(16).padStart(digits, "0")}`);
  let text = printModule(parseModule(moduleOf(type, literals)), { llvmVersion: 22 });
  text = printModule(parseModule(text, { llvmVersion: 22 }), { llvmVersion: 23 });
  text = printModule(parseModule(text, { llvmVersion: 23 }), { llvmVersion: 22 });
  return bitsIn(text, 22).flatMap((bits, i) => (bits === patterns[i] ? [] : `${type} ${literals[i]}`));
}

/** The exact decimal of `significand` × 2^`exponent`, with `nudge` added far beyond its last digit. */
function decimalOf(significand: bigint, exponent: number, nudge: bigint): string {
  const digits = exponent >= 0 ? significand << BigInt(exponent) : significand * 5n ** BigInt(-exponent);
  return `${digits * 10n ** 40n + nudge}.0e${Math.min(exponent, 0) - 40}`;
}

/** A finite double, in units of 2^-1074. */
function unitsOf(bits: bigint): bigint {
  const [biased, fraction] = [(bits >> 52n) & 0x7ffn, BigInt.asUintN(52, bits)];
  const size = biased === 0n ? fraction : (fraction | (1n << 52n)) << (biased - 1n);
  return bits >> 63n === 0n ? size : -size;
}

/**
 * The decimals, of `count` random ones, that are read wrongly. Each lies at, just below or just above a float or the
 * middle between two neighbours, so the right answer is known without rounding anything.
 */
export function misroundedDecimals(type: string, count: number, random: Random): string[] {
  const isPair = type === "ppc_fp128";
  const [exponentBits, precision, explicit] = isPair ? [11, 106, false] : FORMATS[type as keyof typeof FORMATS];
  const bias = 2 ** (exponentBits - 1) - 1;
  const least = isPair ? -1074 : 2 - bias - precision;
  const top = 1n << BigInt(precision - 1);
  const cases = Array.from({ length: count }, () => {
    // A neighbour above must exist, and the least value of all is kept away from zero.
    const step = random.below(4) === 0 ? 0 : random.below(bias - precision - least);
    const low = random.field(precision - 1) | (step === 0 ? (random.bits(1) * top) | 1n : top);
    const [isMiddle, nudge] = [random.bits(1), BigInt(random.below(3) - 1)];
    const roundsUp = isMiddle === 1n && (nudge > 0n || (nudge === 0n && low % 2n === 1n));
    const text = decimalOf(2n * low + isMiddle, least + step - 1, nudge);
    return { text, units: (low + (roundsUp ? 1n : 0n)) << BigInt(step) };
  });
  const unitsIn = (bits: bigint): bigint => {
    if (isPair) return unitsOf(BigInt.asUintN(64, bits)) + unitsOf(bits >> 64n);
    const stored = precision - (explicit ? 0 : 1);
    const [biased, fraction] = [bits >> BigInt(stored), BigInt.asUintN(stored, bits)];
    return biased === 0n ? fraction : (explicit ? fraction : fraction | top) << (biased - 1n);
  };
  const read = bitsIn(
    moduleOf(
      type,
      cases.map(({ text }) => text),
    ),
    23,
  );
  return cases.flatMap(({ text, units }, i) => (unitsIn(read[i]) === units ? [] : `${type} ${text}`));
}
