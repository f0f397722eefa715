import fc from "fast-check";
import { ConstantInt, parseModule } from "sandbox-ir";
import { UndoHistory } from "sandbox-ir/tracker";
import { expect, test } from "vitest";

const TEXT = ["f", "g"]
  .map(
    (name) =>
      `define void @${name}() {\n  ret void\n${name}.spare:\n  %${name}.a = add i32 0, 0\n  %${name}.b = add i32 0, 0\n  unreachable\n}\n`,
  )
  .join("");

// A run of edits in one block bumps a stamp once, so what matters is where the readings fall among them.
test("equal stamps mean an equal function, whenever they are read", () => {
  const step = fc.constantFrom(
    "edit",
    "edit",
    "swap",
    "read",
    "read",
    "save",
    "revert",
    "accept",
    "stash",
    "apply",
    "rehome",
  );
  const holds = fc.property(fc.array(fc.tuple(step, fc.nat(1)), { minLength: 40, maxLength: 60 }), (steps) => {
    const { context, functions } = parseModule(TEXT);
    const blocks = functions.map((fn) => fn.blocks[1]);
    const texts = new Map();
    let stash = null;
    for (const [time, [kind, which]] of steps.entries()) {
      const [fn, block] = [functions[which], blocks[which]];
      const [first, second] = block.instructions;
      const isOpen = context.tracker.depth > 0;
      if (kind === "edit") first.setOperand(0, ConstantInt.get(context.i32, time + 1));
      else if (kind === "swap") second.moveBefore(first);
      else if (kind === "rehome") block.moveAfter(functions[block.parent === functions[0] ? 1 : 0].entryBlock);
      else if (kind === "save") context.save();
      else if ((kind === "revert" || kind === "accept") && isOpen) context[kind]();
      else if (kind === "stash" && isOpen) stash = context.stash();
      else if (kind === "apply" && stash !== null && context.tracker.canApply(stash)) context.apply(stash);
      else if (kind === "read") {
        const key = `${fn.name} ${fn.bodyStamp}`;
        if (!texts.has(key)) texts.set(key, `${fn}`);
        expect(`${fn}`).toBe(texts.get(key));
      }
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});

test("an edit after an undo gets a stamp of its own", () => {
  const { context, functions } = parseModule(TEXT);
  const [fn] = functions;
  const [add] = fn.blocks[1].instructions;
  const history = new UndoHistory(context.tracker);
  const before = fn.bodyStamp;
  history.step("nsw", () => add.setHasNoSignedWrap(true));
  history.undo();
  add.setHasNoUnsignedWrap(true);
  expect(fn.bodyStamp).not.toBe(before);
});

test("a redo does not bring back the stamp of an edit that followed the step", () => {
  const { context, functions } = parseModule(TEXT);
  const [fn] = functions;
  const [add] = fn.blocks[1].instructions;
  const history = new UndoHistory(context.tracker);
  context.save();
  history.step("nsw", () => add.setHasNoSignedWrap(true));
  add.setHasNoUnsignedWrap(true);
  const later = fn.bodyStamp;
  context.revert();
  history.redo();
  expect(fn.bodyStamp).not.toBe(later);
});
