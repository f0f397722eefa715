// Usage: pnpm build && tsx scripts/checks/playground-speed.ts FILE.ll
//
// Times the built playground in Chromium, on FILE and on the trace that the default pipeline makes of it.
// Each time runs from the user's action to the frame that shows its result. CHROMIUM may name the browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { parseModule } from "sandbox-ir";
import { ROOT } from "../bundle.js";
import { usage } from "./support.js";

const [file] = process.argv.slice(2);
const command = join(ROOT, "dist/cli.cjs");
if (file === undefined || !existsSync(file) || !existsSync(command))
  usage("playground-speed.ts FILE.ll, after pnpm build");

const ROUNDS = 9;
const SETTLED = '.app[data-busy="false"]';

// Text, since tsx rewrites functions in ways that the page cannot run.
const PROBES = `
  let tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.find = (selector) => document.querySelector(selector);
  window.press = (code) => dispatchEvent(new KeyboardEvent("keydown", { code, altKey: true }));
  window.enter = (selector, value, event) => {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event(event));
  };
  window.timed = async (action) => {
    const start = performance.now();
    action();
    do await frame(); while (!find('${SETTLED}'));
    const time = performance.now() - start;
    await frame();
    return [time, Math.max(0, ...tasks.filter((task) => task.startTime + task.duration > start).map((task) => task.duration))];
  };`;

const functions = parseModule(readFileSync(file))
  .functions.filter(({ isDeclaration }) => !isDeclaration)
  .map(({ ref, instructions }) => ({ ref, size: instructions.length }))
  .sort((a, b) => a.size - b.size);
const folder = mkdtempSync(join(tmpdir(), "playground-speed-"));
const server = spawn(process.execPath, [command, "play", "--port", "0"]);
try {
  const [url] = await once(createInterface(server.stdout), "line");
  const trace = join(folder, "run.json");
  execFileSync(process.execPath, [command, "opt", file, "-passes=default", `-trace=${trace}`, "-disable-output"]);
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(300_000);
    await page.addInitScript(PROBES);
    await page.goto(url);
    await page.waitForSelector(SETTLED);

    const timed = (action: string): Promise<[number, number]> => page.evaluate(`timed(() => { ${action} })`);
    const report = (name: string, samples: readonly [number, number][]): void => {
      const times = samples.map(([time]) => time).sort((a, b) => a - b);
      const figures = [times[times.length >> 1], times[times.length - 1], Math.max(...samples.map(([, task]) => task))];
      console.log(name.padEnd(52) + figures.map((figure) => figure.toFixed(0).padStart(9)).join(""));
    };
    const measure = async (name: string, rounds: number, action: (round: number) => string): Promise<void> => {
      const samples: [number, number][] = [];
      for (let round = 0; round < rounds; round++) samples.push(await timed(action(round)));
      report(name, samples);
    };
    const open = async (name: string, path: string): Promise<void> => {
      await page.evaluate(
        `addEventListener("change", () => { window.opened = timed(() => {}); }, { capture: true, once: true })`,
      );
      await page.setInputFiles("input[type=file]", path);
      report(name, [await page.evaluate("opened")]);
    };
    const show = ({ ref }: { ref: string }): Promise<unknown> =>
      timed(`enter("select.function", ${JSON.stringify(ref)}, "change")`);
    const edit = (): string => 'find(".workbench footer button").click()';
    const [typical, largest] = [functions[functions.length >> 1], functions[functions.length - 1]];

    console.log(`${"ms".padEnd(52)}   median     most  blocked`);
    await open("open the IR", file);
    await page.getByRole("tab", { name: "Script" }).click();
    await page.getByLabel("Script", { exact: true }).fill('const b = fn.blocks[0]; b.setName(b.name + "x");');
    await show(typical);
    await measure("the first edit", 1, edit);
    for (const fn of [typical, largest]) {
      await show(fn);
      await measure(`edit a function of ${fn.size} instructions`, ROUNDS, edit);
      await measure("  undo", ROUNDS, () => 'press("KeyZ")');
    }
    await page.getByRole("tab", { name: "Passes" }).click();
    await measure("run the default pipeline", 1, () => 'find(".workbench form button").click()');
    await page.getByRole("tab", { name: "Script" }).click();
    await show(typical);
    await measure("  then edit the smaller function", ROUNDS, edit);

    await open("open the trace", trace);
    const length = Number(await page.getByLabel("Position").getAttribute("max"));
    const seek = (share: number): string => `enter("input[type=range]", ${Math.round(share * length)}, "input")`;
    await measure(`jump within its ${length} steps`, 2 * ROUNDS, (round) => seek((round * 0.618 + 0.3) % 1));
    const steps: [number, number][] = [];
    for (let place = 1; place <= ROUNDS; place++) {
      await timed(seek(place / (ROUNDS + 1)));
      for (const key of ["Period", "Period", "Comma"]) steps.push(await timed(`press("${key}")`));
    }
    report("one step", steps);
    console.log("'blocked' is the longest task of the page's own thread, or 0 if none took 50 ms.");
  } finally {
    await browser.close();
  }
} finally {
  server.kill();
  rmSync(folder, { recursive: true });
}
