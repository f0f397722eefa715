import { newBlock, newInstruction, newRecord } from "../core/build.js";
import { create } from "../core/edits.js";
import type { Graph } from "../core/graph.js";
import { childrenOf, DEPENDENT, functionOf, handleOf, initOperands, type Node, operandsOf } from "../core/node.js";
import { type RecordData, recordData } from "../core/payloads.js";
import { isConstant } from "../fold/lanes.js";
import { typingProblem } from "../instructions/typing.js";
import { type Attachment, MDNode } from "../metadata/metadata.js";
import { describe } from "../text/print.js";
import { checkName, fail, usable } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { copyMetadata } from "./copy-metadata.js";

/** What stands for each value in a copy. Cloning reads the entries that it has, and adds those that it makes. */
export type ValueMap = Map<Value, Value>;

/** The metadata nodes that an instruction, a debug record or a function refers to. */
export function metadataOf(node: Node): MDNode[] {
  const found: unknown[] = [node.dbg, ...(node.attachments ?? []).map((attachment) => attachment.node)];
  if (node.kind === "record") found.push(...Object.values(recordData(node)));
  for (const { value } of node.operands) if (value.kind === "metadata") found.push(value.data);
  return found.filter((each) => each instanceof MDNode);
}

function strayProblem(copy: Node, fn: Node): string | null {
  const stray = operandsOf(copy).find((operand) => (functionOf(operand) ?? fn) !== fn);
  return stray === undefined ? null : `it uses ${describe(stray)}, which is in another function and is not mapped`;
}

/** Copies blocks. Run it inside `atomically`. */
export class Cloner {
  readonly values = new Map<Node, Node>();
  private readonly constants = new Map<Node, Node>();
  private readonly metadata: ReadonlyMap<MDNode, MDNode>;

  /** The `fresh` metadata nodes get copies, and so does what `holders` refer to that leads to them. */
  constructor(
    private readonly graph: Graph,
    given: ValueMap,
    holders: readonly Node[],
    fresh: ReadonlySet<MDNode>,
  ) {
    if (!(given instanceof Map)) fail(`expected a Map from values to values, but got ${given}`);
    for (const [key, value] of given) {
      const [from, to] = [usable(graph, key), usable(graph, value)];
      if (from.type !== to.type) fail(`cannot map ${describe(from)} to ${describe(to)}: their types differ`);
      this.values.set(from, to);
    }
    this.metadata = copyMetadata(fresh.size === 0 ? [] : holders.flatMap(metadataOf), fresh);
  }

  /** Puts the copies before `place`, or at the end if it is a function. An instruction that is mapped already is left out. */
  cloneBlocks(blocks: readonly Node[], place: Node, suffix: string): Node[] {
    const named = (copy: Node, original: Node): Node => {
      if (original.name !== "") copy.name = checkName(copy, original.name + suffix);
      if (original.kind !== "record") this.values.set(original, copy);
      return copy;
    };
    const copies = blocks.map((block) => named(newBlock(this.graph), block));
    for (const copy of copies) create(copy, place);

    // Operands may refer ahead, so every node exists before any gets its operands.
    const pairs = blocks.flatMap((block) =>
      childrenOf(block).flatMap((node) => (this.values.has(node) ? [] : [[node, named(this.shell(node), node)]])),
    );
    for (const [node, copy] of pairs) {
      const operands = operandsOf(node);
      // The copy has no edge from a block that was not copied.
      const blockOfEntry = (i: number): Node => operands[i % 2 === 0 ? i + 1 : i];
      const kept = node.op.format === "phi" ? operands.filter((_, i) => this.values.has(blockOfEntry(i))) : operands;
      initOperands(
        copy,
        kept.map((operand) => this.map(operand)),
      );
      const problem = strayProblem(copy, copies[0].parent as Node) ?? (node.op.picky ? typingProblem(copy) : null);
      if (problem !== null) fail(`cannot clone ${describe(node)}: ${problem}`);
      create(copy, this.map(node.parent as Node));
    }
    return copies;
  }

  map(value: Node): Node {
    const known = this.values.get(value) ?? this.constants.get(value);
    if (known !== undefined) return known;
    if (value.kind === "metadata") {
      const { metadata } = this.graph;
      if (value.data instanceof MDNode) return metadata.asValue(this.mapNode(value.data));
      const inner = value.operands[0]?.value;
      return inner === undefined || this.map(inner) === inner ? value : metadata.value(this.map(inner)).holder;
    }
    if ((value.state & DEPENDENT) === 0) return value;
    const rebuilt = this.rebuild(value);
    this.constants.set(value, rebuilt);
    return rebuilt;
  }

  mapAttachments({ attachments }: Node): Attachment[] | null {
    return attachments?.map(({ kind, node }) => ({ kind, node: this.mapNode(node) })) ?? null;
  }

  /** Adds what was made to the caller's map. */
  report(map: ValueMap): void {
    for (const [from, to] of this.values) map.set(handleOf(from), handleOf(to));
  }

  private rebuild(constant: Node): Node {
    const operands = operandsOf(constant).map((operand) => this.map(operand));
    if (constant.kind === "blockaddress") {
      // Within one function, the addresses that the program holds are those of the originals.
      const fn = operands[1].parent;
      if (fn === null || fn === constant.operands[0].value) return constant;
      operands[0] = fn;
    }
    if (operands.every((operand, i) => operand === constant.operands[i].value)) return constant;
    if (!operands.every((operand) => isConstant(operand) || operand.kind === "block")) {
      fail(`cannot clone ${describe(constant)}: a global in it is mapped to something that is not a constant`);
    }
    return this.graph.constants.withOperands(constant, operands);
  }

  private mapNode<T>(node: T): T | MDNode {
    return this.metadata.get(node as MDNode) ?? node;
  }

  private shell(node: Node): Node {
    const copy =
      node.kind === "record"
        ? newRecord(this.graph, [], this.mapRecord(recordData(node)))
        : newInstruction(this.graph, node.op, node.type, [], node.data);
    copy.flags = node.flags;
    copy.dbg = this.mapNode(node.dbg);
    copy.attachments = this.mapAttachments(node);
    return copy;
  }

  private mapRecord(data: RecordData): RecordData {
    return { ...data, variable: this.mapNode(data.variable), assignId: this.mapNode(data.assignId) };
  }
}
