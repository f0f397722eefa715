import { AGGREGATE_RULES } from "./aggregates.js";
import { ARITHMETIC_RULES } from "./arithmetic.js";
import { BIT_RULES } from "./bits.js";
import { CAST_RULES } from "./casts.js";
import { CHOICE_RULES } from "./choices.js";
import { COMPARE_RULES } from "./compares.js";
import { EXTREME_RULES } from "./extremes.js";
import { MEMORY_RULES } from "./memory.js";
import type { Rule } from "./rule.js";

/** In the order in which they are tried. Each is right on its own, whatever was tried before it. */
export const RULES: readonly Rule[] = [
  ...ARITHMETIC_RULES,
  ...BIT_RULES,
  ...CAST_RULES,
  ...COMPARE_RULES,
  ...CHOICE_RULES,
  ...EXTREME_RULES,
  ...AGGREGATE_RULES,
  ...MEMORY_RULES,
];
