import { bestOf, Tracker, TrackerError, UndoHistory } from "sandbox-ir/tracker";
import { describe, expect, test } from "vitest";

const VALUE = {
  swap(cell, value) {
    const previous = cell.value;
    cell.value = value;
    return previous;
  },
};

function model(value = 10) {
  const tracker = new Tracker();
  const cell = { value };
  const set = (to) => tracker.perform(VALUE, cell, to);
  return { tracker, cell, set, cost: () => cell.value };
}

describe("bestOf", () => {
  test("asks for a candidate only after the one before it was taken back", () => {
    const { tracker, cell, set } = model();
    const order = [];
    function* candidates() {
      for (const value of [-1, -2]) {
        order.push(`ask at ${cell.value}`);
        yield () => set(value);
      }
    }
    const start = cell.value;
    bestOf(tracker, candidates(), () => {
      order.push(`price ${cell.value}`);
      return cell.value;
    });
    expect(order).toEqual([`price ${start}`, `ask at ${start}`, "price -1", `ask at ${start}`, "price -2"]);
  });

  test("runs each candidate once from the same state, and keeps the earliest of the cheapest", () => {
    const { tracker, cell, set, cost } = model();
    const found = [];
    const candidates = [12, 4, 7, 4].map((value) => () => {
      found.push(cell.value);
      set(value);
      return `to ${value}`;
    });
    const { baseline, best, attempts } = bestOf(tracker, candidates, cost);
    expect(found).toEqual([10, 10, 10, 10]);
    expect([baseline, cell.value, tracker.depth]).toEqual([10, 4, 0]);
    expect(best).toEqual({ index: 1, result: "to 4", cost: 4, verdict: "kept" });
    expect(attempts.map(({ verdict }) => verdict)).toEqual(["rejected", "kept", "rejected", "rejected"]);
  });

  test("keeps none unless it beats the baseline", () => {
    const { tracker, set, cost } = model();
    const { version } = tracker;
    const { best, attempts } = bestOf(tracker, [() => set(10), () => set(11), () => {}], cost);
    expect(best).toBeNull();
    expect(attempts.map(({ cost }) => cost)).toEqual([10, 11, null]);
    expect(attempts[2].verdict).toBe("unchanged");
    expect(tracker.version).toBe(version);
  });

  test("the guard sees a candidate's changes and can veto it", () => {
    const { tracker, cell, set, cost } = model();
    const { attempts } = bestOf(tracker, [() => set(-1), () => set(5)], cost, { guard: () => cell.value >= 0 });
    expect(attempts.map(({ verdict }) => verdict)).toEqual(["vetoed", "kept"]);
    expect(cell.value).toBe(5);
  });

  test("it nests, and an outer revert undoes the winner", () => {
    const { tracker, cell, set, cost } = model();
    tracker.save();
    bestOf(tracker, [() => set(5), () => bestOf(tracker, [() => set(3), () => set(2)], cost)], cost);
    expect(cell.value).toBe(2);
    tracker.revert();
    expect(cell.value).toBe(10);
  });

  test.each([
    ["a candidate that throws", (m) => [[() => m.set(1), () => JSON.parse(`${m.set(2)}`)], m.cost], /JSON/],
    ["an async candidate", (m) => [[async () => m.set(1)], m.cost], /synchronous/],
    ["a candidate that is not a function", (m) => [[() => m.set(1), 3], m.cost], /expected a function/],
    ["a candidate that leaves a checkpoint open", (m) => [[() => m.tracker.save()], m.cost], /open/],
    ["a candidate that closes a checkpoint", (m) => [[() => m.tracker.accept()], m.cost], /running transaction/],
    ["a cost that is no number", (m) => [[() => m.set(Number.NaN)], m.cost], /must be a number, but is NaN/],
    ["a cost function that edits", (m) => [[], () => m.set(1) ?? 1], /must not leave changes/],
    ["a guard without an answer", (m) => [[() => m.set(1)], m.cost, { guard() {} }], /true or false/],
  ])("%s leaves nothing changed", (_, make, message) => {
    const m = model();
    expect(() => bestOf(m.tracker, ...make(m))).toThrow(message);
    expect([m.cell.value, m.tracker.isTracking]).toEqual([10, false]);
  });
});

describe("UndoHistory", () => {
  function counted(options) {
    const m = model(0);
    const history = new UndoHistory(m.tracker, options);
    for (const value of [1, 2, 3]) history.step(`set ${value}`, () => m.set(value));
    return { ...m, history };
  }

  test("undoes, redoes and jumps, with no checkpoint left open", () => {
    const { history, cell, tracker } = counted();
    expect([history.undo(), cell.value, history.position]).toEqual(["set 3", 2, 2]);
    history.jumpTo(0);
    expect([cell.value, history.canUndo, history.undo()]).toEqual([0, false, null]);
    expect([history.redo(), cell.value]).toEqual(["set 1", 1]);
    history.jumpTo(3);
    expect([cell.value, history.canRedo, history.redo(), tracker.isTracking]).toEqual([3, false, null, false]);
    expect(() => history.jumpTo(4)).toThrow("the positions are 0 to 3");
  });

  test("a new step replaces the undone ones, unless it throws or changes nothing", () => {
    const { history, cell, set } = counted();
    history.jumpTo(1);
    expect(history.step("nothing", () => "result")).toBe("result");
    expect(() => history.step("fails", () => set(8) ?? history.undo())).toThrow("while the step 'fails' is running");
    expect([history.labels.length, cell.value]).toEqual([3, 1]);
    history.step("set 9", () => set(9));
    expect([history.labels, history.canRedo]).toEqual([["set 1", "set 9"], false]);
  });

  test("forgets the oldest steps past its limit", () => {
    const { history, cell } = counted({ limit: 2 });
    history.jumpTo(0);
    expect([history.labels, cell.value]).toEqual([["set 2", "set 3"], 1]);
    history.clear();
    expect([history.labels, history.position, cell.value]).toEqual([[], 0, 1]);
  });

  test("refuses to travel after a change outside a step, until that is reverted or a step starts afresh", () => {
    const { history, tracker, cell, set } = counted();
    tracker.save();
    set(7);
    expect([history.position, history.canUndo, history.canRedo]).toEqual([null, false, false]);
    expect(() => history.undo()).toThrow(TrackerError);
    tracker.revert();
    expect(history.undo()).toBe("set 3");
    set(7);
    history.step("set 8", () => set(8));
    history.undo();
    expect([history.labels, cell.value]).toEqual([["set 8"], 7]);
  });

  test("follows an outer revert", () => {
    const { history, tracker, cell, set } = counted();
    tracker.save();
    history.step("set 4", () => set(4));
    tracker.revert();
    expect([history.position, history.redo(), cell.value]).toEqual([3, "set 4", 4]);
  });

  test("a revert brings back the steps that were replaced under its checkpoint", () => {
    const { history, tracker, cell, set } = counted();
    const { labels } = history;
    for (const value of [7, 8]) {
      tracker.save();
      history.undo();
      history.step(`set ${value}`, () => set(value));
    }
    tracker.revert();
    expect([history.labels.at(-1), history.position, cell.value]).toEqual(["set 7", 3, 7]);
    tracker.revert();
    history.jumpTo(2);
    expect([history.labels, cell.value]).toEqual([labels, 2]);
  });

  test("an observer's error waits until the step or the jump is complete", () => {
    const { history, tracker, cell, set } = counted();
    tracker.observe({ changed: () => JSON.parse("{") });
    expect(() => history.step("twice", () => set(4) ?? set(5))).toThrow(SyntaxError);
    expect([history.position, cell.value]).toEqual([4, 5]);
    expect(() => history.jumpTo(1)).toThrow(SyntaxError);
    expect([history.position, cell.value]).toEqual([1, 1]);
  });
});

test("an error holds no control characters from a label", () => {
  const history = new UndoHistory(model().tracker);
  expect(() => history.step("a\x1b[31m", () => history.undo())).toThrow("the step 'a [31m' is running");
});
