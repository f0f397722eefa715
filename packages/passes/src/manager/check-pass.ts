import { shapeOf, takesText } from "./options.js";
import type { Pass } from "./pass.js";
import { PASS_NAME } from "./pipeline-syntax.js";

const ENTRY_POINTS = ["runOnModule", "runOnFunction", "runOnRegion"];

/** Why an object is not a pass, or null. A plug-in may never have been type-checked. */
export function problemWith(pass: Pass): string | null {
  if (typeof pass !== "object" || pass === null) return "expected an object such as { name, runOnFunction }";
  if (typeof pass.name !== "string" || !PASS_NAME.test(pass.name)) {
    return "it needs a name of letters, digits, '-', '_' and '.'";
  }
  const methods = ENTRY_POINTS.filter((method) => method in pass).map((method) => Reflect.get(pass, method));
  if (methods.length !== 1 || typeof methods[0] !== "function") {
    return `it needs exactly one of the methods ${ENTRY_POINTS.join(", ")}`;
  }
  if (shapeOf(pass.options) === null && !takesText(pass.options))
    return "its 'options' must be a zod object, as z.object({ … }) makes, or z.string()";
  if (![undefined, "function", "region"].includes(pass.nested)) return `its 'nested' must be "function" or "region"`;
  if (pass.nested !== undefined && takesText(pass.options)) return "it cannot take both text and passes";
  return null;
}
