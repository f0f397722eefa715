import { Tracker, TrackerError } from "sandbox-ir/tracker";
import { describe, expect, it } from "vitest";

const SET = {
  swap(cell, value) {
    const previous = cell.value;
    cell.value = value;
    return previous;
  },
};

function toy() {
  const tracker = new Tracker();
  const cell = { value: 0 };
  return { tracker, cell, set: (value) => tracker.perform(SET, cell, value) };
}

describe("checkpoints", () => {
  it("take back and redo bookkeeping, which is no change", () => {
    const { tracker, cell } = toy();
    const { version } = tracker;
    tracker.save();
    tracker.performAside(SET, cell, 1);
    expect([cell.value, tracker.hasChanges, tracker.version]).toEqual([1, false, version]);
    const stash = tracker.stash();
    expect([cell.value, stash.isEmpty]).toEqual([0, true]);
    tracker.apply(stash);
    expect([cell.value, tracker.version]).toEqual([1, version]);
  });

  it("revert only the innermost level", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    set(1);
    tracker.save();
    set(2);
    set(3);
    tracker.revert();
    expect([cell.value, tracker.depth]).toEqual([1, 1]);
    tracker.revert();
    expect([cell.value, tracker.depth, tracker.isTracking]).toEqual([0, 0, false]);
  });

  it("undo an inner accept on an outer revert", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    tracker.save();
    set(1);
    tracker.accept();
    tracker.revert();
    expect(cell.value).toBe(0);
  });

  it("restore the version, and never reuse one", () => {
    const { tracker, set } = toy();
    const start = tracker.version;
    tracker.save();
    set(1);
    const tried = tracker.version;
    tracker.revert();
    expect(tracker.version).toBe(start);
    set(2);
    expect([start, tried]).not.toContain(tracker.version);
  });

  it.each(["accept", "revert", "stash"])("refuse %s when none is open", (action) => {
    expect(() => toy().tracker[action]()).toThrow(`cannot ${action}: no checkpoint is open`);
  });
});

describe("transaction", () => {
  it("accepts on return and passes the result on", () => {
    const { tracker, cell, set } = toy();
    expect(tracker.transaction(() => set(1) ?? "done")).toBe("done");
    expect([cell.value, tracker.depth]).toEqual([1, 0]);
  });

  it("reverts on a throw, with the checkpoints that the body left open", () => {
    const { tracker, cell, set } = toy();
    const body = () => {
      set(1);
      tracker.save();
      set(2);
      throw new Error("no");
    };
    expect(() => tracker.transaction(body)).toThrow("no");
    expect([cell.value, tracker.depth]).toEqual([0, 0]);
  });

  it("reverts at once on tx.revert(), and drops later edits too", () => {
    const { tracker, cell, set } = toy();
    tracker.transaction((tx) => {
      set(1);
      tx.revert();
      expect(cell.value).toBe(0);
      set(2);
    });
    expect([cell.value, tracker.isTracking]).toEqual([0, false]);
  });

  it("refuses an async body without running it", () => {
    const { tracker, cell, set } = toy();
    expect(() => tracker.transaction(async () => set(1))).toThrow(/synchronous/);
    expect([cell.value, tracker.version]).toEqual([0, 0]);
  });

  it("reverts a body that returns a promise", () => {
    const { tracker, cell, set } = toy();
    expect(() => tracker.transaction(() => Promise.resolve(set(1)))).toThrow(/synchronous/);
    expect(cell.value).toBe(0);
  });

  it("keeps its checkpoint to itself", () => {
    const { tracker, cell, set } = toy();
    expect(() => tracker.transaction(() => set(1) ?? tracker.accept())).toThrow(/running transaction/);
    expect(() => tracker.transaction(() => set(1) ?? tracker.save())).toThrow(/left 1 checkpoint/);
    expect(() => tracker.transaction((outer) => tracker.transaction(() => outer.revert()))).toThrow(/inner one/);
    expect(() => tracker.transaction((tx) => tx).revert()).toThrow(/has ended/);
    expect([cell.value, tracker.depth]).toEqual([0, 0]);
  });
});

describe("stash", () => {
  it("applies whenever the state is that of its save", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    set(1);
    set(2);
    const stash = tracker.stash();
    expect(cell.value).toBe(0);
    for (let round = 0; round < 2; round++) {
      tracker.transaction((tx) => set(9) ?? tx.revert());
      tracker.save();
      tracker.apply(stash);
      expect(cell.value).toBe(2);
      tracker.revert();
      expect(cell.value).toBe(0);
    }
  });

  it("chains onto the stash that it followed", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    set(1);
    tracker.save();
    set(2);
    const [second, first] = [tracker.stash(), tracker.stash()];
    expect(tracker.canApply(second)).toBe(false);
    tracker.apply(first);
    tracker.apply(second);
    expect(cell.value).toBe(2);
  });

  it("is refused in another state or tracker", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    set(1);
    const stash = tracker.stash();
    expect(() => new Tracker().apply(stash)).toThrow(/not made here/);
    set(5);
    expect(() => tracker.apply(stash)).toThrow(TrackerError);
    expect(cell.value).toBe(5);
  });
});

describe("observers", () => {
  it("see changes during revert and redo, between the checkpoint events", () => {
    const { tracker, cell, set } = toy();
    const seen = [];
    const stop = tracker.observe({
      changed: (_kind, _target, previous) => seen.push(`${previous}>${cell.value}`),
      after: (event) => seen.push(event),
    });
    tracker.save();
    set(1);
    tracker.apply(tracker.stash());
    stop();
    set(2);
    expect(seen).toEqual(["save", "0>1", "1>0", "stash", "0>1", "apply"]);
  });

  it("may not edit, save or revert", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    for (const misuse of [() => set(9), () => tracker.save(), () => tracker.revert()]) {
      const stop = tracker.observe({ changed: misuse });
      expect(() => set(1)).toThrow(/listener may read/);
      stop();
      expect([cell.value, tracker.depth]).toEqual([1, 1]);
    }
  });

  it("have their error rethrown once the operation is complete", () => {
    const { tracker, cell, set } = toy();
    tracker.save();
    set(1);
    set(2);
    tracker.observe({
      changed() {
        throw new Error("observer");
      },
    });
    expect(() => tracker.revert()).toThrow("observer");
    expect([cell.value, tracker.depth]).toEqual([0, 0]);
    expect(() => tracker.atomically(() => set(3) ?? set(4))).toThrow("observer");
    expect(cell.value).toBe(4);
  });
});

it("atomically undoes a failed operation without counting as a checkpoint", () => {
  const { tracker, cell, set } = toy();
  const events = [];
  tracker.observe({ after: (event) => events.push(event) });
  const body = () => {
    set(1);
    throw new Error(`depth ${tracker.depth}`);
  };
  expect(() => tracker.atomically(body)).toThrow("depth 0");
  expect([cell.value, events]).toEqual([0, []]);
});

it.each([1, 127, 128, 129, 256, 1000])(
  "a stash of %i changes returns whole, wherever in the log it starts",
  (count) => {
    for (const before of [0, 1, 127, 128, 300]) {
      const { tracker, cell, set } = toy();
      const seen = [];
      tracker.save();
      for (let i = 1; i <= before; i++) set(-i);
      const start = cell.value;
      const stash = tracker.attempt(() => {
        for (let i = 1; i <= count; i++) set(i);
      });
      expect(cell.value).toBe(start);
      const stop = tracker.observe({ changed: () => seen.push(cell.value) });
      tracker.apply(stash);
      stop();
      expect(seen).toEqual(Array.from({ length: count }, (_, i) => i + 1));
      tracker.revert();
      expect(cell.value).toBe(0);
    }
  },
);
