import * as z from "zod/mini";

/** Whether a vector may have so many lanes, or an iteration so many vectors. */
export const isVectorCount = (count: number): boolean =>
  count >= 1 && count <= 64 && Number.isInteger(Math.log2(count));

const count = z.optional(z.int().check(z.refine(isVectorCount, "expected a power of two up to 64")));

export const LOOP_OPTIONS = z.object({
  /** Keeps the best legal plan whatever it costs. */
  force: z._default(z.boolean(), false),
  /** 1 leaves every loop scalar. */
  lanes: count,
  interleave: count,
  /** Also builds the plans that were only estimated, so that a trace shows them. */
  "build-all": z._default(z.boolean(), false),
});

export type LoopVectorizeOptions = z.infer<typeof LOOP_OPTIONS>;
