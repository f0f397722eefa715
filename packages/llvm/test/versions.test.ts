// No LLVM 23 or 24 is needed: stand-ins tell a version, keep their input, and print what a test has prepared.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ParseError, parseModule, printModule } from "sandbox-ir";
import { findTool, llcSize, runLLVMPasses, runOpt } from "sandbox-ir/llvm";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const scratch = scratchFolder();
const { PATH } = process.env;
afterEach(() => vi.unstubAllEnvs());

function standIns(versions, action = "") {
  const folder = mkdtempSync(join(scratch, "bin"));
  for (const [name, version] of Object.entries(versions)) {
    const script = `#!/bin/sh
      PATH='${PATH}'
      if [ "$1" = --version ]; then echo "LLVM version ${version}.1.0"; exit; fi
      cat > '${folder}/input'
      ${action || `cat '${folder}/output'`}`;
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  }
  vi.stubEnv("PATH", folder);
  vi.stubEnv("LLVM_BINDIR", "");
  return {
    folder,
    prints: (text) => writeFileSync(join(folder, "output"), text),
    input: () => readFileSync(join(folder, "input"), "utf8"),
  };
}

const returning = (constant) => `define float @f() {\n  ret float ${constant}\n}\n`;
const TENTH = { 22: "0x3FB99999A0000000", 23: "1.000000e-01" };

test("a version that we know is preferred to a newer one, and else the nearest", () => {
  standIns({ "opt-24": 24, "opt-23": 23, "opt-22": 22 });
  expect(findTool("opt").version).toBe(23);
  const { folder } = standIns({ opt: 22 });
  vi.stubEnv("PATH", [standIns({ "opt-24": 24 }).folder, folder].join(delimiter));
  expect(findTool("opt").version).toBe(22);
  standIns({ "opt-25": 25, "opt-24": 24, "opt-14": 14 });
  expect(findTool("opt").version).toBe(24);
});

test.each([
  [22, 22],
  [23, 23],
  [24, 23],
])("a program of LLVM %i gets and gives the text of %i, whatever the module's version", (version, dialect) => {
  const opt = standIns({ opt: version });
  opt.prints(returning("0.0"));
  for (const own of [22, 23]) {
    const result = runOpt(parseModule(returning(TENTH[own])), []);
    expect(opt.input()).toContain(`ret float ${TENTH[dialect]}`);
    expect(result.llvmVersion).toBe(dialect);
  }
});

test("what LLVM 22 cannot express is refused before it runs", () => {
  standIns({ opt: 22 }, "exit 1");
  expect(() => runOpt(parseModule("declare void @f(b8)"), [])).toThrow(
    expect.objectContaining({ name: "VersionError" }),
  );
});

test("llvm(…) under LLVM 23 leaves a module of 22 in its version, or alone", () => {
  const opt = standIns({ opt: 23 });
  const module = parseModule(returning("0.0"));
  opt.prints(returning(TENTH[23]));
  runLLVMPasses(module, "instcombine");
  expect([module.llvmVersion, printModule(module).trim()]).toEqual([22, returning(TENTH[22]).trim()]);
  opt.prints("define float @f() {\n  %b = bitcast b32 0 to float\n  ret float %b\n}");
  expect(() => runLLVMPasses(module, "instcombine")).toThrow(expect.objectContaining({ name: "Refusal" }));
  expect(printModule(module).trim()).toBe(returning(TENTH[22]).trim());
});

const CAVEAT = /is from LLVM 24, and sandbox-ir knows only LLVM 22 and 23/;

test.each([
  ["rejected", "echo 'error: no' >&2; exit 1"],
  ["crashed", "kill -ABRT $$"],
  ["timeout", "exec sleep 10"],
])("a %s error says so if the program is newer than we know", async (kind, action) => {
  const module = parseModule(returning("0.0"));
  const options = kind === "timeout" ? { timeout: 100 } : {};
  standIns({ opt: 24, llc: 24 }, action);
  const error = expect.objectContaining({ kind, message: expect.stringMatching(CAVEAT) });
  expect(() => runOpt(module, [], options)).toThrow(error);
  const cost = llcSize(options);
  await expect(cost.priceAsync([cost.sample(module.functions[0])])).rejects.toEqual(error);
  standIns({ opt: 23 }, action);
  expect(() => runOpt(module, [], options)).toThrow(
    expect.objectContaining({ kind, message: expect.not.stringContaining("knows only") }),
  );
});

test("so does output that we cannot read", () => {
  standIns({ opt: 24 }).prints("define void @f() {\n  teleport\n}");
  expect(() => runOpt("", [])).toThrow(ParseError);
  expect(() => runOpt("", [])).toThrow(CAVEAT);
});

describeWithLLVM("a function of LLVM 23", () => {
  test("keeps the attributes that LLVM 22 is not shown", () => {
    const module = parseModule(`declare void @use(ptr)
      define void @f(ptr dead_on_return(4) dereferenceable(8) %p) flatten {
        call void @use(ptr %p)
        ret void
      }`);
    const before = printModule(module);
    expect(runLLVMPasses(module, "dce")).toEqual([]);
    expect(printModule(module)).toBe(before);
  });
});
