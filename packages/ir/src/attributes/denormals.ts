// How a function treats subnormal floats. LLVM 22 says it in two string attributes, and LLVM 23 in `denormal_fpenv`.

import { type AttributeOf, DENORMAL_KINDS, type DenormalKind, type DenormalMode } from "./attribute.js";
import type { AttributeSet } from "./attribute-set.js";

const KEY = "denormal-fp-math";
const FLOAT_KEY = "denormal-fp-math-f32";

/** LLVM 22's spelling of each of `DENORMAL_KINDS`. */
const OLD_KINDS = ["ieee", "preserve-sign", "positive-zero", "dynamic"];

export const IEEE: DenormalMode = Object.freeze({ output: "ieee", input: "ieee" });

export const isSameMode = (a: DenormalMode, b: DenormalMode): boolean => a.output === b.output && a.input === b.input;

/** Null if the string is malformed. */
function readMode(text: string): DenormalMode | null {
  const [first, second, ...rest] = text.split(",");
  const [output, input] = [first, second || first].map((part) => DENORMAL_KINDS[OLD_KINDS.indexOf(part || "ieee")]);
  return output === undefined || input === undefined || rest.length > 0 ? null : Object.freeze({ output, input });
}

function oldText({ output, input }: DenormalMode): string {
  return [output, input].map((kind: DenormalKind) => OLD_KINDS[DENORMAL_KINDS.indexOf(kind)]).join();
}

/** Whether a function with these attributes may treat subnormal floats as zero, in either spelling. */
export function mayFlushDenormals(set: AttributeSet): boolean {
  const stated = set.get("denormal_fpenv");
  const modes = [KEY, FLOAT_KEY].map((key) => readMode(set.getString(key) ?? ""));
  if (stated !== null) modes.push(stated.mode, stated.floatMode);
  return modes.some((mode) => mode === null || !isSameMode(mode, IEEE));
}

/** With `denormal_fpenv` for the strings. Malformed ones stay, for the verifier. */
export function withDenormalAttribute(set: AttributeSet): AttributeSet {
  const [general, float] = [set.getString(KEY), set.getString(FLOAT_KEY)];
  if (general === null && float === null) return set;
  const mode = readMode(general ?? "");
  const floatMode = float === null ? mode : readMode(float);
  if (mode === null || floatMode === null || set.has("denormal_fpenv")) return set;
  const attribute: AttributeOf<"denormal_fpenv"> = { kind: "denormal_fpenv", mode, floatMode };
  return set.withoutString(KEY).withoutString(FLOAT_KEY).with(attribute);
}

/** With the strings for `denormal_fpenv`. */
export function withDenormalStrings(set: AttributeSet): AttributeSet {
  const stated = set.get("denormal_fpenv");
  if (stated === null) return set;
  const { mode, floatMode } = stated;
  const floatDiffers = !isSameMode(mode, floatMode);
  let result = set.without("denormal_fpenv");
  if (floatDiffers) result = result.with({ kind: "string", key: FLOAT_KEY, value: oldText(floatMode) });
  return floatDiffers && isSameMode(mode, IEEE)
    ? result
    : result.with({ kind: "string", key: KEY, value: oldText(mode) });
}
