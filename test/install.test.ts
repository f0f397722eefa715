// Installs the package in empty folders as a user would. It needs git, and npm with its registry or cache.
// OTHER_NODES may list more `node` programs, as PATH lists folders. Each then runs the package that this Node built.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../scripts/bundle.js";
import { ENTRY_POINTS } from "../scripts/entry-points.js";
import { scratchFolder } from "./support/command.js";

const scratch = scratchFolder();
const clone = join(scratch, "clone");
/** pnpm hands its own settings down in these variables. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle)|NODE_PATH)/.test(name)),
);

const NODES = [process.execPath, ...(process.env.OTHER_NODES?.split(delimiter) ?? [])];

function succeed(cwd, program, args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return { stdout, stderr };
}

const run = (cwd, program, ...args) => succeed(cwd, program, args).stdout;

const npm = (cwd, ...args) => run(cwd, "npm", ...args, "--prefer-offline", "--no-audit", "--no-fund");

const PROGRAM = "define i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n";

const PAIR = PROGRAM.replace("@f", "@src") + PROGRAM.replace("@f", "@tgt").replace("add", "sub");

const PROVER = `
import { parseModule } from "sandbox-ir";
import { proveRefinement } from "sandbox-ir/check";
const [source, target] = parseModule(${JSON.stringify(PAIR)}).functions;
proveRefinement(source, target).then(({ verdict, reason }) => console.log(reason ?? verdict));
`;

const CONSUMER = `
import { BinaryOperator, type Module, parseModule, printModule, TrackerError } from "sandbox-ir";
import { readModule } from "sandbox-ir/llvm";
import { dominatorTree, runPipeline } from "sandbox-ir/passes";
import { TrackerError as SameError } from "sandbox-ir/tracker";

const module: Module = parseModule(${JSON.stringify(PROGRAM)});
const [first] = module.functions[0].blocks[0];
// @ts-expect-error: the core is not part of the published types
first.node;
// @ts-expect-error: opcodes are checked
first.opcode === "addd";
// @ts-expect-error: the analyses keep their types on the way through a private entry
dominatorTree(module.functions[0]).absent;
// @ts-expect-error: a module has no such member
readModule("f.ll").absent;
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
  const command = join(folder, "node_modules/.bin/sandbox-ir");
  // It checks the package's declarations too, since `skipLibCheck` is off.
  const tsc = (...args) =>
    run(
      folder,
      process.execPath,
      join(ROOT, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--target",
      "es2022",
      ...args,
    );

  beforeAll(() => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), "{}");
    writeFileSync(join(folder, "f.ll"), PROGRAM);
    writeFileSync(join(folder, "pair.ll"), PAIR);
    // Outside the folder, the plug-in has no package.json and nothing installed.
    writeFileSync(join(scratch, "rename.ts"), PLUGIN);
    npm(folder, "install", SOURCES[source]());
  }, 600_000);

  test("the command runs", () => {
    expect(run(folder, command, "opt", "-passes=default", "f.ll")).toContain("@f(i32 %x) {\n  ret i32 %x\n}");
  });

  test("the command loads a TypeScript plug-in", () => {
    writeFileSync(join(folder, "rename.ts"), PLUGIN);
    expect(run(folder, command, "opt", "-load-pass-plugin=rename.ts", "-passes=rename", "f.ll")).toContain(
      "%seen = add",
    );
  });

  test("the command serves the playground", async () => {
    const server = spawn(command, ["play", "f.ll", "-port=0"], { cwd: folder, env });
    onTestFinished(() => server.kill());
    const address = String(await once(server.stdout, "data")).trim();
    const read = async (path) => (await fetch(new URL(path, address))).text();
    const script = await read(/src="(.*?)"/.exec(await read("/"))[1]);
    expect(await read(`assets/${/worker-[\w-]+\.js/.exec(script)[0]}`)).toContain("UndoHistory");
    expect(await read("file")).toBe(PROGRAM);
  });

  test("a strict TypeScript consumer type-checks and runs", () => {
    writeFileSync(join(folder, "consumer.mts"), CONSUMER);
    tsc("--module", "nodenext", "consumer.mts");
    expect(run(folder, process.execPath, "consumer.mjs")).toBe("true true false\n");
  });

  test("every run-time export of every entry point has a type", () => {
    const imports = ENTRY_POINTS.map(({ specifier, bundle }) => {
      const listed = run(folder, process.execPath, "-p", `Object.keys(require("${specifier}")).join()`);
      const names = listed.trim().split(",");
      expect(names.length).toBeGreaterThan(1);
      const uses = names.map((name) => `typed(${bundle}.${name});\n`);
      return `import * as ${bundle} from "${specifier}";\n${uses.join("")}`;
    });
    const refusesAny = "declare function typed<T>(value: 0 extends 1 & T ? never : T): void;\n";
    const control = "// @ts-expect-error\ntyped(null as any);\n";
    writeFileSync(join(folder, "exports.mts"), refusesAny + control + imports.join(""));
    tsc("--noEmit", "--module", "nodenext", "exports.mts");
    tsc("--noEmit", "--module", "preserve", "--moduleResolution", "bundler", "exports.mts");
  });

  test.each(["esm", "cjs"])("proofs work from an esbuild bundle for Node, as %s", (format) => {
    const outfile = join(folder, format === "esm" ? "bundle.mjs" : "bundle.cjs");
    buildSync({ stdin: { contents: PROVER, resolveDir: folder }, outfile, bundle: true, platform: "node", format });
    expect(run(folder, process.execPath, outfile)).toBe("proved\n");
  });

  describe.each(source === "npm pack" ? NODES : [])("on %s", (node) => {
    const prints = (text) => ({ stdout: expect.stringContaining(text), stderr: "" });

    test.each([
      ["verify f.ll", ""],
      ["opt -passes=default -trace=trace.json f.ll", "@f(i32 %x) {\n  ret i32 %x\n}"],
      ["opt -load-pass-plugin=../rename.ts -passes=rename f.ll", "%seen = add"],
      ["run -entry-function=f f.ll 7", "7"],
      ["check pair.ll", "proved"],
    ])("`%s` runs without a warning", (line, output) => {
      expect(succeed(folder, node, [command, ...line.split(" ")])).toEqual(prints(output));
    });

    test("require() loads every entry point without a warning", () => {
      const requires = ENTRY_POINTS.map(({ specifier }) => `require("${specifier}");`).join("");
      writeFileSync(join(folder, "requires.cjs"), `${requires} console.log(typeof require("sandbox-ir").parseModule);`);
      expect(succeed(folder, node, ["requires.cjs"])).toEqual(prints("function"));
    });
  });
});
