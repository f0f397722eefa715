// Intrinsics that compute on integers and floating-point values.

import type { Node } from "../../core/node.js";
import { castProblem } from "../../instructions/cast-rules.js";
import type { CastOpcode } from "../../instructions/opcodes.js";
import { FLOAT_PREDICATES, INT_PREDICATES } from "../../instructions/predicates.js";
import { bitWidthOf, sameShape } from "../../types/elements.js";
import { metadataIn, stringOf } from "../metadata-queries.js";
import { need, type Reason } from "../run.js";
import { atMost, immediate, type RuleTable, type Site } from "./rule.js";

const STATIC_ROUNDINGS = ["tonearest", "tonearestaway", "downward", "upward", "towardzero"].map(
  (mode) => `round.${mode}`,
);
const EXCEPTION_BEHAVIORS = ["ignore", "maytrap", "strict"].map((behavior) => `fpexcept.${behavior}`);
const CAST = /\.(trunc|[sz]ext|fptrunc|fpext|fpto[su]i|[su]itofp|ptrtoint|inttoptr)$/;

function choice(argument: Node, allowed: readonly string[], what: string): Reason {
  return allowed.includes(stringOf(metadataIn(argument)) ?? "")
    ? null
    : `needs ${what} as a metadata string: ${allowed.join(", ")}`;
}

function predicate({ name, args }: Site): Reason {
  const floats = FLOAT_PREDICATES.filter((word) => word !== "true" && word !== "false");
  return choice(args[2], name.endsWith("icmp") ? INT_PREDICATES : floats, "a predicate");
}

function cast({ name, args, call }: Site): Reason {
  return castProblem(CAST.exec(name)?.[1] as CastOpcode, args[0].type, call.type);
}

function keepsShape({ args, call }: Site): Reason {
  return need(
    sameShape(args[0].type, call.type),
    "needs an operand and a result that are both scalars, or vectors of one length",
  );
}

function constrained(site: Site): Reason {
  const { name, args, call } = site;
  const compares = /\.fcmps?$/.test(name);
  const rounding = args[args.length - 2];
  // The constrained `trunc` rounds a float, and is no cast.
  const casts = CAST.test(name) && !name.endsWith(".trunc");
  return (
    (compares ? predicate(site) : null) ??
    (casts ? cast(site) : null) ??
    need(!/\.ll?(rint|round)$/.test(name) || !(call.type.isVector || args[0].type.isVector), "does not take vectors") ??
    choice(args[args.length - 1], EXCEPTION_BEHAVIORS, "an exception behavior") ??
    (!compares && rounding.kind === "metadata"
      ? choice(rounding, [...STATIC_ROUNDINGS, "round.dynamic"], "a rounding mode")
      : null)
  );
}

function fixedPoint({ name, args, call }: Site): Reason {
  const limit = bitWidthOf(call.type) - (name.startsWith("s") ? 1 : 0);
  return need(immediate(args[2]) <= limit, `needs a scale of at most ${limit}`);
}

export const NUMERIC_RULES: RuleTable = [
  [/^bswap$/, ({ call }) => need(bitWidthOf(call.type) % 16 === 0, "needs an even number of bytes")],
  [
    /^[su]cmp$/,
    (site) => need(bitWidthOf(site.call.type) >= 2, "needs a result of at least 2 bits") ?? keepsShape(site),
  ],
  [/^[su](mul|div)\.fix(\.sat)?$/, fixedPoint],
  [/^ll?(rint|round)$/, keepsShape],
  [/^(vp\.)?is\.fpclass$/, atMost({ 1: 1023 })],
  [/^fptrunc\.round$/, ({ args }) => choice(args[1], STATIC_ROUNDINGS, "a rounding mode")],
  [/^experimental\.constrained\./, constrained],
  [/^vp\.[if]cmp$/, predicate],
  [new RegExp(`^vp${CAST.source}`), cast],
];
