import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, User } from "../browser.js";
import { IR } from "../walk.js";

export function timelineTests(home) {
  test("that narrows to one function, and forgets its filter with the file", async () => {
    const user = await User.at(home);
    await user.open("two.ll", IR + IR.replace("@f", "@fn"));
    await user.click("Script");
    await user.run('for (const each of module.functions) { ctx.save(); each.args[0].setName("w"); ctx.revert(); }');
    await user.write("Filter the rows", "reverted @f");
    expect(await user.texts(".row .where")).toEqual(["in @f"]);
    await user.write("Filter the rows", "reverted");
    await user.page.getByLabel("Rows of one function").selectOption("@fn");
    await user.pick(".row", "reverted");
    expect([await user.texts(".row .badge"), await user.ir()]).toEqual([
      ["reverted"],
      expect.stringContaining("@fn(i8 %w)"),
    ]);
    await user.open("inline.json", readFileSync(fixture("inline-v1.trace")));
    expect(await user.page.getByLabel("Filter the rows").inputValue()).toBe("");
    expect(await user.texts(".row")).toHaveLength(6);
  });

  test("that jumps within an attempt, shows whole costs, and is the same after a reload and in a link", async () => {
    const user = await User.at(home, { viewport: { width: 1024, height: 768 } });
    await user.open("plans.json", readFileSync(fixture("plans-v1.trace")));
    await user.pick(".row", "vectorize stores");
    await user.click("Go to the attempt's start");
    expect(await user.texts(".step")).toEqual([expect.stringMatching(/^save/)]);
    await user.click("Step forward", "Step forward");
    expect(await user.texts('.row[aria-selected="true"] .label')).toEqual(["vectorize stores of 4 x i32"]);
    await user.click("Go to the attempt's end");
    expect(await user.texts(".step")).toEqual([expect.stringMatching(/^kept: vectorize/)]);

    await user.click("CFG", "Step back", "Step back");
    await user.page.getByLabel("Diff of").selectOption("start");
    await user.click("Compare plans");
    const areWhole = await user.page.locator(".row .cost").evaluateAll((costs) =>
      costs.map((cost) => {
        const right = (element) => element.getBoundingClientRect().right;
        return cost.scrollWidth <= cost.clientWidth && right(cost) <= right(cost.closest(".rows"));
      }),
    );
    expect(areWhole).toEqual([true, true, true]);
    expect(await user.texts(".plans td.cost")).toEqual(["12.00", "11.00", "18.70"]);
    await user.page.getByLabel("Left: the code before").check();
    await user.idle();
    const seen = async (who) => {
      const sides = await who.texts(".plan .cm-content");
      await who.click("Close the plans");
      const marked = await who.texts('[aria-selected="true"]:is(.row, .graph *)');
      return [sides, marked, await who.page.getByLabel("Diff of").inputValue(), await who.texts(".listing")];
    };
    const link = await user.shareLink();
    await user.reload();
    const shown = await seen(user);
    expect(shown.slice(0, 3)).toEqual([
      [expect.not.stringContaining(" x i32>"), expect.stringContaining("<2 x i32>")],
      ["CFG", expect.stringContaining("vectorize stores")],
      "start",
    ]);
    expect(await seen(await User.at(link, { viewport: { width: 1024, height: 768 } }))).toEqual(shown);
  });

  test("that compares a loop's plans by their checks, vector body and remainder", async () => {
    const user = await User.at(home);
    await user.click("Examples", /^The plans for a loop/, "Run passes", "Compare plans");
    const costs = (await user.texts(".plans td.cost")).slice(1).map(Number).filter(Number.isFinite);
    expect(costs.length).toBeGreaterThan(1);
    expect(costs).toEqual(costs.toSorted((a, b) => a - b));
    expect(await user.texts(".plans .best .cost")).toEqual([costs[0].toFixed(2)]);
    const roles = await user.page
      .locator(".plan:first-child .node[data-role]")
      .evaluateAll((nodes) => nodes.map((node) => node.dataset.role));
    expect(roles).toEqual(expect.arrayContaining(["overlap check", "vector body", "remainder"]));
  });
}
