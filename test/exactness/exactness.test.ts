import { readFileSync } from "node:fs";
import fc from "fast-check";
import * as ir from "sandbox-ir";
import { parseTrace, printSnapshot, recordTrace, serializeTrace, snapshot } from "sandbox-ir/trace";
import { expect, test } from "vitest";
import { assertAsObserved, assertSameText, observe, StampLedger } from "./observe.js";
import { isLongArray } from "./picker.js";
import { EDITS, Session, Tally } from "./session.js";
import { TABLES } from "./tables.js";

const TEXT = readFileSync(new URL("everything.ll", import.meta.url), "utf8");
/** `EXACTNESS_SCALE=20` searches twenty times as long. */
const SCALE = Number(process.env.EXACTNESS_SCALE ?? 1);

function forSeedsOn(text, runs, body) {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => body(ir.parseModule(text), seed));
  fc.assert(property, { seed: 22, numRuns: runs * SCALE, endOnFailure: true });
}

function forSeeds(runs, body) {
  forSeedsOn(TEXT, runs, body);
  forSeedsOn(TABLES, Math.ceil(runs / 3), body);
}

test("after every revert and apply, text, identity and use-list order are as they were", () => {
  const tally = new Tally();
  forSeeds(30, (module, seed) => {
    const session = new Session(module, seed, tally, { burst: 80 });
    for (let round = 0; round < 3; round++) session.round();
  });
  expect(EDITS.map(([name]) => name).filter((name) => !tally.changed.has(name))).toEqual([]);
  expect(tally.refused).toBeGreaterThan(1000);
  expect(tally.comparisons).toBeGreaterThan(200);
});

test("a table in use is on the use list of each of its elements, and one out of use is not", () => {
  const isTable = (value) => value instanceof ir.ConstantArray && isLongArray(value.type);
  let replaced = 0;
  forSeedsOn(TABLES, 20, (module, seed) => {
    const tables = new Set();
    module.context.addListener(({ kind, value }) => {
      if (kind !== "set-use" || !isTable(value)) return;
      tables.add(value);
      replaced++;
    });
    // The session's own edits replace a global too seldom.
    const replaceGlobal = ({ picker }) => {
      const [old, other] = [picker.of(module.globalVariables), picker.of(module.globalVariables)];
      const { i8, i64 } = module.context;
      old.replaceAllUsesWith(ir.ConstantExpr.getGetElementPtr(i8, other, [ir.ConstantInt.get(i64, picker.int(2))]));
    };
    const afterEach = () => {
      if (session.picker.oneIn(3)) replaceGlobal(session);
      for (const { initializer } of module.globalVariables) if (isTable(initializer)) tables.add(initializer);
      // Reading the operands of every old version would leave none of them hollow.
      for (const table of [...tables].filter(({ hasUses }) => hasUses)) {
        const stray = table.operandUses.find((use) => use.value.hasUseList && !use.value.uses.includes(use));
        if (stray !== undefined) throw new Error(`${table} is missing from the users of ${stray.value.ref}`);
      }
      const users = module.globalVariables.flatMap((global) => global.users);
      const idle = users.find((user) => isTable(user) && !user.hasUses);
      if (idle !== undefined) throw new Error(`${idle} is a user, and is not in use`);
    };
    const session = new Session(module, seed, new Tally(), { burst: 20, afterEach });
    session.round();
  });
  expect(replaced).toBeGreaterThan(200);
});

test("an edit that throws has changed nothing, with no checkpoint open", () => {
  const tally = new Tally();
  forSeeds(4, (module, seed) => {
    let last = observe(module);
    let { version } = module.context.tracker;
    const afterEach = () => {
      if (module.context.tracker.version === version) assertAsObserved(module, last, "with no change");
      else last = observe(module);
      ({ version } = module.context.tracker);
    };
    const session = new Session(module, seed, tally, { burst: 20, afterEach });
    for (let i = 0; i < 20; i++) session.burst();
  });
  expect(tally.refused).toBeGreaterThan(50);
});

test("equal stamps mean equal IR", () => {
  forSeeds(10, (module, seed) => {
    const ledger = new StampLedger();
    new Session(module, seed, new Tally(), { burst: 40, afterEach: () => ledger.check(module) }).round();
  });
});

test("a listener can read and print everything during every event, and sees every change", () => {
  const kinds = new Set();
  forSeeds(6, (module, seed) => {
    let seen = ir.printModule(module);
    module.context.addListener((event) => {
      kinds.add(event.kind);
      expect(String(event.target)).not.toMatch(/undefined|\[object /);
      seen = observe(module, [event.target]).text;
    });
    const afterEach = () => assertSameText(seen, ir.printModule(module), "at the last event");
    new Session(module, seed, new Tally(), { burst: 20, afterEach }).round();
  });
  expect([...kinds].sort()).toEqual(["create", "erase", "move", "set-field", "set-use"]);
});

test("the checking mode finds nothing, and looking back at a checkpoint disturbs nothing", () => {
  forSeeds(10, (module, seed) => {
    const { context } = module;
    ir.checkReverts(module);
    let count = 0;
    const afterEach = () => {
      if (!context.tracker.isTracking || count++ % 10 !== 0) return;
      const now = observe(module);
      for (const { text } of ir.listChanges(context, { depth: 1 }))
        if (/badref|undefined/.test(text)) throw new Error(text);
      assertSameText(ir.textAtCheckpoint(module, { depth: 1 }), start, "at the outermost checkpoint");
      assertAsObserved(module, now, "after looking back");
    };
    const start = ir.printModule(module);
    new Session(module, seed, new Tally(), { burst: 20, afterEach }).round();
  });
});

test("an undo history returns to the exact state of each step", () => {
  let travelled = 0;
  forSeeds(15, (module, seed) => {
    const history = new ir.UndoHistory(module.context.tracker);
    const session = new Session(module, seed, new Tally(), { burst: 40 });
    const states = [observe(module)];
    for (let i = 0; i < 12; i++) {
      const from = history.position;
      history.step(`step ${i}`, () => session.burst());
      if (history.position > from) states.splice(from + 1, states.length, observe(module, session.picker.recent));
      if (session.picker.bool()) continue;
      const [start, goal] = [history.position, session.picker.int(states.length)];
      history.jumpTo(goal);
      assertAsObserved(module, states[goal], `seed ${seed}, after a jump`);
      travelled += Math.abs(goal - start);
    }
  });
  expect(travelled).toBeGreaterThan(50);
});

test("a snapshot prints as its module does, whether taken often or seldom", () => {
  forSeeds(15, (module, seed) => {
    let count = 0;
    const afterEach = () => {
      if (count++ % (1 + (seed & 7)) === 0)
        assertSameText(printSnapshot(snapshot(module)), ir.printModule(module), "in the snapshot");
    };
    new Session(module, seed, new Tally(), { burst: 40, afterEach }).round();
  });
});

test("a trace that has been through its file gives the exact text at every step", () => {
  forSeeds(10, (module, seed) => {
    const recording = recordTrace(module);
    const texts = [ir.printModule(module)];
    const note = () => {
      texts[recording.position] ??= ir.printModule(module);
    };
    module.context.tracker.observe({ changed: note, after: note });
    new Session(module, seed, new Tally(), { burst: 30 }).round();
    const trace = parseTrace(serializeTrace(recording.stop()));
    expect(trace.steps.length).toBe(texts.length - 1);
    for (let at = trace.steps.length; at >= 0; at--)
      assertSameText(trace.textAt(at), texts[at], `seed ${seed}, position ${at}`);
  });
});
