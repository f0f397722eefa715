import { parseModule } from "sandbox-ir";
import { loopInfo, scalarEvolution } from "sandbox-ir/passes";

/** The function `@f` of a module for x86-64, with its outermost loop and its values by name. */
export function loopsOf(text) {
  const fn = parseModule(`target datalayout = "e-i64:64-n8:16:32:64"\n${text}`).getFunction("f");
  const value = (name) => [...fn.args, ...fn.instructions].find((each) => each.name === name);
  return { fn, value, evolution: scalarEvolution(fn), loop: loopInfo(fn).topLevel[0] };
}
