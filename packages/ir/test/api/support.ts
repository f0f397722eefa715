import { spawnSync } from "node:child_process";
import { IRError, parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect } from "vitest";
import { llvmTool } from "../../../../test/support/llvm.js";

/** A module, with `v` to look up `@global`, `local` in `@f`, or `function/local`. */
export function load(text) {
  const module = parseModule(text);
  const v = (path) => {
    const [local, fn = "f"] = path.split("/").reverse();
    const value = path[0] === "@" ? module.getNamedValue(path.slice(1)) : module.getFunction(fn).getValue(local);
    if (value === null) throw new Error(`the fixture has no ${path}`);
    return value;
  };
  return { module, ctx: module.context, f: module.getFunction("f"), v };
}

/** All that a revert must restore: text, identity, the order of uses, and stamps. */
export function observe(module) {
  const values = [
    ...module.globalVariables,
    ...module.aliases,
    ...module.ifuncs,
    ...module.functions.flatMap((fn) => [fn, ...fn.args, ...fn.blocks, ...fn.instructions]),
  ];
  return {
    text: printModule(module),
    uses: values.map((value) => `${value.id}: ${value.uses.map((use) => `${use.user.id}.${use.operandNo}`)}`),
    stamps: [module.stamp, ...module.functions.flatMap((fn) => [fn.cfgStamp, fn.bodyStamp])],
    structs: module.context.namedStructs.map((struct) => `${struct.name} ${struct.elements}`),
  };
}

/** Makes an edit, and checks that it changes something, reverts exactly and redoes exactly. Returns its result. */
export function edit(module, body) {
  const { context } = module;
  const before = observe(module);
  context.save();
  const result = body();
  const after = observe(module);
  expect(after).not.toEqual(before);
  const stash = context.stash();
  expect(observe(module)).toEqual(before);
  context.apply(stash);
  expect(observe(module)).toEqual(after);
  return result;
}

/** Checks that a call throws an `IRError` with a message, and has changed nothing. */
export function refused(module, body, message) {
  const before = observe(module);
  expect(body).toThrow(IRError);
  expect(body).toThrow(message);
  expect(observe(module)).toEqual(before);
}

export function expectValid(module) {
  expect(verifyModule(module).map(({ message }) => message)).toEqual([]);
}

/** Runs `opt`, which also verifies. Broken debug info is only a warning there, so any output on stderr fails. */
export function opt(text, passes = "verify") {
  const options = { input: text, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(llvmTool("opt"), ["-S", `-passes=${passes}`], options);
  expect(stderr).toBe("");
  expect(status).toBe(0);
  return stdout;
}

/** The lines of a function's body, without comments or blank lines. */
export const lines = (fn) =>
  `${fn}`
    .split("\n")
    .map((line) => line.replace(/;.*/, "").trim())
    .filter((line) => line !== "" && line !== "}" && !line.startsWith("define"));
