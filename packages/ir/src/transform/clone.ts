import { AttributeList } from "../attributes/attribute-list.js";
import { newGlobal } from "../core/build.js";
import { ATTACHMENTS } from "../core/changes.js";
import { create, setField } from "../core/edits.js";
import { childrenOf, handleOf, type Node } from "../core/node.js";
import { callData, calleeOf, globalData, isCall } from "../core/payloads.js";
import { scopeOf } from "../core/scope.js";
import { MDNode } from "../metadata/metadata.js";
import { describe } from "../text/print.js";
import { FunctionType } from "../types/derived-types.js";
import { type BasicBlock, type BlockOptions, placeIn } from "../values/basic-block.js";
import { checkName, checkString, fail, nodeOf, usableAs } from "../values/checks.js";
import type { Constant } from "../values/constants.js";
import type { IRFunction } from "../values/function.js";
import { Cloner, metadataOf, type ValueMap } from "./cloner.js";

export interface CloneBlocksOptions extends Omit<BlockOptions, "name"> {
  /** An instruction that is mapped beforehand is replaced rather than copied. */
  readonly map?: ValueMap;
  /** Added to every name. */
  readonly suffix?: string;
}

/**
 * Copies blocks of one function, and returns the copies, which nothing branches to yet. Their phis
 * keep the entries for mapped blocks only, and the phis of other successors gain entries for them.
 *
 * If `before` or `after` is in another function, every local value that they use must be copied or
 * mapped, and their returns and debug locations are left for the caller to adapt.
 */
export function cloneBlocks(blocks: Iterable<BasicBlock>, options: CloneBlocksOptions = {}): BasicBlock[] {
  const { map = new Map(), suffix = "" } = options;
  const originals = [...new Set(blocks)];
  if (originals.length === 0) return [];
  const { graph, parent } = nodeOf(originals[0]);
  const nodes = originals.map((block) => usableAs(graph, block, "block"));
  if (parent === null || nodes.some((node) => node.parent !== parent))
    fail("the blocks to clone must be in one function");
  const contents = nodes.flatMap(childrenOf);
  const neighbour = options.before ?? options.after;
  const destination = (neighbour && usableAs(graph, neighbour, "block").parent) ?? parent;
  const fresh = [...contents.flatMap(declaredScopes), ...(destination === parent ? [] : assignIds(contents))];
  const cloner = new Cloner(graph, map, contents, new Set(fresh));

  const copies = graph.tracker.atomically(() => {
    const made = cloner.cloneBlocks(nodes, placeIn(destination, options), checkString(suffix, "a suffix"));
    const inside = new Set(made);
    for (const [i, original] of originals.entries()) {
      const copy = handleOf<BasicBlock>(made[i]);
      for (const phi of copy.successors.flatMap((successor) => (inside.has(successor.node) ? [] : successor.phis))) {
        const value = phi.getIncomingValueForBlock(original);
        if (value !== null) phi.addIncoming(handleOf(cloner.map(value.node)), copy);
      }
    }
    return made;
  });
  cloner.report(map);
  return copies.map(handleOf<BasicBlock>);
}

/** An assignment's id may occur in one function only. */
function assignIds(holders: readonly Node[]): MDNode[] {
  return holders.flatMap(metadataOf).filter(({ kind }) => kind === "DIAssignID");
}

/** A `noalias` promise holds within one run of its declaration, so a copy needs scopes of its own. */
function declaredScopes(node: Node): MDNode[] {
  if (!isCall(node) || calleeOf(node).name !== "llvm.experimental.noalias.scope.decl") return [];
  const list = node.operands[0].value.data;
  return list instanceof MDNode ? list.values.filter((scope) => scope instanceof MDNode) : [];
}

export interface CloneFunctionOptions {
  /** By default the original's, which then gets a suffix. */
  readonly name?: string;
  /** An argument that is mapped to a constant beforehand is left out of the copy's signature. */
  readonly map?: ValueMap;
}

/** Adds a copy of a function to its module. It has its own subprogram and scopes, and is in no comdat. */
export function cloneFunction(fn: IRFunction, options: CloneFunctionOptions = {}): IRFunction {
  const node = usableAs(nodeOf(fn).graph, fn, "function");
  const { graph } = node;
  const { name = node.name, map = new Map() } = options;
  const blocks = childrenOf(node);
  const contents = [node, ...blocks.flatMap(childrenOf)];
  const fresh = new Set(assignIds(contents));
  const subprogram = fn.getMetadata("dbg");
  if (subprogram?.isDistinct) fresh.add(subprogram);
  const cloner = new Cloner(graph, map, contents, fresh);
  for (const value of cloner.values.values()) {
    if (["argument", "instruction", "block"].includes(value.kind)) {
      fail(`cannot map to ${describe(value)} in a copy of ${describe(node)}: it is local to another function`);
    }
  }

  const args = scopeOf(node).args.filter((arg) => !cloner.values.has(arg));
  const isWhole = args.length === scopeOf(node).args.length;
  if (!isWhole && contents.some((each) => isCall(each) && callData(each).tailKind === "musttail")) {
    fail(`cannot drop arguments of ${describe(node)}: a musttail call needs its signature`);
  }
  const { attributes } = fn;
  const copy = newGlobal(graph, "function", fn.addressSpace, {
    ...globalData(node),
    comdat: null,
    valueType: FunctionType.get(
      fn.returnType,
      args.map(({ type }) => type),
      fn.isVarArg,
    ),
    attributes: new AttributeList(
      isWhole ? attributes.fn : attributes.fn.without("allocsize"),
      attributes.ret,
      args.map(({ order }) => attributes.param(order)),
    ),
  });
  copy.name = checkName(copy, name);
  for (const [i, arg] of scopeOf(copy).args.entries()) {
    arg.name = args[i].name;
    cloner.values.set(args[i], arg);
  }

  graph.tracker.atomically(() => {
    create(copy, node.parent);
    if (node.attachments !== null) setField(copy, ATTACHMENTS, cloner.mapAttachments(node));
    cloner.cloneBlocks(blocks, copy, "");
    const mapped = (constant: Constant | null): Constant | null => constant && handleOf(cloner.map(constant.node));
    const clone = handleOf<IRFunction>(copy);
    clone.setPersonality(mapped(fn.personality));
    clone.setPrefixData(mapped(fn.prefixData));
    clone.setPrologueData(mapped(fn.prologueData));
  });
  cloner.report(map);
  return handleOf(copy);
}
