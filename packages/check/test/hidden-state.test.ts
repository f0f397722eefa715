// Wrong rewrites that show only in a state which the plainest inputs do not have.

import { testRefinement } from "sandbox-ir/check";
import { describe, expect, test } from "vitest";
import { pair } from "./support.js";

const verdictsOf = (functions) => [1, 2].map((seed) => testRefinement(...functions, { seed, inputs: 100 }).verdict);

describe("trying all arguments is not exhaustive if something else may write", () => {
  const rest = "@g = global i32 0\ndeclare void @f() nounwind willreturn\ndeclare void @h(ptr) nounwind willreturn";

  test.each([
    ["a callee, to a global", "store i32 1, ptr @g|call void @f()|%v = load i32, ptr @g", "wrong"],
    ["a callee, to a slot", "%p = alloca i32|store i32 1, ptr %p|call void @h(ptr %p)|%v = load i32, ptr %p", "wrong"],
    ["a device", "store i32 1, ptr @g|%v = load volatile i32, ptr @g", "wrong"],
    ["another thread", "store i32 1, ptr @g|fence seq_cst|%v = load i32, ptr @g", "unknown"],
  ])("%s", (_, body, verdict) => {
    expect(testRefinement(...pair("i32 ()", `${body}|ret i32 %v`, `${body}|ret i32 1`, rest)).verdict).toBe(verdict);
  });
});

test("a store is made to meet a load of a distant field", () => {
  const [store, load] = ["store i32 1, ptr %q", "%v = load i32, ptr %field"];
  const body = (...accesses) => `%field = getelementptr i8, ptr %p, i64 4000|${accesses.join("|")}|ret i32 %v`;
  const functions = pair("i32 (ptr %p, ptr %q)", body(store, load), body(load, store));
  expect(verdictsOf(functions)).toEqual(["wrong", "wrong"]);
});

describe.each([
  ["is returned", "define ptr @get() {\nret ptr @g\n}", "wrong"],
  ["is in an initializer", "@holder = global ptr getelementptr (i8, ptr @g, i64 4)", "wrong"],
  ["is never handed out", "", "tested"],
])("an internal variable whose address %s", (_, more, verdict) => {
  const rest = `@g = internal global i32 0\ndeclare void @leaf() nocallback\n${more}`;

  test.each(["store i32 1, ptr %q", "call void @leaf()"])(`makes moving its load across '%s' ${verdict}`, (write) => {
    const load = "%v = load i32, ptr @g";
    const functions = pair("i32 (ptr %q)", `${write}|${load}|ret i32 %v`, `${load}|${write}|ret i32 %v`, rest);
    expect(testRefinement(...functions, { inputs: 100 }).verdict).toBe(verdict);
  });
});

describe("a region that no input reaches", () => {
  const rest = `@g = internal global i32 0
    declare void @unknown()
    declare void @keep(ptr)
    define void @sets() nocallback {\nstore i32 9, ptr @g\nret void\n}`;
  const far = (parameters, before, bodies, after = "ret i32 %v") => {
    const whole = (body) => `entry:|${before}|br label %gate
      gate:|%k2 = mul i64 %k, %k|%high = lshr i64 %k2, 29|%mixed = xor i64 %k2, %high|%k4 = mul i64 %mixed, %mixed
      %hash = lshr i64 %k4, 13|%hit = icmp eq i64 %hash, 1234567890123|br i1 %hit, label %deep, label %out
      deep:|${body}|br label %after|after:|${after}|out:|ret i32 0`;
    return pair(`i32 (i64 %k, ${parameters})`, ...bodies.map(whole), rest);
  };
  const joined = (pointer) =>
    `br i1 %c, label %a, label %join|a:|br label %join|join:|%q = phi ptr [ ${pointer}, %a ], [ %o, %entry ]`;
  const swapped = (pointer) => [
    `store i32 1, ptr %q|%v = load i32, ptr ${pointer}`,
    `%v = load i32, ptr ${pointer}|store i32 1, ptr %q`,
  ];
  const forwarded = (pointer, callee) =>
    [`load i32, ptr ${pointer}`, "add i32 1, 0"].map(
      (v) => `store i32 1, ptr ${pointer}|call void ${callee}()|%v = ${v}`,
    );
  const summing = (term) => `br label %loop|loop:|%i = phi i32 [ 0, %deep ], [ %next, %loop ]
    %sum = phi i32 [ 0, %deep ], [ %v, %loop ]|%byte = trunc i32 %i to i8|%low = zext i8 %byte to i32
    %v = add i32 %sum, ${term}|%next = add i32 %i, 1|%again = icmp ult i32 %next, %n
    br i1 %again, label %loop, label %done|done:`;

  test.each([
    ["two pointers may be equal", "ptr %p, ptr %q", "", swapped("%p")],
    ["a phi may be a noalias argument", "ptr noalias %p, ptr %o, i1 %c", joined("%p"), swapped("%p")],
    ["a phi may be a byval argument", "ptr byval(i32) %p, ptr %o, i1 %c", joined("%p"), swapped("%p")],
    ["a phi may be a slot", "ptr %o, i1 %c", `%p = alloca i32|store i32 7, ptr %p|${joined("%p")}`, swapped("%p")],
    ["a phi may be an internal variable", "ptr %o, i1 %c", joined("@g"), swapped("@g")],
    ["a noalias argument may have escaped", "ptr noalias %p", "call void @keep(ptr %p)", forwarded("%p", "@unknown")],
    ["a nocallback body may write an internal variable", "i1 %c", "", forwarded("@g", "@sets")],
    ["a live value may be poison", "i32 %x", "", ["%v = freeze i32 %x", "%v = add i32 %x, 0"]],
    ["memory may be poison", "ptr %p", "", ["%v = load i32, ptr %p", "%v = load i32, ptr %p, !noundef !{}"]],
    ["a counter may pass a byte's limit", "i32 %n", "", [summing("%i"), summing("%low")]],
    [
      "dead_on_return memory may still be read",
      "ptr dead_on_return %p",
      "",
      ["store i32 5, ptr %p", ""],
      "%v = load i32, ptr %p|ret i32 %v",
    ],
  ])("differs, since %s", (_, ...parts) => {
    expect(verdictsOf(far(...parts))).toEqual(["unknown", "unknown"]);
  });

  test("may rely on noalias if nothing else leads to the argument", () => {
    expect(verdictsOf(far("ptr noalias %p, ptr %q", "", swapped("%p")))).toEqual(["tested", "tested"]);
  });
});
