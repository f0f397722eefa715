import { parseModule } from "sandbox-ir";
import { runLli, runOpt } from "sandbox-ir/llvm";
import { expect, test } from "vitest";
import { objectSize, smallestCode } from "../../../examples/smallest-code.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const step = (i) => `%i${i} = add nuw nsw i64 %i, ${i}
  %p${i} = getelementptr inbounds i32, ptr %p, i64 %i${i}
  %v${i} = load i32, ptr %p${i}
  %w${i} = udiv i32 %v${i}, %k
  store i32 %w${i}, ptr %p${i}`;

// LLVM has no pass that rolls this loop up again.
const UNROLLED = `
@data = global [400 x i32] [${Array(400).fill("i32 84")}]
define void @divide(ptr %p, i32 %k) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ${[0, 1, 2, 3].map(step).join("\n")}
  %next = add nuw nsw i64 %i, 4
  %more = icmp ult i64 %next, 400
  br i1 %more, label %loop, label %out
out:
  ret void
}
define i32 @main() nounwind {
  call void @divide(ptr @data, i32 2)
  %last = load i32, ptr getelementptr (i32, ptr @data, i64 399)
  ret i32 %last
}`;

describeWithLLVM("examples/smallest-code.ts", () => {
  test("beats opt -Oz, and the program still works", () => {
    const source = parseModule(UNROLLED);
    const { module, sizes } = smallestCode(source);
    expect([sizes.oz, sizes.end]).toEqual([objectSize(runOpt(source, ["-Oz"])), objectSize(module)]);
    expect(sizes.start).toBeLessThanOrEqual(sizes.oz);
    expect(sizes.end).toBeLessThan(sizes.start);
    expect(runLli(module).status).toBe(42);
  });
}, ["opt", "llc", "llvm-size", "lli"]);
