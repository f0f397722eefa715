// Cuts a region out of a source and a target, so that a change deep in a function can be tested on its own.
//
// A cut is a pair of blocks at which the same paired values are live. Pure instructions do not count as state:
// a region computes them again from their operands. A region starts at one cut, with arbitrary values for its
// state and for memory, and both sides must arrive at the same next cut with the same state.

import type { Change, Version } from "./change.js";
import type { Matching } from "./matching.js";
import { type Block, type Item, type Outline, successorsOf } from "./outline.js";

/** One side of a region. The lists of the two sides correspond. */
export interface RegionSide {
  readonly version: Version;
  readonly start: Block;
  readonly blocks: readonly Block[];
  readonly inputs: readonly Item[];
  /** The pure instructions from outside that it needs, each after its operands. */
  readonly recomputed: readonly Item[];
  readonly exits: readonly { readonly block: Block; readonly outputs: readonly Item[] }[];
}

export type Region = readonly [source: RegionSide, target: RegionSide];

/** For each block, the values that are live once its phis are set, and the operands of the pure ones among them. */
function liveValues({ blocks }: Outline): Map<Block, Set<Item>> {
  const live = new Map(blocks.map((block) => [block, new Set<Item>()]));
  const pending: [Item, Block][] = [];
  const neededAtEnd = (item: Item, block: Block): void => {
    if (item.block !== block || item.operation === "phi") pending.push([item, block]);
  };
  for (const block of blocks) {
    for (const { operands } of block.body) for (const operand of operands) neededAtEnd(operand, block);
    for (const { incoming } of block.phis)
      for (const [from, value] of incoming) if (typeof value !== "string") neededAtEnd(value, from);
  }
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [item, block] = next;
    const values = live.get(block) as Set<Item>;
    if (values.has(item)) continue;
    values.add(item);
    if (item.isPure) for (const operand of item.operands) pending.push([operand, block]);
    if (item.block !== block) for (const from of block.predecessors) neededAtEnd(item, from);
  }
  return live;
}

/** `start`, and all that `next` leads to from there. */
export function reachedFrom<Node>(start: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const reached = new Set(start);
  for (const node of reached) for (const other of next(node)) reached.add(other);
  return reached;
}

/** How far a region reaches beyond the nearest cuts: by so many dominating cuts, and by so many following ones. */
export interface Reach {
  readonly up: number;
  readonly down: number;
  /** Whether it ends at an old loop even if a new loop leads there. */
  readonly stopsAtLoops?: boolean;
}

export class Regions {
  private readonly live: Map<Block, Set<Item>>;
  private readonly cuts = new Map<Block, boolean>();
  private readonly versions: readonly [Version, Version];
  private readonly matching: Matching;
  /** The headers of the loops that only one side has. */
  private readonly loneHeaders: ReadonlySet<Block>;

  constructor({ source, target, matching }: Change) {
    this.versions = [source as Version, target];
    this.matching = matching as Matching;
    const headers = new Set(this.versions.flatMap(({ outline }) => outline.loops.map(({ header }) => header)));
    this.loneHeaders = new Set([...headers].filter((header) => this.matching.blockFor(header) === null));
    this.live = new Map(this.versions.flatMap(({ outline }) => [...liveValues(outline)]));
  }

  /** The region with all paths to `block` from a cut that dominates it. */
  around(block: Block, { up, down, stopsAtLoops }: Reach): Region {
    const dominators: Block[] = [];
    for (let at: Block | null = block; at !== null && dominators.length <= up; at = at.dominator)
      if (at.dominator === null || this.isCut(at)) dominators.push(at);
    const start = dominators[dominators.length - 1];
    const starts = this.pairOf(start);
    // The cuts that the region runs through.
    const passed = new Set<Block>();
    const pass = (blocks: Iterable<Block>): void => {
      for (const each of blocks) for (const part of [each, this.matching.blockFor(each)]) if (part) passed.add(part);
    };
    const leading = reachedFrom([block], (at) => (at === start ? [] : at.predecessors));
    leading.delete(start);
    pass(leading);
    const isExit = (at: Block): boolean => this.isCut(at) && !passed.has(at);
    const inside = (from: Block): Block[] => [
      ...reachedFrom([from], (at) => successorsOf(at).filter((to) => !isExit(to))),
    ];
    const exitsOf = (sides: readonly Block[][]): Block[] => [
      ...new Set(
        sides
          .flat()
          .flatMap(successorsOf)
          .filter(isExit)
          .map((exit) => this.pairOf(exit)[0]),
      ),
    ];
    // A loop is passed as a whole: the sides may enter it at different iterations, as after a vector loop.
    const loops = this.versions[0].outline.loops.filter(({ blocks }) => !blocks.has(starts[0]));
    const loopsAround = (exit: Block): Block[] => loops.flatMap(({ blocks }) => (blocks.has(exit) ? [...blocks] : []));
    const nearest = starts.map(inside);
    if (!stopsAtLoops && nearest.flat().some((at) => this.loneHeaders.has(at)))
      pass(exitsOf(nearest).flatMap(loopsAround));
    for (let layer = 0; layer < down; layer++)
      for (const exit of exitsOf(starts.map(inside))) pass([exit, ...loopsAround(exit)]);
    const blocks = starts.map(inside);
    return this.build(starts, blocks, exitsOf(blocks));
  }

  hasLoneLoop(region: Region): boolean {
    return region.some(({ blocks }) => blocks.some((block) => this.loneHeaders.has(block)));
  }

  /** With the source's first. */
  private pairOf(block: Block): [Block, Block] {
    const other = this.matching.blockFor(block) as Block;
    return this.versions[0].outline.blocks.includes(block) ? [block, other] : [other, block];
  }

  private stateAt(block: Block): Item[] {
    return [...(this.live.get(block) ?? [])].filter(({ isPure, operation }) => !isPure && operation !== "argument");
  }

  private isCut(block: Block): boolean {
    let isCut = this.cuts.get(block);
    if (isCut === undefined) {
      const other = this.matching.blockFor(block);
      const isLiveThere = (item: Item): boolean =>
        this.live.get(other as Block)?.has(this.matching.itemFor(item) as Item) === true;
      const state = this.stateAt(block);
      isCut = other !== null && state.length === this.stateAt(other).length && state.every(isLiveThere);
      this.cuts.set(block, isCut);
    }
    return isCut;
  }

  /** `exits` are the source's. */
  private build(starts: readonly Block[], blocks: readonly Block[][], exits: readonly Block[]): Region {
    const { matching } = this;
    const other = (item: Item): Item => matching.itemFor(item) as Item;
    const inside = new Set(blocks.flat());
    // The region sees a paired alloca as memory of its caller, so that its contents are compared at the exits.
    const isSharedSlot = (item: Item): boolean => item.slot !== null && matching.itemFor(item) !== null;
    const mayChange = (item: Item, exit: Block): boolean =>
      !isSharedSlot(item) &&
      (item.block === exit || [item, other(item)].some(({ block }) => inside.has(block as Block)));
    // An altered value is compared at every exit, since no input may take the one after which it is used.
    const altered = starts[0].body.filter(
      (item) =>
        matching.isAltered(item) &&
        other(item).block === starts[1] &&
        exits.some((exit) => this.live.get(exit)?.has(item)),
    );
    const ourExits = exits.map((block) => ({
      block,
      outputs: [...new Set([...this.stateAt(block), ...altered])].filter((item) => mayChange(item, block)),
    }));
    const theirExits = ourExits.map(({ block, outputs }) => ({
      block: matching.blockFor(block) as Block,
      outputs: outputs.map(other),
    }));
    const [ourNeeds, theirNeeds] = [ourExits, theirExits].map((sideExits, side) => {
      const live = this.live.get(starts[side]) as Set<Item>;
      const used = blocks[side].flatMap((block) => [
        ...block.body.flatMap((item) => (isSharedSlot(item) ? [item] : item.operands)),
        ...successorsOf(block).flatMap(({ phis }) => phis.map(({ incoming }) => incoming.get(block))),
      ]);
      const needed = [...used, ...sideExits.flatMap(({ outputs }) => outputs)].filter(
        (item): item is Item => typeof item === "object" && (live.has(item) || isSharedSlot(item)),
      );
      return [...reachedFrom(needed, (item) => (item.isPure ? item.operands : []))];
    });
    const isState = (item: Item): boolean => !item.isPure;
    const inputs = [...new Set([...ourNeeds.filter(isState), ...theirNeeds.filter(isState).map(other)])];
    const side = (index: number, needs: readonly Item[]): Omit<RegionSide, "inputs" | "exits"> => {
      const version = this.versions[index];
      const wanted = new Set(needs.filter(({ isPure }) => isPure));
      const recomputed = version.outline.blocks.flatMap(({ body }) => body.filter((item) => wanted.has(item)));
      return { version, start: starts[index], blocks: blocks[index], recomputed };
    };
    return [
      { ...side(0, ourNeeds), inputs, exits: ourExits },
      { ...side(1, theirNeeds), inputs: inputs.map(other), exits: theirExits },
    ];
  }
}
