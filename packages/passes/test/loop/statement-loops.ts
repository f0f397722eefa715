// Seeded loops of a few statements such as `p[i + 1] = q[i] ^ p[i - 1]`, in which the rewrites have work to do.
// They may be unrolled by hand, and may keep a sum, a base pointer and their bound in memory that they also write.

import { seeded } from "../../../analysis/test/seeded.js";

const WORDS = 128;

function kernel(name: string, { pick, chance, below }: ReturnType<typeof seeded>): string {
  const lines: string[] = [];
  const emit = (text: string): string => {
    lines.push(`%v${lines.length} = ${text}`);
    return `%v${lines.length - 1}`;
  };
  const copies = pick([1, 1, 1, 2, 3]);
  const inMemory = copies === 1 && chance(0.4);
  const place = () => ({ base: pick(["%p", "%p", "%q", inMemory ? "%data" : "%q"]), offset: below(4) - 1 });
  const statements = Array.from({ length: pick([1, 2, 2, 3]) }, () => ({
    to: place(),
    from: [place(), place()],
    opcode: pick(["add nsw", "xor", "mul"]),
    isConditional: copies === 1 && chance(0.15),
  }));
  const address = ({ base, offset }, copy: number): string =>
    emit(`getelementptr inbounds i32, ptr ${base}, i64 ${emit(`add nsw i64 %i, ${offset + copy}`)}`);

  if (inMemory) lines.push("%data = load ptr, ptr @data");
  let [block, last] = ["loop", "0"];
  for (let copy = 0; copy < copies; copy++) {
    for (const { to, from, opcode, isConditional } of statements) {
      const [a, b] = from.map((each) => emit(`load i32, ptr ${address(each, copy)}`));
      // Every word stays small, so one that is read as the bound keeps the loop inside its arrays.
      last = emit(`and i32 ${emit(`${opcode} i32 ${a}, ${b}`)}, 31`);
      const store = `store i32 ${last}, ptr ${address(to, copy)}`;
      if (isConditional) {
        block = `join${lines.length}`;
        lines.push(`br i1 ${emit(`icmp ult i32 ${a}, 20`)}, label %${block}.then, label %${block}`);
        lines.push(`${block}.then:`, store, `br label %${block}`, `${block}:`);
      } else lines.push(store);
    }
  }
  if (inMemory && chance(0.5))
    lines.push(`store i32 ${emit(`xor i32 ${emit("load i32, ptr %sum")}, ${last}`)}, ptr %sum`);
  const bound = inMemory && chance(0.7) ? emit(`sext i32 ${emit("load i32, ptr %length")} to i64`) : "%n";
  const isHashed = copies === 1 && chance(0.4);
  return `define i32 @${name}(ptr %p, ptr %q, ptr %sum, ptr %length, i64 %n) noinline {
entry:
br label %loop
loop:
%i = phi i64 [ 0, %entry ], [ %next, %${block} ]
${isHashed ? `%hash = phi i32 [ 1, %entry ], [ %mixed, %${block} ]` : ""}
${lines.join("\n")}
${isHashed ? `%shifted = lshr i32 %hash, 1\n%scaled = mul i32 %shifted, 77\n%mixed = xor i32 %scaled, ${last}` : ""}
%next = add nsw i64 %i, ${copies}
%go = icmp slt i64 %next, ${bound}
br i1 %go, label %loop, label %exit
exit:
ret i32 ${isHashed ? "%mixed" : "0"}
}`;
}

/** A module whose `@main` calls each kernel on arrays that overlap in several ways, and prints a hash after each call. */
export function statementLoops(seed: number, kernels: number): string {
  const random = seeded(seed);
  const { pick, below } = random;
  const word = (index: number): string => `ptr getelementptr (i32, ptr @words, i64 ${index})`;
  const names = Array.from({ length: kernels }, (_, i) => `kernel${i}`);
  const calls = names.flatMap((name) =>
    [0, 1, 2].map((i) => {
      const near = (far: number): string => word(i === 0 ? far : pick([far, 4 + below(10)]));
      const args = `${word(8)}, ${near(48)}, ${near(0)}, ${near(1)}, i64 ${below(30)}`;
      return `store ${near(88)}, ptr @data\n%${name}.${i} = call i32 @${name}(${args})\ncall void @report(i32 %${name}.${i})`;
    }),
  );
  const initial = Array.from({ length: WORDS }, () => `i32 ${below(32)}`);
  return `target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"
@initial = constant [${WORDS} x i32] [${initial}]
@words = global [${WORDS} x i32] [${initial}]
@data = global ptr null
@format = constant [4 x i8] c"%x\\0A\\00"
declare i32 @printf(ptr, ...)
${names.map((name) => kernel(name, random)).join("\n")}
define void @report(i32 %result) {
entry:
br label %loop
loop:
%i = phi i64 [ 0, %entry ], [ %next, %loop ]
%hash = phi i32 [ %result, %entry ], [ %mixed, %loop ]
%at = getelementptr i32, ptr @words, i64 %i
%word = load i32, ptr %at
%scaled = mul i32 %hash, 33
%mixed = add i32 %scaled, %word
%next = add i64 %i, 1
%go = icmp ult i64 %next, ${WORDS}
br i1 %go, label %loop, label %exit
exit:
call i32 (ptr, ...) @printf(ptr @format, i32 %mixed)
call void @llvm.memcpy.p0.p0.i64(ptr @words, ptr @initial, i64 ${4 * WORDS}, i1 false)
ret void
}
define i32 @main() {
${calls.join("\n")}
ret i32 0
}`;
}
