import { formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { describe, expect, test } from "vitest";
import { ATTRIBUTE_KINDS } from "../../ir/src/attributes/attribute.js";
import { FIXED_KINDS, NEW_FIXED_KINDS } from "../../ir/src/metadata/fixed-kinds.js";
import { ATTRIBUTES, METADATA } from "../src/interpreter/marker-table.js";
import { pair } from "./support.js";

test("the tables list every attribute and metadata kind that the parser knows", () => {
  expect([...ATTRIBUTE_KINDS.keys()].filter((kind) => !ATTRIBUTES.has(kind))).toEqual([]);
  expect([...ATTRIBUTES.keys()].filter((name) => !name.startsWith('"') && !ATTRIBUTE_KINDS.has(name))).toEqual([]);
  expect([...FIXED_KINDS.split(/\s+/), ...NEW_FIXED_KINDS].filter((kind) => !METADATA.has(kind))).toEqual([]);
});

const REST = `declare void @use(ptr)
declare void @leaf(ptr) nofree nounwind
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
`;
const P = "i32 (ptr %p, ptr %q)";
const load = (more = "") => `%v = load i32, ptr %p${more} | ret i32 %v`;
const both = (first, second) => `store i32 1, ptr %q${first} | ${load(second)}`;
const call = (head = "", tail = "") => `${head} void @use(ptr %p) ${tail} | ret i32 0`;

// The name, the verdicts of testing and of the solver, a part of the reason, and the pair.
const HEADS = [
  ["a hint comes", "tested", "proved", "", P, `${P} cold noinline`],
  ["a promise goes", "tested", "proved", "", "i32 (ptr writable dereferenceable(4) %p, ptr %q)", P],
  [
    "a promise comes",
    "unknown",
    "unknown",
    "only the target has dead_on_return",
    P,
    P.replace("%q", "dead_on_return %q"),
  ],
  ["noalias comes", "unknown", "proved", "only the target has noalias", P, P.replace("%q", "noalias %q")],
  ["a restriction comes", "tested", "proved", "", `${P} ssp`, `${P} sspreq noimplicitfloat`],
  ["a restriction goes", "unknown", "unknown", "only the source has sspreq", `${P} sspreq`, `${P} ssp`],
  ["an unlisted attribute comes", "unknown", "unknown", '"new"', P, `${P} "new"`],
  ["an unlisted attribute goes", "unknown", "unknown", '"new"', `${P} "new"`, P],
  [
    "the target features change",
    "unknown",
    "unknown",
    "+sse",
    `${P} "target-features"="+sse"`,
    `${P} "target-features"="+avx"`,
  ],
  ["the calling convention changes", "unknown", "unknown", "convention", P, `fastcc ${P}`],
  ["inreg comes", "unknown", "unknown", "inreg on parameter 2", P, P.replace("%q", "inreg %q")],
  [
    "an unsupported attribute stays",
    "unknown",
    "unknown",
    "presplitcoroutine",
    `${P} presplitcoroutine`,
    `${P} presplitcoroutine`,
  ],
  [
    "attributes are inferred",
    "tested",
    "proved",
    "",
    P,
    "i32 (ptr readonly captures(none) %p, ptr readnone captures(none) %q) mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)",
  ],
].map(([name, tested, proved, reason, ...heads]) => [name, tested, proved, reason, heads, load(), load()]);

const BODIES = [
  ["unlisted metadata comes", "unknown", "unknown", "adds !new", P, load(), load(", !new !{}")],
  ["unlisted metadata goes", "tested", "proved", "", P, load(", !new !{}"), load()],
  ["a hint comes on a load", "tested", "proved", "", P, load(), load(", !nontemporal !{i32 1}")],
  ["!invariant.load comes", "unknown", "unknown", "!invariant.load", P, load(), load(", !invariant.load !{}")],
  ["!tbaa goes", "tested", "proved", "", P, load(", !tbaa !3"), load()],
  ["!tbaa comes", "unknown", "unknown", '!tbaa type "int"', P, load(), load(", !tbaa !3")],
  [
    "a load passes a store of another type",
    "tested",
    null,
    "",
    P,
    both(", !tbaa !4", ", !tbaa !3"),
    "%v = load i32, ptr %p | store i32 1, ptr %q | ret i32 %v",
  ],
  [
    "a !tbaa tag spreads",
    "unknown",
    null,
    "!tbaa tags keep apart",
    P,
    `%t = alloca i32 | store i32 0, ptr %t, !tbaa !4 | ${both("", ", !tbaa !3")}`,
    both(", !tbaa !4", ", !tbaa !3"),
  ],
  [
    "alias scopes come",
    "unknown",
    "unknown",
    "alias scopes",
    P,
    both("", ""),
    both(", !alias.scope !7", ", !noalias !7"),
  ],
  ["a call gains a promise", "unknown", null, "adds memory(read)", P, call("call"), call("call", "memory(read)")],
  ["a call loses a promise", "tested", null, "", P, call("call", "nofree"), call("call")],
  ["a call changes its convention", "unknown", null, "another way", P, call("call"), call("call fastcc")],
  ["a call loses notail", "unknown", null, "drops notail", P, call("notail call"), call("call")],
  ["a call loses its bundle", "unknown", null, "bundle", P, call("call", '[ "x"(i32 1) ]'), call("call")],
  ["a call becomes a tail call", "tested", null, "", P, call("call"), call("tail call")],
  ["nofree is inferred wrongly", "unknown", null, "nofree", [P, `${P} nofree`], call("call"), call("call")],
  ["nofree is inferred", "tested", null, "", [P, `${P} nofree`], ...Array(2).fill(call("call").replace("use", "leaf"))],
  ["nounwind is inferred wrongly", "wrong", null, "undefined", [P, `${P} nounwind`], call("call"), call("call")],
  ["willreturn is inferred wrongly", "wrong", null, "undefined", [P, `${P} willreturn`], call("call"), call("call")],
  [
    "memory is inferred wrongly",
    "unknown",
    null,
    "rule that out",
    [P, `${P} memory(argmem: readwrite)`],
    call("call"),
    call("call"),
  ],
  [
    "captures is inferred wrongly",
    "unknown",
    null,
    "captures(none)",
    [P, P.replace("%p", "captures(none) %p")],
    ...Array(2).fill("store ptr %p, ptr %q | ret i32 0"),
  ],
  [
    "reassoc comes",
    "unknown",
    "unknown",
    "only the target has reassoc",
    "float (float %x, float %y)",
    ...["", "reassoc"].map((flag) => `%r = fadd ${flag} float %x, %y | ret float %r`),
  ],
  [
    "reassoc spreads",
    "unknown",
    "unknown",
    "reassoc on an fmul",
    "float (float %x, float %y)",
    ...["", "reassoc"].map((flag) => `%m = fmul ${flag} float %x, %y | %r = fadd reassoc float %m, %y | ret float %r`),
  ],
];

describe.each([...HEADS, ...BODIES])("%s", (_, byTesting, byProof, reason, signature, source, target) => {
  const functions = () => pair(signature, source, target, REST);
  test(`is ${byTesting} by testing`, () => {
    const result = testRefinement(...functions(), { inputs: 300 });
    expect(result.verdict, formatVerdict(result)).toBe(byTesting);
    expect(result.reason ?? "").toContain(reason);
  });
  if (byProof === null) return;
  test(`is ${byProof} by proof`, async () => {
    const result = await proveRefinement(...functions(), { timeout: 60_000 });
    expect(result.verdict, formatVerdict(result)).toBe(byProof);
  }, 90_000);
});
