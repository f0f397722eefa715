// No call loses a file, leaves one behind, or sends the terminal a control character.

import { spawnSync } from "node:child_process";
import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const command = await buildCommand();
const cwd = scratchFolder();
const write = (name, contents) => writeFileSync(join(cwd, name), contents);
const read = (name) => readFileSync(join(cwd, name), "utf8");

function open(name, flags) {
  const descriptor = openSync(join(cwd, name), flags);
  onTestFinished(() => closeSync(descriptor));
  return descriptor;
}

const MAIN = "define i32 @main() {\n  ret i32 0\n}\n";
const MODEL = {
  version: 1,
  name: "mine",
  scalarBits: 32,
  vectorBits: 64,
  sizeWeight: 0,
  scalar: { default: 1, call: 10 },
  vector: { extractelement: 1, insertelement: 1, shufflevector: 1 },
};
const FILES = {
  input: MAIN,
  "other.ll": MAIN,
  "pass.js": 'export default { name: "p", runOnFunction() {} };',
  "MODEL.JSON": JSON.stringify(MODEL),
};
for (const [name, contents] of Object.entries(FILES)) write(name, contents);
symlinkSync("input", join(cwd, "soft"));
symlinkSync("new", join(cwd, "dangling"));
linkSync(join(cwd, "input"), join(cwd, "hard"));

describe("outputs", () => {
  test.each([
    ["input -trace=input", "the input"],
    ["input -dot-cfg=./soft", "the input"],
    ["input -dot-def-use=hard", "the input"],
    ["input -o new -trace=dangling", "the resulting module"],
    ["input -trace=new -dot-cfg=./new", "the output of -trace"],
    ["input -load-pass-plugin=pass.js -o pass.js", "a plug-in"],
    ["input -cost-model=MODEL.JSON -trace=MODEL.JSON", "the cost model"],
    ["-trace other.ll", "a module"],
  ])("opt %s refuses to overwrite %s", (line, victim) => {
    const before = readdirSync(cwd);
    const result = command(["opt", ...line.split(" ")], { cwd });
    expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(`would overwrite ${victim}\n`) });
    expect(Object.keys(FILES).map(read)).toEqual(Object.values(FILES));
    expect(readdirSync(cwd)).toEqual(before);
  });

  test("a file on standard input is an input too", () => {
    const options = { cwd, input: undefined, stdio: [open("input", "r"), "pipe", "pipe"] };
    expect(command(["opt", "-trace=input"], options).stderr).toContain("would overwrite the input");
  });

  test("/dev/stderr adds to the file behind it", () => {
    write("log", "earlier\n");
    command(["opt", "input", "-dot-cfg=/dev/stderr", "-o=/dev/fd/2"], {
      cwd,
      stdio: ["pipe", "pipe", open("log", "a")],
    });
    expect(read("log")).toMatch(/^earlier\ndigraph.*define i32 @main/s);
  });

  test("a cost model's file may be named in capitals", () => {
    expect(command(["opt", "input", "-cost-model=MODEL.JSON"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("a signal while a temporary file exists", () => {
  /** Runs Node in a new folder, which is also its temporary one. It signals itself once it has written a file. */
  function interrupted(name, signal, ...args) {
    const folder = join(cwd, name);
    mkdirSync(folder);
    write(
      "interrupt.cjs",
      `const fs = require("node:fs");
       const { writeFileSync } = fs;
       fs.writeFileSync = (...args) => {
         writeFileSync(...args);
         process.kill(process.pid, "${signal}");
         // The library learns of the signal from another thread.
         if (process.listenerCount("${signal}") === 0) for (const end = Date.now() + 60_000; Date.now() < end; );
       };`,
    );
    const env = { ...process.env, TMPDIR: folder };
    const result = spawnSync(process.execPath, ["--require", "../interrupt.cjs", ...args], { cwd: folder, env });
    return { signal: result.signal, stderr: String(result.stderr), files: readdirSync(folder) };
  }

  function interruptedCall(name, call) {
    const library = (file) => `require(${JSON.stringify(join(command.path, "..", file))})`;
    const program = `const module = ${library("index.js")}.parseModule(${JSON.stringify(MAIN)}); ${library("llvm.js")}.${call}`;
    return interrupted(name, "SIGINT", "-e", `{ ${program} }`);
  }

  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s ends the command once the output is whole", (signal) => {
    const result = interrupted(signal, signal, command.path, "opt", "../input", "-o", "out.ll");
    expect(result).toEqual({ signal, stderr: "", files: ["out.ll"] });
    expect(read(`${signal}/out.ll`)).toContain(MAIN);
  });

  test.each(["SIGINT", "SIGTERM"])("%s does the same in a worker", (signal) => {
    const flags = ["-load-pass-plugin=../pass.js", "-o", "out.ll"];
    const result = interrupted(`worker-${signal}`, signal, command.path, "opt", "../input", ...flags);
    expect(result).toEqual({ signal, stderr: "", files: ["out.ll"] });
    expect(read(`worker-${signal}/out.ll`)).toContain(MAIN);
  });

  test("Ctrl+C in writeModule leaves no file", () => {
    expect(interruptedCall("write", 'writeModule(module, "out.ll")')).toEqual({
      signal: "SIGINT",
      stderr: "",
      files: [],
    });
  });

  describeWithLLVM("with LLVM", () => {
    test("Ctrl+C in runLli leaves no file", () => {
      expect(interruptedCall("lli", "runLli(module)")).toEqual({ signal: "SIGINT", stderr: "", files: [] });
    });
  });
});

describe("control characters", () => {
  const ESCAPES = "\x1b[2J\x07\r\x9b";
  write("layout.ll", 'target datalayout = "e-\\1B[2J"');
  write("name.ll", '@"\\1B[2J\\C2\\9B\\7F" = global i8 0');
  write(`${ESCAPES}.ll`, "nonsense");
  write("throws.js", `throw new Error(${JSON.stringify(ESCAPES)});`);
  write(
    "counts.js",
    `export default { name: "p", description: ${JSON.stringify(ESCAPES)}, runOnFunction(fn, pass) { pass.count(${JSON.stringify(ESCAPES)}); } };`,
  );

  test.each([
    ["a data layout", "verify", "layout.ll"],
    ["a file's name", "verify", `${ESCAPES}.ll`],
    ["a trace", "opt", "name.ll", "-trace=-", "-disable-output"],
    ["a flag", "opt", `-passes=${ESCAPES}`],
    ["a command", ESCAPES],
    ["a plug-in's error", "opt", "-load-pass-plugin=throws.js"],
    ["a statistic", "opt", "input", "-load-pass-plugin=counts.js", "-passes=p", "-stats"],
    ["a pass's description", "opt", "-load-pass-plugin=counts.js", "-print-passes"],
  ])("in %s are not printed raw", (_, ...args) => {
    const { stdout, stderr } = command(args, { cwd });
    expect(stdout + stderr).toContain("[2J");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });
});
