import { parseModule } from "sandbox-ir";
import { cfgToDot, defUseToDot } from "sandbox-ir/passes";
import { expect, test } from "vitest";

test("graphs keep the IR's text inside labels", () => {
  const fn = parseModule(
    `define i1 @"a\\22]; x"(i1 %"&lt;") {\nbr i1 %"&lt;", label %b, label %b\nb: ret i1 %"&lt;"\n}`,
  ).functions[0];
  const [cfg, defUse] = [cfgToDot(fn), defUseToDot(fn)];
  expect(cfg).toContain('b0 -> b1 [label="false"]');
  expect(defUse).toContain('v0 -> v2 [label="0"]');
  for (const dot of [cfg, defUse]) {
    expect(dot).toContain(String.raw`@\"a\\22]; x\"`);
    expect(dot).toContain("&amp;lt;");
    expect(dot.replace(/"(\\.|[^"\\])*"/g, "")).not.toMatch(/["@%]/);
  }
});
