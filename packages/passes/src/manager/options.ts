// From the options in a pipeline's text to the values that a pass gets.

import { $ZodObject, $ZodString, type $ZodType } from "zod/v4/core";
import { suggestion, validate } from "#analysis";
import type { ElementSyntax } from "./pipeline-syntax.js";

type Schema = $ZodType;
type Fail = (problem: string, offset?: number) => never;

/** The schema of each option. Null if the schema is not an object. */
export function shapeOf(schema: Schema | undefined): Readonly<Record<string, Schema>> | null {
  if (schema === undefined) return {};
  return schema instanceof $ZodObject ? schema._zod.def.shape : null;
}

/** Whether a pass gets all that is in its brackets, as one string. */
export const takesText = (schema: Schema | undefined): boolean => schema instanceof $ZodString;

/** Options are camel case in code and, like pass names, kebab case in a pipeline. */
export const spelled = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export function parseOptions(
  pass: string,
  schema: Schema | undefined,
  { options: given, text }: Pick<ElementSyntax, "options" | "text">,
  fail: Fail,
): unknown {
  if (schema !== undefined && takesText(schema)) return parseText(pass, schema, text, fail);
  const shape = shapeOf(schema) ?? {};
  const keys = new Map(Object.keys(shape).map((key) => [spelled(key), key]));
  const values: Record<string, unknown> = {};
  const offsets = new Map<PropertyKey, number>();
  for (const { name, value, offset } of given) {
    if (keys.size === 0) fail(`'${pass}' takes no options`, offset);
    const isNegated = value === null && name.startsWith("no-") && !keys.has(spelled(name));
    const key = keys.get(spelled(isNegated ? name.slice("no-".length) : name));
    if (key === undefined) fail(`'${pass}' has no option '${name}'; ${suggestion(name, [...keys.keys()])}`, offset);
    if (offsets.has(key)) fail(`the option '${spelled(key)}' of '${pass}' is given twice`, offset);
    offsets.set(key, offset);
    values[key] = value === null ? !isNegated : typed(value, shape[key]);
  }
  if (schema === undefined) return values;
  const result = validate(schema, values);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  const subject = path.length === 0 ? "the options" : `the option '${spelled(String(path[0]))}'`;
  const missing = path.length > 0 && !offsets.has(path[0]);
  return fail(missing ? `'${pass}' needs ${subject}` : `${subject} of '${pass}': ${message}`, offsets.get(path[0]));
}

function parseText(pass: string, schema: Schema, text: string | null, fail: Fail): unknown {
  if (!text) fail(`'${pass}' needs text in parentheses, as in ${pass}(…)`);
  const result = validate(schema, text);
  return result.success ? result.data : fail(`the text of '${pass}': ${result.error.issues[0].message}`);
}

/** A value is text if the schema takes it so, and otherwise the number or boolean that it spells. */
function typed(text: string, schema: Schema): unknown {
  if (validate(schema, text).success) return text;
  if (text === "true" || text === "false") return text === "true";
  return Number.isNaN(Number(text)) ? text : Number(text);
}

/** Such as `(factor=4, full=false)`, with the defaults. */
export function describeOptions(schema: Schema | undefined): string {
  if (takesText(schema)) return "(…)";
  const options = Object.entries(shapeOf(schema) ?? {}).map(
    ([key, field]) => `${spelled(key)}=${validate(field, undefined).data ?? "…"}`,
  );
  return options.length === 0 ? "" : `(${options.join(", ")})`;
}
