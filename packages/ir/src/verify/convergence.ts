// Convergence control tokens: where they are made, how their regions nest, and how they cross cycles.

import type { Node } from "../core/node.js";
import { bundleInputs, globalData, isCall } from "../core/payloads.js";
import { refText } from "../text/print.js";
import { isConvergenceToken } from "./bundles.js";
import { type Cycle, encloses, findCycles } from "./cycles.js";
import { callHas, callsIntrinsic } from "./queries.js";
import { need, type Reason, type Run } from "./run.js";

/** A stack of the tokens whose regions are open, innermost first. Blocks share their tails. */
interface Open {
  readonly token: Node;
  readonly depth: number;
  readonly outer: Open | null;
}

const tokenOf = (call: Node): Node | null => bundleInputs(call, "convergencectrl")?.[0] ?? null;
const isLoop = (call: Node): boolean => callsIntrinsic(call, "experimental.convergence.loop");

function callsIn(block: Node): Node[] {
  const calls: Node[] = [];
  for (let node = block.first; node !== null; node = node.next) if (isCall(node)) calls.push(node);
  return calls;
}

/** For a function that makes a token, and whose bundles and dominance are right. */
export function checkConvergence(run: Run, fn: Node): void {
  for (let block = fn.first; block !== null; block = block.next) {
    let first = true;
    for (const call of callsIn(block)) {
      run.check(call, placeProblem(call, fn, first));
      first &&= !callHas(call, "convergent");
    }
  }
  checkRegions(run, fn);
}

function placeProblem(call: Node, fn: Node, first: boolean): Reason {
  const controlled = tokenOf(call) !== null;
  if (!isConvergenceToken(call)) {
    return need(
      controlled || !callHas(call, "convergent"),
      'this function uses convergence tokens, so each convergent call needs a "convergencectrl" bundle',
    );
  }
  if (isLoop(call) !== controlled)
    return `a convergence.loop needs a "convergencectrl" bundle, and an entry or anchor cannot have one`;
  if (callsIntrinsic(call, "experimental.convergence.anchor")) return null;
  if (!first) return "a convergence.entry or convergence.loop must be the first convergent call of its block";
  return need(
    isLoop(call) || (call.parent === fn.first && globalData(fn).attributes.fn.has("convergent")),
    "a convergence.entry must be in the entry block of a convergent function",
  );
}

function checkRegions(run: Run, fn: Node): void {
  const flow = run.flow(fn);
  const cycles = findCycles(flow);
  // The cycles that have a heart, which is LLVM's word for the convergence.loop that brings a token in.
  const hearts = new Set<Cycle>();
  const openAtEnd = new Map<number, Open | null>();
  for (const number of flow.reversePostorder()) {
    const incoming = flow.sources[number].map((source) => openAtEnd.get(source)).filter((open) => open !== undefined);
    let open = incoming.length === 0 ? null : incoming.reduce(common);
    for (const call of callsIn(flow.blocks[number])) {
      const token = tokenOf(call);
      if (token !== null) {
        let region = open;
        while (region !== null && region.token !== token) region = region.outer;
        if (region === null)
          run.add(
            call,
            `convergence regions must nest, but a use of an outer token has ended that of ${refText(token)}`,
          );
        open = region ?? open;
        const home = cycles[flow.numberOf(token.parent as Node)];
        run.check(call, cycleProblem(call, number, cycles[number], home, hearts));
      }
      if (isConvergenceToken(call)) open = { token: call, depth: (open?.depth ?? 0) + 1, outer: open };
    }
    openAtEnd.set(number, open);
  }
}

/** The regions that are open on both of two paths. */
function common(first: Open | null, second: Open | null): Open | null {
  let [a, b] = [first, second];
  while (a !== b && a !== null && b !== null) [a, b] = a.depth > b.depth ? [a.outer, b] : [a, b.outer];
  return a === b ? a : null;
}

function cycleProblem(
  call: Node,
  block: number,
  innermost: Cycle | null,
  home: Cycle | null,
  hearts: Set<Cycle>,
): Reason {
  if (innermost === null || encloses(innermost, home)) return null;
  if (!isLoop(call)) return "only a convergence.loop may use a token that is made outside its cycle";
  let cycle = innermost;
  while (cycle.outer !== null && !encloses(cycle.outer, home)) cycle = cycle.outer;
  if (cycle.header !== block || cycle.sideEntries.length > 0)
    return "a convergence.loop must dominate the whole cycle that it brings a token into";
  if (hearts.has(cycle)) return "only one convergence.loop may bring a token into a cycle";
  hearts.add(cycle);
  return null;
}
