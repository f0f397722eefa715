// Lines up a source with a target. Blocks, phis and instructions with effects are paired by guesswork. Then every
// value gets a number, such that equal numbers mean the same computation on paired values. A poor guess only makes
// more code count as changed.

import type { Block, Item, Outline } from "./outline.js";

class Pairing<Part> {
  readonly other = new Map<Part, Part>();

  has(part: Part): boolean {
    return this.other.has(part);
  }

  add(a: Part, b: Part): void {
    this.other.set(a, b).set(b, a);
  }

  /** Pairs what is still free and has the same key, in order. With `onlyUnique`, ambiguous keys are passed over. */
  addBy(ours: readonly Part[], theirs: readonly Part[], keyOf: (part: Part) => unknown, onlyUnique = false): void {
    const groups = new Map<unknown, [Part[], Part[]]>();
    for (const [side, parts] of [ours, theirs].entries()) {
      for (const part of parts) {
        const key = this.has(part) ? "" : keyOf(part);
        if (key === "") continue;
        if (!groups.has(key)) groups.set(key, [[], []]);
        groups.get(key)?.[side].push(part);
      }
    }
    for (const [a, b] of groups.values()) {
      if (onlyUnique && (a.length > 1 || b.length > 1)) continue;
      for (let i = 0; i < Math.min(a.length, b.length); i++) this.add(a[i], b[i]);
    }
  }
}

function pairBlocks(source: Outline, target: Outline): Pairing<Block> {
  const pairing = new Pairing<Block>();
  const texts = new Map(
    [...source.blocks, ...target.blocks].map((block) => [block, block.body.map(({ signature }) => signature).join()]),
  );
  const followEdges = (isAlike: (a: Block, b: Block) => boolean): void => {
    for (const block of source.blocks) {
      const other = pairing.other.get(block);
      if (other?.successors.length !== block.successors.length) continue;
      for (const [i, a] of block.successors.entries()) {
        const b = other.successors[i];
        if (!pairing.has(a) && !pairing.has(b) && isAlike(a, b)) pairing.add(a, b);
      }
    }
  };
  const hasSameText = (a: Block, b: Block): boolean => texts.get(a) === texts.get(b);
  pairing.add(source.blocks[0], target.blocks[0]);
  pairing.addBy(source.blocks, target.blocks, ({ value }) => value);
  pairing.addBy(source.blocks, target.blocks, ({ name }) => name);
  followEdges(hasSameText);
  pairing.addBy(source.blocks, target.blocks, (block) => texts.get(block), true);
  followEdges(hasSameText);
  followEdges(() => true);
  return pairing;
}

const impureItems = ({ phis, body }: Block): Item[] => [...phis, ...body.filter(({ isPure }) => !isPure)];

function pairItems(source: Outline, target: Outline, blocks: Pairing<Block>): Pairing<Item> {
  const pairing = new Pairing<Item>();
  // An alloca of another size or alignment is another value, so that all its users count as changed.
  const kindOf = ({ operation, type, slot, signature }: Item): string => (slot ? signature : `${operation} ${type}`);
  for (const [i, arg] of source.args.entries()) pairing.add(arg, target.args[i]);
  const [ours, theirs] = [source, target].map((outline) => outline.blocks.flatMap(impureItems));
  const byValue = new Map(theirs.map((item) => [item.value, item]));
  for (const item of ours) {
    const same = byValue.get(item.value);
    if (same !== undefined && kindOf(same) === kindOf(item)) pairing.add(item, same);
  }
  pairing.addBy(ours, theirs, (item) => item.name && `${item.name} ${kindOf(item)}`);
  for (const block of source.blocks) {
    const other = blocks.other.get(block);
    if (other === undefined) continue;
    const [a, b] = [block, other].map(impureItems);
    pairing.addBy(a, b, (item) => [item, ...item.operands].map(({ signature }) => signature).join());
    pairing.addBy(a, b, kindOf);
  }
  return pairing;
}

export class Matching {
  /** Whether both sides have the same blocks and edges, so that only values differ. */
  readonly keepsControlFlow: boolean;
  private readonly blocks: Pairing<Block>;
  private readonly items: Pairing<Item>;
  private readonly numbers = new Map<Item, number>();
  /** The numbers of the computations that both sides make somewhere. */
  private readonly shared = new Set<number>();
  private readonly sameBlocks = new Map<Block, boolean>();

  constructor(source: Outline, target: Outline) {
    this.blocks = pairBlocks(source, target);
    this.items = pairItems(source, target, this.blocks);
    this.keepsControlFlow =
      source.blocks.length === target.blocks.length && source.blocks.every((block) => this.keepsEdges(block));
    const computations = new Map<string, number>();
    for (const { args, blocks } of [source, target]) {
      const earlier = this.numbers.size;
      for (const item of [...args, ...blocks.flatMap(({ phis, body }) => [...phis, ...body])]) {
        const other = this.items.other.get(item);
        const key = item.isPure ? this.computation(item) : null;
        const known = key === null ? other && this.numbers.get(other) : computations.get(key);
        const number = known ?? this.numbers.size;
        if (key !== null) computations.set(key, number);
        if (number < earlier) this.shared.add(number);
        this.numbers.set(item, number);
      }
    }
  }

  /** Whether some block differs only by arithmetic that was moved or merged. */
  get hasMoves(): boolean {
    return [...this.sameBlocks].some(
      ([block, isSame]) => isSame && block.body.length !== this.blockFor(block)?.body.length,
    );
  }

  /** Whether its counterpart has the same accesses and calls in the same order, if perhaps with other operands. */
  keepsEffects(block: Block): boolean {
    const [ours, theirs] = [block, this.blockFor(block)].map((each) =>
      each?.body.slice(0, -1).filter(({ isPure }) => !isPure),
    );
    return ours?.length === (theirs?.length ?? 0) && ours.every((item, i) => this.itemFor(item) === theirs?.[i]);
  }

  blockFor(block: Block): Block | null {
    return this.blocks.other.get(block) ?? null;
  }

  /** Whether its counterpart has the same successors. */
  keepsEdges(block: Block): boolean {
    const theirs = this.blockFor(block)?.successors;
    return (
      theirs?.length === block.successors.length && block.successors.every((to, i) => this.blockFor(to) === theirs[i])
    );
  }

  /** Null for a pure instruction, which is never paired. */
  itemFor(item: Item): Item | null {
    return this.items.other.get(item) ?? null;
  }

  /** Whether it has a counterpart that is another operation, or has other operands. */
  isAltered(item: Item): boolean {
    const other = this.itemFor(item);
    return other !== null && this.computation(item) !== this.computation(other);
  }

  /**
   * Whether its counterpart runs the same instructions on the same values. Phis and successors belong to edges.
   * Arithmetic that cannot trap, and that both sides compute somewhere, may have been moved or merged.
   */
  isSameBlock(block: Block): boolean {
    const other = this.blockFor(block);
    if (other === null) return false;
    let isSame = this.sameBlocks.get(block);
    if (isSame === undefined) {
      const isPinned = (item: Item): boolean => !item.isMovable || !this.shared.has(this.numbers.get(item) as number);
      const [ours, theirs] = [block.body.filter(isPinned), other.body.filter(isPinned)];
      isSame =
        ours.length === theirs.length &&
        ours.every((item, i) => this.numbers.get(item) === this.numbers.get(theirs[i]) && !this.isAltered(item));
      this.sameBlocks.set(block, isSame).set(other, isSame);
    }
    return isSame;
  }

  /** Whether the counterparts of its ends have that edge too, and give the same phis the same values on it. */
  isSameEdge(from: Block, to: Block): boolean {
    const [otherFrom, otherTo] = [this.blockFor(from), this.blockFor(to)];
    if (otherFrom === null || otherTo === null) return false;
    const places = (block: Block, successor: Block): string =>
      block.successors.flatMap((each, i) => (each === successor ? [i] : [])).join();
    return places(from, to) === places(otherFrom, otherTo) && this.moves(from, to) === this.moves(otherFrom, otherTo);
  }

  /** What an edge does to phis, as text. */
  moves(from: Block, to: Block): string {
    const moves = to.phis.map((phi) => {
      const value = phi.incoming.get(from) as Item | string;
      return `${this.numbers.get(phi)} ${phi.signature} ${typeof value === "string" ? value : this.numbers.get(value)}`;
    });
    return moves.sort().join();
  }

  private computation({ signature, operands }: Item): string {
    return `${signature} ${operands.map((operand) => this.numbers.get(operand))}`;
  }
}
