// In each loop here a store does hit the invariant load, so the run-time checks must fail, however odd their inputs.

import { parseModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

/** Calls a loop with both `%p` and `%q` at the fifth of eight numbers, and returns the sum of all and its result. */
function program({ fifth, body, result = "0", bound = 0 }) {
  return `
    target datalayout = "e-i64:64-n8:16:32:64"
    @a = global [8 x i64] [i64 0, i64 0, i64 0, i64 0, i64 ${fifth}, i64 0, i64 0, i64 0]
    define i64 @f(ptr %p, ptr %q, i64 range(i64 4, 8) %bound) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %latch ]
      %next = add i64 %i, 1
      ${body}
      br i1 %done, label %exit, label %loop
    exit:
      ret i64 ${result}
    }
    define i64 @main() {
      %p = getelementptr i64, ptr @a, i64 4
      %result = call i64 @f(ptr %p, ptr %p, i64 ${bound})
      %all = load <8 x i64>, ptr @a, align 8
      %sum = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %all)
      %both = add i64 %sum, %result
      ret i64 %both
    }
    declare i64 @llvm.vector.reduce.add.v8i64(<8 x i64>)
    !0 = !{i32 4, i32 8}`;
}

const CASES = {
  "a stride that would overflow the extent is overwritten at once": {
    fifth: 4n - 2n ** 63n,
    body: `
      %stride = load i64, ptr %q
      %offset = mul i64 %i, %stride
      %at = getelementptr i8, ptr %p, i64 %offset
      store i64 8, ptr %at
      br label %latch
    latch:
      %done = icmp eq i64 %next, 3`,
  },
  "a bound is outside its range until the first store": {
    fifth: 0,
    body: `
      %offset = sub i64 0, %i
      %at = getelementptr i64, ptr %p, i64 %offset
      store i64 4, ptr %at
      %n = load i32, ptr %q, !range !0
      br label %latch
    latch:
      %narrow = trunc i64 %next to i32
      %done = icmp eq i32 %narrow, %n`,
  },
  "a bound is poison, and the loop is left before it is tested": {
    fifth: 1,
    result: "%seen",
    body: `
      %offset = sub i64 0, %i
      %at = getelementptr i64, ptr %p, i64 %offset
      %old = load i64, ptr %at
      store i64 7, ptr %at
      %seen = load i64, ptr %q
      %found = icmp eq i64 %old, 1
      br i1 %found, label %exit, label %latch
    latch:
      %done = icmp eq i64 %next, %bound`,
  },
};

test.each(Object.entries(CASES))("%s", (_, parts) => {
  const module = parseModule(program(parts));
  const run = () => {
    const { kind, text } = interpret(module.getFunction("main"), []);
    return { kind, text };
  };
  const expected = run();
  expect(expected.kind).toBe("returned");
  runPipeline(module, "loop-versioning-licm", { verifyEach: true });
  expect(`${module}`).toContain("loop.fallback");
  expect(run()).toEqual(expected);
});
