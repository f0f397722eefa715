// Playwright drives only its own builds of Firefox. The stock one speaks WebDriver BiDi.

import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { describeWith, input, linkFrom } from "../browser.js";

/** Starts Firefox, and returns a function that sends a command about its tab and gives the result. */
async function startFirefox(path) {
  const profile = mkdtempSync(join(tmpdir(), "sandbox-ir-firefox-"));
  const args = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank"];
  const firefox = spawn(path, args, { env: { ...process.env, HOME: profile }, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(firefox, "exit");
  onTestFinished(async () => {
    firefox.kill();
    await exited;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  let address = "";
  for await (const line of createInterface(firefox.stderr)) {
    address = /WebDriver BiDi listening on (\S+)/.exec(line)?.[1] ?? "";
    if (address !== "") break;
  }
  firefox.stderr.resume();
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  let id = 0;
  const send = async (method, params) => {
    const replies = on(socket, "message");
    socket.send(JSON.stringify({ id: ++id, method, params }));
    for await (const [data] of replies) {
      const reply = JSON.parse(data);
      if (reply.id !== id) continue;
      if (reply.type === "error") throw new Error(`${method}: ${reply.message}`);
      return reply.result;
    }
  };
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  return (method, params = {}) => send(method, { context, target: { context }, ...params });
}

export function firefoxTests(home) {
  describeWith(["firefox-esr", "firefox"], "FIREFOX", "the playground in Firefox", (path) => {
    test("opens a link, runs scripts, grades a lesson, and keeps it all across a reload", async () => {
      const send = await startFirefox(path);
      const evaluate = async (expression) => {
        const { result, exceptionDetails } = await send("script.evaluate", { expression, awaitPromise: true });
        if (exceptionDetails) throw new Error(exceptionDetails.text);
        return result.value;
      };
      const text = (selector) => evaluate(`document.querySelector('${selector}')?.textContent`);
      const idle = () => expect.poll(() => text('.app[data-busy="false"]'), { timeout: 60_000 }).toBeDefined();
      const click = async (...labels) => {
        for (const label of labels) {
          const all = '[...document.querySelectorAll("button")].filter((button) => button.checkVisibility())';
          await evaluate(`${all}.find((button) => button.textContent.startsWith("${label}")).click()`);
          await idle();
        }
      };
      const write = async (script) => {
        await evaluate(`document.querySelector('[aria-label="Script"]').focus()`);
        const press = (value) => [
          { type: "keyDown", value },
          { type: "keyUp", value },
        ];
        const [down, up] = press("\uE009");
        const actions = [down, ...press("a"), up, ...[...script].flatMap(press)];
        await send("input.performActions", { actions: [{ type: "key", id: "keys", actions }] });
        await idle();
      };

      await send("browsingContext.setViewport", { viewport: { width: 1280, height: 800 } });
      const script = '(async () => {\nfn.args[0].setName("lost");\nthrow new Error("no");\n})();';
      await send("browsingContext.navigate", { url: linkFrom(home, { input, script }), wait: "complete" });
      await idle();
      await click("Run script");
      expect([await text(".output pre"), await text(".listing")]).toEqual([
        "line 3: no\nNothing was changed.",
        expect.stringContaining("(i8 %x)"),
      ]);
      await write('fn.args[0].setName("kept")');
      await click("Run script", "Course", "1. ");
      await write('console.log("i1 large 11")');
      await click("Check my answer");
      expect(await text(".verdict")).toMatch(/^Correct/);
      await send("browsingContext.reload", { wait: "complete" });
      await idle();
      expect([await text(".lesson .badge"), await text(".notice")]).toEqual(["solved", undefined]);
      await click("My work", "f.ll");
      expect(await text(".listing")).toContain("(i8 %kept)");
    }, 240_000);
  });
}
