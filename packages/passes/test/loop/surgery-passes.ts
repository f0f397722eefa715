// Plug-ins that apply each loop utility wherever it is allowed, and check the form of the loops that come back.

import { Constant, IRBuilder } from "sandbox-ir";
import {
  cloneLoop,
  cloneLoopBefore,
  copyObstacle,
  definePass,
  dependences,
  invariantLocations,
  loopInfo,
  PassRegistry,
  peelLoop,
  promoteLocation,
  scalarEvolution,
  simplifyLoop,
  simplifyLoops,
  splitLoop,
  versionLoop,
} from "sandbox-ir/passes";
import { expect } from "vitest";

const refs = (blocks) => blocks.map(({ ref }) => ref).sort();

/** Compares a SimpleLoop with what `loopInfo` finds, and checks what it guarantees. */
export function expectSimpleForm(loop) {
  const { snapshot } = loop;
  expect(loop.preheader).toBe(snapshot.preheader);
  expect(loop.latch).toBe(snapshot.latch);
  expect(loop.header.predecessors.length).toBe(2);
  expect(refs(loop.blocks)).toEqual(refs(snapshot.blocks));
  expect(refs(loop.exitBlocks)).toEqual(refs(snapshot.exitBlocks));
  const exits = loop.exitBlocks;
  const shared = exits.filter((exit) => !exit.isEHPad && exit.predecessors.some((from) => !snapshot.contains(from)));
  expect(refs(shared)).toEqual([]);
  const outside = loop.liveOuts.flatMap(({ users }) => users).filter((user) => !snapshot.contains(user));
  expect(refs(outside.filter((user) => user.opcode !== "phi" || !exits.includes(user.parent)))).toEqual([]);
}

/** A pass that calls `edit` on each loop, which returns the loops that it leaves, or none if it did nothing. */
const onEachLoop = (name, edit) =>
  definePass({
    name,
    runOnFunction(fn, pass) {
      for (const loop of simplifyLoops(fn)) {
        if (copyObstacle(loop) !== null) continue;
        const loops = edit(loop, fn);
        for (const each of loops) expectSimpleForm(each);
        if (loops.length > 0) pass.count("loops edited");
      }
    },
  });

/** An arbitrary condition from before the loop. */
function coin(loop, fn) {
  const b = new IRBuilder({ before: loop.preheader.terminator });
  const number = fn.args.findLast(({ type }) => type.isInteger);
  return number ? b.trunc(b.freeze(number), fn.context.i1) : Constant.getNullValue(fn.context.i1);
}

/** A stage that does the iterations of a one-block loop in an inner loop, as a stand-in for lanes. */
function laneStage(loop, { step, masked = false, bailsAt = null }) {
  const { phis, instructions } = loop.header;
  const { liveOuts } = loop;
  const build = (main) => {
    const { body: b, index } = main;
    const carried = phis.map((phi) => main.carry(main.initialValue(phi)));
    if (bailsAt !== null) main.bailOut(b.icmp("uge", index, bailsAt), () => phis.map((phi, i) => [phi, carried[i]]));
    const first = phis.map((phi, i) => main.valueOf(phi) ?? carried[i]);
    const zeros = [index, ...liveOuts].map(({ type }) => Constant.getNullValue(type));
    const isActive = (lane) => b.and(b.icmp("ult", lane, step), masked ? b.icmp("ule", lane, main.remaining) : true);
    const [, ...results] = b.whileLoop([...zeros, ...first], isActive, (lane, ...state) => {
      const map = new Map(phis.map((phi, i) => [phi, state[liveOuts.length + i]]));
      const copyOf = (value) => map.get(value) ?? value;
      for (const inst of instructions.slice(phis.length, -1)) {
        const copy = b.insert(inst.clone());
        for (const use of copy.operandUses) use.set(copyOf(use.value));
        map.set(inst, copy);
      }
      return [
        b.add(lane, 1),
        ...liveOuts.map(copyOf),
        ...phis.map((phi) => copyOf(phi.getIncomingValueForBlock(loop.header))),
      ];
    });
    for (const [i, value] of liveOuts.entries()) main.leave(value, results[i]);
    for (const [i, phi] of phis.entries()) {
      main.setNext(carried[i], results[liveOuts.length + i]);
      main.resume(phi, results[liveOuts.length + i]);
    }
  };
  return { step, masked, build };
}

const splitting = (name, stages, options = {}) =>
  onEachLoop(name, (loop, fn) => {
    const counted = loop.blocks.length === 1 && scalarEvolution(fn).assumedBackedgeTakenCount(loop.snapshot);
    if (!counted) return [];
    const all = stages.map((stage) => laneStage(loop, stage));
    const split = splitLoop(loop, all, { ...options, count: counted.count, conditions: counted.assumptions });
    return typeof split === "string" ? [] : [...split.mains, split.remainder].filter(Boolean);
  });

export const registry = new PassRegistry();
for (const pass of [
  definePass({
    name: "simplify-one-by-one",
    runOnFunction(fn, pass) {
      for (const loop of loopInfo(fn).loops) {
        expectSimpleForm(simplifyLoop(loop));
        pass.count("loops edited");
      }
    },
  }),
  onEachLoop("check-form", (loop) => [loop]),
  onEachLoop("peel", (loop) => [peelLoop(loop, 2).loop]),
  onEachLoop("version", (loop, fn) => {
    const { checked, fallback } = versionLoop(loop, coin(loop, fn));
    return [checked, fallback];
  }),
  onEachLoop("run-the-clone", (loop, fn) => {
    const condition = coin(loop, fn);
    const { preheader } = loop;
    const copy = cloneLoop(loop).loop;
    const jump = preheader.terminator;
    new IRBuilder({ before: jump }).condBr(condition, loop.header, copy.preheader);
    jump.eraseFromParent();
    return [simplifyLoop(loop), copy];
  }),
  onEachLoop("repeat-pure-loops", (loop) => {
    const isPure = loop.blocks.every(({ instructions }) => instructions.every((inst) => !inst.mayWriteToMemory));
    return isPure ? [cloneLoopBefore(loop).loop, loop] : [];
  }),
  onEachLoop("promote-behind-checks", (loop) => {
    const location = invariantLocations(loop).find(({ obstacle }) => obstacle === null);
    if (location === undefined) return [];
    const found = dependences(loop.snapshot, { assume: true });
    const pairs = location.accesses.flatMap((own) => location.conflicts.flatMap((other) => found.between(own, other)));
    const checks = found.unanalyzed.length === 0 ? found.checksToSeparate(pairs) : null;
    if (checks === null) return [];
    const { checked, fallback } = versionLoop(loop, [...found.assumptions, ...checks]);
    promoteLocation(checked, location);
    return [checked, fallback];
  }),
  splitting("split", [{ step: 3 }]),
  splitting("split-keeping-last", [{ step: 4 }], { keepLast: true }),
  splitting("split-in-stages", [{ step: 8 }, { step: 2 }]),
  splitting("split-with-mask", [{ step: 8 }, { step: 3, masked: true }]),
  splitting("split-and-bail-out", [
    { step: 4, bailsAt: 8 },
    { step: 2, masked: true },
  ]),
])
  registry.add(pass);
