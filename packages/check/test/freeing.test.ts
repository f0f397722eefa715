// Memory that a callee or another thread may free.

import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { pair } from "./support.js";

const REST = `declare void @use(ptr)
declare void @run()
declare void @keep(ptr) nofree nosync
declare void @signal(ptr) nofree
declare void @only(ptr) memory(argmem: readwrite)
declare void @spare(ptr nofree) memory(argmem: readwrite)
declare void @aside() memory(inaccessiblemem: readwrite)
declare void @read(ptr) memory(read)
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare ptr @malloc(i64)
@g = global i32 0
`;
const P = "i32 (ptr %p, ptr %q)";
const LOAD = "%late = load i32, ptr %p";
const USE = "call void @use(ptr %p)";

test.each([
  ["a call that is given the pointer", "wrong", P, USE, LOAD],
  ["a call that is not", "wrong", P, "call void @run()", LOAD],
  ["a call that accesses only its argument", "wrong", P, "call void @only(ptr %p)", LOAD],
  ["a call that may be given an alias", "wrong", P, "call void @only(ptr %q)", LOAD],
  ["a call that may tell another thread", "wrong", P, "call void @signal(ptr %p)", LOAD],
  ["a call that only has state of its own", "unknown", P, "call void @aside()", LOAD],
  ["a release", "wrong", P, "%n = atomicrmw sub ptr %p, i32 1 release", LOAD],
  ["a call, for a copy", "wrong", P, USE, "%s = alloca i32 | call void @llvm.memcpy(ptr %s, ptr %p, i64 4, i1 0)"],
  ["a call, for an assumption", "wrong", P, USE, 'call void @llvm.assume(i1 1) ["dereferenceable"(ptr %p, i64 4)]'],
  ["a call, for a pure call", "unknown", P, `%a = call i32 @peek(ptr %p) | ${USE}`, "%b = call i32 @peek(ptr %p)"],
  ["the second of two calls", "wrong", P, `${USE} | %m = load i32, ptr %p | ${USE}`, LOAD],
  [
    "a call that is given a heap block",
    "wrong",
    P,
    "%b = call ptr @malloc(i64 4) | store i32 0, ptr %b | call void @use(ptr %b)",
    "%late = load i32, ptr %b",
  ],
  ["a call, if the source loads too", "tested", P, `${USE} | %m = load i32, ptr %p`, LOAD],
  ["a nofree nosync call", "tested", P, "call void @keep(ptr %p)", LOAD],
  ["a call with a nofree parameter", "tested", P, "call void @spare(ptr %p)", LOAD],
  ["a call that only reads", "tested", P, "call void @read(ptr %p)", LOAD],
  ["an acquire", "tested", P, "fence acquire", LOAD],
  ["a call in a nofree nosync function", "tested", `${P} nofree nosync`, USE, LOAD],
  ["a call that cannot reach the object", "tested", "i32 (ptr noalias %p)", "call void @run()", LOAD],
  ["a call, through a dereferenceable parameter", "tested", "i32 (ptr dereferenceable(4) %p)", USE, LOAD],
  ["a call, of a global", "tested", P, "call void @use(ptr @g)", "%late = load i32, ptr @g, align 4"],
])("a new access after %s is %s", (_, expected, signature, before, access) => {
  const body = (late) => `%v = load i32, ptr %p | ${before} | ${late} | ret i32 %v`;
  const result = testRefinement(...pair(signature, body(""), body(access), REST), { inputs: 100 });
  expect(result.verdict, formatVerdict(result)).toBe(expected);
});
