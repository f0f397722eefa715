import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const command = await buildCommand();
const cwd = scratchFolder();
const sandboxIR = (args, options = {}) => command(args, { cwd, ...options });
const write = (name, contents) => writeFileSync(join(cwd, name), contents);
const read = (name) => readFileSync(join(cwd, name), "latin1");

const GOOD = "define i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n";
write("good.ll", GOOD);
write("typo.ll", "define i32 @f(i32 %x) {\n  ret i32 %y\n}\n");
write("invalid.ll", "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n");

describe("opt", () => {
  test("reads a file or standard input and prints the module", () => {
    const printed = (name) => `; ModuleID = '${name}'\nsource_filename = "${name}"\n\n${GOOD}`;
    expect(sandboxIR(["opt", "-S", "good.ll"])).toEqual({ status: 0, stdout: printed("good.ll"), stderr: "" });
    expect(sandboxIR(["opt"], { input: GOOD }).stdout).toBe(printed("<stdin>"));
    expect(sandboxIR(["opt", "-", "-o", "-"], { input: GOOD }).stdout).toBe(printed("<stdin>"));
  });

  test.each([["-passes=dce"], ["--passes=dce"], ["-passes", "dce"], ["-p=dce"]])("takes %s", (...flags) => {
    expect(sandboxIR(["opt", ...flags, "good.ll"]).stdout).toContain("{\n  ret i32 %x\n}");
  });

  test("a file's name may look like a flag", () => {
    sandboxIR(["opt", "good.ll", "-o", "-odd"]);
    expect(sandboxIR(["opt", "--", "-odd"]).stdout).toContain(GOOD);
  });

  test("-o replaces its file, even the input, but only on success", () => {
    mkdirSync(join(cwd, "out"));
    write("out/f.ll", GOOD);
    for (const args of [["typo.ll"], ["invalid.ll"], ["good.ll", "-passes=nothing"], ["good.ll", "-disable-output"]])
      expect([sandboxIR(["opt", ...args, "-o=out/f.ll"]).stdout, read("out/f.ll")]).toEqual(["", GOOD]);
    expect(sandboxIR(["opt", "-passes=dce", "out/f.ll", "-o", "out/f.ll"]).status).toBe(0);
    expect(read("out/f.ll")).toContain("{\n  ret i32 %x\n}");
    expect(readdirSync(join(cwd, "out"))).toEqual(["f.ll"]);
  });

  test("-disable-verify lets invalid IR through", () => {
    expect(sandboxIR(["opt", "-disable-verify", "invalid.ll"]).stdout).toContain("%a = add i32 %b, 1");
  });

  test("a closed pipe is no error", async () => {
    write("long.ll", `@s = constant [4000000 x i8] c"${"a".repeat(4_000_000)}"`);
    const child = spawn(process.execPath, [command.path, "opt", "long.ll"], { cwd });
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect([stderr.join(""), status]).toEqual(["", 0]);
  });

  test("the size limit holds for files and pipes, and a flag moves it", () => {
    write("huge.ll", "");
    truncateSync(join(cwd, "huge.ll"), 129 << 20);
    expect(sandboxIR(["opt", "huge.ll"]).stderr).toMatch(
      /huge\.ll is larger than the limit of 128 MB.*-max-input-size/,
    );
    const input = GOOD.padEnd(1 << 20);
    expect(sandboxIR(["opt", "-max-input-size=1"], { input }).status).toBe(0);
    expect(sandboxIR(["opt", "-max-input-size=1"], { input: `${input} ` }).stderr).toContain("limit of 1 MB");
  });

  test("bitcode without LLVM says what to install", () => {
    const { status, stderr } = sandboxIR(["opt", "good.ll", "-o", "x.bc"], { env: { PATH: "" } });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/there is no llvm-as on the PATH\. Install LLVM 22/)]);
  });
});

test.each([
  [1, "opt typo.ll", /^typo\.ll:2:11: error: .*%y.*\n {2}ret i32 %y\n {10}\^\n$/],
  [1, "opt invalid.ll", /^invalid\.ll:2:\d+: error: .*dominate/],
  [1, "opt absent.ll", /^sandbox-ir: error: cannot read absent\.ll: no such file or directory\n$/],
  [1, "opt .", /cannot read \.: it is a folder/],
  [1, "opt good.ll -o no/where.ll", /cannot write no\/where\.ll: no such file or directory/],
  [2, "opt -pases=dce good.ll", /unknown option '-pases.*\n.*Did you mean -passes\?/],
  [2, "opt -passes=instcombin good.ll", /instcombine/],
  [2, "opt -passes=tr-save good.ll", /tr-save/],
  [2, "opt -max-input-size=lots good.ll", /number of megabytes/],
  [2, "opt good.ll typo.ll", /too many arguments/],
  [2, "opt -o", /argument missing/],
  [2, "veriffy", /Did you mean verify\?/],
  [2, "", /Usage: sandbox-ir/],
])("status %i for `%s`", (status, line, message) => {
  const result = sandboxIR(line.split(" ").filter(Boolean));
  expect(result).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test("verify is silent about good files and goes on after bad ones", () => {
  expect(sandboxIR(["verify", "good.ll", "-"], { input: GOOD })).toEqual({ status: 0, stdout: "", stderr: "" });
  const { status, stderr } = sandboxIR(["verify", "typo.ll", "absent.ll", "invalid.ll", "good.ll"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^typo\.ll:2:11: error.*cannot read absent\.ll.*\ninvalid\.ll:2:\d+: error/s);
});

test("help lists the commands, and docs/command.md has every flag of opt", () => {
  expect(sandboxIR(["-help"]).stdout).toMatch(/^ {2}opt .*^ {2}verify /ms);
  const flags = sandboxIR(["opt", "-help"]).stdout.match(/(?<=^ {2}(-\w, )?)-[\w-]{2,}/gm);
  expect(flags).toContain("-passes");
  const manual = readFileSync(new URL("../../../docs/command.md", import.meta.url), "utf8");
  expect(flags.filter((flag) => !manual.includes(`\`${flag}`))).toEqual([]);
});

describeWithLLVM("opt with LLVM", () => {
  test("bitcode is written by the file's name, and read by its contents", () => {
    expect(sandboxIR(["opt", "good.ll", "-o", "good.bc"]).status).toBe(0);
    expect(read("good.bc")).toMatch(/^BC\xc0\xde/);
    expect(sandboxIR(["opt"], { input: readFileSync(join(cwd, "good.bc")) }).stdout).toContain(GOOD);
  });

  test("-via-llvm upgrades old text, and LLVM's errors name the file", () => {
    const input =
      "declare i32 @llvm.ctlz.i32(i32)\ndefine i32 @f() {\n %n = call i32 @llvm.ctlz.i32(i32 1)\n ret i32 %n\n}";
    expect(sandboxIR(["opt", "-via-llvm"], { input }).stdout).toContain("@llvm.ctlz.i32(i32 1, i1 false)");
    expect(sandboxIR(["verify", "-via-llvm", "typo.ll"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("typo.ll:2:11: error: use of undefined value"),
    });
  });
});
