import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { input, linkFrom, User } from "../browser.js";

const NUMBERED =
  "define i8 @f(i8 %x) {\n  %1 = add i8 %x, 1\n  %2 = add i8 %x, 2\n  %3 = add i8 %x, 3\n  ret i8 %3\n}\n";

export function truthTests(home, sandboxIR, scratch) {
  test("about the command line, which gives the page's IR after earlier steps", async () => {
    const user = await User.at(linkFrom(home, { input: { ...input, text: NUMBERED }, script: "//" }));
    await user.run('fn.args[0].setName("byHand");');
    await user.runPasses("dce");
    const { name, text } = await user.download(/^Download f\./);
    writeFileSync(join(scratch, name), text);
    const [, ...words] = (await user.texts(".command"))[0].split(" ");
    const { stdout } = sandboxIR(words, { cwd: scratch });
    expect(text).toContain("%3 = add i8 %byHand");
    expect(stdout.replace(/^ +/gm, "")).toContain(await user.ir());
  });

  test("about a script that fails or edits in a promise", async () => {
    const user = await User.at(linkFrom(home, { input, script: "//" }));
    await user.run('async function main() { fn.args[0].setName("first"); }\nmain();');
    const seen = async () => [await user.ir(), await user.texts(".row")];
    const first = await seen();
    for (const [code, message] of [
      [
        '(async () => {\nfn.args[0].setName("lost");\nthrow new Error("no");\n})();',
        /^line 3: no\nNothing was changed/,
      ],
      ['(async () => { await 1; fn.args[0].setName("late"); })();', /^line 1: the script has ended.*\nNothing was/],
      ['for (let i = 0; i < 99; i++) console.log(i);\nthrow new Error("last");', /^line 2: last\nNothing was changed/],
    ]) {
      expect(await user.run(code)).toMatch(message);
      expect(await user.ir()).toBe(first[0]);
    }
    await user.click("Undo");
    expect(await user.ir()).toContain("(i8 %x)");
  });

  test("about numbered values, and erases just one on a double click", async () => {
    const user = await User.at(linkFrom(home, { input: { ...input, text: NUMBERED } }));
    await user.pick(".node", "add 1");
    await user.page.getByRole("button", { name: "Erase" }).evaluate((button) => {
      button.click();
      button.click();
    });
    await user.idle();
    expect(await user.texts(".listing .cm-line")).toEqual([
      "define i8 @f(i8 %x) {",
      "%1.old = add i8 %x, 1",
      "%1 = add i8 %x, 2",
      "%2 = add i8 %x, 3",
      "ret i8 %2",
      "}",
    ]);
    expect(await user.texts(".node.removed .head")).toEqual(["%1.old"]);
  });

  test("about a download in the middle of an edit, which is a valid file", async () => {
    const user = await User.at(linkFrom(home, { input, script: "//" }));
    await user.run(`import { IRBuilder } from "sandbox-ir";
      fn.entryBlock.terminator.eraseFromParent();
      new IRBuilder({ atEnd: fn.entryBlock }).ret(fn.args[0]);`);
    await user.page.getByLabel("Position").fill("2");
    await user.idle();
    expect(await user.ir()).not.toContain("ret");
    const { name, text } = await user.download("Download", "IR at this step");
    expect(verifyModule(parseModule(text))).toEqual([]);
    expect(await user.output()).toContain(`Step 2 is in the middle of an edit, so ${name} holds`);
    await user.click("Test");
    const offered = await user.download(/^Download f\./);
    expect((await user.texts(".command"))[0]).toContain(` ${offered.name} `);
  });
}
