// Pieces of work and the course, without a browser.

import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { courseOf } from "../../packages/playground/src/page/course.js";
import { workFile } from "../../packages/playground/src/page/files.js";
import { handoutOf, lessonWork, parseLesson } from "../../packages/playground/src/page/lesson.js";
import { EXAMPLES, LESSONS } from "../../packages/playground/src/page/library.js";
import { toFragment } from "../../packages/playground/src/page/share.js";
import { workOn } from "../../packages/playground/src/page/work.js";
import { migrateSlots } from "../../packages/playground/src/storage/slots.js";
import { Profile } from "./headless.js";
import { IR, walk } from "./walk.js";

const input = { kind: "ir", name: "f.ll", text: IR };
const rename = (name) => ({ kind: "script", label: "script", function: "@f", code: `fn.args[0].setName("${name}")` });
const titles = ({ state }) => state.pieces.filter(({ isEdited }) => isEdited).map(({ title }) => title);
const openFile = (tab, name, text) => tab.do(({ opener }) => opener.openFile(name, async () => new Blob([text])));
const openWork = (tab, work) => tab.do(({ opener }) => opener.open(() => work));

async function openLink(tab, work) {
  const fragment = await toFragment(work);
  await tab.do(({ opener }) => opener.openLink(fragment));
}

async function editedTab(profile = new Profile()) {
  const tab = await profile.newTab();
  await openFile(tab, "f.ll", IR);
  await tab.type("// mine");
  return tab;
}

test.each([1, 2, 3, 4, 5])("a random walk with seed %i loses no edit", async (seed) => {
  const profile = new Profile();
  const newTab = async () => {
    const tab = await profile.newTab();
    return Object.assign(tab, {
      typeScript: (mark) => tab.type(`${tab.state.script}// ${mark}\n`),
      typeSource: (mark) => tab.do((page) => page.editSource(`${tab.state.input.text}; ${mark}\n`)),
      runPipeline: (text) => tab.do((page) => page.perform({ kind: "pipeline", text })),
      runScript: () => tab.do((page) => page.runScript()),
      startOver: () => tab.do((page) => page.startOver()),
      undo: () => tab.do((page) => page.perform({ kind: "undo" })),
      openExample: (index) => openWork(tab, EXAMPLES[index].work),
      openLesson: (index) => openWork(tab, LESSONS[index].work),
      openFile: (index) => openFile(tab, `f${index}.ll`, IR),
      openLink: (index) => openLink(tab, workOn(input, { commands: index === 0 ? [] : [rename("shared")] })),
      reopen: (index) => tab.do(({ opener }) => opener.reopen(tab.state.pieces.at(index - 1).id)),
      shown: () => [tab.state.input, tab.state.script, tab.state.commands, tab.state.status.rows],
    });
  };
  await walk({ newTab, stored: () => profile.stored() }, seed, 100);
});

describe("two tabs on one piece", () => {
  test("keep their edits apart", async () => {
    const first = await editedTab();
    const second = await first.profile.newTab();
    await second.type("// second");
    await first.type("// first");
    await Promise.all([first.reload(), second.reload()]);
    expect([first.state.script, second.state.script]).toEqual(["// first", "// second"]);
    expect(titles(second).sort()).toEqual(["f.ll", "f.ll (2)"]);
  });

  test("keep them apart even if neither knows of the other", async () => {
    const first = await editedTab();
    first.profile.localStorage.setItem = () => JSON.parse("{");
    first.close();
    const second = await first.profile.newTab();
    await second.type("// second");
    await first.do(({ store }) => store.set({ graph: "cfg" }));
    expect(first.profile.pieces.get(second.state.piece.id).content).toMatchObject({
      script: "// second",
      graph: "def-use",
    });
    await first.type("// first");
    expect(first.state.notice.text).toContain("kept as “f.ll (2)”");
    await Promise.all([first.reload(), second.reload()]);
    expect([first.state.script, second.state.script, first.state.input]).toEqual(["// first", "// second", input]);
  });

  test("make no copy once the first is closed", async () => {
    const first = await editedTab();
    first.close();
    const second = await first.profile.newTab();
    await second.type("// second");
    expect(titles(second)).toEqual(["f.ll"]);
  });

  test("an edit after the other has deleted it is stored whole", async () => {
    const first = await editedTab();
    const second = await first.profile.newTab();
    await second.do(({ opener }) => opener.remove(first.state.piece.id));
    expect(first.profile.stored()).not.toContain("// mine");
    await first.type("// later");
    await first.reload();
    expect(first.state).toMatchObject({ input, script: "// later" });
  });
});

test("what cannot be stored stays open to the user, and is stored once it can be", async () => {
  const tab = await editedTab();
  const { id } = tab.state.piece;
  tab.profile.fault = new DOMException("", "QuotaExceededError");
  await tab.type("// unsaved");
  await openWork(tab, EXAMPLES[1].work);
  expect([tab.state.storageFault, tab.page.desk.shelf.hasUnsavedEdits]).toEqual([
    "this browser's storage is full",
    true,
  ]);
  await tab.do(({ opener }) => opener.reopen(id));
  expect(tab.state.script).toBe("// unsaved");
  tab.profile.fault = null;
  await tab.do(({ desk }) => desk.shelf.flush());
  expect([tab.state.storageFault, tab.page.desk.shelf.hasUnsavedEdits]).toEqual([null, false]);
  await tab.reload();
  expect([tab.state.script, titles(tab)]).toEqual(["// unsaved", ["f.ll"]]);
});

test("what is typed while a lesson is being opened again is kept", async () => {
  const tab = await new Profile().newTab();
  await openWork(tab, LESSONS[0].work);
  const { session, store } = tab.page;
  const { read } = session;
  session.read = (...args) => {
    session.read = read;
    store.set({ script: "// meanwhile" });
    return session.read(...args);
  };
  await openWork(tab, LESSONS[0].work);
  await tab.reload();
  expect(tab.state.script).toBe("// meanwhile");
});

test("opening the same thing again and again adds one piece", async () => {
  const tab = await new Profile().newTab();
  for (let i = 0; i < 3; i++) await openFile(tab, "f.ll", IR);
  expect(tab.state.pieces.map(({ title }) => title).filter((title) => title.startsWith("f.ll"))).toEqual(["f.ll"]);
});

test("a piece that has been deleted is not said to be kept", async () => {
  const tab = await editedTab();
  const { id } = tab.state.piece;
  await tab.do((page) => page.perform(rename("step")));
  await tab.do((page) => page.startOver());
  expect(tab.state.notice.text).toContain("is kept in My work");
  await tab.do(({ opener }) => opener.remove(id));
  expect(tab.state.notice).toBe(null);
});

test("a downloaded piece with a damaged time can still be listed", async () => {
  const tab = await editedTab();
  await openFile(tab, "f.work.json", workFile([tab.page.desk.piece]).replace(/"time":\d+/, '"time":1e20'));
  expect([tab.state.piece.title, new Date(tab.state.piece.time).getTime()]).toEqual(["f.ll (2)", 0]);
});

test("downloaded work opens in another browser, where its scripts wait", async () => {
  const tab = await editedTab();
  await tab.do((page) => page.perform(rename("moved")));
  const file = workFile([tab.page.desk.piece]);
  const other = await new Profile().newTab();
  await openFile(other, "f.work.json", file);
  expect(other.state).toMatchObject({ script: "// mine", isWaiting: true, status: { length: 0 } });
  await other.do((page) => page.runWaiting());
  expect(other.state.view.lines).toEqual(tab.state.view.lines);
  for (const [text, message] of [
    [file.slice(0, -5), "is not JSON, or was cut short"],
    [file.replace('"version":2', '"version":3'), "has version 3"],
    [file.replace('"summary"', '"other"'), "is damaged: pieces[0].summary"],
  ]) {
    await openFile(other, "x.json", text);
    expect(other.state.notice.text).toContain(`x.json ${message}`);
  }
});

describe("the course", () => {
  const { lesson } = LESSONS[1].work;
  const custom = lesson.replace("# Values and uses", "# Homework");
  const answer = parseLesson(lesson).solution.text;
  const progress = ({ state }) =>
    courseOf(state.pieces).flatMap((entry) => (entry.progress === "new" ? [] : `${entry.title} ${entry.progress}`));

  test("keeps a shared lesson's answer and progress, also when the teacher mends the lesson", async () => {
    const tab = await new Profile().newTab();
    await openLink(tab, lessonWork(handoutOf(custom)));
    await tab.type(answer);
    expect(progress(tab)).toEqual(["Homework started"]);
    await tab.do((page) => page.grade());
    await openLink(tab, lessonWork(handoutOf(custom.replace("**Task.**", "**Your task.**"))));
    expect([tab.state.script, progress(tab)]).toEqual([answer, ["Homework solved"]]);
    expect(tab.state.lesson).toContain("Your task");
  });

  const edition = (from, to) => lessonWork(handoutOf(custom.replace(from, to)));

  test("gives a mended starter to a student who has only run the old one", async () => {
    const tab = await new Profile().newTab();
    await openLink(tab, lessonWork(handoutOf(custom)));
    await tab.do((page) => page.runScript());
    await openLink(tab, lessonWork(handoutOf(custom)));
    expect(tab.state.notice).toBe(null);
    await openLink(tab, edition("inst.name, inst.uses", "inst.ref"));
    expect([tab.state.script, tab.state.notice]).toEqual([expect.stringContaining("inst.ref"), null]);
  });

  test("goes on from the latest answer through an outdated link too", async () => {
    const tab = await new Profile().newTab();
    const [old, mended] = [edition("Task", "Tsak"), edition("", "")];
    await openLink(tab, old);
    await tab.type("// a first try");
    await openLink(tab, mended);
    await tab.type(answer);
    for (const work of [old, mended, old]) {
      await openLink(tab, work);
      expect([tab.state.script, tab.state.lesson]).toEqual([answer, work.lesson]);
    }
    expect(titles(tab)).toHaveLength(3);
  });

  test("goes on from an answer that the student has gone back to", async () => {
    const tab = await new Profile().newTab();
    await openWork(tab, LESSONS[1].work);
    await tab.type(answer);
    await tab.do(({ opener }) => opener.restartLesson());
    await tab.do(({ state }) => state.notice.action.run());
    await openWork(tab, LESSONS[2].work);
    await tab.reload();
    await openWork(tab, LESSONS[1].work);
    expect(tab.state.script).toBe(answer);
  });

  test("hands out no answer that a slip has turned into prose", async () => {
    vi.stubGlobal("location", { href: "http://localhost/" });
    vi.stubGlobal("navigator", {});
    onTestFinished(() => vi.unstubAllGlobals());
    const tab = await new Profile().newTab();
    for (const [text, said] of [
      [custom.replace("ts solution", "ts soluton"), /^No link was made.*'ts soluton'/s],
      [custom, /^This link holds the lesson and its starter/],
    ]) {
      await openWork(tab, lessonWork(text));
      await tab.do((page) => page.share("starter"));
      expect(tab.state.log[0].text).toMatch(said);
    }
  });

  test("runs a script on the function that is graded, whichever is on show", async () => {
    const tab = await new Profile().newTab();
    await openWork(tab, edition("%mix\n}\n", "%mix\n}\ndefine void @helper() {\n  ret void\n}\n"));
    await tab.do((page) => page.show({ function: "@helper" }));
    await tab.type("console.log(fn.ref);");
    await tab.do((page) => page.runScript());
    expect(tab.state.log.at(-1).text).toBe("@f");
  });

  test("says that an edited source is not what was graded", async () => {
    const tab = await new Profile().newTab();
    await openWork(tab, LESSONS[2].work);
    await tab.do((page) => page.grade());
    expect(tab.state.verdict.text).not.toContain("source");
    await tab.do((page) => page.editSource(page.state.input.text.replace("mul i32 %a, 8", "shl i32 %a, 3")));
    await tab.do((page) => page.grade());
    expect(tab.state.verdict.text).toMatch(/%big still has users.*not on the source as you have edited it/s);
  });

  test("does not count someone else's answer", async () => {
    const tab = await new Profile().newTab();
    await openLink(tab, { ...LESSONS[1].work, script: answer });
    await tab.do((page) => page.grade());
    await openWork(tab, LESSONS[1].work);
    expect([tab.state.script, progress(tab)]).toEqual([LESSONS[1].work.script, []]);
  });

  test("makes no copies as an answer is run again and again, but keeps edits by hand", async () => {
    const tab = await new Profile().newTab();
    await openWork(tab, LESSONS[1].work);
    for (let i = 0; i < 3; i++) await tab.do((page) => page.runScript());
    expect(titles(tab)).toHaveLength(1);
    await tab.do((page) => page.perform({ ...rename("byHand"), label: "rename" }));
    await tab.do((page) => page.runScript());
    expect(titles(tab)).toHaveLength(2);
    expect(tab.profile.stored()).toContain("byHand");
  });
});

describe("stored work of version 1", () => {
  const { database } = JSON.parse(readFileSync(new URL("fixtures/tabs-v1.json", import.meta.url), "utf8"));

  test("gives a piece for each tab's work, its previous work and its waiting steps, and each opens live", async () => {
    const { pieces, ids } = migrateSlots(database, "2");
    const profile = new Profile();
    for (const piece of pieces) await profile.write(piece, null, {});
    const tab = await profile.newTab();
    const seen = [];
    for (const { summary } of pieces) {
      await tab.do(({ opener }) => opener.reopen(summary.id));
      const { isWaiting } = tab.state;
      await tab.do((page) => page.runWaiting());
      expect([tab.state.notice, tab.state.status.length > 0]).toEqual([null, true]);
      const [first] = tab.state.view.lines.filter(
        ({ kind, presence }) => kind === "instruction" && presence !== "removed",
      );
      seen.push([summary.title, first.text.trim().split(" ")[0], isWaiting]);
    }
    expect(seen).toEqual([
      ["first.ll", "%reader", false],
      ["first.ll", "%earlier", true],
      ["Values and uses", "%sum", false],
      ["first.ll", "%earlier", false],
    ]);
    expect([ids.get("2"), ids.get("1")]).toEqual([pieces[0].summary.id, pieces[2].summary.id]);
    await openWork(tab, LESSONS[1].work);
    expect([tab.state.script, tab.state.lesson]).toEqual([expect.stringContaining("// mine"), LESSONS[1].work.lesson]);
  });

  test("gets today's edition of a built-in lesson, as a link does, but keeps a teacher's own", async () => {
    const [, old] = database.find(([key, value]) => `${key}`.endsWith("/lesson") && value !== "");
    const changed = old.replace("**Task.**", "**Homework.**");
    const tab = await new Profile().newTab();
    for (const [lesson, opened] of [
      [old, LESSONS[1].work.lesson],
      [changed, changed],
    ]) {
      const work = { ...lessonWork(lesson), script: "// mine" };
      const entries = Object.entries(work).map(([field, value]) => [`sandbox-ir/1/0/${field}`, value]);
      await openLink(tab, work);
      for (const content of [tab.state, migrateSlots(entries, null).pieces[0].content])
        expect(content).toMatchObject({ lesson: opened, script: "// mine" });
    }
    expect(old).not.toBe(LESSONS[1].work.lesson);
  });

  test("keeps a damaged slot, what was set aside, and a stored result", () => {
    const slot = { input, position: "far", result: "; the result", unreadable: { json: '{"script":"// aside"}' } };
    const entries = Object.entries(slot).map(([field, value]) => [`sandbox-ir/1/0/${field}`, value]);
    expect(migrateSlots(entries, null).pieces.map(({ content }) => content)).toMatchObject([
      { input, position: "far" },
      { input: { text: "; the result" } },
      { script: "// aside" },
    ]);
  });
});
