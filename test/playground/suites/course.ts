import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { parseLesson } from "../../../packages/playground/src/page/lesson.js";
import { LESSONS } from "../../../packages/playground/src/page/library.js";
import { User } from "../browser.js";
import { IR } from "../walk.js";

const lessons = LESSONS.map(({ work }) => parseLesson(work.lesson));
const block = (role, text) => `\`\`\`${role}\n${text}\n\`\`\`\n`;
const ANSWER = 'fn.args[0].setName("secret");';
const PROSE = `| a | b |\n| - | - |\n| 1 | 2 |\n\n> A [link](https://example.invalid/) &amp; [no link](javascript:void)

3. ~~third~~ \\* <b>raw</b>`;
const HOMEWORK = [
  `# Homework\n\n${PROSE}\n\nRename it.\n`,
  block("llvm input", IR.trim()),
  block("ts start", "// start here"),
  block("ts solution", ANSWER),
  block("ts check", 'expect(fn.args[0].name !== "x", "It is still %x.");'),
].join("\n");

async function check(user, answer) {
  await user.write("Script", answer);
  await user.press("Control+Shift+Enter");
  return (await user.texts(".output pre"))[0];
}

export function courseTests(home) {
  test("whose lessons can all be solved, and keep their answers and progress", async () => {
    const user = await User.at(home);
    await user.page.getByRole("button", { name: "Course" }).focus();
    await user.press("ArrowDown", "ArrowUp", "ArrowDown", "ArrowDown", "ArrowUp", "Enter");
    for (const [index, { title, solution }] of lessons.entries()) {
      if (index > 0) await user.click("Next lesson");
      expect(await user.texts(".lesson h2")).toEqual([`${index + 1}. ${title}`]);
      expect(await check(user, solution.text), title).toMatch(/^Correct/);
    }
    await user.reload();
    expect(await user.texts(".menu .badge")).toEqual(lessons.map(() => "solved"));
    await user.click("Course", /^1\. /);
    expect(await user.editor()).toBe(lessons[0].solution.text);
    await user.click("Close the lesson");
    expect(await user.texts(".lesson")).toEqual([]);
    await user.click("Show the lesson");
    expect(await user.texts(".lesson .badge")).toEqual(["solved"]);
  });

  test("that judges meaning, puts the verdict first, and helps with slips", async () => {
    const user = await User.at(home, { viewport: { width: 1024, height: 768 } });
    await user.click("Course", /^7\. /);
    const poisoning = lessons[6].solution.text.replace("total === wrapped", "total < 128n");
    expect(await check(user, poisoning)).toMatch(/^Not yet.*before: .*after: returns i8 poison.*add nsw i8 %x, -100/s);
    await user.click("Course", /^5\. /);
    expect(await check(user, 'fn.getValue("then").setName("other");')).toBe("Not yet. %next could move too.");
    expect(await check(user, "ctx.revert();")).toContain("Call ctx.save() before");
    expect(await check(user, 'fn.getValue("%next").eraseFromParent();')).toContain('write getValue("next")');
    expect(await check(user, 'fn.getValue("result").addIncoming(fn.blocks[0], fn.args[0]);')).toContain(
      "phi.addIncoming(value, block)",
    );

    await user.click("Course", /^2\. /);
    await user.run('console.log("\\n".repeat(99));');
    await user.page.locator(".output .body").evaluate((body) => body.scrollTo(0, 9999));
    const answer = `${lessons[1].right[0].text}console.log("\\n".repeat(99));`;
    expect(await check(user, answer)).toMatch(/^Correct/);
    expect(await user.page.locator(".output .body").evaluate((body) => body.scrollTop)).toBe(0);
    await user.append("Script", "x");
    expect([await user.output(), await user.texts(".lesson .badge")]).toEqual([
      expect.not.stringContaining("Correct"),
      ["changed since solved"],
    ]);
    await user.click("My answer", "Go back to my correct answer");
    expect(await user.editor()).toBe(answer);

    await user.click("Help");
    await user.write("Search the API", "moveBefore");
    expect((await user.texts(".help h3")).join()).toContain("Instruction.moveBefore");
  });

  test("to which a teacher adds a lesson, which is checked, rendered and handed out without its answer", async () => {
    const teacher = await User.at(home);
    await teacher.open("homework.md", HOMEWORK.replace(ANSWER, "//"));
    expect(await teacher.notice()).toMatch(/needs mending:\nline \d+: the solution fails: It is still %x/);
    await teacher.open("homework.md", HOMEWORK);
    expect([await teacher.notice(), await teacher.output()]).toEqual([
      "",
      expect.stringContaining("its solution passes"),
    ]);
    await check(teacher, ANSWER);
    const link = await teacher.shareLink();
    expect(`${inflateSync(Buffer.from(link.split(".").at(-1), "base64url"))}`).not.toContain("secret");

    const student = await User.at(link);
    expect([await student.editor(), await student.notice()]).toEqual(["// start here\n", ""]);
    const parts = ["td", "blockquote", "a", 'ol[start="3"] li', "del", "b", "details"];
    expect(await Promise.all(parts.map((part) => student.texts(`.lesson ${part}`)))).toEqual([
      ["1", "2"],
      ["A link & no link"],
      ["link"],
      ["third * <b>raw</b>"],
      ["third"],
      [],
      [],
    ]);
    const answer = 'fn.args[0].setName("own");';
    expect(await check(student, answer)).toMatch(/^Correct/);
    for (let visit = 0; visit < 2; visit++) {
      await student.click("Examples", /^Branch/);
      await student.visit(link);
      expect(await student.editor()).toBe(answer);
    }
    expect(await student.texts(".menu button:has(.badge)")).toEqual(["Homeworksolved"]);
  });
}
