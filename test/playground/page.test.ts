import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { dirname, extname, join } from "node:path";
import { parseTrace } from "sandbox-ir/trace";
import { describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/bundle.js";
import { scratchFolder } from "../support/command.js";
import { buildPlayground, describeWithChromium, fixture, input, linkFrom, User } from "./browser.js";
import { courseTests } from "./suites/course.js";
import { firefoxTests } from "./suites/firefox.js";
import { releasedWorkTests } from "./suites/released.js";
import { timelineTests } from "./suites/timeline.js";
import { truthTests } from "./suites/truth.js";
import { workTests } from "./suites/work.js";

const { sandboxIR, serve } = await buildPlayground();
const scratch = scratchFolder();
const home = await serve();
const PLANS = join(ROOT, "packages/playground/examples/3-plans.ll");
const linkTo = (work, version) => linkFrom(home, work, version);

describe("sandbox-ir play", () => {
  const request = async (url, path, options = {}) => {
    const [response] = await once(get({ host: "127.0.0.1", port: new URL(url).port, path, ...options }), "response");
    return { status: response.statusCode, body: Buffer.concat(await response.toArray()).toString() };
  };

  test("gives out the site and the named file, and nothing else", async () => {
    writeFileSync(join(scratch, "my file.ll"), input.text);
    writeFileSync(join(scratch, "other.ll"), "");
    const url = await serve(join(scratch, "my file.ll"));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#file=my\+file\.ll$/);
    expect((await request(url, "/")).body).toContain("<title>sandbox-ir playground</title>");
    expect((await request(url, "/file")).body).toBe(input.text);
    for (const path of ["/../cli.cjs", "/%2e%2e/cli.cjs", "/other.ll", "/assets", join(scratch, "other.ll")])
      expect((await request(url, path)).status, path).toBe(404);
    expect((await request(home, "/file")).status).toBe(404);
    expect((await request(url, "/file", { headers: { host: "example.invalid" } })).status).toBe(403);
    expect((await request(url, "/file", { method: "POST" })).status).toBe(405);
  });

  test("names a missing file and a port in use", () => {
    expect(sandboxIR(["play", "missing.ll"])).toMatchObject({
      status: 1,
      stderr: "sandbox-ir: error: cannot read missing.ll: no such file or directory\n",
    });
    expect(sandboxIR(["play", `-port=${new URL(home).port}`]).stderr).toContain("it is in use");
  });
});

firefoxTests(home);

// The suites share one build and one browser.
describeWithChromium("the playground", () => {
  describe("keeps work", () => workTests(home));
  describe("opens what the first release stored", () => releasedWorkTests(home));
  describe("says what is so", () => truthTests(home, sandboxIR, scratch));
  describe("has a timeline", () => timelineTests(home));
  describe("has a course", () => courseTests(home));

  test("edits an instruction, reverts, undoes and redoes, and keeps it all across a reload", async () => {
    const body =
      "%eighth = udiv i32 %a, 8\n%five = mul i32 %b, 5\n%sum = add i32 %eighth, %five\n%mix = xor i32 %sum, %eighth";
    const text = `define i32 @f(i32 %a, i32 %b) {\n${body}\nret i32 %mix\n}`;
    const user = await User.at(linkTo({ input: { ...input, text }, script: "//" }));
    const start = await user.ir();
    await user.click("Save");
    await user.pick(".node", "%sum");
    expect(await user.texts(".listing .cm-line.operand")).toEqual([
      "%eighth = udiv i32 %a, 8",
      "%five = mul i32 %b, 5",
    ]);
    expect(await user.texts(".node.user .head")).toEqual(["%mix"]);
    await user.write("Replacement", "%b");
    await user.click("Replace");
    expect(await user.output()).toContain('inst.setOperand(0, fn.getValue("b"));');
    expect(await user.ir()).toContain("%sum = add i32 %b, %five");
    expect([await user.texts(".edge.added"), await user.texts(".edge.removed")]).toEqual([[""], [""]]);
    await user.pick("label", "nsw");
    await user.click("Erase");
    expect(await user.output()).toMatch(/%sum.*\nNothing was changed/s);
    await user.click("Move down");
    expect((await user.texts(".ir .problems")).join()).toContain("%sum");
    await user.press("Alt+z");
    const edited = await user.ir();
    expect(edited).toContain("%sum = add nsw i32 %b, %five\n%mix");

    const rows = await user.texts(".row");
    await user.write("Script", "// a draft");
    await user.reload();
    expect([await user.ir(), await user.texts(".row")]).toEqual([edited, rows]);
    expect(await user.texts(".workbench .cm-line")).toEqual(["// a draft"]);
    await user.click("Redo");
    expect(await user.ir()).toMatch(/%mix = .*\n%sum = /);
    await user.press("Alt+r");
    expect(await user.ir()).toBe(start);
  });

  test("marks errors in the source, and follows it as it is typed", async () => {
    const user = await User.at(home);
    await user.click("Source");
    for (const [text, message] of [
      ["%y = ad i8 %x, 1", /^2:8: error/],
      ["%y = add i8 %y, 1", /^2:3: error/],
    ]) {
      await user.write("Source IR", input.text.replace("%y = add i8 %x, 1", text));
      await expect
        .poll(() => user.texts(".workbench .problems li"), { timeout: 30_000 })
        .toEqual([expect.stringMatching(message)]);
      expect(await user.texts(".cm-lintRange-error")).toHaveLength(1);
    }
    await user.idle();
    expect(await user.ir()).toContain("%y = add i8 %y, 1");
    await user.write("Source IR", "define");
    await user.click("Download", "IR at this step");
    expect(await user.output()).toContain("Mend the source first");
  });

  test("opens a trace from the command, with a row for each plan", async () => {
    const path = join(scratch, "plans.trace.json");
    expect(sandboxIR(["opt", "-passes=vectorize(force)", `-trace=${path}`, PLANS]).status).toBe(0);
    const plans = parseTrace(readFileSync(path)).steps.flatMap(({ candidate }) => candidate ?? []);
    const user = await User.at(await serve(path));
    expect(await user.ir()).toMatch(/store <\d+ x i32>/);
    expect(await user.texts(".row:has(.stashed) .label")).toEqual(plans.map(({ name }) => `plan '${name}'`));
    expect(plans.length).toBeGreaterThan(1);
  });

  test("scrubs through a rejected vector plan by keyboard", async () => {
    const path = fixture("plans-v1.trace");
    const user = await User.at(await serve(path));
    expect(await user.ir()).toContain("store <4 x i32>");
    await user.pick(".row", /plan '2 lanes'.*loses/);
    expect(await user.ir()).toContain("store <2 x i32>");
    const loads = await user.page
      .locator('.listing .bundle[style*="--hue: 235;"]')
      .evaluateAll((lines) => lines.map((line) => `${line.dataset.lane}:${line.textContent}`));
    expect(loads.map((line) => line.replace(/ = load.*/, ""))).toEqual(["lane 0:  %a", "lane 1:  %b", "vector:  %0"]);

    await user.press("ArrowRight");
    expect(await user.texts(".step")).toEqual([expect.stringMatching(/^stash/)]);
    expect(await user.ir()).not.toContain(" x i32>");
    await user.press("ArrowLeft", "ArrowLeft");
    expect(await user.texts(".step")).toEqual([expect.stringMatching(/^erase/)]);

    const position = Number(await user.page.getByLabel("Position").inputValue());
    const { text } = await user.download("Download", "IR at this step");
    expect(text).toBe(parseTrace(readFileSync(path)).textAt(position));
    await user.click("Edit the IR from this step", "Run passes");
    expect(await user.output()).toContain("Done.");
  });

  test("runs a function, and shows a counterexample to a wrong rewrite", async () => {
    const user = await User.at(home);
    await user.click("Examples", /^A wrong rewrite/, "Test", "Check before against after");
    expect(await user.texts(".output .plain")).toEqual([expect.stringContaining("Nothing was tested")]);
    await user.click("Script", "Run script", "Test", "Check before against after");
    expect(await user.output()).toMatch(/wrong.*%x = .*before: .*after: /s);
    await user.write("i8 %x", "-3");
    await user.click("Run function");
    expect(await user.output()).toContain("returned i8 -2");
    await user.write("i8 %x", "300");
    await user.click("Run function");
    expect(await user.output()).toContain("300 does not fit an i8");
    await user.pick(".node", "ashr");
    await user.write("Replacement", "300");
    await user.click("Replace");
    expect(await user.output()).toBe("300 does not fit an i8, which holds -128 to 255.");
  });

  test("a share link brings the history, but runs no script until it is told to", async () => {
    const author = await User.at(home);
    await author.click("Run script");
    const reader = await User.at(await author.shareLink());
    await reader.reload();
    expect(await reader.ir()).toContain("xor i32 %back");
    expect(await reader.texts(".row")).toEqual([]);
    await reader.click("Run them");
    expect(await reader.ir()).toContain("xor i32 %a");
    expect(await reader.texts(".row")).toEqual(await author.texts(".row"));
    expect(await reader.texts(".row .badge")).toEqual(["kept", "kept", "reverted"]);
  });

  test("a damaged link or file gets a message, and the work stays", async () => {
    const user = await User.at(linkTo({ input, commands: [{ kind: "save" }] }));
    const before = [await user.ir(), await user.texts(".row")];
    expect(before).toEqual([expect.stringContaining("%y = add"), ["opencheckpoint"]]);
    for (const [link, message] of [
      [linkTo({ input }).slice(0, -9), "damaged or was cut short"],
      [linkTo({ input }, 3), "has version 3"],
      [linkTo({ input: { ...input, text: 5 } }), "damaged: input.text"],
      [linkTo({ input, script: " ".repeat(17 * 2 ** 20) }), "limit of 16 MB"],
    ]) {
      await user.page.goto(link);
      await expect.poll(() => user.notice(), { timeout: 30_000 }).toContain(message);
    }
    for (const [name, contents, message] of [
      [
        "t.json",
        '{"format":"sandbox-ir-trace","version":1,"start":{',
        "t.json: the trace is not JSON, or was cut short",
      ],
      ["wide.ll", Buffer.from(`\ufeff${input.text}`, "utf16le"), "wide.ll is not UTF-8"],
      ["notes.md", "# Notes", "notes.md: the lesson has no block"],
    ]) {
      await user.open(name, contents);
      expect(await user.notice()).toContain(message);
    }
    expect([await user.ir(), await user.texts(".row")]).toEqual(before);
    await user.open("windows.ll", `\ufeff${input.text.replace("@f", "@g").replaceAll("\n", "\r\n")}`);
    expect(await user.ir()).toContain("@g");
    await user.reopen("f.ll");
    expect([await user.ir(), await user.texts(".row")]).toEqual(before);
  });

  test("survives an endless script with its history and its open checkpoint", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.click("Save");
    await user.run('fn.getValue("y").setName("kept");');
    const rows = await user.texts(".row");
    expect(await user.run('fn.getValue("kept").setName("lost"); for (;;);')).toContain("time limit of 5 seconds");
    expect([await user.ir(), await user.texts(".row")]).toEqual([expect.stringContaining("%kept = add"), rows]);
    expect(await user.run("//\nnew IRBuilder();")).toContain(
      'line 2: IRBuilder is not defined; add import { IRBuilder } from "sandbox-ir"',
    );
    await user.click("Revert");
    expect(await user.ir()).toContain("%y = add");
  });

  test("brings back the IR and the undo history of scripts that use chance and the clock", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.run('fn.getValue("y").setName("n" + Math.random());');
    const first = await user.ir();
    await user.run(
      "let n = 0; for (const end = Date.now() + 300; Date.now() < end; ) n++; fn.args[0].setName('t' + n);",
    );
    const seen = async (who) => [await who.ir(), await who.texts(".row"), await who.notice()];
    const edited = await seen(user);
    await user.write("Script", "for (;;);");
    await user.page.keyboard.press("Control+Enter");
    await user.stop();
    expect([await user.output(), await seen(user)]).toEqual([expect.stringContaining("was stopped"), edited]);
    await user.reload();
    expect(await seen(user)).toEqual(edited);
    const reader = await User.at(await user.shareLink());
    await reader.click("Run them");
    expect(await seen(reader)).toEqual(edited);
    await user.click("Undo");
    expect(await user.ir()).toBe(first);
  });

  test("opens the recorded trace when a script cannot be repeated", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.click("Save");
    await user.run('fn.getValue("y").setName("n" + crypto.getRandomValues(new Uint32Array(2)).join("."));');
    const edited = [await user.ir(), await user.texts(".row")];
    await user.reload();
    expect([await user.ir(), await user.texts(".row")]).toEqual(edited);
    expect(await user.notice()).toContain("gave another result, so this is their trace");
    await user.click("Try again");
    expect([await user.ir(), await user.texts(".row")]).toEqual(edited);
    await user.click("Edit the IR from this step");
    expect(await user.ir()).toBe(edited[0]);
  });

  test("opens the recorded trace when doing the steps again is stopped", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.run('fn.getValue("y").setName("slow");');
    const edited = [await user.ir(), await user.texts(".row")];
    // From now on a command never comes back.
    await user.page.addInitScript(`
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (request) {
        if (request.method === "perform") window.isStuck = true;
        else postMessage.call(this, request);
      };`);
    await user.page.reload();
    await expect.poll(() => user.page.evaluate("window.isStuck"), { timeout: 30_000 }).toBe(true);
    await user.stop();
    expect([await user.ir(), await user.texts(".row")]).toEqual(edited);
    expect(await user.notice()).toContain("was stopped, so this is their trace");
  });

  test("a duplicate of a tab keeps its work apart", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.run('fn.getValue("y").setName("both");');
    // A window that the page opens inherits its session, as a duplicate does.
    const [page] = await Promise.all([user.page.waitForEvent("popup"), user.page.evaluate("void open(location.href)")]);
    const twin = new User(page);
    await twin.idle();
    await twin.run('fn.getValue("both").setName("twin");');
    await Promise.all([user.reload(), twin.reload()]);
    expect(await user.ir()).toContain("%both = add");
    expect(await twin.ir()).toContain("%twin = add");
  });

  test("runs from any static host, where a script has no network and no storage", async () => {
    const hits = [];
    const server = createServer((request, response) => {
      const path = /^\/any\/path\/(.*)/.exec(request.url)?.[1];
      if (path === undefined) hits.push(request.url);
      const type = { ".html": "text/html", ".css": "text/css" }[extname(request.url)] ?? "text/javascript";
      response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": type });
      response.end(path && readFileSync(join(dirname(sandboxIR.path), "playground", path)));
    }).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}`;
    const user = await User.at(`${url}/any/path/index.html`);
    const attempts = [
      `const x = new XMLHttpRequest(); x.open("GET", "${url}/xhr", false); x.send()`,
      `importScripts("${url}/script")`,
      `indexedDB.open("sandbox-ir")`,
    ];
    for (const attempt of attempts) expect(await user.run(attempt), attempt).toContain("Nothing was changed");
    await user.run(
      `fetch("${url}/fetch").catch(() => {}); eval('import("${url}/module")').catch(() => {}); new WebSocket("${url.replace("http", "ws")}/socket");`,
    );
    // The same browser does reach the server from outside a script.
    await user.run("//");
    await (await user.page.context().newPage()).goto(`${url}/control`);
    expect(hits.filter((path) => path !== "/favicon.ico")).toEqual(["/control"]);
  });

  test("shows markup in names and lessons as text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const text = input.text.replaceAll("%y", `%"${markup}"`).replace("@f", `@"${markup}"`);
    const blocks = ["ts start", "ts solution", "ts check"].map((role) => `\`\`\`${role}\n//\n\`\`\``).join("\n");
    const lesson = `# ${markup}\n\n${markup}\n\n\`\`\`llvm input\n${text}\`\`\`\n${blocks}`;
    const user = await User.at(linkTo({ input: { ...input, name: markup, text }, lesson, script: "//" }));
    await user.run("console.log(fn.name)");
    await user.pick(".node", "add 1");
    await user.click("CFG");
    for (const place of [".listing", ".inspector", ".output", ".lesson .body", ".function", ".file-name"])
      expect((await user.texts(place)).join(), place).toContain(markup);
    expect((await user.texts(".canvas text")).join()).toContain("<img src=x");
    expect(await user.page.locator('.node[tabindex="0"]').count()).toBe(1);
    expect(await user.page.locator("img[src=x]").count()).toBe(0);
  });

  test("opens a dropped file, and follows the system's theme until it is switched", async () => {
    const user = await User.at(home, { colorScheme: "dark" });
    const dataTransfer = await user.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.ll"));
      return transfer;
    }, input.text);
    await user.page.dispatchEvent(".workbench .cm-content", "drop", { dataTransfer });
    await user.idle();
    expect(await user.ir()).toContain("%y = add");
    const background = () => user.page.locator(".ir").evaluate((pane) => getComputedStyle(pane).backgroundColor);
    expect(await background()).not.toBe("rgb(255, 255, 255)");
    await user.click("Switch between light and dark");
    expect(await background()).toBe("rgb(255, 255, 255)");
  });

  test("draws only what is in sight of a trace of 10,000 steps, and filters its rows", async () => {
    const user = await User.at(linkTo({ input, script: "//" }));
    await user.run('for (let i = 0; i < 3333; i++) { ctx.save(); fn.args[0].setName("x" + i); ctx.revert(); }');
    expect(await user.texts(".position")).toEqual(["10002 / 10002"]);
    await user.page.getByLabel("Position").fill("6003");
    await user.idle();
    expect(await user.ir()).toContain("add i8 %x2000, 1");
    expect(await user.texts('.row[aria-selected="true"] .badge')).toEqual(["reverted"]);
    expect((await user.texts(".row")).length).toBeLessThan(40);
    await user.write("Filter the rows", "KEPT scr");
    await expect.poll(() => user.texts(".row .label")).toEqual(["script"]);
    await user.pick(".row", "script");
    expect(await user.texts(".position")).toEqual(["10002 / 10002"]);
  });
});
