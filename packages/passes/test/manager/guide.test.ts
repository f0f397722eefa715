import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { verifyModule } from "sandbox-ir";
import { expect, onTestFinished, test, vi } from "vitest";
import { run } from "./run.js";

test("the code in docs/writing-a-pass.md does what the page says", async () => {
  const page = readFileSync(new URL("../../../../docs/writing-a-pass.md", import.meta.url), "utf8");
  const snippets = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  // Inside the project, so that its imports resolve.
  const folder = mkdtempSync(join(import.meta.dirname, "guide-"));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const passes = [];
  for (const [i, code] of snippets.entries()) {
    writeFileSync(join(folder, `${i}.ts`), code);
    passes.push((await import(join(folder, `${i}.ts`))).default);
  }
  expect(snippets[3]).toContain(`// ${log.mock.calls[0][0]}\n`);

  const text = `define i32 @f(i32 %x, i8 %y, i1 %c) {
    %wide = zext i8 %y to i32
    %a = sdiv i32 %wide, 2
    %b = sdiv i32 %x, 2
    %by = select i1 %c, i32 4, i32 8
    %d = udiv i32 %a, %by
    %r = add i32 %b, %d
    ret i32 %r
  }`;
  const { module, error } = run("halve,divide-arms(min-gain=2)", { text, passes: passes.slice(0, 2) });
  expect([error, verifyModule(module)]).toEqual([null, []]);
  expect(module.functions[0].instructions.map((inst) => inst.opcode).join(" ")).toBe(
    "zext lshr sdiv udiv udiv select add ret",
  );
  expect(run("divide-arms(min-gain=50)", { text, passes: [passes[1]] }).unchanged).toBe(true);

  const loop = `define void @f(ptr %p) {
  entry:
    br label %loop
  loop:
    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    %at = getelementptr inbounds i32, ptr %p, i64 %i
    %x = load i32, ptr %at
    %y = xor i32 %x, 5
    store i32 %y, ptr %at
    %next = add nuw nsw i64 %i, 1
    %done = icmp eq i64 %next, 1024
    br i1 %done, label %exit, label %loop
  exit:
    ret void
  }`;
  const chosen = run("best-factor", { text: loop, passes: [passes[2]] });
  expect(`${chosen.module}`).toContain("xor <4 x i32>");
  expect(chosen.report.statistics.filter(({ pass }) => pass === "best-factor")).toHaveLength(1);
});
