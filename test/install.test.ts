// Installs the package in empty folders as a user would. It needs git, and npm with its registry or cache.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../scripts/bundle.js";
import { ENTRY_POINTS } from "../scripts/entry-points.js";
import { scratchFolder } from "./support/command.js";

const scratch = scratchFolder();
const clone = join(scratch, "clone");
/** `pnpm test` hands its own settings down in these variables. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle)|NODE_PATH)/.test(name)),
);

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const npm = (cwd, ...args) => run(cwd, "npm", ...args, "--prefer-offline", "--no-audit", "--no-fund");

const PROGRAM = "define i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n";

const CONSUMER = `
${ENTRY_POINTS.map(({ specifier, bundle }) => `export * as ${bundle} from "${specifier}";`).join("\n")}
import { BinaryOperator, type Module, parseModule, printModule, TrackerError } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { TrackerError as SameError } from "sandbox-ir/tracker";

const module: Module = parseModule(${JSON.stringify(PROGRAM)});
const [first] = module.functions[0].blocks[0];
// @ts-expect-error: the core is not part of the published types
first.node;
// @ts-expect-error: opcodes are checked
first.opcode === "addd";
runPipeline(module, "dce");
console.log(first instanceof BinaryOperator, TrackerError === SameError, printModule(module).includes("%dead"));
`;

const PLUGIN = `
import { BinaryOperator, type IRFunction } from "sandbox-ir";
import { definePass } from "sandbox-ir/passes";
export default definePass({
  name: "rename",
  runOnFunction(fn: IRFunction) {
    for (const inst of fn.blocks[0]) if (inst instanceof BinaryOperator) inst.setName("seen");
  },
});
`;

beforeAll(() => {
  // The working tree as it would be committed, so that the test sees edits that are not yet.
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files)
    if (file !== "" && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  run(clone, "git", "init", "-q");
  run(clone, "git", "add", "-A");
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  run(clone, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "-qm", "Snapshot");
});

const SOURCES = {
  "a git URL": () => `git+${pathToFileURL(clone)}`,
  "npm pack": () => {
    npm(clone, "install", "--ignore-scripts");
    return join(clone, npm(clone, "pack", "--silent").trim().split("\n").at(-1));
  },
};

describe.each(Object.keys(SOURCES))("installed from %s", (source) => {
  const folder = join(scratch, source);
  const installed = join(folder, "node_modules/sandbox-ir");
  const sandboxIR = (...args) => run(folder, join(folder, "node_modules/.bin/sandbox-ir"), ...args);

  beforeAll(() => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), "{}");
    writeFileSync(join(folder, "f.ll"), PROGRAM);
    npm(folder, "install", SOURCES[source]());
  }, 600_000);

  test("the command runs", () => {
    expect(sandboxIR("opt", "-passes=default", "f.ll")).toContain("@f(i32 %x) {\n  ret i32 %x\n}");
  });

  test("the command loads a TypeScript plug-in", () => {
    writeFileSync(join(folder, "rename.ts"), PLUGIN);
    expect(sandboxIR("opt", "-load-pass-plugin=rename.ts", "-passes=rename", "f.ll")).toContain("%seen = add");
  });

  test("the command serves the playground", async () => {
    const server = spawn(join(folder, "node_modules/.bin/sandbox-ir"), ["play", "f.ll", "-port=0"], {
      cwd: folder,
      env,
    });
    onTestFinished(() => server.kill());
    const address = String(await once(server.stdout, "data")).trim();
    const read = async (path) => (await fetch(new URL(path, address))).text();
    const script = await read(/src="(.*?)"/.exec(await read("/"))[1]);
    expect(await read(`assets/${/worker-[\w-]+\.js/.exec(script)[0]}`)).toContain("UndoHistory");
    expect(await read("file")).toBe(PROGRAM);
  });

  test("a strict TypeScript consumer type-checks and runs", () => {
    writeFileSync(join(folder, "consumer.mts"), CONSUMER);
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    run(folder, process.execPath, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "consumer.mts");
    expect(run(folder, process.execPath, "consumer.mjs")).toBe("true true false\n");
  });

  test("the declarations name no private package", () => {
    const declarations = readdirSync(join(installed, "dist"), { recursive: true }).filter((f) => f.endsWith(".d.ts"));
    expect(declarations.length).toBeGreaterThan(ENTRY_POINTS.length);
    expect(
      declarations.filter((f) => readFileSync(join(installed, "dist", f), "utf8").includes("@sandbox-ir/")),
    ).toEqual([]);
  });
});
