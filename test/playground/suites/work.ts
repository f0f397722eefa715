import { expect, test } from "vitest";
import { input, linkFrom, User } from "../browser.js";
import { IR, walk } from "../walk.js";

const renaming = (name) => `fn.args[0].setName("${name}");`;
const scripted = (name) => ({ kind: "script", label: "script", function: "@f", code: renaming(name) });

export function workTests(home) {
  const start = linkFrom(home, { input, script: "//" });

  test("when files and examples are opened, and after Start over, and lets it be named and deleted", async () => {
    const user = await User.at(start);
    await user.run(renaming("mine"));
    for (const name of ["a.ll", "b.ll"]) await user.open(name, IR);
    await user.click("Examples", /^Try a rewrite/, "Run script", "Start over");
    expect(await user.texts(".row")).toEqual([]);
    await user.click("Go back to it");
    expect(await user.texts(".row")).toHaveLength(3);
    await user.reopen("f.ll");
    expect([await user.ir(), await user.editor()]).toEqual([expect.stringContaining("%mine"), renaming("mine")]);

    const inRow = (title, button) => user.pick(`.my-work li:has([title="${title}"]) button`, button);
    await user.click("My work");
    await inRow("f.ll", "Rename");
    await user.write("Name", "<b>Week 1</b>");
    await user.press("Enter");
    await inRow("a.ll", "Delete");
    await user.click("Delete for good");
    await user.reload();
    await user.click("My work");
    expect((await user.texts(".my-work .title")).sort()).toEqual([
      "<b>Week 1</b>",
      "Try a rewrite, and keep it if it pays",
      "Try a rewrite, and keep it if it pays (2)",
      "b.ll",
    ]);
  });

  test("of a closed tab, and of an open one while another is loaded 17 times", async () => {
    const user = await User.at(start);
    await user.run(renaming("open"));
    const other = await user.newTab(home);
    await other.run(renaming("closed"));
    for (let load = 0; load < 16; load++) await other.visit(home);
    await other.page.close();
    await user.reload();
    expect([await user.ir(), await user.editor()]).toEqual([expect.stringContaining("%open"), renaming("open")]);
    await user.reopen("f.ll (2)");
    expect(await user.ir()).toContain("%closed");
  }, 300_000);

  test("and its undo, in the editors and across a revert", async () => {
    const user = await User.at(start);
    await user.append("Script", " typed");
    await user.click("Source");
    await user.append("Source IR", "; typed");
    await user.click("Script");
    await user.page.getByLabel("Script", { exact: true }).focus();
    await user.press("Control+z");
    expect(await user.editor()).toBe("//");
    await user.click("Source");
    await user.page.getByLabel("Source IR").focus();
    await user.press("Control+z");
    expect(await user.editor()).toBe(IR);

    await user.click("Script");
    for (const name of ["a", "b"]) await user.run(renaming(name));
    await user.click("Save", "Undo");
    await user.run(renaming("c"));
    await user.click("Revert", "Undo");
    expect(await user.ir()).toContain("(i8 %a)");
    await user.click("Redo");
    expect(await user.ir()).toContain("(i8 %b)");
  });

  test("while a link's scripts wait: the link's history, and the reader's edits", async () => {
    const user = await User.at(linkFrom(home, { input, script: "//", commands: [scripted("sender")] }));
    await user.visit(await user.shareLink());
    await user.append("Script", " a note");
    await user.run(`${renaming("reader")} // a note`);
    await user.click("Go back to it", "Run them");
    expect([await user.ir(), await user.editor()]).toEqual([
      expect.stringContaining("%sender"),
      expect.stringContaining("a note"),
    ]);
    await user.reopen(/^f\.ll \(3\)/);
    expect(await user.ir()).toContain("%reader");
  });

  test.each([
    ["full", 'IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };'],
    [
      "blocked",
      `for (const name of ["indexedDB", "localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });`,
    ],
  ])("in the tab when storage is %s, says so at once, and offers it as a file", async (fault, sabotage) => {
    const user = await User.at(start, {}, sabotage);
    expect(await user.notice()).toContain(`Your work is not being kept: this browser's storage is ${fault}`);
    await user.run(renaming("rescued"));
    await user.open("other.ll", IR);
    const { name, text } = await user.download("Download my work");
    await user.open(name, text);
    await user.reopen("f.ll (2)");
    await user.click("Run them");
    expect(await user.ir()).toContain("%rescued");
  });

  test("through a random walk over actions, reloads and tabs", async () => {
    const keeper = await User.at(`${home}LICENSES.md`);
    const clickIfEnabled = async (user, name) => {
      if ((await user.texts(".toolbar button:enabled")).includes(name)) await user.click(name);
    };
    const newTab = async () => {
      const user = await keeper.newTab(home);
      return {
        typeScript: (mark) => user.click("Script").then(() => user.append("Script", `// ${mark}\n`)),
        typeSource: (mark) => user.click("Source").then(() => user.append("Source IR", `; ${mark}\n`)),
        runPipeline: (text) => user.runPasses(text),
        runScript: () => user.click("Script", "Run script"),
        startOver: () => clickIfEnabled(user, "Start over"),
        undo: () => clickIfEnabled(user, "Undo"),
        openExample: (index) => user.click("Examples", [/^Try/, /^Branch/][index]),
        openLesson: (index) => user.click("Course", [/^1\. /, /^2\. /][index]),
        openFile: (index) => user.open(`f${index}.ll`, IR),
        openLink: (index) => user.visit(linkFrom(home, { input, commands: index === 0 ? [] : [scripted("shared")] })),
        async reopen(index) {
          await user.click("My work");
          await user.pick(`.my-work li:${index === 0 ? "first" : "last"}-child .title`, "");
        },
        async shown() {
          await user.click("Script");
          return [await user.editor(), await user.ir(), await user.texts(".position")];
        },
        reload: () => user.reload(),
        close: () => user.page.close(),
      };
    };
    const stored = async () => (await (await keeper.newTab(home)).download("My work", "Download all")).text;
    await walk({ newTab, stored }, Number(process.env.SEED ?? 1), Number(process.env.STEPS ?? 25));
  }, 600_000);
}
