import { parseModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

test("a copy that is far too large is tried once for each pattern of arguments", () => {
  const steps = Array.from({ length: 60 }, (_, i) => `%v${i + 1} = mul i32 %v${i}, %y`);
  const module = parseModule(`
    define i32 @large(i32 %v0, i32 %y) {
      ${steps.join("\n")}
      ret i32 %v60
    }
    define i32 @f(i32 %x, i32 %y) {
      %a = call i32 @large(i32 %x, i32 %y)
      %b = call i32 @large(i32 %a, i32 %y)
      %c = call i32 @large(i32 %b, i32 1)
      %d = call i32 @large(i32 %c, i32 %x)
      ret i32 %d
    }`);
  const kinds = [];
  runPipeline(module, "inline", { instrumentation: [{ remark: ({ kind }) => kinds.push(kind) }] });
  expect(kinds).toEqual(["reverted", "note", "kept", "note"]);
});
