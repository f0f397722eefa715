import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";

/** Parses with zod's English messages, which `zod/mini` leaves out, without changing its global settings. */
export function validate<Output>(schema: z.core.$ZodType<Output>, input: unknown): z.core.util.SafeParseResult<Output> {
  return z.safeParse(schema, input, { error: english().localeError });
}
