import { parseModule, verifyModule } from "sandbox-ir";
import { expect } from "vitest";

export function valid(text) {
  const module = parseModule(text);
  expect(verifyModule(module).map(({ message }) => message)).toEqual([]);
  return module;
}

/** Instructions may be separated by `|`. */
export const define = (name, signature, body) =>
  `define ${signature.replace("(", ` @${name}(`)} {\n${body.replaceAll("|", "\n")}\n}\n`;

/** `signature` is like `i8 (i8 %x)`. Give two for a source and a target whose attributes differ. */
export function pair(signature, source, target, rest = "") {
  const [first, second = first] = [signature].flat();
  const module = valid(`${define("src", first, source)}${define("tgt", second, target)}${rest}`);
  return [module.getFunction("src"), module.getFunction("tgt")];
}
