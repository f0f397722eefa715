import { readFileSync } from "node:fs";
import { enablePatches, Immer } from "immer";
import * as ir from "sandbox-ir";
import {
  getChildren,
  getNode,
  parseTrace,
  printSnapshot,
  recordTrace,
  renderSnapshot,
  serializeTrace,
  snapshot,
  stopSnapshots,
  TraceError,
} from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";

const VERSION_1 = readFileSync(new URL("fixtures/trace-v1.json", import.meta.url), "utf8");

function chain(length) {
  const adds = Array.from({ length }, (_, i) => `  %${i + 1} = add i32 %${i}, 1\n`);
  const module = ir.parseModule(`define i32 @f(i32 %0) {\nentry:\n${adds.join("")}  ret i32 %${length}\n}`);
  const f = module.getFunction("f");
  return { module, ctx: module.context, f, instructions: f.instructions };
}

function objectsIn(value, found = new Set()) {
  if (typeof value === "object" && value !== null && !found.has(value)) {
    found.add(value);
    for (const inner of Object.values(value)) objectsIn(inner, found);
  }
  return found;
}

describe("snapshots", () => {
  test("are frozen plain data that later edits leave alone", () => {
    const { module, instructions } = chain(3);
    const text = ir.printModule(module);
    const first = snapshot(module);
    instructions[0].setName("x");
    const second = snapshot(module);
    expect([...objectsIn(first), ...objectsIn(second)].every(Object.isFrozen)).toBe(true);
    expect(printSnapshot(JSON.parse(JSON.stringify(first)))).toBe(text);
    expect(printSnapshot(second)).toContain("%x = add");
    expect(snapshot(module)).toBe(second);
  });

  test("an insertion that renumbers 5,000 values makes a few new objects", () => {
    const { module, instructions } = chain(5000);
    const old = objectsIn(snapshot(module));
    instructions[1].clone().insertBefore(instructions[1]);
    expect([...objectsIn(snapshot(module))].filter((object) => !old.has(object)).length).toBeLessThan(25);
    expect(printSnapshot(snapshot(module))).toBe(ir.printModule(module));
  });

  test("a reverted attempt leaves the very same snapshot", () => {
    const { module, ctx, f } = chain(3);
    const before = snapshot(module);
    ctx.save();
    f.eraseFromParent();
    ctx.revert();
    expect(snapshot(module)).toBe(before);
  });

  test("hold the CFG and the def-use graph under the live objects' ids", () => {
    const { module, f, instructions } = chain(2);
    const tail = f.entryBlock.splitBefore(instructions[1]);
    const view = snapshot(module);
    const [entry, second] = getChildren(view, f.id);
    expect([second.id, second.predecessors]).toEqual([tail.id, [entry.id]]);
    expect(getNode(view, entry.last)).toMatchObject({ opcode: "br", operands: [tail.id] });
    const [used, constant] = getNode(view, instructions[1].id).operands;
    expect(used).toBe(instructions[0].id);
    expect(getNode(view, constant)).toMatchObject({ kind: "constant", type: ["i32"], text: ["1"] });
  });

  test("print a module's name only if it cannot steer a terminal", () => {
    const commentsFor = (name) => {
      const module = ir.Module.create(new ir.Context(), name);
      expect(printSnapshot(snapshot(module))).toBe(ir.printModule(module));
      return ir.printModule(module).match(/^;.*/gm);
    };
    expect(["a.ll", "a\x1b[2J.ll", "a\x011\x01"].map(commentsFor)).toEqual([["; ModuleID = 'a.ll'"], null, null]);
  });

  test("print an empty tuple for a metadata argument whose value was erased", () => {
    const module = ir.parseModule(`@g = global i8 0
      declare void @llvm.foo(metadata)
      define void @f() {
        call void @llvm.foo(metadata ptr @g)
        ret void
      }`);
    snapshot(module);
    module.getGlobalVariable("g").eraseFromParent();
    expect(ir.printModule(module)).toContain("call void @llvm.foo(metadata !{})");
    expect(printSnapshot(snapshot(module))).toBe(ir.printModule(module));
  });

  test.each([
    ["a global", ({ module, ctx }) => ir.GlobalVariable.create(module, "g", ctx.i8)],
    ["a block", ({ f }) => ir.BlockAddress.get(ir.BasicBlock.create(f))],
  ])("follow metadata that names %s, which a stash takes away and brings back", (_, create) => {
    const { module, ctx, f } = chain(1);
    ctx.save();
    const node = ir.MDNode.get(ctx, [ir.ValueAsMetadata.get(create({ module, ctx, f }))]);
    const stash = ctx.stash();
    const expectLast = (line) => {
      module.setNamedMetadata("keep", [ir.MDNode.get(ctx, [node])]);
      expect(ir.printModule(module)).toMatch(line);
      expect(printSnapshot(snapshot(module))).toBe(ir.printModule(module));
    };
    ctx.transaction((tx) => {
      expectLast(/!{null}\n$/);
      tx.revert();
    });
    ctx.apply(stash);
    expectLast(/!{ptr .*}\n$/);
  });

  test("spans say where each value is defined and named", () => {
    const { module, instructions } = chain(2);
    const { text, spans } = renderSnapshot(snapshot(module));
    const pieces = spans
      .filter(({ id }) => id === instructions[0].id)
      .map(({ role, from, to }) => [role, text.slice(from, to)]);
    expect(pieces).toEqual([
      ["text", "%1 = add i32 %0, 1"],
      ["name", "%1"],
      ["name", "%1"],
    ]);
  });

  test("are up to date inside a listener that was added first", () => {
    const { module, ctx, instructions } = chain(1);
    const seen = [];
    ctx.addListener(() => seen.push(printSnapshot(snapshot(module))));
    snapshot(module);
    instructions[0].setName("x");
    expect(seen).toEqual([ir.printModule(module)]);
  });

  test("once recording stops no observer is left, and a later snapshot starts afresh", () => {
    const { module, ctx, instructions } = chain(1);
    snapshot(module);
    stopSnapshots(module);
    recordTrace(module).stop();
    expect(ctx.tracker.observers).toEqual([]);
    instructions[0].setName("x");
    expect(printSnapshot(snapshot(module))).toContain("%x = add");
  });
});

describe("traces", () => {
  test("hold reverted attempts, checkpoints, passes and remarks", () => {
    const { module, ctx, f, instructions } = chain(1);
    const recording = recordTrace(module);
    recording.beforePass({ pass: "rename", function: f });
    ctx.save();
    instructions[0].setName("tried");
    const stash = ctx.stash();
    recording.remark({
      pass: "rename",
      kind: "reverted",
      function: f,
      message: "no gain",
      costBefore: 2,
      costAfter: Infinity,
    });
    ctx.transaction(() => ctx.apply(stash));
    const recorded = recording.stop();
    const trace = parseTrace(serializeTrace(recorded));
    expect(trace.steps).toEqual(recorded.steps);
    expect(trace.steps.map(({ kind }) => kind)).toEqual([
      "pass",
      "save",
      "change",
      "stash",
      "remark",
      "save",
      "apply",
      "accept",
    ]);
    expect(trace.steps[2]).toMatchObject({ change: "set-field", target: instructions[0].id });
    expect(trace.steps[4]).toEqual({
      kind: "remark",
      pass: "rename",
      verdict: "reverted",
      message: "no gain",
      function: f.id,
      costBefore: 2,
      patches: [],
    });
    expect([2, 3, 4, 8].map((at) => trace.textAt(at).includes("%tried"))).toEqual([false, true, false, true]);
    expect(() => trace.textAt(9)).toThrow("the trace has positions 0 to 8");
    expect(() => recording.remark({ pass: "late", message: "" })).toThrow("has been stopped");
  });

  test("say where each pass ends, also one that throws or is still running", () => {
    const { module, ctx, instructions } = chain(1);
    const recording = recordTrace(module);
    const edit = () => instructions[0].setName(`v${recording.position}`);
    recording.beforePass({ pass: "outer", depth: 0 });
    recording.beforePass({ pass: "inner", depth: 1 });
    edit();
    recording.afterPass({ pass: "inner", depth: 1 });
    edit();
    ctx.save();
    recording.beforePass({ pass: "throws", depth: 1 });
    edit();
    ctx.revert();
    recording.beforePass({ pass: "next" });
    const early = recording.peek();
    edit();
    const ends = ({ steps }) => steps.filter(({ kind }) => kind === "pass").map(({ pass, end }) => `${pass} ${end}`);
    expect(ends(parseTrace(serializeTrace(recording.stop())))).toEqual(["outer 8", "inner 3", "throws 7", "next 10"]);
    expect(ends(early).at(-1)).toBe("next 9");
  });

  test("hold a plan's data, but for costs that JSON cannot", () => {
    const recording = recordTrace(chain(1).module);
    const plan = { name: "wide", index: 0, count: 1, best: true };
    const candidate = { ...plan, cost: Infinity, parts: { body: 4, remainder: Infinity } };
    recording.remark({ pass: "p", message: "", candidate, partsBefore: { body: 9 } });
    const [step] = parseTrace(serializeTrace(recording.stop())).steps;
    expect([step.candidate, step.partsBefore]).toEqual([{ ...plan, parts: { body: 4 } }, { body: 9 }]);
  });

  test("can be looked at while the recording goes on", () => {
    const { module, instructions } = chain(1);
    const recording = recordTrace(module);
    instructions[0].setName("x");
    const early = recording.peek();
    instructions[0].setName("y");
    expect([early.steps.length, recording.stop().steps.length]).toEqual([1, 2]);
    expect(early.textAt(1)).toContain("%x = add");
  });

  test("leave out changes to another module of the context", () => {
    const { module, ctx } = chain(1);
    const recording = recordTrace(module);
    ir.GlobalVariable.create(ir.Module.create(ctx), "g", ctx.i8).setName("h");
    expect(recording.stop().steps).toEqual([]);
  });

  test("10,000 steps can be visited backwards, forwards and at random", () => {
    const { module, instructions } = chain(100);
    const recording = recordTrace(module);
    for (let i = 1; i <= 10_000; i++) instructions[i % 100].setName(`v${i}`);
    const trace = parseTrace(serializeTrace(recording.stop()));
    const forwards = Array.from({ length: 10_000 }, (_, i) => i + 1);
    const positions = [
      ...forwards.toReversed(),
      ...forwards.slice(0, 300),
      ...forwards.slice(0, 50).map((i) => (i * 7919) % 10_000),
    ];
    const wrong = positions.filter((at) => getNode(trace.snapshotAt(at), instructions[at % 100].id).name !== `v${at}`);
    expect(wrong).toEqual([]);
  });
});

describe("wide nodes", () => {
  function wide(width) {
    const each = (line, separator) => Array.from({ length: width }, (_, i) => line(i)).join(separator);
    const module = ir.parseModule(`define i32 @f(i32 %x) {
      switch i32 %x, label %b0 [ ${each((i) => `i32 ${i + 1}, label %b${i + 1}`, " ")} ]
      b0: ret i32 0
      ${each((i) => `b${i + 1}: %v${i} = add i32 %x, ${i} br label %end`, "\n")}
      end: %r = phi i32 ${each((i) => `[ %v${i}, %b${i + 1} ]`, ", ")} ret i32 %r }`);
    const phi = module.getFunction("f").getValue("r");
    return { module, ctx: module.context, phi, recording: recordTrace(module) };
  }

  const WORK = {
    "at once": ({ phi }) => {
      while (phi.numIncoming > 1) phi.removeIncomingValue(0);
    },
    "in many transactions": ({ ctx, phi }, observe) => {
      for (const block of phi.incomingBlocks) {
        ctx.transaction(() => phi.addIncoming(phi.removeIncomingValue(phi.numIncoming >> 1), block));
        observe();
      }
    },
  };

  test.each(Object.keys(WORK))("edited %s take room in step with their width, and every step is exact", (name) => {
    const [small, large] = [100, 300].map((width) => {
      const fixture = wide(width);
      const texts = new Map();
      const note = () => texts.set(fixture.recording.position, ir.printModule(fixture.module));
      let calls = 0;
      WORK[name](fixture, () => calls++ % 40 === 0 && note());
      note();
      const json = serializeTrace(fixture.recording.stop());
      const trace = parseTrace(json);
      for (const [position, text] of texts) expect(trace.textAt(position)).toBe(text);
      return json.length;
    });
    expect(large / small).toBeLessThan(4);
  });

  test("their patches are immer's", () => {
    const { ctx, phi, recording } = wide(100);
    ctx.transaction(() => phi.removeIncomingValue(7));
    const trace = recording.stop();
    const patches = trace.steps.flatMap((step) => step.patches).filter(({ path }) => path[0] === phi.id);
    expect(patches).toContainEqual({ op: "remove", path: [phi.id, "operands", 14] });
    const immer = new Immer();
    enablePatches();
    const [first, last] = [0, trace.steps.length].map((at) => ({ [phi.id]: getNode(trace.snapshotAt(at), phi.id) }));
    expect(immer.applyPatches(first, patches)).toEqual(last);
  });
});

describe("trace files", () => {
  test("a recording for a file is refused as soon as it is too large", () => {
    const { module, f } = chain(1);
    const recording = recordTrace(module, { forFile: true });
    const message = "x".repeat(2 ** 20);
    let remarks = 0;
    expect(() => {
      for (; remarks < 1000; remarks++) recording.remark({ pass: "p", message });
    }).toThrow(/over the limit of 256 MB/);
    expect(remarks).toBe(255);
    expect(() => recording.stop()).toThrow(TraceError);
    f.setName("g");
  });

  test("version 2 keeps opening", () => {
    const trace = parseTrace(readFileSync(new URL("fixtures/trace-v2.json", import.meta.url)));
    expect([trace.textAt(2), trace.textAt(3)]).toEqual(["@h = external global i32\n", "@g = external global i32\n"]);
  });

  test("version 1 keeps opening", () => {
    const trace = parseTrace(VERSION_1);
    const start = readFileSync(new URL("fixtures/trace-v1.ll", import.meta.url), "utf8");
    const revert = trace.steps.findIndex(({ kind }) => kind === "revert");
    expect(trace.textAt(0)).toBe(start);
    expect(trace.textAt(revert)).toBe(start.replace("%1 = mul i32 %0, 8", "%1 = shl i32 %0, 3"));
    expect(trace.textAt(revert + 1)).toBe(start);
    expect(trace.textAt(trace.steps.length)).toBe(start.replaceAll("@g ", "@h ").replaceAll("@g,", "@h,"));
  });

  test("the example in the docs opens", () => {
    const docs = readFileSync(new URL("../../../docs/traces.md", import.meta.url), "utf8");
    const trace = parseTrace(/```json\n([^`]*)/.exec(docs)[1]);
    expect([trace.textAt(2), trace.textAt(3)]).toEqual(["@h = external global i32\n", "@g = external global i32\n"]);
  });

  test("open with a byte order mark, CRLF and other spacing, as text or as bytes", () => {
    const saved = `\ufeff${JSON.stringify(JSON.parse(VERSION_1), null, 2).replaceAll("\n", "\r\n")}`;
    for (const input of [saved, new TextEncoder().encode(saved)])
      expect(parseTrace(input).steps).toEqual(parseTrace(VERSION_1).steps);
  });

  const edited = (edit) => {
    const file = JSON.parse(VERSION_1);
    edit(
      file,
      file.steps.findIndex(({ kind }) => kind === "change"),
    );
    return JSON.stringify(file);
  };
  const instruction = (file) => file.start.nodes.find(({ kind, next }) => kind === "instruction" && next);

  test.each([
    ["empty", "", /not JSON, or was cut short/],
    ["cut short", VERSION_1.slice(0, 500), /not JSON, or was cut short/],
    ["other JSON", "[1]", /this is not a trace/],
    ["newer", edited((file) => Object.assign(file, { version: 4, extra: 1 })), /version 4.*reads up to version 3/],
    ["not UTF-8", Buffer.from(VERSION_1.replace('"g"', '"é"'), "latin1"), /not UTF-8/],
    [
      "a pass that ends before it starts",
      edited((file) => Object.assign(file, { version: 2, steps: [{ kind: "pass", pass: "p", end: 0 }] })),
      /steps\[0\]\.end: expected a position from 1 to 1/,
    ],
    [
      "a wrong type",
      edited((file) => Object.assign(file.start.nodes[1], { name: 5 })),
      /start\.nodes\[1\]\.name: .*expected string/,
    ],
    ["an unknown step", edited((file) => Object.assign(file.steps[0], { kind: "dance" })), /steps\[0\]\.kind/],
    ["a lost node", edited((file) => file.start.nodes.pop()), /start: node \d+ /],
    ["a lost step", edited((file, change) => file.steps.splice(change, 1)), /steps\[\d+\]: /],
    [
      "a cycle",
      edited((file) => Object.assign(instruction(file), { next: instruction(file).id })),
      /not where its neighbours say/,
    ],
    [
      "a lost root",
      edited((file) => Object.assign(file.start, { root: 99999 })),
      /the root, node 99999, is not a module/,
    ],
    [
      "a patch of the wrong type",
      edited((file) =>
        Object.assign(file.steps[0], { patches: [{ op: "replace", path: [file.start.root, "text"], value: 1 }] }),
      ),
      /steps\[0\]: the new 'text' of node \d+ has the wrong type/,
    ],
    [
      "a patch past the end of a list",
      edited((file) =>
        Object.assign(file.steps[0], { patches: [{ op: "remove", path: [file.start.root, "operands", 0] }] }),
      ),
      /steps\[0\]: the 'operands' of node \d+ has no item 0/,
    ],
    [
      "a patch to no field",
      edited((file) =>
        Object.assign(file.steps[0], { patches: [{ op: "replace", path: [file.start.root, "__proto__"], value: {} }] }),
      ),
      /steps\[0\]\.patches\[0\]\.path\[1\]/,
    ],
  ])("one that is %s gets a clear error", (_, text, message) => {
    expect(() => parseTrace(text)).toThrow(
      expect.objectContaining({ name: "TraceError", message: expect.stringMatching(message) }),
    );
  });

  test("with any one number changed, a file is refused or prints at every step", () => {
    let refused = 0;
    for (const { index, 0: digits } of VERSION_1.matchAll(/\d+/g)) {
      try {
        const trace = parseTrace(
          VERSION_1.slice(0, index) + (Number(digits) + 1) + VERSION_1.slice(index + digits.length),
        );
        for (let at = 0; at <= trace.steps.length; at++) trace.textAt(at);
      } catch (error) {
        expect(error).toBeInstanceOf(TraceError);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(50);
  });
});
