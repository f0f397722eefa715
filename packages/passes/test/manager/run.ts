import { parseModule } from "sandbox-ir";
import { formatRemark, PassRegistry, runPipeline } from "sandbox-ir/passes";
import { expect } from "vitest";

export const TWO = `
define i32 @f(i32 %x) {
  %dead = mul i32 %x, %x
  ret i32 %x
}
define i32 @g(i32 %x) {
  ret i32 %x
}`;

const grow = {
  name: "grow",
  runOnFunction(fn, pass) {
    const first = fn.entryBlock.front;
    if (first.isTerminator) return;
    first.clone().insertBefore(first);
    pass.count("added");
  },
};

/** Runs a pipeline, which may also name `grow` and `passes`. What it throws comes back as `error`. */
export function run(pipeline, { text = TWO, passes = [], hooks = {}, ...options } = {}) {
  const module = parseModule(text);
  const original = `${module}`;
  const registry = passes.reduce((all, pass) => all.add(pass), new PassRegistry().add(grow));
  const remarks = [];
  const instrumentation = [{ remark: (remark) => remarks.push(formatRemark(remark)), ...hooks }];
  let [report, error] = [null, null];
  try {
    report = runPipeline(module, pipeline, { registry, instrumentation, ...options });
  } catch (thrown) {
    error = thrown;
  }
  expect(module.context.tracker.isTracking).toBe(false);
  const sizes = module.functions.map((fn) => fn.instructions.length);
  return { module, report, error, remarks, sizes, unchanged: `${module}` === original };
}
