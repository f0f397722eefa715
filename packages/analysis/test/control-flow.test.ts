import { BasicBlock, BranchInst, parseModule } from "sandbox-ir";
import {
  blockFrequencies,
  costModelNamed,
  defineAnalysis,
  dominates,
  dominatorTree,
  isReachable,
  loopInfo,
  postDominatorTree,
  postOrder,
  reversePostOrder,
} from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { seeded } from "./seeded.js";

function randomFunction({ below, pick }) {
  const count = 2 + below(11);
  const target = () => `label %b${1 + below(count - 1)}`;
  const endings = [
    () => "ret void",
    () => `br ${target()}`,
    ...Array(4).fill(() => `br i1 %c, ${target()}, ${target()}`),
    () => `switch i8 %x, ${target()} [i8 0, ${target()} i8 1, ${target()}]`,
  ];
  const blocks = Array.from({ length: count }, (_, i) => `b${i}:\n  %v${i} = mul i8 %x, %x\n  ${pick(endings)()}`);
  return parseModule(`define void @f(i1 %c, i8 %x) {\n${blocks.join("\n")}\n}`).getFunction("f");
}

function reach(starts, next, avoiding = null) {
  const seen = new Set(starts.filter((block) => block !== avoiding));
  for (const block of seen) for (const other of next(block)) if (other !== avoiding) seen.add(other);
  return seen;
}

const names = (blocks) => [...blocks].map((block) => block.name).sort();
const successors = (block) => block.successors;

describe("against the definitions, on random graphs", () => {
  test("the nearest of some blocks that dominates another", () => {
    for (let seed = 0; seed < 300; seed++) {
      const random = seeded(seed);
      const fn = randomFunction(random);
      const tree = dominatorTree(fn);
      const chosen = fn.blocks.filter(() => random.below(2) === 0);
      const nearest = tree.nearestAmong([...chosen, ...chosen.slice(0, 2)]);
      for (const block of fn.blocks) {
        let above = tree.idom(block);
        while (above !== null && !chosen.includes(above)) above = tree.idom(above);
        expect(nearest(block)?.name, `seed ${seed}`).toBe(above?.name);
      }
    }
  });

  test.each(["dominators", "post-dominators"])("%s and their frontiers", (kind) => {
    let compared = 0;
    for (let seed = 0; seed < 300; seed++) {
      const fn = randomFunction(seeded(seed));
      const blocks = [...reach([fn.entryBlock], successors)];
      const predecessors = (block) => block.predecessors.filter((other) => blocks.includes(other));
      const post = kind !== "dominators";
      const tree = post ? postDominatorTree(fn) : dominatorTree(fn);
      const [forward, backward] = post ? [predecessors, successors] : [successors, predecessors];
      const exits = blocks.filter((block) => block.successors.length === 0);
      // Where a cycle has no way out, the choice of root is free.
      if (post && reach(exits, predecessors).size < blocks.length) {
        expect(names(tree.preorder)).toEqual(names(blocks));
        continue;
      }
      compared++;
      const dom = (a, b) => !reach(post ? exits : [fn.entryBlock], forward, a).has(b);
      for (const a of blocks) {
        expect(names(blocks.filter((b) => tree.dominates(a, b))), `seed ${seed}`).toEqual(
          names(blocks.filter((b) => dom(a, b))),
        );
        const frontier = blocks.filter((b) => backward(b).some((p) => dom(a, p)) && (a === b || !dom(a, b)));
        expect(names(tree.frontier(a)), `seed ${seed}`).toEqual(names(frontier));
        expect(names(tree.iteratedFrontier([a]))).toEqual(names(reach(frontier, (b) => tree.frontier(b))));
        expect(tree.level(a)).toBe(blocks.filter((b) => dom(b, a)).length - 1);
        const common = blocks.filter((b) => dom(b, a) && dom(b, blocks.at(-1)));
        expect(tree.nearestCommonDominator(a, blocks.at(-1))).toBe(
          common.find((b) => common.every((c) => dom(c, b))) ?? null,
        );
      }
    }
    expect(compared).toBeGreaterThan(100);
  });

  test("orders and loops", () => {
    let loopsSeen = 0;
    for (let seed = 0; seed < 400; seed++) {
      const fn = randomFunction(seeded(seed));
      const order = reversePostOrder(fn);
      const tree = dominatorTree(fn);
      const info = loopInfo(fn);
      expect(names(order)).toEqual(names(reach([fn.entryBlock], successors)));
      expect(names(fn.blocks.filter(isReachable))).toEqual(names(order));
      expect(postOrder(fn).at(-1)).toBe(fn.entryBlock);
      const predecessors = (block) => block.predecessors.filter((other) => order.includes(other));
      const expected = order.flatMap((header) => {
        const latches = predecessors(header).filter((block) => tree.dominates(header, block));
        return latches.length === 0
          ? []
          : [`${header.name}: ${names([header, ...reach(latches, predecessors, header)])}`];
      });
      expect(info.loops.map((loop) => `${loop.header.name}: ${names(loop.blocks)}`).sort(), `seed ${seed}`).toEqual(
        expected.sort(),
      );
      for (const block of order) {
        const around = info.loops.filter((loop) => loop.blocks.includes(block));
        expect(info.loops.map((loop) => loop.contains(block))).toEqual(info.loops.map((loop) => around.includes(loop)));
        expect(info.loopFor(block)).toBe(around[0] ?? null);
        expect(info.depthOf(block)).toBe(around.length);
      }
      const forward = (block) => block.successors.filter((to) => !tree.dominates(to, block));
      expect(info.hasIrreducibleCycle).toBe(order.some((block) => reach(forward(block), forward).has(block)));
      loopsSeen += expected.length;
    }
    expect(loopsSeen).toBeGreaterThan(200);
  });
});

function summary(fn) {
  const [tree, post, info, frequencies] = [
    dominatorTree(fn),
    postDominatorTree(fn),
    loopInfo(fn),
    blockFrequencies(fn),
  ];
  return JSON.stringify([
    reversePostOrder(fn).map((block) => block.name),
    fn.blocks.map((b) => [tree.idom(b)?.name, post.idom(b)?.name, names(tree.frontier(b)), frequencies.get(b)]),
    info.loops.map((loop) => [loop.header.name, names(loop.blocks), names(loop.exitBlocks), loop.preheader?.name]),
    costModelNamed("generic").functionCost(fn),
  ]);
}

describe("the cache", () => {
  test("agrees with a fresh parse across random edits, reverts and redos", () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = seeded(seed);
      const { pick, chance } = random;
      const fn = randomFunction(random);
      const { context } = fn;
      const target = () => pick(fn.blocks.slice(1));
      const ifOpen = (close) => () => context.tracker.depth > 0 && close();
      const actions = [
        () => context.save(),
        () => context.save(),
        ifOpen(() => context.accept()),
        ifOpen(() => context.revert()),
        ifOpen(() => {
          const stash = context.stash();
          summary(fn);
          context.apply(stash);
        }),
        (block) => block.successors.length > 0 && block.terminator.setSuccessor(0, target()),
        (block) => block.splitBefore(block.terminator, "split"),
        (block) => block.front.opcode === "mul" && block.front.eraseFromParent(),
        (block) => {
          block.terminator.eraseFromParent();
          if (chance(0.5)) dominatorTree(fn);
          BranchInst.createConditional(fn.args[0], target(), target(), { atEnd: block });
        },
        () => BranchInst.create(target(), { atEnd: BasicBlock.create(fn, { name: "new" }) }),
        () => target().moveAfter(fn.entryBlock),
      ];
      for (let step = 0; step < 40; step++) {
        pick(actions)(pick(fn.blocks));
        if (chance(0.3)) continue;
        expect(summary(fn), `seed ${seed}, step ${step}`).toBe(summary(parseModule(`${fn.parent}`).getFunction("f")));
      }
    }
  });

  test("a result from before a rejected attempt is good again, however much the attempt computed", () => {
    const fn = randomFunction(seeded(1));
    const before = dominatorTree(fn);
    fn.context.transaction((tx) => {
      for (let i = 0; i < 20; i++) {
        fn.entryBlock.splitBefore(fn.entryBlock.terminator);
        expect(dominatorTree(fn)).not.toBe(before);
      }
      tx.revert();
    });
    expect(dominatorTree(fn)).toBe(before);
  });

  test("each analysis is recomputed only when what it reads has changed", () => {
    const fn = randomFunction(seeded(1));
    const analyses = ["cfg", "body", "body and module"].map((reads) => {
      let runs = 0;
      return defineAnalysis(reads, () => ++runs);
    });
    const runs = () => analyses.map((analysis) => analysis(fn));
    expect([runs(), runs()]).toEqual([
      [1, 1, 1],
      [1, 1, 1],
    ]);
    fn.entryBlock.front.setHasNoSignedWrap(true);
    expect(runs()).toEqual([1, 2, 2]);
    fn.parent.setTargetTriple("aarch64");
    expect(runs()).toEqual([1, 2, 3]);
  });
});

test("a value dominates its uses as in LLVM: phis at the edge, invokes along the normal edge", () => {
  const fn = parseModule(`
    declare i32 @g()
    define i32 @f(i1 %c) personality ptr null {
    entry:
      br i1 %c, label %call, label %join
    call:
      %r = invoke i32 @g() to label %join unwind label %pad
    pad:
      %l = landingpad i32 cleanup
      ret i32 0
    join:
      %p = phi i32 [ %r, %call ], [ 0, %entry ]
      %q = add i32 %p, 1
      ret i32 %q
    }`).getFunction("f");
  const [r, l, p, q] = ["r", "l", "p", "q"].map((name) => fn.getValue(name));
  expect([dominates(r, p.getOperandUse(0)), dominates(p, q), dominates(fn.args[0], q)]).toEqual([true, true, true]);
  expect([
    dominates(r, p.getOperandUse(2)),
    dominates(r, l),
    dominates(r, q),
    dominates(q, p),
    dominates(q, q),
  ]).toEqual([false, false, false, false, false]);
});

test("20,000 nested loops overflow no stack", () => {
  const depth = 20_000;
  const heads = Array.from({ length: depth }, (_, i) => `h${i}: br label %${i + 1 < depth ? `h${i + 1}` : `t${i}`}`);
  const tails = heads.map((_, i) => `t${i}: br i1 %c, label %h${i}, label %${i > 0 ? `t${i - 1}` : "end"}`);
  const text = `define void @f(i1 %c) {\nentry: br label %h0\n${[...heads, ...tails].join("\n")}\nend: ret void\n}`;
  const fn = parseModule(text).getFunction("f");
  expect(loopInfo(fn).loops[0].depth).toBe(depth);
  expect(postDominatorTree(fn).level(fn.entryBlock)).toBe(2 * depth + 1);
  expect(blockFrequencies(fn).get(fn.getValue("end"))).toBe(1);
});

test.each([
  ['!"branch_weights", i32 3, i32 1', 0.75],
  ['!"branch_weights", !"expected", i32 1, i32 3', 0.25],
  ['!"VP", i32 3, i32 1', 0.5],
])("!prof !{%s} sends %d of the runs to the first successor", (profile, share) => {
  const fn = parseModule(`
    define void @f(i1 %c) {
      br i1 %c, label %yes, label %no, !prof !{${profile}}
    yes:
      ret void
    no:
      ret void
    }`).getFunction("f");
  expect(blockFrequencies(fn).get(fn.getValue("yes"))).toBe(share);
});
