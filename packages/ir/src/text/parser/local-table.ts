import { linkNew, newBlock, relinkAll } from "../../core/build.js";
import { type Node, newNode } from "../../core/node.js";
import { lookupName } from "../../core/scope.js";
import type { Type } from "../../types/type.js";
import type { Parser } from "./parser.js";
import { type Key, keyText } from "./type-names.js";
import type { Word } from "./words.js";

/** What `%name` and `%0` stand for in the function that is being parsed. */
export class LocalTable {
  fn: Node | null = null;
  private numbered: (Node | undefined)[] = [];
  private nextNumber = 0;
  private named: Word[] = [];
  /** What was used before its definition. A block stays itself; a value is a placeholder until then. */
  private forward: { readonly node: Node; readonly key: Key }[] = [];
  /** Blocks whose address was taken before their function's body came. */
  private readonly promised = new Map<Node, Map<Key, Node>>();
  /** The numbered locals of each function, for the blocks among them. */
  private readonly earlier = new Map<Node, readonly (Node | undefined)[]>();

  constructor(private readonly p: Parser) {}

  begin(fn: Node): void {
    this.fn = fn;
    this.numbered = [];
    this.nextNumber = 0;
    this.earlier.set(fn, this.numbered);
    for (const [key, block] of this.promised.get(fn) ?? []) this.await(key, block);
    this.promised.delete(fn);
  }

  end(): void {
    for (const { node, key } of this.forward) {
      if (this.find(key) === node && node.parent === null) {
        this.p.fail(
          `${node.kind === "block" ? "the block " : ""}%${keyText(key)} is never defined in this function`,
          node.pos,
        );
      }
    }
    for (const word of this.named) word.local = null;
    this.named = [];
    this.forward = [];
    this.fn = null;
  }

  use(key: Key, type: Type, at: number): Node {
    const known = this.find(key);
    if (known?.type === type) return known;
    if (this.fn === null) this.p.fail(`%${keyText(key)} is a local name, which cannot be used outside a function`, at);
    if (known !== null) this.p.fail(`%${keyText(key)} has type ${known.type}, but is used as ${type}`, at);
    if (!type.isFirstClass) this.p.fail(`no value has type ${type}`, at);
    const node = type.kind === "label" ? newBlock(this.p.graph) : newNode(this.p.graph, "placeholder", type, 0);
    node.pos = at;
    this.await(key, node);
    return node;
  }

  /** Names an argument or an instruction. A null key takes the next number. */
  define(given: Key | null, node: Node, at: number): void {
    const key = this.claim(given, at);
    const known = this.find(key);
    if (known !== null) {
      if (known.parent !== null) this.p.fail(`%${keyText(key)} is defined twice in this function`, at);
      if (known.type !== node.type)
        this.p.fail(`%${keyText(key)} has type ${node.type}, but was used before as ${known.type}`, at);
      relinkAll(known, node);
    }
    this.bind(key, node);
  }

  defineBlock(given: Key | null, at: number): Node {
    const fn = this.fn as Node;
    const key = this.claim(given, at);
    const block = this.find(key) ?? newBlock(this.p.graph);
    if (block.parent !== null) this.p.fail(`%${keyText(key)} is defined twice in this function`, at);
    if (block.kind !== "block") this.p.fail(`%${keyText(key)} is a block, but was used before as ${block.type}`, at);
    block.pos = at;
    this.bind(key, block);
    linkNew(block, fn);
    return block;
  }

  /** A block of any function, for `blockaddress`. */
  blockOf(fn: Node, key: Key, at: number): Node {
    if (fn === this.fn) return this.use(key, this.p.context.label, at);
    if (fn.first !== null) {
      const found = typeof key === "number" ? this.earlier.get(fn)?.[key] : lookupName(fn, key.text);
      return found?.kind === "block" ? found : this.p.fail(`that function has no block %${keyText(key)}`, at);
    }
    const blocks = this.promised.get(fn) ?? new Map<Key, Node>();
    this.promised.set(fn, blocks);
    if (!blocks.has(key)) blocks.set(key, Object.assign(newBlock(this.p.graph), { pos: at }));
    return blocks.get(key) as Node;
  }

  finish(): void {
    for (const blocks of this.promised.values()) {
      for (const block of blocks.values())
        this.p.fail("a blockaddress must name a function that is defined here", block.pos);
    }
  }

  private find(key: Key): Node | null {
    return typeof key === "number" ? (this.numbered[key] ?? null) : key.local;
  }

  private await(key: Key, node: Node): void {
    this.bind(key, node);
    this.forward.push({ node, key });
  }

  private claim(given: Key | null, at: number): Key {
    const key = given === null || (typeof given !== "number" && given.length === 0) ? this.nextNumber : given;
    if (typeof key === "number") {
      if (key < this.nextNumber) {
        this.p.fail(
          `this must be numbered %${this.nextNumber} or higher; unnamed arguments, blocks and results share one count`,
          at,
        );
      }
      this.nextNumber = key + 1;
    }
    return key;
  }

  private bind(key: Key, node: Node): void {
    if (typeof key === "number") this.numbered[key] = node;
    else {
      if (key.local === null) this.named.push(key);
      key.local = node;
      node.name = key.text;
    }
  }
}
