// A fixture holds modules with `; ---` between them. `; error: TEXT` marks a line that must get a
// problem whose message holds TEXT, and no other line may get one.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { parseModule, printModule, verifyModule } from "sandbox-ir";
import { describe, expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";

/** Completes each case under debug/, so that a reader looks at its debug info at all. */
const DEBUG_EPILOGUE = `
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0)
!7 = distinct !DIAssignID()
`;

function casesIn(path, epilogue = "") {
  return readFileSync(new URL(path, import.meta.url), "utf8")
    .split("; ---\n")
    .map((text, index) => ({ name: `${path} ${index + 1}`, text: text + epilogue }));
}

function casesUnder(folder, epilogue) {
  return readdirSync(new URL(folder, import.meta.url)).flatMap((file) => casesIn(`${folder}/${file}`, epilogue));
}

function expectMarked(text, diagnostics) {
  const marked = text.split("\n").flatMap((line, index) => {
    const [, message] = line.split("; error: ");
    return message === undefined ? [] : [[index + 1, expect.stringContaining(message)]];
  });
  expect(marked).not.toEqual([]);
  expect(diagnostics.map(({ location, message }) => [location?.line, message])).toEqual(marked);
}

const valid = casesIn("valid.ll");
const invalid = casesUnder("invalid");
const brokenDebugInfo = casesUnder("debug", DEBUG_EPILOGUE);

describe("the verifier", () => {
  test.each(valid)("accepts $name", ({ text }) => {
    expect(verifyModule(parseModule(text))).toEqual([]);
  });

  test.each(invalid)("rejects $name", ({ text }) => {
    expectMarked(text, verifyModule(parseModule(text)));
  });

  test.each(brokenDebugInfo)("has the reader drop the debug info of $name", ({ text }) => {
    const warnings = [];
    const module = parseModule(text, { onWarning: (warning) => warnings.push(warning) });
    expectMarked(text, warnings);
    expect(printModule(module)).not.toContain("llvm.dbg.cu");
  });
});

describeWithLLVM("llvm-as agrees", () => {
  const assemble = (input) => spawnSync(llvmTool("llvm-as"), ["-disable-output"], { input, encoding: "utf8" });

  test.each(valid)("on $name", ({ text }) => {
    expect(assemble(text)).toMatchObject({ status: 0, stderr: "" });
  });

  test.each(invalid)("on $name", ({ text }) => {
    expect(assemble(text).status).toBe(1);
  });

  test.each(brokenDebugInfo)("on $name", ({ text }) => {
    expect(assemble(text).stderr).toContain("ignoring invalid debug info");
  });
}, []);
