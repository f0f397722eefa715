// The conversions of `printf`, as glibc prints them.

import type { CallSite } from "../code.js";
import { requireDefined } from "../constraints.js";
import { LOCAL_ADDRESS } from "../doubts.js";
import type { Machine } from "../machine.js";
import type { LaneType } from "../shape.js";
import { type Lane, type Pointer, undefinedBehavior, unsupported } from "../values.js";
import { ArgumentReader } from "../varargs.js";
import { readString } from "./strings.js";

const CONVERSION = /%([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L)?(.?)/gs;
export const LENGTH_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, "": 32, ll: 64, j: 64 };
const RADIXES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };
const MAX_FIELD = 4096;

/** The digits of a finite double's magnitude times 10^places. JavaScript's own rounding does not tie to even. */
function scaled(bits: bigint, places: number): string {
  const biased = Number((bits >> 52n) & 0x7ffn);
  const power = Math.max(biased, 1) - 1075;
  const significand = BigInt.asUintN(52, bits) | (biased === 0 ? 0n : 1n << 52n);
  const above = (significand << BigInt(Math.max(power, 0))) * 10n ** BigInt(Math.max(places, 0));
  const below = (1n << BigInt(Math.max(-power, 0))) * 10n ** BigInt(Math.max(-places, 0));
  const [whole, twice] = [above / below, 2n * (above % below)];
  return `${twice > below || (twice === below && whole % 2n === 1n) ? whole + 1n : whole}`;
}

function withPoint(digits: string, places: number, always: boolean): string {
  const padded = digits.padStart(places + 1, "0");
  return places === 0 ? padded + (always ? "." : "") : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

/** The decimal exponent after rounding to `places` digits behind the first. */
function exponentOf(bits: bigint, places: number): number {
  if (BigInt.asUintN(63, bits) === 0n) return 0;
  // Every double is a whole number of 10^-1074.
  const exponent = scaled(bits, 1074).length - 1075;
  return scaled(bits, places - exponent).length > places + 1 ? exponent + 1 : exponent;
}

function decimal(bits: bigint, style: string, precision: number, alternate: boolean): string {
  if (style === "f") return withPoint(scaled(bits, precision), precision, alternate);
  const places = style === "g" ? Math.max(precision, 1) - 1 : precision;
  const exponent = exponentOf(bits, places);
  const trim = (text: string): string => (style === "g" && !alternate ? text.replace(/\.0*$|(\.\d*?)0+$/, "$1") : text);
  const digits = scaled(bits, places - exponent);
  if (style === "g" && exponent >= -4 && exponent <= places)
    return trim(withPoint(digits, places - exponent, alternate));
  return `${trim(withPoint(digits, places, alternate))}e${exponent < 0 ? "-" : "+"}${`${Math.abs(exponent)}`.padStart(2, "0")}`;
}

/** The arguments after a format. `spec` is the conversion that asks. */
export interface Arguments {
  take(kind: LaneType["kind"], spec: string, bits?: number): Exclude<Lane, string>;
}

export function givenArguments(machine: Machine, args: readonly Lane[], site: CallSite, first: number): Arguments {
  let next = first;
  return {
    take(kind, spec) {
      if (next >= args.length) undefinedBehavior(`the format has no argument for ${spec}`);
      const { isScalar, lanes, type } = site.argShapes[next];
      if (!isScalar || lanes[0].kind !== kind || (kind === "float" && lanes[0].bits !== 64))
        unsupported(`${spec} in a format with an argument of type ${type}`);
      return requireDefined(machine, args[next++], `the argument for ${spec}`);
    },
  };
}

export function listedArguments(machine: Machine, list: Lane): Arguments {
  const reader = ArgumentReader.of(machine, list);
  const { shapes, module } = machine.program;
  const { i32, i64, double, ptr } = module.context;
  return {
    take(kind, spec, bits = 32) {
      const type = { int: bits > 32 ? i64 : i32, float: double, pointer: ptr }[kind];
      return requireDefined(machine, reader.read(shapes.of(type)) as Lane, `the argument for ${spec}`);
    },
  };
}

export function formatted(machine: Machine, format: Lane, { take }: Arguments): string {
  const convert = (spec: string, flags: string, field = "", places?: string, length = "", conversion = ""): string => {
    if (conversion === "%") return "%";
    const number = (text: string): number =>
      Number(text === "*" ? BigInt.asIntN(32, take("int", spec) as bigint) : text);
    const width = number(field);
    const precision = places === undefined ? -1 : number(places);
    if (Math.abs(width) > MAX_FIELD || (precision > MAX_FIELD && conversion !== "s"))
      unsupported(`printf fields wider than ${MAX_FIELD}`);
    const pad = (prefix: string, body: string, mayUseZeros = false): string => {
      if (flags.includes("-") || width < 0) return (prefix + body).padEnd(Math.abs(width));
      return mayUseZeros && flags.includes("0")
        ? prefix + body.padStart(width - prefix.length, "0")
        : (prefix + body).padStart(width);
    };
    const signOf = (negative: boolean): string =>
      negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
    const cased = (text: string): string => (/[A-Z]/.test(conversion) ? text.toUpperCase() : text);
    const alternate = flags.includes("#");
    if (conversion in RADIXES) {
      const signed = conversion === "d" || conversion === "i";
      const bits = LENGTH_BITS[length] ?? machine.memory.pointerBits;
      const value = (signed ? BigInt.asIntN : BigInt.asUintN)(bits, take("int", spec, bits) as bigint);
      const magnitude =
        value === 0n && precision === 0 ? "" : (value < 0n ? -value : value).toString(RADIXES[conversion]);
      let digits = magnitude.padStart(precision, "0");
      if (alternate && conversion === "o" && digits[0] !== "0") digits = `0${digits}`;
      const prefix = signed ? signOf(value < 0n) : alternate && RADIXES[conversion] === 16 && value !== 0n ? "0x" : "";
      return cased(pad(prefix, digits, precision < 0));
    }
    if (/^[efg]$/i.test(conversion)) {
      const bits = take("float", spec) as bigint;
      const beyond = BigInt.asUintN(63, bits) - (0x7ffn << 52n);
      if (beyond > 0n) machine.doubts.sawNaNBits();
      const style = conversion.toLowerCase();
      const body =
        beyond < 0n ? decimal(bits, style, precision < 0 ? 6 : precision, alternate) : beyond > 0n ? "nan" : "inf";
      return cased(pad(signOf(bits >> 63n === 1n), body, beyond < 0n));
    }
    if (spec.endsWith("c") && length === "")
      return pad("", String.fromCharCode(Number((take("int", spec) as bigint) & 255n)));
    if (spec.endsWith("s") && length === "")
      return pad("", readString(machine, take("pointer", spec), precision < 0 ? undefined : precision));
    if (conversion !== "p") unsupported(`${spec} in printf`);
    const { address } = take("pointer", spec) as Pointer;
    machine.doubts.note(LOCAL_ADDRESS);
    return pad("", address === 0n ? "(nil)" : `0x${address.toString(16)}`);
  };
  return readString(machine, format).replace(CONVERSION, convert);
}
