import * as z from "zod/mini";

const isPowerOfTwo = z.refine<number>((count) => Number.isInteger(Math.log2(count)), "expected a power of two");
const countFrom = (least: number) => z.optional(z.int().check(z.gte(least), z.lte(64), isPowerOfTwo));

export const LOOP_OPTIONS = z.object({
  /** Keeps the best legal plan whatever it costs. */
  force: z._default(z.boolean(), false),
  lanes: countFrom(2),
  interleave: countFrom(1),
});

export type LoopVectorizeOptions = z.infer<typeof LOOP_OPTIONS>;
