// Proofs of masked accesses, and of loops with a small bound.

import { formatVerdict, proveRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { pair } from "./support.js";

const M = "i8 (ptr %p, <2 x i1> noundef %m, i8 %x)";
const N = "i8 (i8 %n)";
const PAIR = "%v = insertelement <2 x i8> <i8 poison, i8 7>, i8 %x, i32 0 | ";
const branching = (second) => `%a = extractelement <2 x i1> %m, i32 0 | br i1 %a, label %s, label %t
  s: store i8 %x, ptr %p | br label %t
  t: %b = extractelement <2 x i1> %m, i32 1 | br i1 %b, label %u, label %w
  u: ${second} | store i8 7, ptr %q | br label %w
  w: ret i8 0`;
const BRANCHING = branching("%q = getelementptr i8, ptr %p, i64 1");
const MASKED_STORE = `${PAIR}call void @llvm.masked.store(<2 x i8> %v, ptr %p, <2 x i1> %m) | ret i8 0`;
const COMPRESS = MASKED_STORE.replace("masked.store", "masked.compressstore");
const POINTERS = "%ps = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1> | ";
const total = (load) => `${load} | %r = call i8 @llvm.vector.reduce.add(<2 x i8> %l) | ret i8 %r`;
const MASKED_LOAD = total("%l = call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> %m, <2 x i8> zeroinitializer)");
/** Adds 3 once for each of the `%k` + 1 iterations. */
const counting = (bound) => `entry: %k = ${bound} | br label %loop
  loop: %i = phi i8 [0, %entry], [%j, %loop] | %s = phi i8 [0, %entry], [%t, %loop]
  %t = add i8 %s, 3 | %j = add i8 %i, 1 | %c = icmp eq i8 %i, %k | br i1 %c, label %done, label %loop
  done: ret i8 %t`;
const closed = (bound, last = "3") => `%k = ${bound} | %m = mul i8 %k, 3 | %r = add i8 %m, ${last} | ret i8 %r`;
const SMALL = "and i8 %n, 7";
const NEST = `entry: br label %outer
  outer: %o = phi i8 [0, %entry], [%p, %next] | %u = phi i8 [0, %entry], [%t, %next] | br label %inner
  inner: %i = phi i8 [0, %outer], [%j, %inner] | %s = phi i8 [%u, %outer], [%t, %inner]
  %t = add i8 %s, %n | %j = add i8 %i, 1 | %c = icmp eq i8 %j, 3 | br i1 %c, label %next, label %inner
  next: %p = add i8 %o, 1 | %d = icmp eq i8 %p, 2 | br i1 %d, label %done, label %outer
  done: ret i8 %t`;

test.each([
  ["a masked store", "proved", M, BRANCHING, MASKED_STORE],
  ["a compressing store for a masked one", "wrong", M, BRANCHING, COMPRESS],
  [
    "a compressing store",
    "proved",
    M,
    branching("%o = zext i1 %a to i64 | %q = getelementptr i8, ptr %p, i64 %o"),
    COMPRESS,
  ],
  [
    "a scatter",
    "proved",
    M,
    BRANCHING,
    `${PAIR}${POINTERS}call void @llvm.masked.scatter(<2 x i8> %v, <2 x ptr> %ps, <2 x i1> %m) | ret i8 0`,
  ],
  [
    "a gather",
    "proved",
    M,
    MASKED_LOAD,
    total(`${POINTERS}%l = call <2 x i8> @llvm.masked.gather(<2 x ptr> %ps, <2 x i1> %m, <2 x i8> zeroinitializer)`),
  ],
  [
    "a load without its mask",
    "wrong",
    M,
    MASKED_LOAD,
    total("%w = load <2 x i8>, ptr %p, align 1 | %l = select <2 x i1> %m, <2 x i8> %w, <2 x i8> zeroinitializer"),
  ],
  [
    "a lane mask",
    "proved",
    "i8 (i8 %x, i8 %n)",
    "%d = call i8 @llvm.usub.sat(i8 %n, i8 %x) | %r = call i8 @llvm.umin(i8 %d, i8 4) | ret i8 %r",
    `%m = call <4 x i1> @llvm.get.active.lane.mask(i8 %x, i8 %n) | %o = xor <4 x i1> %m, splat (i1 true)
     %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> %o, i1 false) | ret i8 %r`,
  ],
  [
    "a masked store with the mask inverted",
    "wrong",
    M,
    BRANCHING,
    `%o = xor <2 x i1> %m, splat (i1 true) | ${MASKED_STORE.replace("%m)", "%o)")}`,
  ],
  [
    "a masked store that claims more alignment",
    "wrong",
    M,
    BRANCHING,
    MASKED_STORE.replace("ptr %p", "ptr align 2 %p"),
  ],
  [
    "a blend that stores the inactive lanes back",
    "wrong",
    M,
    MASKED_STORE,
    `${PAIR}%w = load <2 x i8>, ptr %p, align 1 | %b = select <2 x i1> %m, <2 x i8> %v, <2 x i8> %w
     store <2 x i8> %b, ptr %p, align 1 | ret i8 0`,
  ],
  [
    "a masked load whose inactive lanes become poison",
    "wrong",
    M,
    MASKED_LOAD,
    MASKED_LOAD.replace("zeroinitializer", "poison"),
  ],
  [
    "an expanding load for a masked one",
    "wrong",
    M,
    MASKED_LOAD,
    MASKED_LOAD.replace("masked.load", "masked.expandload"),
  ],
  [
    "a scatter to one address with its lanes reversed",
    "wrong",
    M,
    ...["%v", "%r"].map(
      (
        lanes,
      ) => `${PAIR}%r = call <2 x i8> @llvm.vector.reverse(<2 x i8> %v) | %ps = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
       call void @llvm.masked.scatter(<2 x i8> ${lanes}, <2 x ptr> %ps, <2 x i1> splat (i1 true)) | ret i8 0`,
    ),
  ],
  [
    "a loop's value from the iteration before the last",
    "wrong",
    N,
    counting(SMALL),
    counting(SMALL).replace("ret i8 %t", "ret i8 %s"),
  ],
  [
    "a flag that only the last iteration breaks",
    "wrong",
    N,
    ...["", "nsw"].map((flag) => counting(SMALL).replace("add i8 %s, 3", `add ${flag} i8 %s, 16`)),
  ],
  [
    "a loop that never ends for one input",
    "not proved",
    N,
    counting(SMALL),
    counting(SMALL).replace("%j = add i8 %i, 1", "%h = add i8 %i, 1 | %j = urem i8 %h, 7"),
  ],
  ["a nest that forgets the outer sum", "wrong", N, NEST, NEST.replace("[%u, %outer]", "[0, %outer]")],
  ["a closed form", "proved", N, counting(SMALL), closed(SMALL)],
  ["a closed form that is off", "wrong", N, counting(SMALL), closed(SMALL, "4")],
  [
    "a fault in the last iteration alone",
    "wrong",
    N,
    counting(SMALL),
    closed("urem i8 %n, 8").replace("%k, 3", "%h, 3").replace("%m =", "%h = call i8 @llvm.umin(i8 %k, i8 6) | %m ="),
  ],
  ["a nest", "proved", N, NEST, "%r = mul i8 %n, 6 | ret i8 %r"],
  ["a loop without a small bound", "unknown", N, counting("add i8 %n, 0"), closed("add i8 %n, 0")],
  // The target agrees on every input on which it ends within the source's bound.
  ["a target that runs past the bound", "not proved", N, counting(SMALL), counting("and i8 %n, 71")],
])(
  "%s is %s",
  async (_, expected, signature, source, target) => {
    const result = await proveRefinement(...pair(signature, source, target), { timeout: 60_000 });
    expect(expected === "not proved" ? ["wrong", "unknown"] : [expected], formatVerdict(result)).toContain(
      result.verdict,
    );
  },
  90_000,
);
