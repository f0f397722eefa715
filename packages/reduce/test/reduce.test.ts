// What `reduce` promises to a test, whatever it removes.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { checkReverts, parseModule, printModule, verifyModule } from "sandbox-ir";
import { assemble } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";
import { NotInterestingError, reduce } from "sandbox-ir/reduce";
import { expect, test } from "vitest";
import { ROOT } from "../../../scripts/bundle.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";
import { sweep } from "../src/sweep.js";

const EVERY_CLASS = readFileSync(join(ROOT, "bench/every-class.ll"), "utf8");
const chain = (length, signature = "i32 @f(i32 %v0)") =>
  parseModule(`define ${signature} {
    ${Array.from({ length }, (_, i) => `%v${i + 1} = add i32 %v${i}, ${i + 1}`).join("\n")}
    ret i32 %v${length}
  }`);
const hasSeven = (_, text) => /add .*, 7\n/.test(text);
const opcodesOf = (module) => module.functions.flatMap((fn) => fn.instructions.map(({ opcode }) => opcode));

test("it reduces in place, and reports the result", async () => {
  const module = chain(1000);
  const result = await reduce(module, hasSeven);
  expect(printModule(module)).toBe("define void @f(i32 %v0) {\n  %v7 = add i32 %v0, 7\n  ret void\n}\n");
  expect(result).toMatchObject({ text: printModule(module), instructions: 2 });
  expect(result.tests).toBeLessThan(25);
});

test("an input that draws a warning whenever it is read can be reduced", async () => {
  const source = `declare i32 @llvm.x86.nonesuch(i32)
    define i32 @f(i32 %x) {\n %y = add i32 %x, 1\n %z = call i32 @llvm.x86.nonesuch(i32 %y)\n ret i32 %z\n}`;
  const warnings = [];
  const module = parseModule(source, { onWarning: (warning) => warnings.push(warning) });
  await reduce(module, (candidate) => opcodesOf(candidate).includes("call"));
  expect([warnings.length, opcodesOf(module)]).toEqual([1, ["call", "ret"]]);
});

test("an async test sees its own copy of the candidate, and no checkpoint is open meanwhile", async () => {
  const module = chain(20);
  const { text } = await reduce(module, async (candidate, text) => {
    await setImmediate();
    expect([module.context.tracker.isTracking, printModule(candidate)]).toEqual([false, text]);
    candidate.functions[0]?.eraseFromParent();
    return hasSeven(candidate, text);
  });
  expect(text).toBe((await reduce(chain(20), hasSeven)).text);
});

test("every candidate is valid and new, and every rejected step is taken back exactly", async () => {
  for (const opcode of ["phi", "invoke", "catchpad", "cleanupret", "switch", "indirectbr", "callbr", "cmpxchg"]) {
    const module = parseModule(EVERY_CLASS);
    checkReverts(module);
    const texts = [];
    const { tests, instructions } = await reduce(module, (candidate, text) => {
      texts.push(text);
      expect(verifyModule(candidate)).toEqual([]);
      return opcodesOf(candidate).includes(opcode);
    });
    expect([texts.length, new Set(texts).size]).toEqual([tests, tests]);
    expect(opcodesOf(module)).toContain(opcode);
    expect(instructions, printModule(module)).toBeLessThanOrEqual(7);
  }
});

test("a test that pins the signature costs no search for each instruction", async () => {
  const isPinned = (module, text) => text.includes("i32 @f(i32 %v0)") && hasSeven(module, text);
  const { text, tests } = await reduce(chain(500), isPinned);
  expect(text).toBe("define i32 @f(i32 %v0) {\n  %v7 = add i32 %v0, 7\n  ret i32 %v7\n}\n");
  expect(tests).toBeLessThan(50);
});

test("it refuses an input that is not interesting or not valid, and an answer that is no boolean", async () => {
  const module = chain(3);
  const before = printModule(module);
  await expect(reduce(module, () => false)).rejects.toThrow(NotInterestingError);
  await expect(reduce(module, () => undefined)).rejects.toThrow("must give true or false, but gave undefined");
  await expect(reduce(before, () => true)).rejects.toThrow("expected a module");
  expect(printModule(module)).toBe(before);
  const [first, second] = module.functions[0].instructions;
  second.moveBefore(first);
  await expect(reduce(module, () => true)).rejects.toThrow(/invalid module: %v1 does not dominate/);
});

test("an abort or a throw leaves the best so far", async () => {
  for (const how of ["abort", "throw"]) {
    const module = chain(100);
    const stopper = new AbortController();
    let [calls, best] = [0, ""];
    const stopping = (candidate, text) => {
      if (++calls < 10) {
        if (hasSeven(candidate, text)) best = text;
        return hasSeven(candidate, text);
      }
      if (how === "throw") throw new Error("mine");
      stopper.abort();
      return true;
    };
    const outcome = await reduce(module, stopping, { signal: stopper.signal }).catch(({ message }) => message);
    expect(outcome).toEqual(how === "throw" ? "mine" : expect.objectContaining({ text: best }));
    expect([calls, printModule(module), module.context.tracker.isTracking]).toEqual([10, best, false]);
    expect(opcodesOf(module).length).toBeLessThan(100);
  }
});

test.each([
  ["one of 1024", 1024, [700], 12],
  ["four of 1024", 1024, [3, 400, 401, 900], 60],
  ["all of 64", 64, Array.from({ length: 64 }, (_, i) => i), 75],
])("a sweep finds %s", async (_, length, needed, mostTests) => {
  const items = Array.from({ length }, (_, i) => i);
  let tests = 0;
  const tryWithout = async (start, count) => {
    tests++;
    return !items.slice(start, start + count).some((item) => needed.includes(item)) && !!items.splice(start, count);
  };
  await sweep({
    get length() {
      return items.length;
    },
    tryWithout,
  });
  expect(items).toEqual(needed);
  expect(tests).toBeLessThanOrEqual(mostTests);
});

describeWithLLVM("with LLVM", () => {
  test("llvm-as takes every candidate with debug info, without a warning", async () => {
    const warnings = [];
    const module = parseModule(readFileSync(join(import.meta.dirname, "debug.ll"), "utf8"));
    const { tests } = await reduce(module, (candidate, text) => {
      assemble(candidate, { onWarning: (warning) => warnings.push(warning) });
      return text.includes("#dbg_value");
    });
    expect([tests > 10, warnings]).toEqual([true, []]);
  });
});

test("a simplification is tested only if it leaves fewer instructions", async () => {
  const grows = ({ functions: [fn] }) => fn?.entryBlock?.front.clone().insertBefore(fn.entryBlock.front);
  const combines = (module) => runPipeline(module, "instcombine");
  const addsSix = (module, text) => {
    expect(opcodesOf(module).length).toBeLessThanOrEqual(4);
    return /, 6\n/.test(text) || /, 1\n.*, 2\n.*, 3\n/s.test(text);
  };
  expect((await reduce(chain(3), addsSix, { simplifications: [grows] })).instructions).toBe(4);
  expect((await reduce(chain(3), addsSix, { simplifications: [grows, combines] })).instructions).toBe(2);
});
