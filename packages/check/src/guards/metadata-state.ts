// The metadata that can change what code does while every function body stays as it is.

import { GlobalObject, type GlobalValue, IRFunction, MDNode, type Metadata, type Module } from "sandbox-ir";

/** These only describe the program. */
const DESCRIPTIVE = ["dbg", "prof", "llvm.dbg.cu", "llvm.ident"];

const matters = ({ kind }: { readonly kind: string }): boolean => !DESCRIPTIVE.includes(kind);

function attachmentsText(global: GlobalValue): string {
  const attachments = global instanceof GlobalObject ? global.metadata.filter(matters) : [];
  return attachments.map(({ kind, node }) => `${kind} ${node.id}`).join();
}

function namedNodes(module: Module): [string, readonly MDNode[]][] {
  return [...module.namedMetadata].filter(([kind]) => matters({ kind }));
}

function namedText(module: Module): string {
  return JSON.stringify(namedNodes(module).map(([name, nodes]) => [name, nodes.map(({ id }) => id)]));
}

/** The distinct tuples that these globals and their instructions reach. Only they can be edited in place. */
function editableNodes(module: Module, globals: readonly GlobalValue[]): MDNode[] {
  const reached = new Set<Metadata | null>(namedNodes(module).flatMap(([, nodes]) => nodes));
  for (const global of globals) {
    if (!(global instanceof GlobalObject)) continue;
    for (const holder of global instanceof IRFunction ? [global, ...global.instructions] : [global])
      for (const { node } of holder.metadata.filter(matters)) reached.add(node);
  }
  const editable: MDNode[] = [];
  for (const node of reached) {
    if (!(node instanceof MDNode) || node.kind !== "tuple") continue;
    if (node.isDistinct) editable.push(node);
    for (const operand of node.operands) reached.add(operand);
  }
  return editable;
}

export class MetadataState {
  private readonly named: string;
  private readonly attachments: ReadonlyMap<GlobalValue, string>;
  private readonly operands: ReadonlyMap<MDNode, readonly (Metadata | null)[]>;

  constructor(
    private readonly module: Module,
    globals: readonly GlobalValue[],
  ) {
    this.named = namedText(module);
    this.attachments = new Map(globals.map((global) => [global, attachmentsText(global)]));
    this.operands = new Map(editableNodes(module, globals).map((node) => [node, node.operands]));
  }

  hasOtherAttachments(global: GlobalValue): boolean {
    return attachmentsText(global) !== this.attachments.get(global);
  }

  /** Names what has changed that any function may depend on, or gives undefined. */
  change(): string | undefined {
    if (namedText(this.module) !== this.named) return "named metadata";
    for (const [node, before] of this.operands)
      if (node.operands.some((operand, i) => operand !== before[i])) return "distinct metadata";
    return undefined;
  }
}
