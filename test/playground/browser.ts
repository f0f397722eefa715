// The built site, served by the real command, in the system's Chromium.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { buildSite } from "../../scripts/site.js";
import { buildCommand } from "../support/command.js";
import { IR } from "./walk.js";

let browser: Browser;

/**
 * Like `describe`, with the first of some programs that is installed. Without one the tests are left out with a note,
 * except under CI, where that is a failure.
 */
export function describeWith(programs: string[], variable: string, name: string, body: (path: string) => void): void {
  const program = programs.join(" or ");
  const path = process.env[variable] ?? spawnSync("which", programs, { encoding: "utf8" }).stdout?.split("\n")[0];
  if (path) {
    describe(name, () => body(path));
    return;
  }
  const reason = `${program} is not on the PATH, and ${variable} does not name it`;
  if (!process.env.CI) process.stderr.write(`note: not running "${name}": ${reason}\n`);
  test(`${name} (needs ${program})`, (context) => {
    if (process.env.CI) throw new Error(reason);
    context.skip(reason);
  });
}

export function describeWithChromium(name: string, body: () => void): void {
  // The shell has no windows to draw, and so takes much less time.
  describeWith(["chromium-headless-shell", "chromium"], "CHROMIUM", name, (executablePath) => {
    beforeAll(async () => {
      // Drawing with an emulated graphics card takes most of the time.
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    });
    afterAll(() => browser?.close());
    body();
  });
}

export const input = { kind: "ir", name: "f.ll", text: IR };

/** The fixtures were written by the first release, commit ab3ffba. */
export const fixture = (name: string): string => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const linkFrom = (home: string, work: object, version = 2): string =>
  `${home}#share=${version}.${deflateSync(JSON.stringify(work)).toString("base64url")}`;

/** Builds the command with its site. Await it at the top of a file. */
export async function buildPlayground() {
  const sandboxIR = await buildCommand();
  await buildSite(join(dirname(sandboxIR.path), "playground"));
  const stops: (() => void)[] = [];
  afterAll(() => {
    for (const stop of stops) stop();
  });
  /** Starts `sandbox-ir play`, and returns the address that it prints. */
  const serve = async (...args: string[]): Promise<string> => {
    const server = spawn(process.execPath, [sandboxIR.path, "play", "--port", "0", ...args]);
    stops.push(() => server.kill());
    return (await once(createInterface(server.stdout), "line"))[0];
  };
  return { sandboxIR, serve };
}

// Playwright's locators work out the role of every element and wait for frames, which takes most of a test's time.
const PROBES = `
  window.until = (find, what) => new Promise((resolve, reject) => {
    const look = () => {
      const found = find();
      if (!found) return;
      observer.disconnect();
      resolve(found);
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    setTimeout(() => reject(new Error("never found " + what)), 90000);
    look();
  });
  window.idle = () => until(() => location.hash === "" && document.querySelector('.app[data-busy="false"]') !== null, "rest");
  window.placeOf = async (selector, source) => {
    const pattern = new RegExp(source);
    const matches = (element) =>
      element.checkVisibility() && !element.disabled && pattern.test(element.ariaLabel ?? element.textContent.trim());
    const scope = () => document.querySelector("dialog[open]") ?? document;
    const element = await until(() => [...scope().querySelectorAll(selector)].find(matches), selector + " " + source);
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  window.focusOn = (label) => {
    const named = document.querySelector('[aria-label="' + label + '"]');
    (named ?? [...document.querySelectorAll("label")].find((each) => each.textContent === label).control).focus();
  };
`;

const literally = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

/** A user at the page. Each action waits until the page has finished with it. */
export class User {
  constructor(readonly page: Page) {}

  /** Opens an address in a browser profile of its own. The test fails if the page throws. */
  static async at(url: string, options: BrowserContextOptions = {}, before = ""): Promise<User> {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
      ...options,
    });
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    context.setDefaultTimeout(60_000);
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    await context.addInitScript(PROBES + before);
    return new User(await context.newPage()).visit(url);
  }

  /** Another tab of the same browser. */
  async newTab(url: string): Promise<User> {
    return new User(await this.page.context().newPage()).visit(url);
  }

  /** The page drops a link from its address when it starts to open it. */
  async visit(url: string): Promise<this> {
    await this.page.goto(url);
    if (url.endsWith(".md")) return this;
    await this.idle();
    return this;
  }

  async idle(): Promise<void> {
    await this.page.evaluate("idle()");
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.idle();
  }

  async click(...names: (string | RegExp)[]): Promise<void> {
    for (const name of names)
      await this.pick("button", typeof name === "string" ? new RegExp(`^${literally(name)}$`) : name);
  }

  /** The button shows only after a moment, and a click before that would miss it. */
  async stop(): Promise<void> {
    await this.page.getByRole("button", { name: "Stop", exact: true }).click();
    await this.idle();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.idle();
    }
  }

  async write(label: string, text: string): Promise<void> {
    await this.page.evaluate((label) => focusOn(label), label);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.idle();
  }

  async append(label: string, text: string): Promise<void> {
    await this.page.evaluate((label) => focusOn(label), label);
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
    await this.idle();
  }

  async runPasses(pipeline: string): Promise<void> {
    await this.click("Passes");
    await this.write("Pipeline", pipeline);
    await this.press("Enter");
  }

  async download(...buttons: (string | RegExp)[]): Promise<{ name: string; text: string }> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(...buttons)]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  /** Opens a piece from My work. */
  async reopen(title: string | RegExp): Promise<void> {
    await this.click("My work", title);
  }

  /** The text of the editor on show. */
  async editor(): Promise<string> {
    return (await this.texts(".workbench .cm-line", false)).join("\n");
  }

  async run(script: string): Promise<string> {
    await this.write("Script", script);
    await this.press("Control+Enter");
    return this.output();
  }

  async open(name: string, contents: string | Buffer): Promise<void> {
    await this.page.setInputFiles("input[type=file]", { name, mimeType: "text/plain", buffer: Buffer.from(contents) });
    await this.idle();
  }

  /** Clicks with the mouse on the first element of a kind that has a text, or a label, and can be clicked. */
  async pick(selector: string, text: string | RegExp): Promise<void> {
    const source = typeof text === "string" ? literally(text) : text.source;
    const [x, y] = await this.page.evaluate((args) => placeOf(...args), [selector, source]);
    await this.page.mouse.click(x, y);
    await this.idle();
  }

  texts(selector: string, trim = true): Promise<string[]> {
    return this.page.evaluate(
      ([selector, trim]) =>
        Array.from(document.querySelectorAll(selector), ({ textContent }) => (trim ? textContent.trim() : textContent)),
      [selector, trim],
    );
  }

  /** The function on show, without the lines that the diff shows as removed. */
  async ir(): Promise<string> {
    return (await this.texts(".listing .cm-line:not(.removed)")).join("\n");
  }

  async output(): Promise<string> {
    return (await this.texts(".output pre")).join("\n");
  }

  async notice(): Promise<string> {
    return (await this.texts(".notice")).join("\n");
  }

  async shareLink(): Promise<string> {
    await this.click("Share");
    return (await this.texts(".output .code"))[0];
  }
}
