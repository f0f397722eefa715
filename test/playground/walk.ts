// A seeded random walk over the page's actions, reloads and tabs. Every edit holds a mark, and none may go missing.

import fc from "fast-check";
import { expect } from "vitest";

export const IR = "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";

const MAX_TABS = 3;

/**
 * `browser` has `newTab()` and `stored()`, the text of all the work that it keeps. A tab has a method for each action,
 * and `shown()`, which must be the same after a reload.
 */
export async function walk(browser, seed, length) {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 3 * length });
  const pick = (choices) => choices[numbers.pop() % choices.length];
  const tabs = [await browser.newTab()];
  /** The tabs that have made an edit since they last opened something. Others may be looking at another's work. */
  const editing = new Set();
  const marks = [];
  const done = [];
  const edit = (action) => async (tab) => {
    const mark = 100 + marks.length;
    marks.push(action === "runPipeline" ? `factor=${mark})` : `mark${mark}`);
    await tab[action](action === "runPipeline" ? `loop-unroll(factor=${mark})` : `mark${mark}`);
    editing.add(tab);
  };
  const open = (action) => async (tab) => {
    await tab[action](pick([0, 1]));
    editing.delete(tab);
  };
  const actions = {
    typeScript: edit("typeScript"),
    typeSource: edit("typeSource"),
    runPipeline: edit("runPipeline"),
    runScript: (tab) => tab.runScript(),
    startOver: (tab) => tab.startOver(),
    undo: (tab) => tab.undo(),
    openExample: open("openExample"),
    openLesson: open("openLesson"),
    openFile: open("openFile"),
    openLink: open("openLink"),
    reopen: open("reopen"),
    async reload(tab) {
      const shown = await tab.shown();
      await tab.reload();
      if (editing.has(tab)) expect(await tab.shown(), done.join()).toEqual(shown);
    },
    async switchTabs(tab) {
      if (tabs.length < MAX_TABS && pick([true, true, false])) tabs.push(await browser.newTab());
      else {
        await tab.close();
        tabs.splice(tabs.indexOf(tab), 1, await browser.newTab());
      }
    },
  };
  const names = [...Object.keys(actions), "typeScript", "typeSource", "runPipeline", "reload"];
  for (let step = 0; step < length; step++) {
    const [tab, name] = [pick(tabs), pick(names)];
    done.push(`${tabs.indexOf(tab)}:${name}`);
    await actions[name](tab);
  }
  for (const tab of tabs) await tab.close();
  const stored = await browser.stored();
  expect(marks.length).toBeGreaterThan(length / 5);
  expect(
    marks.filter((mark) => !stored.includes(mark)),
    done.join(),
  ).toEqual([]);
}
