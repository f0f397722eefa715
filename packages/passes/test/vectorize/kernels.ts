import { formatDiagnostic, parseModule, verifyModule } from "sandbox-ir";
import { testRefinement } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect } from "vitest";

export const lanes = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
export const load = (name, type, base, index) =>
  `%p${name} = getelementptr inbounds ${type}, ptr %${base}, i64 ${index}\n%${name} = load ${type}, ptr %p${name}`;
export const store = (value, type, index) =>
  `%o${index} = getelementptr inbounds ${type}, ptr %out, i64 ${index}\nstore ${type} ${value}, ptr %o${index}`;
export const stored = (count, name = "s", type = "i32") => lanes(count, (i) => store(`%${name}${i}`, type, i));
export const inputs = (type, count) =>
  lanes(count, (i) => `${load(`a${i}`, type, "a", i)}\n${load(`b${i}`, type, "b", i)}`);

export function kernel(body, { out = "noalias", attributes = "" } = {}) {
  return `target triple = "x86_64-unknown-linux-gnu"
declare void @mayExit() memory(none)
define void @f(ptr ${out} %out, ptr %a, ptr %b) ${attributes} "target-features"="+avx2" {
entry:
${body}
ret void
}`;
}

/** Runs a pipeline, and checks the result against the input. */
export function vectorize(text, pipeline = "vectorize", options = {}) {
  const module = parseModule(text);
  const remarks = [];
  runPipeline(module, pipeline, { ...options, instrumentation: [{ remark: ({ message }) => remarks.push(message) }] });
  expect(verifyModule(module).map(formatDiagnostic)).toEqual([]);
  const f = module.getFunction("f");
  expect(testRefinement(parseModule(text).getFunction("f"), f, { inputs: 80 }).verdict).toBe("tested");
  const work = f.instructions.filter(({ opcode }) => opcode !== "getelementptr" && opcode !== "ret");
  return { text: `${f}`, opcodes: work.map(({ opcode }) => opcode), remarks: remarks.join("\n") };
}
