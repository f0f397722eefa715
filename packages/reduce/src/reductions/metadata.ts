import { CallBase, type GlobalObject, Instruction, MDNode, type Module } from "sandbox-ir";
import { eachEdit, instructionsOf } from "../reduction.js";

export function holdersOf(module: Module): (GlobalObject | Instruction)[] {
  return [...module.globalVariables, ...module.ifuncs, ...module.functions, ...instructionsOf(module)];
}

/** The nodes that globals, instructions and debug records lead to, and those that `roots` do. */
export function metadataInUse(module: Module, roots: readonly MDNode[] = []): Set<MDNode> {
  const records = instructionsOf(module).flatMap((inst) => inst.debugRecords);
  const nodes = new Set([
    ...roots,
    ...holdersOf(module).flatMap((holder) => holder.metadata.map(({ node }) => node)),
    ...records.flatMap((record) => [record.variable, record.debugLoc]),
  ]);
  for (const node of nodes) for (const operand of node.operands) if (operand instanceof MDNode) nodes.add(operand);
  return nodes;
}

/** A definition's subprogram goes only with all that is in it, and a call that could be inlined needs a location. */
function needsDebugInfo(holder: GlobalObject | Instruction): boolean {
  if (!(holder instanceof Instruction)) return holder.kind === "function" && !holder.isDeclaration;
  const callee = holder instanceof CallBase ? holder.calledFunction : null;
  return callee !== null && !callee.isDeclaration && callee.getMetadata("dbg") !== null;
}

export const attachments = eachEdit("metadata", function* (module) {
  for (const holder of holdersOf(module)) {
    for (const kind of new Set(holder.metadata.map((attachment) => attachment.kind))) {
      if (kind !== "dbg" || !needsDebugInfo(holder)) yield () => holder.setMetadata(kind, null);
    }
  }
});

/** The entries of `!llvm.module.flags` and the like. A list goes with its last entry. */
export const namedMetadata = eachEdit("named metadata", function* (module) {
  const inUse = metadataInUse(module);
  const hasDebugInfo = module.getNamedMetadata("llvm.dbg.cu").length > 0;
  const isVersion = ({ operands: [, key] }: MDNode): boolean =>
    key?.kind === "string" && key.value === "Debug Info Version";
  for (const [name, nodes] of module.namedMetadata) {
    if (nodes.length === 0) yield () => module.setNamedMetadata(name, null);
    for (const node of new Set(nodes)) {
      // Without either of these, llvm-as drops all debug info.
      if ((hasDebugInfo && isVersion(node)) || (name === "llvm.dbg.cu" && inUse.has(node))) continue;
      yield () => {
        const rest = module.getNamedMetadata(name).filter((other) => other !== node);
        module.setNamedMetadata(name, rest.length > 0 ? rest : null);
      };
    }
  }
});
