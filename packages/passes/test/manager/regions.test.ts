import { parseModule } from "sandbox-ir";
import { Region, runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";

const MARKED = `
define i8 @f(i8 %a) {
  %x = add i8 %a, 1, !sandboxvec !0, !sandboxaux !{i32 1}
  %y = add i8 %x, 1, !sandboxvec !0, !sandboxaux !{i32 0}
  %z = sdiv i8 %a, %a
  br label %b
b:
  ret i8 %y, !sandboxvec !1
}
!0 = distinct !{!"sandboxregion"}
!1 = distinct !{!"sandboxregion"}`;

const names = (instructions) => [...instructions].map((inst) => inst.name).join("");

describe("regions", () => {
  test("members, the auxiliary list and costs follow edits, reverts and redos", () => {
    const fn = parseModule(MARKED).getFunction("f");
    const [x, z] = [fn.getValue("x"), fn.getValue("z")];
    const region = new Region(fn, [x]);
    const state = () => [names(region), names(region.aux), region.costBefore, region.costAfter];
    fn.context.save();
    const copy = x.clone();
    copy.insertBefore(x);
    copy.setName("c");
    z.eraseFromParent();
    region.setAux([fn.getValue("y"), copy]);
    expect(state()).toEqual(["xcy", "yc", 18, 3]);
    const edits = fn.context.stash();
    expect(state()).toEqual(["x", "", 1, 1]);
    fn.context.apply(edits);
    expect(state()).toEqual(["xcy", "yc", 18, 3]);
    region.close();
    x.clone().insertBefore(x);
    expect(region.instructions).toHaveLength(3);
  });

  test("are read from metadata", () => {
    const regions = Array.from(Region.fromMetadata(parseModule(MARKED).getFunction("f")), (r) => [
      names(r),
      names(r.aux),
    ]);
    expect(regions).toEqual([
      ["xy", "yx"],
      ["", ""],
    ]);
    const twice = parseModule(MARKED.replace("i32 1", "i32 0"));
    expect(() => runPipeline(twice, "regions-from-metadata<null>")).toThrow("used twice");
  });

  test.each([
    ["regions-from-metadata<print-instruction-count>", /^InstructionCount: 2\nInstructionCount: 1\n$/],
    ["regions-from-metadata<print-region>", /%x = .*\n%y = .*\nAux:\n%y = .*\n%x = /],
    ["regions-from-bbs<null>,regions-from-metadata<print-instruction-count>", /: 4\n.*: 1\n$/],
    ["regions-from-bbs<tr-save,dce,tr-accept-or-revert,print-instruction-count>", /: 3\n/],
    ["regions-from-bbs<tr-save,dce,tr-accept-or-revert(threshold=99),print-instruction-count>", /: 4\n/],
  ])("%s", (pipeline, output) => {
    let printed = "";
    runPipeline(parseModule(MARKED), pipeline, { print: (text) => (printed += text) });
    expect(printed).toMatch(output);
  });
});
