import { parseModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";

/** The caller's attributes after inlining, or null if the call stays. */
function inlined(ofCaller, ofCallee) {
  const module = parseModule(`define void @callee() ${ofCallee} { ret void }
    define void @caller() ${ofCaller} { call void @callee() ret void }`);
  runPipeline(module, "inline", { verifyEach: true });
  return module.getFunction("callee").hasUses ? null : String(module.getFunction("caller").attributes.fn);
}

test.each([
  ..."address thread type memory hwaddress memtag numerical_stability realtime realtime_blocking alloc_token"
    .split(" ")
    .map((name) => `sanitize_${name}`),
  ..."safestack shadowcallstack noprofile skipprofile strictfp noredzone alignstack(32) ssp".split(" "),
  '"use-sample-profile"',
  '"denormal-fp-math"="preserve-sign"',
  '"sign-return-address"="all"',
  '"probe-stack"="inline-asm"',
  '"stack-probe-size"="1024"',
  '"aarch64_pstate_sm_enabled"',
  '"unheard-of"="1"',
])("%s must be on both sides or on neither", (attribute) => {
  expect([inlined(attribute, ""), inlined("", attribute), inlined(attribute, attribute)]).toEqual([
    null,
    null,
    attribute,
  ]);
});

test.each(['"aarch64_new_za"', '"aarch64_new_zt0"', '"loader-replaceable"', '"instrument-function-entry"="mcount"'])(
  "%s needs a call even if both sides have it",
  (attribute) => expect(inlined(attribute, attribute)).toBe(null),
);

test.each([
  ["mustprogress", "", ""],
  ['"no-nans-fp-math"="true"', '"no-nans-fp-math"="false"', ""],
  ['"no-infs-fp-math"="true"', '"no-infs-fp-math"="true"', '"no-infs-fp-math"="true"'],
  ["", '"no-signed-zeros-fp-math"="true"', ""],
  ["", "noimplicitfloat null_pointer_is_valid", "noimplicitfloat null_pointer_is_valid"],
  ['"no-jump-tables"="false"', '"no-jump-tables"="true"', '"no-jump-tables"="true"'],
  ["speculative_load_hardening", "", "speculative_load_hardening"],
  ["ssp", "sspreq", "sspreq"],
  ["sspstrong", "ssp", "sspstrong"],
  ['"min-legal-vector-width"="128"', '"min-legal-vector-width"="512"', null],
  ["cold", "nounwind inlinehint uwtable", "cold"],
])("a caller with [%s] and a callee with [%s] give [%s]", (ofCaller, ofCallee, merged) => {
  expect(inlined(ofCaller, ofCallee)).toBe(merged);
});
