// The worker's side, without a browser.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, verifyModule } from "sandbox-ir";
import { parseTrace, serializeTrace } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { typedConstant } from "../../packages/playground/src/constants.js";
import { Engine } from "../../packages/playground/src/engine/engine.js";
import { commandLine, stemOf, workOfFile } from "../../packages/playground/src/page/files.js";
import { EXAMPLES } from "../../packages/playground/src/page/library.js";
import { draw, omissionsOf, subgraphOf } from "../../packages/playground/src/ui/graph-model.js";
import { ROOT } from "../../scripts/bundle.js";

const viewAt = (engine, position, more = {}) =>
  engine.view({ position, baseline: "transaction", row: null, function: "", follow: true, ...more });
const squeezed = (text) => text.replace(/ +;/g, " ;");

const script = (code) => ({ kind: "script", label: "", code, function: "@f" });
const ADD = "define i8 @f(i8 %x, i8 %z) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";

function opened(text) {
  const engine = new Engine();
  expect(engine.open({ kind: "ir", name: "f.ll", text }).problems).toEqual([]);
  return engine;
}

describe.each(EXAMPLES)("the example '$title'", ({ work }) => {
  test("along the timeline, the two sides of the diff are the trace's text", () => {
    const engine = opened(work.input.text);
    const { status, error } = engine.perform({ kind: "pipeline", text: work.pipeline });
    expect([error, status.problems]).toEqual([null, []]);
    // A loop has too many steps for all of them.
    for (let position = 0; position <= status.length; position += Math.ceil(status.length / 100)) {
      const view = viewAt(engine, position);
      // The listing's metadata numbers stay fixed, while the printer's shift with each new node.
      const anyNode = (text) => text.replace(/!\d+/g, "!N");
      const side = (without) =>
        anyNode(`${view.lines.flatMap(({ presence, text }) => (presence === without ? [] : text)).join("\n")}\n}`);
      const textAt = (at) => anyNode(squeezed(engine.textAt(at))).replaceAll("\n\n", "\n");
      expect(side("removed")).toMatch(/^define /);
      expect(textAt(position)).toContain(side("removed"));
      // Unchanged lines show their present numbers, so the old side is compared without them.
      const plain = (text) => text.replace(/%\d+(\.old)?|^\d+(\.old)?:/gm, "%").replace(/ ;.*/g, "");
      expect(plain(textAt(view.base))).toContain(plain(side("added")));
      for (const kind of position % 10 === 0 && (position < 100 || position % 70 === 0) ? ["cfg", "def-use"] : []) {
        const { boxes, width, height } = draw(subgraphOf(view, kind, null));
        expect(boxes).not.toEqual([]);
        expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(boxes.length);
        expect(boxes.filter(({ x, y }) => !(x > 0 && x < width && y > 0 && y < height))).toEqual([]);
      }
    }
  });

  test("its script, or else its pipeline, changes the IR", () => {
    const engine = opened(work.input.text);
    const command =
      work.script === ""
        ? { kind: "pipeline", text: work.pipeline }
        : { kind: "script", label: "", code: work.script, function: viewAt(engine, 0).function };
    const { status, error } = engine.perform(command);
    expect(error).toBe(null);
    expect(engine.textAt(status.length)).not.toBe(engine.textAt(0));
  });
});

test("an instruction of several lines is split, with its names", () => {
  const engine = opened(
    "define void @f(i8 %x) {\na:\n  switch i8 %x, label %b [ i8 1, label %c ]\nb:\n  ret void\nc:\n  ret void\n}",
  );
  const named = viewAt(engine, 0).lines.map(({ text, names }) =>
    names.map(({ from, to }) => text.slice(from, to)).join(" "),
  );
  expect(named).toEqual(["@f %x", "a", "%x %b", "%c", "", "b %a", "", "c %a", ""]);
});

test("a removed line names a value by its present number", () => {
  const engine = opened(
    "define i8 @f(i8 %x) {\n  %1 = add i8 %x, 1\n  %2 = add i8 %x, 2\n  %dead = mul i8 %2, %2\n  ret i8 %2\n}",
  );
  const code = "for (const inst of fn.instructions) if (!inst.isTerminator && !inst.hasUses) inst.eraseFromParent();";
  const { status } = engine.perform({ kind: "script", label: "", code, function: "@f" });
  expect(
    viewAt(engine, status.length)
      .lines.slice(2, 4)
      .map(({ text }) => text),
  ).toEqual(["  %1 = add i8 %x, 2", "  %dead = mul i8 %1, %1"]);
});

test("the example of a branch to select shows one attempt that is kept and one that is reverted", () => {
  const { work } = EXAMPLES.find(({ title }) => title.startsWith("Branch to select"));
  const { rows } = opened(work.input.text).perform({ kind: "pipeline", text: work.pipeline }).status;
  const trials = rows.filter(({ cost }) => /^cost [\d.]+ → [\d.]+$/.test(cost));
  expect(trials.map(({ outcome }) => outcome)).toEqual(["kept", "reverted"]);
});

const RICH = `%pair = type { i32, i32 }
%0 = type { %pair }
$f = comdat any
@0 = global %0 zeroinitializer
@"é g" = addrspace(1) global i32 0
declare i32 @llvm.smax.i32(i32, i32)
define void @1() #0 {
  store i32 0, ptr @0, !note !1
  ret void
}
define void @f(ptr noalias %p, i32) #1 comdat !note !0 {
  call void @1() #1
  store i32 %0, ptr addrspace(1) @"é g", !note !2
  %a = load i32, ptr @0, !note !3
  %q = getelementptr %0, ptr @0, i64 0, i32 0, i32 1
  %b = load i32, ptr %q
  %c = call i32 @llvm.smax.i32(i32 %a, i32 1)
  %d = call i32 @llvm.smax.i32(i32 %b, i32 2)
  %r = getelementptr i32, ptr %p, i64 1
  store i32 %c, ptr %p
  store i32 %d, ptr %r
  br label %2
2:
  store i32 5, ptr %r
  ret void
}
attributes #0 = { nounwind }
attributes #1 = { cold }
!0 = !{!"a"}
!1 = !{!"b"}
!2 = !{!"c"}
!3 = !{!"d"}
`;

test("a function is spelled as the printer spells it, and metadata keeps the numbers of the start", () => {
  const engine = opened(RICH);
  const shown = (position, fn) =>
    viewAt(engine, position, { function: fn, follow: false }).lines.map(({ text }) => text);
  const start = shown(0, "@f");
  for (const fn of ["@1", "@f"])
    expect(squeezed(engine.textAt(0)).replaceAll("\n\n", "\n")).toContain(`\n${shown(0, fn).join("\n")}\n}`);
  const { status } = engine.perform(script("module.functions[1].instructions[0].eraseFromParent()"));
  expect(shown(status.length, "@f")).toEqual(start);
});

test("lanes are coloured in a function that names globals, structs and metadata", () => {
  const engine = opened(RICH);
  const { status } = engine.perform({ kind: "pipeline", text: "vectorize(force)" });
  const lanes = [...viewAt(engine, status.length).items.values()].filter(({ bundle }) => bundle?.lane === 1);
  expect(lanes.map(({ ref, opcode }) => ref || opcode).sort()).toEqual(["%b", "%d", "store"]);
});

test("a problem is reported for as long as it lasts, whatever is edited next", () => {
  const engine = opened(ADD + ADD.replace("@f", "@g"));
  const problemsAfter = (command) => engine.perform(command).status.problems.length;
  expect([
    problemsAfter(script("fn.instructions[0].setOperand(0, fn.instructions[0])")),
    problemsAfter(script('module.getFunction("g").args[0].setName("w")')),
    problemsAfter({ kind: "undo" }),
    problemsAfter({ kind: "undo" }),
  ]).toEqual([1, 1, 1, 0]);
});

describe("doing a command again", () => {
  const LUCKY = `const end = Date.now() + 20;
    let turns = 0;
    while (Date.now() < end) turns++;
    fn.args[0].setName([turns, Math.random(), Math.random(), +new Date(), performance.now(), Date()].join());`;

  test("gives a script the same chance and the same clock", () => {
    const [first, second, third] = [opened(ADD), opened(ADD), opened(ADD)];
    const outcome = first.perform(script(LUCKY));
    expect(outcome).toMatchObject({ error: null, hasChanged: true });
    expect(second.perform(JSON.parse(JSON.stringify(outcome.command)))).toEqual(outcome);
    third.perform(script(LUCKY));
    expect([second.repeats([outcome.entry]), third.repeats([outcome.entry])]).toEqual([true, false]);
  });

  test("is judged by the values that it names, not by the ids that they happen to have", () => {
    const areAlike = (...values) => {
      const [first, second] = [opened(ADD), opened(ADD)];
      const use = (value) => `import { ConstantInt } from "sandbox-ir"; fn.instructions[0].setOperand(1, ${value});`;
      const { entry } = first.perform(script(use(values[0])));
      expect(second.perform(script(use(values[1]))).entry).not.toBe(entry);
      return second.repeats([entry]);
    };
    expect(areAlike("fn.args[0]", "fn.args[1]")).toBe(false);
    const seven = "ConstantInt.get(ctx.i8, 7)";
    expect(areAlike(`(ConstantInt.get(ctx.i8, 99), ${seven})`, seven)).toBe(true);
  });

  test("is judged by its result, however the edit was cut into steps", () => {
    const [first, second] = [opened(ADD), opened(ADD)];
    const { entry } = first.perform(
      script('fn.args[1].setName("t"); fn.args[0].setName("a"); fn.args[1].setName("z");'),
    );
    second.perform(script('fn.args[0].setName("a");'));
    expect(second.repeats([entry])).toBe(true);
  });

  test("is not needed for the trace, which the journal holds", () => {
    const engine = opened(RICH);
    const commands = [{ kind: "save" }, { kind: "pipeline", text: "default" }, script(LUCKY), { kind: "undo" }];
    const journal = commands.map((command) => engine.perform(command).entry);
    expect(serializeTrace(parseTrace(new Engine().traceOf(journal)))).toBe(engine.traceText());
  });
});

test("a bundle's scalars have their vector's opcode", () => {
  const folder = join(ROOT, "packages/passes/test/vectorize/traps");
  let bundles = 0;
  for (const file of readdirSync(folder)) {
    const engine = opened(readFileSync(join(folder, file), "utf8"));
    const { status } = engine.perform({ kind: "pipeline", text: "vectorize(force)" });
    const items = [...viewAt(engine, status.length).items.values()].filter(({ bundle }) => bundle);
    for (const vector of items.filter(({ bundle }) => bundle.lane === null)) {
      const lanes = items.filter(({ bundle }) => bundle.group === vector.bundle.group && bundle.lane !== null);
      for (const { opcode } of lanes) expect(opcode, file).toBe(vector.opcode);
      bundles++;
    }
  }
  expect(bundles).toBeGreaterThan(20);
});

test.each([
  ["const x: = 1;", /^line 1: /],
  ['import { readFileSync } from "node:fs"; readFileSync;', /cannot import "node:fs"/],
  ['import { dominates } from "sandbox-ir"; dominates;', /does not export dominates; add .* from "sandbox-ir\/passes"/],
  ['fn.setName("g");\nthrow new Error("no");', /^line 2: no$/],
  ['ctx.save(); fn.setName("g");', /left 1 checkpoint\(s\) open. End each ctx.save\(\) with/],
  ['fn.setName("g"); ctx.revert();', /nothing to revert.*Call ctx.save\(\) before/],
  ['fn.getValue("%x").setName("y");', /write getValue\("x"\)/],
  ['fn.getValue("%3").setName("y");', /%3 is a number and not a name/],
  ["fn.instructions[0].setOperand(fn, 0);", /order of the arguments is inst.setOperand\(index, value\)/],
  ['fn.name = "g";', /^line 1: name cannot be assigned.*setName/],
  ["fn.instructions[0].operands[0] = fn; throw new Error();", /operands is a copy.*setOperand/],
  ["fn.replaceAllUsesWith(0);", /ConstantInt.get\(type, number\)/],
  ["await 1;", /cannot use await/],
])("the script %j fails and changes nothing", (code, message) => {
  const engine = opened("define void @f() {\n  ret void\n}\n");
  const { status, error } = engine.perform({ kind: "script", label: "", code, function: "@f" });
  expect(error).toMatch(message);
  expect(status).toMatchObject({ depth: 0, canUndo: false });
  expect(engine.textAt(status.length)).toBe(engine.textAt(0));
});

test("a command line quotes what a shell would read", () => {
  expect(commandLine("opt", "-passes=a<b>", "it's $x.ll").join(" ")).toBe(
    `sandbox-ir opt -passes='a<b>' 'it'\\''s $x.ll'`,
  );
});

test("a file is recognised by its extension in any case", async () => {
  const lesson = readFileSync(join(ROOT, "packages/playground/lessons/2-values-and-uses.md"), "utf8");
  for (const name of ["LESSON.MD", "x.markdown", "x.Markdown"])
    expect((await workOfFile(name, new Blob([lesson]))).lesson, name).toBe(lesson);
  expect((await workOfFile("RUN.JSON", new Blob(["[]"]))).input.kind).toBe("trace");
  expect((await workOfFile("F.LL", new Blob([ADD]))).input).toEqual({ kind: "ir", name: "F.LL", text: ADD });
  await expect(workOfFile("F.BC", new Blob([""]))).rejects.toThrow("F.BC is bitcode");
  expect(stemOf("RUN.TRACE.JSON")).toBe("RUN");
});

test("a graph says how many of its edges it leaves out", () => {
  const labels = Array.from({ length: 12 }, (_, i) => `label %b${i}`);
  const blocks = labels.map((_, i) => `b${i}:\n  indirectbr ptr %p, [${labels}]\n`);
  const engine = opened(`define void @f(ptr %p) {\n  br label %b0\n${blocks.join("")}}`);
  const subgraph = subgraphOf(viewAt(engine, 0), "cfg", null);
  expect(omissionsOf(subgraph)).toBe(`${12 * 12 + 1 - subgraph.edges.length} edges not shown`);
});

test("a run says that its output was cut", () => {
  const engine = opened(`@s = constant [25001 x i8] c"${"x".repeat(25_000)}\\00"
    declare i32 @puts(ptr)
    define void @f() {
      call i32 @puts(ptr @s)
      ret void
    }`);
  expect(engine.run(0, "@f", []).text).toContain("x\n… only the first 20000 of 25001 characters are shown\n");
});

test("no two values of a diff have one name", () => {
  const engine = opened(
    "define i8 @f(i8 %0) {\n  br label %2\n2:\n  %3 = add i8 %0, 1\n  %4 = mul i8 %3, %3\n  br label %5\n5:\n  %6 = add i8 %0, 2\n  br label %7\n7:\n  %8 = xor i8 %6, %0\n  ret i8 %8\n}",
  );
  const { status } = engine.perform({ kind: "pipeline", text: "dce,simplifycfg" });
  const spellings = new Set();
  for (let position = 0; position <= status.length; position++) {
    const ids = new Map();
    for (const { text, names } of viewAt(engine, position, { baseline: "start" }).lines) {
      for (const { id, from, to } of names) {
        const name = text.slice(from, to).replace("%", "");
        if (name !== "<badref>") expect(ids.get(name) ?? id, `${name} at ${position}`).toBe(id);
        ids.set(name, id);
        spellings.add(name);
      }
    }
  }
  expect(spellings).toContain("3.old");
});

test("the IR of every step is saved as a valid file", () => {
  const engine = opened(EXAMPLES[3].work.input.text);
  const { length } = engine.perform({ kind: "pipeline", text: "mem2reg,simplifycfg" }).status;
  const files = Array.from({ length: length + 1 }, (_, position) => engine.fileAt(position));
  for (const { text, position } of files)
    expect([text, verifyModule(parseModule(text))]).toEqual([engine.textAt(position), []]);
  expect(files.filter(({ position }, wanted) => position !== wanted)).not.toEqual([]);
});

test("a test of a function that has not changed says so, whatever else has", () => {
  const caller = "define i8 @h(i8 %x) {\n  %y = call i8 @f(i8 %x, i8 1)\n  ret i8 %y\n}\n";
  const engine = opened(ADD + ADD.replace("@f", "@g") + caller);
  const { length } = engine.perform(script('fn.getValue("y").setOperand(1, fn.args[1])')).status;
  expect(engine.check(length, "@h").tone).toBe("good");
  for (const [position, fn] of [
    [0, "@f"],
    [length, "@g"],
  ])
    expect(engine.check(position, fn)).toEqual({ tone: "plain", text: expect.stringMatching(/^Nothing was tested/) });
  const { text } = engine.check(length, "@f");
  expect(text).toMatch(/before: .*after: /s);
  expect(text).not.toMatch(/source|target/);
});

test("an integer must fit its type, signed or unsigned", () => {
  for (const text of ["255", "-128", "i8 0", "u0xff"]) expect(typedConstant(text, "i8")).toMatch(/^i8 \S+$/);
  for (const text of ["256", "-129", "i8 300", "u0x100"])
    expect(() => typedConstant(text, "i8")).toThrow("-128 to 255");
  expect(() => typedConstant("<i8 1, i8 300>", "<2 x i8>")).toThrow("300 does not fit an i8");
});

test("a promise cannot edit after its script has ended", async () => {
  const engine = opened(ADD);
  engine.perform(script('globalThis.late = Promise.resolve().then(() => fn.setName("g"));'));
  await expect(globalThis.late).rejects.toThrow("the script has ended");
  delete globalThis.late;
  expect(engine.traceText()).not.toContain("set-field");
});

describe("the blocks of a loop's plan", () => {
  const { text } = EXAMPLES.find(({ work }) => work.input.name === "loop-plans.ll").work.input;
  const SPLIT = `import { FixedVectorType } from "sandbox-ir";
    import { dependences, loopInfo, simplifyLoop, splitLoop, versionLoop } from "sandbox-ir/passes";
    const loop = simplifyLoop(loopInfo(fn).loopFor(fn.getValue("loop")));
    const conditions = dependences(loop.snapshot).checksFor(4);
    const build = (main) => main.body.load(FixedVectorType.get(ctx.i32, 4), main.valueOf(fn.getValue("from")));`;
  const NAMELESS = "for (const block of fn.blocks) block.setName('');";
  const rolesAfter = (source, code) => {
    const engine = opened(source.replace("@scale", "@f"));
    const { status, error } = engine.perform(script(SPLIT + code + NAMELESS));
    expect(error).toBe(null);
    const { lines, items } = viewAt(engine, status.length);
    return lines.flatMap(({ id, presence }) => (presence === "removed" ? [] : (items.get(id)?.role ?? [])));
  };

  test("are told apart without their names, and another loop is left out", () => {
    const more =
      "exit:\n  %j = phi i64 [ 0, %entry ], [ 0, %loop ], [ %k2, %exit ]\n  %k2 = add i64 %j, 1\n  %c = icmp eq i64 %j, %n\n  br i1 %c, label %end, label %exit\nend:";
    for (const source of [text, text.replace("exit:", more)])
      expect(rolesAfter(source, "splitLoop(loop, { step: 4, build }, { conditions });")).toEqual([
        "check",
        "overlap check",
        "vector body",
        "check",
        "remainder",
      ]);
  });

  test("are not called vector code if the loop is only copied", () => {
    expect(rolesAfter(text, "versionLoop(loop, conditions);").sort()).toEqual(["overlap check", "scalar loop"]);
  });
});
