import { parseModule, verifyModule } from "sandbox-ir";
import { expect, onTestFinished, test, vi } from "vitest";

async function printedBy(example) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await import(`../../../../examples/${example}.ts`);
  const printed = log.mock.calls.flat();
  expect(verifyModule(parseModule(printed.at(-1)))).toEqual([]);
  return printed.join("\n");
}

test("an unrolled loop is vectorized, and keeps a scalar remainder", async () => {
  const output = await printedBy("vectorize-loop");
  expect(output).toContain("fmul <8 x float>");
  expect(output.match(/fmul float/g)).toHaveLength(1);
});

test("a user's plan competes with the standard ones, and wins", async () => {
  const output = await printedBy("vectorize-plan");
  expect(output).toMatch(/plan '4 lanes' costs [\d.]+, and loses to 'whole integer'/);
  expect(output).toContain("{\n  store i32 %x, ptr %p, align 1\n  ret void");
});

test("a user's move lets a loop with a call be vectorized", async () => {
  const output = await printedBy("loop-move");
  expect(output).toContain("not vectorized: side-effect");
  expect(output).toMatch(/plan 'assume that %verbose is off' costs .*, the least/);
  expect(output).toContain("fmul <8 x float>");
  expect(output.match(/call void @log/g)).toHaveLength(1);
});
