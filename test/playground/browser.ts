// The built site, served by the real command, in the system's Chromium.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { buildSite } from "../../scripts/site.js";
import { buildCommand } from "../support/command.js";

const executablePath = process.env.CHROMIUM ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();
let browser: Browser;

/** Like `describe`. Without Chromium the tests are left out with a note, except under CI, where that is a failure. */
export function describeWithChromium(name: string, body: () => void): void {
  if (executablePath) {
    describe(name, () => {
      beforeAll(async () => {
        browser = await chromium.launch({ executablePath });
      });
      afterAll(() => browser?.close());
      body();
    });
    return;
  }
  const reason = "chromium is not on the PATH, and CHROMIUM does not name it";
  if (!process.env.CI) process.stderr.write(`note: not running "${name}": ${reason}\n`);
  test(`${name} (needs Chromium)`, (context) => {
    if (process.env.CI) throw new Error(reason);
    context.skip(reason);
  });
}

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

/** A user at the page. Each action waits until the page has finished with it. */
export class User {
  constructor(readonly page: Page) {}

  /** Opens an address in a browser profile of its own. The test fails if the page throws. */
  static async at(url: string, options: BrowserContextOptions = {}): Promise<User> {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    const user = new User(await context.newPage());
    const errors: string[] = [];
    user.page.on("pageerror", ({ message }) => errors.push(message));
    user.page.setDefaultTimeout(60_000);
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    await user.page.goto(url);
    await user.idle();
    return user;
  }

  async idle(): Promise<void> {
    await this.page.waitForSelector('.app[data-busy="false"]');
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.idle();
  }

  async click(...names: (string | RegExp)[]): Promise<void> {
    const { page } = this;
    for (const name of names) {
      await page
        .getByRole("button", { name, exact: true })
        .or(page.getByRole("tab", { name, exact: true }))
        .click();
      await this.idle();
    }
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.idle();
    }
  }

  async write(label: string, text: string): Promise<void> {
    await this.page.getByLabel(label, { exact: true }).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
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

  async pick(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).first().click();
    await this.idle();
  }

  async texts(selector: string): Promise<string[]> {
    return (await this.page.locator(selector).allTextContents()).map((text) => text.trim());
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
