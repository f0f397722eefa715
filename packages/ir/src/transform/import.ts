// Brings code from a module of another context into one of ours, as tracked edits.

import { AttributeList } from "../attributes/attribute-list.js";
import { ATTACHMENTS, DATA } from "../core/changes.js";
import { rename, setField } from "../core/edits.js";
import { childrenOf, type GlobalKind, handleOf, type Node } from "../core/node.js";
import { globalData, isDeclaration } from "../core/payloads.js";
import { lookupName, scopeOf } from "../core/scope.js";
import type { MDNode } from "../metadata/metadata.js";
import type { StructType } from "../types/struct-type.js";
import type { Constant } from "../values/constants.js";
import type { IRFunction } from "../values/function.js";
import type { GlobalValue } from "../values/global-value.js";
import type { Module } from "../values/module.js";
import { eraseTogether } from "./erase.js";
import { type Body, insertBody, isPlainObject, ModuleCopier } from "./module-copier.js";

/** What things of the other module stand for in ours. */
export interface Counterparts {
  readonly globals: ReadonlyMap<GlobalValue, GlobalValue>;
  readonly structs: ReadonlyMap<StructType, StructType>;
  readonly metadata: ReadonlyMap<MDNode, MDNode>;
}

/** Of the globals without a counterpart, a definition is copied, and a declaration means our global of that name. */
export class Importer extends ModuleCopier {
  /** Originals whose copies are still empty. */
  private readonly pending: Node[] = [];

  constructor(module: Module, known?: Counterparts) {
    super(module.node);
    for (const [theirs, ours] of known?.globals ?? []) this.values.set(theirs.node, ours.node);
    for (const [theirs, ours] of known?.structs ?? []) this.types.set(theirs, ours);
    for (const [theirs, ours] of known?.metadata ?? []) this.metadata.copies.set(theirs, ours);
  }

  /** Our constant or global for one of theirs, with all that it needs. */
  import<Kind extends Constant>(constant: Kind): Kind {
    const copy = this.value(constant.node);
    this.finish();
    return handleOf(copy);
  }

  /**
   * Gives the counterpart of each function its body, attributes and metadata, and returns those that this changes.
   * `addresses` says what takes the place of each of our block addresses that is used elsewhere. Run it inside `atomically`.
   */
  replaceBodies(functions: readonly IRFunction[], addresses: ReadonlyMap<Constant, Constant>): IRFunction[] {
    const bodies = functions.map(({ node }) => ({ theirs: node, ours: this.value(node), body: this.body(node) }));
    const stamps = bodies.map(({ ours }) => handleOf<IRFunction>(ours).bodyStamp);
    const oldBlocks = bodies.flatMap(({ theirs, ours, body }) => {
      this.copyHeader(theirs, ours);
      const hasAddresses = [theirs, ours].some((fn) => handleOf<IRFunction>(fn).blocks.some((b) => b.hasAddressTaken));
      if (!hasAddresses && isSameBody(ours, body)) return [];
      // The old blocks stay until their addresses are replaced, but their names must be free.
      const { blocks, instructions } = handleOf<IRFunction>(ours);
      eraseTogether(instructions);
      for (const block of blocks) rename(block.node, "");
      for (const [i, arg] of scopeOf(ours).args.entries()) rename(arg, scopeOf(theirs).args[i].name);
      insertBody(ours, body);
      return blocks;
    });
    this.finish();
    for (const [ours, theirs] of addresses) ours.replaceAllUsesWith(this.import(theirs));
    eraseTogether(oldBlocks);
    return bodies.flatMap(({ ours }, i) =>
      handleOf<IRFunction>(ours).bodyStamp === stamps[i] ? [] : handleOf<IRFunction>(ours),
    );
  }

  protected override counterpart(global: Node): Node {
    const declared = isDeclaration(global) && global.name !== "" ? lookupName(this.module, global.name) : null;
    if (declared !== null) return declared;
    this.pending.push(global);
    return this.addGlobal(global, global.kind as GlobalKind, globalData(global));
  }

  private finish(): void {
    for (const global of this.pending) {
      this.define(global);
      this.setAttachments(this.value(global), global.attachments);
    }
    this.pending.length = 0;
  }

  /** What a pass may change of a function along with its body. How the function is linked stays ours. */
  private copyHeader(theirs: Node, ours: Node): void {
    const { attributes, gc } = globalData(theirs);
    const data = { ...globalData(ours), attributes: this.data(attributes), gc };
    if (!isSame(data, ours.data)) setField(ours, DATA, data);
    const attachments = this.attachments(theirs.attachments);
    if (!isSame(attachments, ours.attachments)) setField(ours, ATTACHMENTS, attachments);
    this.copySlots(theirs);
  }
}

/** Compares payloads of one context. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (a instanceof AttributeList && b instanceof AttributeList) return a.equals(b);
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((each, i) => isSame(each, b[i]));
  return isPlainObject(a) && isPlainObject(b) && Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

function isSameBody(fn: Node, body: Body): boolean {
  const olds = childrenOf(fn).flatMap((block) => [block, ...childrenOf(block)]);
  const news = body.flatMap(({ block, contents }) => [block, ...contents]);
  if (olds.length !== news.length) return false;
  const oldOf = new Map(news.map((node, i) => [node, olds[i]]));
  const factsOf = ({ kind, op, type, name, flags, data, dbg, attachments }: Node): unknown[] => [
    ...[kind, op, type, name],
    ...[flags, data, dbg, attachments],
  ];
  return news.every((node, i) => {
    const old = olds[i];
    return (
      isSame(factsOf(node), factsOf(old)) &&
      node.operands.length === old.operands.length &&
      node.operands.every(({ value }, k) => (oldOf.get(value) ?? value) === old.operands[k].value)
    );
  });
}
