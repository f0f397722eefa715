// The precompiled scripts must do what the modules do.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../scripts/bundle.js";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";
import { SCRIPTS, scriptFor } from "../src/scripts.js";

const command = await buildCommand();
const cwd = scratchFolder();
const dist = dirname(command.path);
const SAMPLE = join(ROOT, "scripts/training/sample.ll");
const VALUES = { o: "-", p: "default", passes: "default", "cost-model": "generic", "max-input-size": "1" };

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26 });
  return { status, stdout, stderr };
}

// Times differ from run to run.
const withoutTimes = (result) => ({ ...result, stderr: result.stderr.replace(/^ *ms +share.*/ms, "times") });

test.each(SCRIPTS.at(-1).flags)("-%s gives the same from a script and from the modules", (flag) => {
  const given = [flag in VALUES ? `-${flag}=${VALUES[flag]}` : `-${flag}`];
  const needsPasses = !SCRIPTS[0].flags.includes(flag) && VALUES[flag] !== "default";
  const args = ["opt", SAMPLE, ...given, ...(needsPasses ? ["-passes=default"] : [])];
  expect(scriptFor(args)).toBeDefined();
  expect(withoutTimes(node(command.path, ...args))).toEqual(withoutTimes(node(join(dist, "main.js"), ...args)));
});

test.each([[["opt", "-load-pass-plugin=x.ts"]], [["opt", "--trace", "x.json"]], [["opt", "-help"]], [["run"]], [[]]])(
  "%j needs the modules",
  (args) => expect(scriptFor(args)).toBeUndefined(),
);

test.each(SCRIPTS.map(({ name }) => name))("V8 accepts the cache of the %s script", (name) => {
  const load = `const [text, cachedData] = process.argv.slice(1).map((path) => fs.readFileSync(path));
    console.log(new vm.Script(text.toString(), { cachedData }).cachedDataRejected)`;
  expect(node("-e", load, join(dist, `${name}.script`), join(dist, `${name}.cache`)).stdout).toBe("false\n");
});

test("a V8 that refuses the cache runs the script all the same", () => {
  const plain = node(command.path, "opt", SAMPLE);
  expect(plain.stdout).toContain("define ");
  expect(node("--no-opt", command.path, "opt", SAMPLE)).toEqual(plain);
});

test("the tuning for a large input changes neither the result nor the messages", () => {
  writeFileSync(join(cwd, "padded.ll"), readFileSync(SAMPLE, "utf8") + "; padding\n".repeat(400_000));
  const withoutId = ({ stdout, ...rest }) => ({ ...rest, stdout: stdout.replace(/^.*\n/, "") });
  expect(withoutId(node(command.path, "opt", "padded.ll"))).toEqual(withoutId(node(command.path, "opt", SAMPLE)));
});
