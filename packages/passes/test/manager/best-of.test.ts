import { BinaryOperator, verifyModule } from "sandbox-ir";
import { Refusal } from "sandbox-ir/passes";
import { expect, test, vi } from "vitest";
import { run } from "./run.js";

const text = `define i32 @f(i32 %x) {
  %a = mul i32 %x, %x
  %b = mul i32 %x, %x
  %c = mul i32 %x, %x
  ret i32 %x
}`;

/** Runs `search` as a pass. Its `erase(n)` is a candidate that erases n instructions, and `size` a cost. */
function decide(search, { pipeline = "p", ...options } = {}) {
  let decision = null;
  const runOnFunction = (fn, pass) => {
    const erase = (count) => ({
      name: `erase ${count}`,
      run() {
        for (const inst of fn.instructions.slice(0, count)) inst.eraseFromParent();
        pass.count("erased", count);
        return count;
      },
    });
    decision = search({ fn, pass, erase, size: { cost: () => fn.instructions.length } });
  };
  return { ...run(pipeline, { text, passes: [{ name: "p", runOnFunction }], ...options }), decision };
}

test("keeps the first of the cheapest, with its counts alone, and remarks on each", () => {
  const { decision, sizes, remarks, report } = decide(({ pass, erase, size }) =>
    pass.bestOf("shrink", [erase(1), erase(2), { ...erase(2), name: "late" }, erase(0)], size),
  );
  expect(decision.best).toEqual({ index: 1, name: "erase 2", cost: 2, result: 2 });
  expect([sizes, report.transactions, report.statistics]).toEqual([[2], 1, [{ pass: "p", name: "erased", value: 2 }]]);
  expect(remarks).toEqual([
    "p: @f: plan 'erase 1' costs 3, and loses to 'erase 2'",
    "p: @f: plan 'erase 2' costs 2, the least",
    "p: @f: plan 'late' costs 2, and loses to 'erase 2'",
    "p: @f: plan 'erase 0' is refused: nothing changed",
    "p: @f: #1 kept: shrink (cost 4 -> 2)",
  ]);
});

test.each([
  ["the threshold is not met", { threshold: 2 }, {}, "#1 reverted: shrink (cost 4 -> 2)"],
  ["it is past the bisect limit", {}, { bisectLimit: 0 }, "#1 skipped"],
  ["a reviewer objects", {}, { hooks: { review: () => "wrong" } }, "#1 reverted: shrink (wrong; cost 4 -> 2)"],
])("nothing is kept or counted if %s", (_, terms, options, remark) => {
  const { decision, unchanged, remarks, report } = decide(
    ({ pass, erase, size }) => pass.bestOf("shrink", [erase(1), erase(2)], { ...size, ...terms }),
    options,
  );
  expect([decision?.best ?? null, unchanged, report.statistics]).toEqual([null, true, []]);
  expect(remarks.at(-1)).toContain(remark);
});

test("a candidate gives up with a string or a Refusal, even inside a checkpoint", () => {
  const { decision, unchanged, remarks } = decide(({ fn, pass, erase }) => {
    const returns = () => erase(3).run() && "too-hard";
    const throws = () => {
      fn.context.save();
      erase(3).run();
      throw new Refusal("too-deep");
    };
    expect(pass.attempt("alone", throws)).toBe(false);
    return pass.bestOf("shrink", [returns, throws]);
  });
  expect(decision.candidates).toMatchObject([
    { name: "returns", refusal: "too-hard", best: false },
    { name: "throws", refusal: "too-deep", best: false },
  ]);
  expect([unchanged, remarks[0], remarks.at(-1)]).toEqual([
    true,
    "p: @f: #1 reverted: alone (too-deep)",
    "p: @f: #2 reverted: shrink (too-hard)",
  ]);
});

test("a price in parts is summed, shown, and taken once for each candidate", () => {
  const [remark, priced] = [vi.fn(), vi.fn()];
  decide(
    ({ fn, pass, erase }) => {
      const cost = () => {
        priced();
        return { "set-up": 0.5, body: fn.instructions.length };
      };
      return pass.bestOf("shrink", [erase(1)], { cost });
    },
    { hooks: { remark } },
  );
  expect(remark.mock.calls.flat()).toMatchObject([
    {
      message: "plan 'erase 1' costs 3.5 (set-up 0.5, body 3), the least",
      candidate: { index: 0, count: 1, cost: 3.5, parts: { "set-up": 0.5, body: 3 } },
    },
    { kind: "kept", costBefore: 4.5, costAfter: 3.5, partsBefore: { "set-up": 0.5, body: 4 } },
  ]);
  expect(priced).toHaveBeenCalledTimes(2);
});

test("a generator learns each cost before it yields the next", () => {
  const { decision } = decide(({ pass, erase, size }) => {
    function* greedy() {
      let cost = 4;
      for (let count = 1; cost > 2; count++) yield { ...erase(count), priced: (price) => (cost = price) };
    }
    return pass.bestOf("shrink", greedy(), size);
  });
  expect(decision.candidates.map(({ cost }) => cost)).toEqual([3, 2]);
});

test("a move that only pays with the search inside it is kept whole, and reviewed once", () => {
  const review = vi.fn();
  const { module, decision, report } = decide(
    ({ fn, pass, erase, size }) => {
      const split = () => {
        const { terminator } = fn.entryBlock;
        const tail = fn.entryBlock.splitBefore(terminator, "tail");
        return pass.bestOf("then shrink", [erase(1), erase(3)], size).best ? tail : "no gain";
      };
      return pass.bestOf("split first", [erase(1), split], size);
    },
    { hooks: { review } },
  );
  expect(verifyModule(module)).toEqual([]);
  expect(module.functions[0].blocks[1]).toBe(decision.best.result);
  expect([decision.best.cost, report.statistics[0].value, report.transactions]).toEqual([2, 3, 2]);
  expect(review.mock.calls.map(([{ description }]) => description)).toEqual(["split first"]);
});

test("by default the cost model prices the function, and a dearer candidate is kept only by force", () => {
  const grows = (threshold) =>
    decide(({ fn, pass }) => {
      const [x] = fn.args;
      return pass.bestOf("grow", [() => BinaryOperator.create("add", x, x, { before: fn.entryBlock.front })], {
        threshold,
      });
    }).sizes;
  expect([grows(0), grows(-Infinity)]).toEqual([[4], [5]]);
});

test.each([
  ["a candidate that throws", ({ erase }) => [[erase(1), () => null.x]], "Cannot read"],
  ["an async candidate", ({ erase }) => [[erase(1), async () => {}]], "async"],
  ["what is no candidate", ({ erase }) => [[erase(1), { name: "x" }]], "candidate 2 of bestOf must be a function"],
  ["a cost that is no number", ({ erase }) => [[erase(1)], { cost: () => ({ body: undefined }) }], "a cost must be"],
])("%s fails the pass, and leaves nothing", (_, args, message) => {
  const { error, unchanged } = decide((tools) => tools.pass.bestOf("shrink", ...args(tools)));
  expect([error.message, unchanged]).toEqual([expect.stringContaining(message), true]);
});
