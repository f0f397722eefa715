// The free-form function attributes whose values LLVM prescribes.

import type { AttributeSet } from "../attributes/attribute-set.js";
import { quote } from "../text/escape.js";
import type { FunctionType } from "../types/derived-types.js";
import { firstReason, need, type Reason, words } from "./run.js";

/** What a value must be, as a test and in words. */
type ValueRule = readonly [fits: (value: string) => boolean, wanted: string];

const oneOf = (...values: string[]): ValueRule => [(value) => values.includes(value), values.map(quote).join(" or ")];
const UNSIGNED: ValueRule = [(value) => /^\d+$/.test(value) && Number(value) < 2 ** 32, "an unsigned 32-bit number"];
const FILLED: ValueRule = [(value) => value !== "", "a name"];
const SWITCH = oneOf("", "true", "false");
const DENORMAL: ValueRule = [
  (value) => /^(ieee|preserve-sign|positive-zero|dynamic)?(,(ieee|preserve-sign|positive-zero|dynamic)?)?$/.test(value),
  "one or two of ieee, preserve-sign, positive-zero and dynamic",
];

const SWITCHES = words(`allow_direct_access_in_hot_patch_function less-precise-fpmad loader-replaceable
  marked_for_windows_hot_patching no-infs-fp-math no-inline-line-tables no-jump-tables no-nans-fp-math
  no-signed-zeros-fp-math profile-sample-accurate use-sample-profile`);

const VALUES = new Map<string, ValueRule>([
  ["frame-pointer", oneOf("all", "non-leaf", "non-leaf-no-reserve", "reserved", "none")],
  ["patchable-function-prefix", UNSIGNED],
  ["patchable-function-entry", UNSIGNED],
  ["patchable-function-entry-section", FILLED],
  ["warn-stack-size", UNSIGNED],
  ["alloc-variant-zeroed", FILLED],
  ["sign-return-address", oneOf("none", "all", "non-leaf")],
  ["sign-return-address-key", oneOf("a_key", "b_key")],
  ["branch-target-enforcement", SWITCH],
  ["branch-protection-pauth-lr", SWITCH],
  ["guarded-control-stack", SWITCH],
  ["denormal-fp-math", DENORMAL],
  ["denormal-fp-math-f32", DENORMAL],
  [
    "target-features",
    [
      (value) => value === "" || value.split(",").every((part) => /^[+-]/.test(part)),
      "a list of +feature and -feature",
    ],
  ],
]);

const stateKeys = (state: string): string[] => [
  ...["new", "in", "out", "inout", "preserves"].map((use) => `aarch64_${use}_${state}`),
  "aarch64_za_state_agnostic",
];
const EXCLUSIVE = [["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"], stateKeys("za"), stateKeys("zt0")];

function valueProblem(key: string, value: string, [fits, wanted]: ValueRule): Reason {
  return fits(value) ? null : `the attribute ${quote(key)} must be ${wanted}, but is ${quote(value)}`;
}

/** Whether LLVM lists a string attribute among its own. */
export function isListedKey(key: string): boolean {
  return SWITCHES.has(key) || VALUES.get(key) === DENORMAL;
}

/** These are checked wherever they stand, the others only on functions and calls. */
export function switchValueProblem(key: string, value: string): Reason {
  return SWITCHES.has(key) ? valueProblem(key, value, SWITCH) : null;
}

export function stringAttributesProblem(set: AttributeSet): Reason {
  const has = (key: string): boolean => set.getString(key) !== null;
  return (
    firstReason(set, (attribute) => {
      if (attribute.kind !== "string") return null;
      const { key, value } = attribute;
      const rule = VALUES.get(key);
      return rule === undefined ? switchValueProblem(key, value) : valueProblem(key, value, rule);
    }) ??
    firstReason(EXCLUSIVE, (group) => {
      const [first, second] = group.filter(has);
      return second === undefined ? null : `the attributes "${first}" and "${second}" do not go together`;
    }) ??
    need(
      has("sign-return-address") || !has("sign-return-address-key"),
      '"sign-return-address-key" needs "sign-return-address"',
    )
  );
}

/** The string attributes that refer to parameters. */
export function signatureStringsProblem(set: AttributeSet, type: FunctionType): Reason {
  const variant = set.getString("vector-function-abi-variant");
  const format = set.getString("modular-format");
  return (
    (variant === null ? null : variantProblem(variant, type)) ?? (format === null ? null : formatProblem(format, type))
  );
}

const VARIANT_PARAMETER = /(?:[vu]|[lRLU](?:s\d+|n?\d*))(?:a\d+)?/g;
const VARIANT = /^_ZGV(_LLVM_|.)[MN](x|0*[1-9]\d*)([^_]+)_([^(]+)(?:\((.+)\))?$/s;

function variantProblem(name: string, type: FunctionType): Reason {
  const [, isa, lanes, parameters = "", , vectorName] = VARIANT.exec(name) ?? [];
  const tokens = parameters.match(VARIANT_PARAMETER) ?? [];
  const wellFormed =
    isa !== undefined &&
    tokens.join("") === parameters &&
    (isa !== "_LLVM_" || vectorName !== undefined) &&
    (lanes !== "x" || isa === "s" || isa === "r");
  if (!wellFormed)
    return `${quote(name)} is not a vector variant's name, _ZGV<isa><mask><lanes><parameters>_<scalar>(<vector>)`;
  return need(
    tokens.length === type.params.length,
    `the vector variant ${quote(name)} does not describe the parameters of ${type}`,
  );
}

function formatProblem(value: string, { params, isVarArg }: FunctionType): Reason {
  const parts = value.split(",");
  if (parts.length < 5) return '"modular-format" needs at least 5 parts';
  const last = params.length + Number(isVarArg);
  return need(
    /^0*[1-9]\d*$/.test(parts[2]) && Number(parts[2]) <= last,
    `the third part of "modular-format" must be an argument's number, from 1 to ${last}`,
  );
}
