import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assemble, findTool } from "sandbox-ir/llvm";
import { expect, test, vi } from "vitest";
import { ROOT } from "../../../scripts/bundle.js";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const sandboxIR = await buildCommand();
const cwd = scratchFolder();
const [bin, temporary] = ["bin", "tmp"].map((name) => join(cwd, name));
for (const folder of [bin, temporary, join(cwd, "node_modules")]) mkdirSync(folder);
const env = { ...process.env, PATH: `${bin}:${process.env.PATH}`, TMPDIR: temporary, TSX_DISABLE_CACHE: "1" };
const write = (name, text, mode = 0o755) => writeFileSync(join(cwd, name), text, { mode });
const read = (name) => readFileSync(join(cwd, name), "utf8");
const script = (name, body) => write(name, `#!/bin/sh\n${body}\n`);
const reduce = (...args) => sandboxIR(["reduce", ...args], { cwd, env });
/** Runs a line as someone would who pastes it. */
const paste = (line) => spawnSync("sh", ["-c", `${line} 2>&1`], { cwd, env, encoding: "utf8" });
const lastLine = (text) => text.trimEnd().split("\n").at(-1);
const isRunning = (pid) =>
  !/^Z?$/.test(spawnSync("ps", ["-o", "state=", "-p", pid], { encoding: "utf8" }).stdout.trim());

const guide = Array.from(readFileSync(join(ROOT, "docs/reduce.md"), "utf8").matchAll(/```(\w+)\n(.*?)```/gs));
for (const [, language, code] of guide) if (language !== "console") write(/^(?:\/\/|;|#) (\S+)$/m.exec(code)[1], code);
script("bin/sandbox-ir", `exec "${process.execPath}" "${sandboxIR.path}" "$@"`);
script("bin/tsx", `exec "${process.execPath}" --import "${join(ROOT, "node_modules/tsx/dist/loader.mjs")}" "$@"`);
symlinkSync(dirname(dirname(sandboxIR.path)), join(cwd, "node_modules/sandbox-ir"));
write("package.json", '{ "type": "module" }');

test("the guide's commands print what it shows", () => {
  const steps = guide.flatMap(([, language, code]) => (language === "console" ? code.split(/^\$ /m).slice(1) : []));
  expect(steps.length).toBe(4);
  for (const [command, ...shown] of steps.map((step) => step.split("\n"))) {
    const { status, stdout } = paste(command);
    const printed = stdout.replace(/in \d+ tests/, "in … tests").replace(/^; ModuleID.*\n\n/, "");
    expect([printed, status]).toEqual([shown.join("\n"), 0]);
  }
  expect(readdirSync(temporary)).toEqual([]);
});

test("it refuses at once what cannot work, and writes nothing", () => {
  script("no.sh", "echo >> calls; echo 'llc: not found' >&2; exit 127");
  write("plain.sh", "#!/bin/sh\n", 0o644);
  write("dos.sh", "#!/bin/sh\r\nexit 0\r\n");
  linkSync(join(cwd, "mean.ll"), join(cwd, "link.ll"));
  const before = read("mean.ll");
  for (const [args, status, message] of [
    [
      "--test=no.sh -o out.ll",
      1,
      "not interesting: no.sh exited with 127, and must exit with 0. It printed:\nllc: not found",
    ],
    ["--test=plain.sh -o out.ll", 2, "chmod +x"],
    ["--test=dos.sh -o out.ll", 2, "carriage return"],
    ["--test=missing.sh -o out.ll", 2, "no such file or program"],
    ["--test=true -o link.ll", 2, "would overwrite the input"],
    ["--test=no.sh -o no.sh", 2, "would overwrite a file of the test"],
    ["--test=true -passes=dce", 2, "cannot be used with"],
    ["-passes=dce -o out.ll", 1, "does not fail on the input"],
    ["-o out.ll", 2, "-test=SCRIPT or -passes=PIPELINE"],
  ]) {
    expect(reduce("mean.ll", ...args.split(" ")), args).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
  }
  expect([read("calls"), existsSync(join(cwd, "out.ll")), read("mean.ll")]).toEqual(["\n", false, before]);
});

/** A script that needs the load, and hangs in a child the first time that the division is gone but the load is not. */
const hanging = (name) =>
  script(
    `${name}.sh`,
    `grep -q load "$1" || exit 1
    if ! grep -q udiv "$1" && [ ! -e ${name}.pid ]; then
      # Like timeout(1), Perl moves to a process group of its own.
      sleep 100 & echo $! > ${name}.pid; perl -e 'setpgrp; sleep 100' & echo $! >> ${name}.pid; wait
    fi`,
  );

test("the time limit ends a script with its children, and the search goes on", () => {
  hanging("slow");
  const { status, stderr } = reduce("mean.ll", "--test=slow.sh", "-time-limit=2");
  expect([status, stderr]).toEqual([0, expect.stringMatching(/to 2 in \d+ tests, of which \d ran out of time/)]);
  expect(read("slow.pid").trim().split("\n").map(isRunning)).toEqual([false, false]);
});

test("what a script leaves in the background ends with it", () => {
  script("untidy.sh", "sleep 100 & echo $! > untidy.pid; exit 1");
  expect([reduce("mean.ll", "--test=untidy.sh").status, isRunning(read("untidy.pid").trim())]).toEqual([1, false]);
});

test("an error on the way does not cost the best result", () => {
  script("vanishing.sh", 'grep -q load "$1" || exit 1; grep -q udiv "$1" || { cp "$1" last.ll; rm "$0"; }');
  const { status, stdout, stderr } = reduce("mean.ll", "--test=vanishing.sh");
  expect([status, stdout, stderr]).toEqual([2, read("last.ll"), expect.stringContaining("cannot run vanishing.sh")]);
});

test("Ctrl-C ends the script and leaves the best result so far", async () => {
  script(
    "stuck.sh",
    'grep -q load "$1" || exit 1; grep -q getelementptr "$1" && cp "$1" best.ll && exit 0\nsleep 100 & echo $! > stuck.pid; wait',
  );
  const child = spawn(process.execPath, [sandboxIR.path, "reduce", "mean.ll", "--test=stuck.sh", "-o", "part.ll"], {
    cwd,
    env,
  });
  await vi.waitFor(() => expect(read("stuck.pid")).toMatch(/\d\n/), { timeout: 60_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  expect(read("part.ll")).toBe(read("best.ll"));
  expect(read("part.ll")).not.toContain("udiv");
  expect([isRunning(read("stuck.pid").trim()), readdirSync(temporary)]).toEqual([false, []]);
});

write(
  "it's buggy.mjs",
  `const has = (fn, opcode) => fn.instructions.find((inst) => inst.opcode === opcode);
  export const twoBugs = { name: "two-bugs", runOnFunction(fn) {
    if (!has(fn, "load")) throw new Error("no load");
    if (has(fn, "udiv")) throw new Error("cannot handle " + has(fn, "udiv").ref);
  } };
  export const hangs = { name: "hangs", runOnFunction(fn) {
    if (has(fn, "load")) throw new Error("a load");
    while (has(fn, "udiv") && has(fn, "icmp"));
  } };
  export const needsBodies = { name: "needs-bodies", runOnFunction(fn) {
    if (has(fn, "call")?.calledFunction.isDeclaration) throw new Error("no body");
  } };
  export const sinks = { name: "sinks", runOnFunction(fn) { has(fn, "getelementptr")?.moveAfter(has(fn, "load")); } };
  export const swaps = { name: "swaps", runOnFunction(fn) { has(fn, "udiv")?.getOperandUse(0).swap(has(fn, "udiv").getOperandUse(1)); } };`,
);
const PLUGIN = "-load-pass-plugin=it's buggy.mjs";
const opcodesIn = (text) => Array.from(text.matchAll(/^ {2}(?:%\S+ = )?(\w+)/gm), (match) => match[1]);

test.each([
  ["two-bugs", [], "throws", ["load", "udiv", "ret"]],
  ["sinks", [], "leaves invalid IR", ["getelementptr", "load", "ret"]],
  ["swaps", ["-check-each", "-inputs=50"], "is wrong", ["udiv", "ret"]],
])("the command that opt prints for '%s' holds on to that failure", (pass, flags, kind, opcodes) => {
  write(`my ${pass}.ll`, read("mean.ll"));
  write(`my ${pass}.reduced.ll`, "precious");
  const failed = sandboxIR(
    ["opt", `my ${pass}.ll`, PLUGIN, `-passes=function<dce,${pass}>`, "-disable-output", ...flags],
    { cwd },
  );
  const { status, stdout } = paste(lastLine(failed.stderr));
  expect([status, stdout]).toEqual([0, expect.stringContaining(`the pass '${pass}' ${kind} in:`)]);
  expect([opcodesIn(read(`my ${pass}.reduced-2.ll`)), read(`my ${pass}.reduced.ll`)]).toEqual([opcodes, "precious"]);
  expect(lastLine(stdout)).toContain(` -passes=${pass} `);
  expect(paste(lastLine(stdout))).toMatchObject({ status: 1, stdout: expect.stringContaining(`the pass '${pass}'`) });
});

test("-check-each does not take up a failure that the input itself lacks", () => {
  const large = `define void @large(ptr %p) {\n${"store i8 0, ptr %p\n".repeat(101)}ret void\n}`;
  write("calls.ll", `define void @small(ptr %p) {\ncall void @large(ptr %p)\nret void\n}\n${large}`);
  const { status, stderr } = reduce("calls.ll", PLUGIN, "-passes=needs-bodies", "-check-each");
  expect([status, stderr]).toEqual([1, expect.stringContaining("does not fail on the input")]);
});

test("a pass that hangs on a candidate is stopped", () => {
  write(
    "hang.ll",
    "define void @f(ptr %p, i8 %x) {\n%a = udiv i8 %x, 3\n%b = icmp eq i8 %x, 0\n%c = load i8, ptr %p\nret void\n}",
  );
  const { stdout, stderr } = reduce("hang.ll", PLUGIN, "-passes=hangs", "-time-limit=1");
  expect([opcodesIn(stdout), stderr]).toEqual([["load", "ret"], expect.stringContaining("ran out of time")]);
});

describeWithLLVM("bitcode", () => {
  test("a script gets bitcode if the input is", () => {
    sandboxIR(["opt", "mean.ll", "-o", "mean.bc"], { cwd });
    script("bitcode.sh", '[ "$(head -c 2 "$1")" = BC ]');
    expect(reduce("mean.bc", "--test=bitcode.sh", "-o", "empty.bc").stderr).toContain("11 instructions to 0");
    expect(read("empty.bc").slice(0, 2)).toBe("BC");
  });

  test("Ctrl-C leaves the best result if it ends llvm-as too", () => {
    write("bits.bc", assemble(read("mean.ll")));
    mkdirSync(join(cwd, "llvm"));
    const interrupt = "[ -e enough ] && rm enough && kill -INT $PPID && sleep 1 && kill -INT $$";
    script("llvm/llvm-as", `${interrupt}\nexec "${findTool("llvm-as").path}" "$@"`);
    script("once.sh", "touch enough");
    const settings = { cwd, env: { ...env, LLVM_BINDIR: "llvm" } };
    const { status, stdout } = sandboxIR(["reduce", "bits.bc", "--test=once.sh"], settings);
    expect([status, stdout, readdirSync(temporary)]).toEqual([130, expect.stringContaining("udiv"), []]);
  });
});
