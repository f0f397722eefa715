// What LLVM 23 adds, and what it means differently.

import { checkRefinement, formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { pair } from "./support.js";

const REST = `declare void @use(ptr)
declare void @spare(ptr nofree) nosync
declare dereferenceable(4) ptr @get()
`;
const LOAD = "%late = load i32, ptr %p, align 1 | ret void";
const DEEP =
  "%h = mul i64 %key, %key | %c = icmp eq i64 %h, 1524157875019052100 | br i1 %c, label %deep, label %out | out: ret void | deep:";
const adding = (before) => [`${before} | ret void`, `${before} | ${LOAD}`];
const dividing = (access) => [
  `${access} | %q = udiv i32 1, %x | ret void`,
  `%q = udiv i32 1, %x | ${access} | ret void`,
];
const assuming = (bundle) => ["ret void", `call void @llvm.assume(i1 true) [${bundle}] | ret void`];

test.each([
  [
    "a dereferenceable parameter after a call",
    "tested",
    "wrong",
    "void (ptr dereferenceable(4) %p)",
    adding("call void @use(ptr %p)"),
  ],
  [
    "the same in a region",
    "tested",
    "unknown",
    "void (ptr dereferenceable(4) %p, i64 %key)",
    adding(`call void @use(ptr %p) | ${DEEP} br label %next | next:`),
  ],
  [
    "a dereferenceable result after a call",
    "tested",
    "wrong",
    "void ()",
    adding("%p = call ptr @get() | call void @use(ptr %p)"),
  ],
  [
    "a nofree parameter after a call",
    "tested",
    "wrong",
    "void (ptr nofree %p)",
    adding("%v = load i32, ptr %p | call void @use(ptr %p)"),
  ],
  [
    "a nofree argument after its call",
    "tested",
    "wrong",
    "void (ptr %p)",
    adding("%v = load i32, ptr %p | call void @spare(ptr %p)"),
  ],
  [
    "a division before a volatile load",
    "tested",
    "wrong",
    "void (ptr %p, i32 noundef %x)",
    dividing("%v = load volatile i32, ptr %p"),
  ],
  [
    "a division before a volatile store",
    "wrong",
    "wrong",
    "void (ptr %p, i32 noundef %x)",
    dividing("store volatile i32 0, ptr %p"),
  ],
  [
    "a new assumption of separate storage",
    "unknown",
    "unknown",
    "void (ptr noundef %p, ptr noundef %q)",
    assuming('"separate_storage"(ptr %p, ptr %q)'),
  ],
  [
    "a new assumption of size",
    "wrong",
    "wrong",
    "void (ptr noundef %p)",
    assuming('"dereferenceable_or_null"(ptr %p, i64 4)'),
  ],
])("%s is %s in LLVM 22 and %s in 23", (_, in22, in23, signature, bodies) => {
  const functions = pair(signature, ...bodies, REST);
  const before = testRefinement(...functions, { inputs: 100 });
  expect(before.verdict, formatVerdict(before)).toBe(in22);
  functions[0].parent.setLLVMVersion(23);
  const after = testRefinement(...functions, { inputs: 100 });
  expect(after.verdict, formatVerdict(after)).toBe(in23);
});

const P = "void (ptr %p)";
const storing = (offset) => `%q = getelementptr i8, ptr %p, i64 ${offset} | store i8 1, ptr %q | ret void`;
const atomic = (operation, value) => `%old = atomicrmw ${operation} ptr %p, ${value} monotonic | ret void`;
const converting = (flags) => `%r = uitofp ${flags} i32 %x to half | ret half %r`;
const COPY = "%b = load b64, ptr %p | store b64 %b, ptr %p | ret void";
const TINY = "%r = fmul float %x, 1.0 | ret float %r";
const FLUSHING = "float (float %x) denormal_fpenv(preservesign)";

test.each([
  [
    "a store to the bytes that are dead on return, dropped",
    "tested",
    "void (ptr dead_on_return(4) %p)",
    storing(3),
    "ret void",
  ],
  ["a store past them, dropped", "wrong", "void (ptr dead_on_return(4) %p)", storing(4), "ret void"],
  [
    "their count, dropped",
    "unknown",
    ["void (ptr dead_on_return(4) %p)", "void (ptr dead_on_return %p)"],
    "ret void",
    "ret void",
  ],
  ["a copy of bytes", "unknown", P, COPY, "ret void"],
  ["noipa, dropped", "unknown", [`${P} noipa`, P], "ret void", "ret void"],
  ["new hints", "tested", [P, `${P} flatten nooutline`], "ret void", "ret void"],
  ["another denormal mode", "unknown", ["float (float %x)", FLUSHING], TINY, TINY],
  [
    "an atomic fmaximumnum",
    "tested",
    P,
    atomic("fmaximumnum", "float 1.0"),
    `%u = fadd float 1.0, 0.0 | ${atomic("fmaximumnum", "float %u")}`,
  ],
  [
    "an atomic made elementwise",
    "unknown",
    P,
    ...["fadd", "elementwise fadd"].map((each) => atomic(each, "<2 x float> splat (float 1.0)")),
  ],
  ["ninf on a conversion that overflows", "wrong", "half (i32 %x)", converting(""), converting("ninf")],
])("%s is %s", (_, expected, signature, source, target) => {
  const result = testRefinement(...pair(signature, source, target), { inputs: 100 });
  expect(result.verdict, formatVerdict(result)).toBe(expected);
});

test("a layout whose null is all ones is not modelled", async () => {
  const functions = pair(
    "i1 (ptr %p)",
    "%r = icmp eq ptr %p, null | ret i1 %r",
    "%n = ptrtoint ptr %p to i64 | %r = icmp eq i64 %n, 0 | ret i1 %r",
  );
  functions[0].parent.setLLVMVersion(23);
  functions[0].parent.setDataLayout("po:64:64");
  expect(await checkRefinement(...functions)).toMatchObject({
    verdict: "unknown",
    reason: expect.stringContaining("null pointer"),
  });
});

test("a proof sees the flags of a conversion", async () => {
  const result = await proveRefinement(...pair("half (i32 %x)", converting(""), converting("ninf")));
  expect(result.verdict, formatVerdict(result)).toBe("wrong");
}, 60_000);

test.each([FLUSHING, 'float (float %x) "denormal-fp-math"="preserve-sign,preserve-sign"'])(
  "in %s, both sides must do the same with a subnormal",
  (signature) => {
    const least = "0x36A0000000000000";
    const verdict = (source, target) => testRefinement(...pair(signature, source, target), { inputs: 200 }).verdict;
    expect(verdict(`%r = fadd float ${least}, 0.0 | ret float %r`, `ret float ${least}`)).toBe("unknown");
    expect(verdict(`ret float ${least}`, `%r = fadd float ${least}, 0.0 | ret float %r`)).toBe("unknown");
    expect(verdict("%r = fadd float 1.0, 2.0 | ret float %r", "ret float 3.0")).toBe("tested");
    expect(verdict(TINY, `%a = fneg float %x | %b = fneg float %a | ${TINY.replace("%x", "%b")}`)).toBe("tested");
  },
);

test("nothing may be learnt from the body of a noipa callee", () => {
  const rest = "define i32 @one() noipa {\n  ret i32 1\n}";
  const result = testRefinement(...pair("i32 ()", "%r = call i32 @one() | ret i32 %r", "ret i32 1", rest));
  expect(result).toMatchObject({ verdict: "unknown", reason: expect.stringContaining("noipa") });
});
