import { addArguments, linkNew, relink } from "../../core/build.js";
import { CONSTANT, GLOBAL, type GlobalKind, type Node, newNode, usesOf } from "../../core/node.js";
import { type Comdat, callData, type GlobalData, isCallee, newGlobalData } from "../../core/payloads.js";
import { lookupName } from "../../core/scope.js";
import type { Type } from "../../types/type.js";
import { nameText } from "../escape.js";
import type { Parser } from "./parser.js";
import { type Key, keyText } from "./type-names.js";
import type { Word } from "./words.js";

/**
 * What `@name`, `@0` and `$name` stand for. A global that is used before its definition is made at
 * once and filled in later, so that the constants over it need no rebuilding.
 */
export class GlobalTable {
  private readonly numbered = new Map<number, Node>();
  /** The stand-ins for intrinsics that are called without a declaration. The upgrade replaces them. */
  readonly undeclared = new Set<Node>();
  private nextNumber = 0;
  private readonly awaited = new Map<Node, Key>();
  private readonly awaitedComdats = new Map<Word, number>();

  constructor(private readonly p: Parser) {}

  find(key: Key): Node | null {
    return typeof key === "number" ? (this.numbered.get(key) ?? null) : key.global;
  }

  use(key: Key, type: Type, at: number): Node {
    let node = this.p.isFragment && typeof key !== "number" ? lookupName(this.p.module, key.text) : this.find(key);
    if (node === null) {
      if (this.p.isFragment) this.p.fail(`there is no global @${keyText(key)}`, at);
      if (type.kind !== "pointer") this.p.fail(`a global is a pointer, but @${keyText(key)} is used as ${type}`, at);
      node = this.placeholder(key, type, at);
      this.awaited.set(node, key);
    } else if (node.type !== type) this.p.fail(`@${keyText(key)} has type ${node.type}, but is used as ${type}`, at);
    return node;
  }

  /** The node for a definition, which the caller gives operands and links. A null key takes the next number. */
  define(given: Key | null, kind: GlobalKind, addressSpace: number, data: GlobalData, at: number): Node {
    const key = given === null || (typeof given !== "number" && given.length === 0) ? this.nextNumber : given;
    if (typeof key === "number") {
      if (key < this.nextNumber) this.p.fail(`this global must be numbered @${this.nextNumber} or higher`, at);
      this.nextNumber = key + 1;
    }
    const type = this.p.graph.types.pointer(addressSpace);
    const known = this.find(key);
    if (known !== null && !this.awaited.delete(known)) this.p.fail(`@${keyText(key)} is defined twice`, at);
    if (known !== null && known.type !== type)
      this.p.fail(`@${keyText(key)} has type ${type}, but is used here as ${known.type}`, known.pos);
    return fill(known ?? this.placeholder(key, type, at), kind, data, at);
  }

  useComdat(word: Word, at: number): Comdat {
    if (word.comdat === null) {
      word.comdat = { name: word.text, selection: "any" };
      this.awaitedComdats.set(word, at);
    }
    return word.comdat;
  }

  defineComdat(word: Word, selection: Comdat["selection"], at: number): void {
    if (word.comdat === null) word.comdat = { name: word.text, selection };
    else if (this.awaitedComdats.delete(word)) word.comdat.selection = selection;
    else this.p.fail(`the comdat $${keyText(word)} is defined twice`, at);
    Object.freeze(word.comdat);
  }

  finish(): void {
    for (const [word, at] of this.awaitedComdats) this.p.fail(`the comdat $${keyText(word)} is never defined`, at);
    for (const [node, key] of this.awaited) {
      if (!node.name.startsWith("llvm.")) this.p.fail(`@${keyText(key)} is never defined or declared`, node.pos);
    }
    for (const node of [...this.awaited.keys()].sort((a, b) => (a.name < b.name ? -1 : 1))) this.declareIntrinsic(node);
  }

  /** An intrinsic need not be declared. It gets one declaration for each type that it is called with. */
  private declareIntrinsic(placeholder: Node): void {
    const declarations = new Map<Type, Node>();
    const uses = usesOf(placeholder);
    const direct = uses.every(isCallee);
    if (!direct || uses.length === 0 || placeholder.firstWeakUse !== null) {
      this.p.fail(`@${nameText(placeholder.name)} is not declared, so it can only be called`, placeholder.pos);
    }
    for (const use of uses) {
      const { functionType } = callData(use.user);
      let fn = declarations.get(functionType);
      if (fn === undefined) {
        fn = newNode(this.p.graph, "placeholder", placeholder.type, CONSTANT | GLOBAL);
        fn.name = placeholder.name;
        linkNew(fill(fn, "function", newGlobalData(functionType), use.user.pos), this.p.module);
        declarations.set(functionType, fn);
        this.undeclared.add(fn);
      }
      relink(use, fn);
    }
  }

  private placeholder(key: Key, type: Type, at: number): Node {
    const node = newNode(this.p.graph, "placeholder", type, CONSTANT | GLOBAL);
    node.pos = at;
    if (typeof key === "number") this.numbered.set(key, node);
    else {
      key.global = node;
      node.name = key.text;
    }
    return node;
  }
}

function fill(node: Node, kind: GlobalKind, data: GlobalData, at: number): Node {
  node.kind = kind;
  node.data = data;
  node.pos = at;
  if (kind === "function") addArguments(node);
  return node;
}
