import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, User } from "../browser.js";

const [WORK, TABS] = ["work", "tabs"].map((name) => JSON.parse(readFileSync(fixture(`${name}-v1.json`), "utf8")));

export function releasedWorkTests(home) {
  async function expectWhole(user) {
    const { ir, position } = WORK.shown;
    expect([await user.ir(), await user.texts(".position"), await user.notice()]).toEqual([ir, [position], ""]);
    expect(await user.editor()).toBe("// a draft");
    await user.click("Undo");
    expect(await user.ir()).toBe(ir);
    await user.click("Revert");
    expect(await user.ir()).toBe("define i8 @f(i8 %x) {\n%y = add i8 %x, 1\nret i8 %y\n}");
  }

  async function userWhoStored(stored, before = "") {
    const user = await User.at(`${home}LICENSES.md`, {}, before);
    await user.page.evaluate(async ({ database, local, session }) => {
      const request = indexedDB.open("keyval-store");
      request.onupgradeneeded = () => request.result.createObjectStore("keyval");
      await new Promise((resolve) => request.addEventListener("success", resolve));
      const transaction = request.result.transaction("keyval", "readwrite");
      for (const [key, value] of database) transaction.objectStore("keyval").put(value, key);
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
      Object.assign(localStorage, local);
      Object.assign(sessionStorage, session);
    }, stored);
    return user.visit(home);
  }

  test("live, with its history and its open checkpoint, even if there was no room at the first visit", async () => {
    const user = await userWhoStored(
      WORK,
      `if (location.pathname === "/" && !sessionStorage.visited) {
        sessionStorage.visited = true;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
      }`,
    );
    expect([await user.ir(), await user.notice()]).toEqual([WORK.shown.ir, expect.stringContaining("storage is full")]);
    await user.reload();
    await expectWhole(user);
  });

  test("in every tab and as previous work, once, and a lesson's answer in the course", async () => {
    const user = await userWhoStored(TABS);
    expect(await user.editor()).toContain("// mine");
    await user.click("My work");
    await user.pick('.my-work li:has([title="first.ll (2)"]) button', "Delete");
    await user.click("Delete for good");
    await user.reload();
    await user.click("My work");
    expect(await user.texts(".my-work .title")).toEqual(["first.ll", "Values and uses", "first.ll (3)"]);
    await user.click("first.ll (3)");
    expect(await user.ir()).toContain("%earlier");
    await user.click("Course", /^2\. .*started/, "Check my answer");
    expect([await user.editor(), await user.output()]).toEqual([
      expect.stringContaining("// mine"),
      expect.stringMatching(/^Correct/),
    ]);
  });

  test("or keeps it, and says where it is damaged", async () => {
    const database = WORK.database.map(([key, value]) => [key, /\/position$/.test(key) ? "far" : value]);
    const user = await userWhoStored({ ...WORK, database });
    expect(await user.notice()).toContain("is damaged and cannot be opened: position: Invalid input: expected number");
    await user.reload();
    await user.reopen("Damaged work");
    const [{ content }] = JSON.parse((await user.download("Download it")).text).pieces;
    expect(content).toMatchObject({ script: "// a draft", position: "far" });
    expect(content.journal).toEqual(database.filter(([key]) => Array.isArray(key)).map(([, part]) => part));
  });

  test("in a link, at the same step", async () => {
    const user = await User.at(home + WORK.link);
    await user.click("Run them");
    await expectWhole(user);
    await user.visit(home + TABS.lessonLink);
    await user.click("Run them", "Check my answer");
    expect([await user.texts(".lesson h2"), await user.output()]).toEqual([
      ["Values and uses"],
      expect.stringMatching(/^Correct/),
    ]);
  });
}
