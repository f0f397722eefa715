// Graphviz text. Nodes have generated names, so the IR's own text appears only inside quoted labels.

import {
  Argument,
  type BasicBlock,
  BranchInst,
  Instruction,
  type IRFunction,
  SwitchInst,
  type Value,
} from "sandbox-ir";

/** Graphviz reads backslash sequences and HTML entities in a label. */
const escaped = (text: string): string =>
  text
    .replace(/["\\]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replace(/\p{Cc}/gu, " ");

const label = (text: string): string => `label="${escaped(text)}"`;

function digraph(title: string, statements: readonly string[]): string {
  const settings = [label(title), "labelloc=t", 'node [shape=box, fontname="monospace"]'];
  return `digraph {\n${[...settings, ...statements].map((statement) => `  ${statement};\n`).join("")}}\n`;
}

const textOf = (inst: Instruction): string[] => inst.toString().trim().split("\n");

function edgeLabels(block: BasicBlock): string[] {
  const { terminator } = block;
  if (terminator instanceof BranchInst) return terminator.isConditional ? ["true", "false"] : [];
  if (terminator instanceof SwitchInst) return ["default", ...terminator.cases.map(({ value }) => value.ref)];
  return terminator?.opcode === "invoke" ? ["normal", "unwind"] : [];
}

/** The control-flow graph, with each block's instructions. */
export function cfgToDot(fn: IRFunction): string {
  const ids = new Map(fn.blocks.map((block, index) => [block, `b${index}`]));
  const statements = fn.blocks.flatMap((block) => {
    const lines = [`${block.ref}:`, ...block.instructions.flatMap(textOf).map((line) => `  ${line}`)];
    const labels = edgeLabels(block);
    const edges = block.successors.flatMap((to, i) =>
      ids.has(to) ? `${ids.get(block)} -> ${ids.get(to)}${i < labels.length ? ` [${label(labels[i])}]` : ""}` : [],
    );
    return [`${ids.get(block)} [label="${lines.map((line) => `${escaped(line)}\\l`).join("")}"]`, ...edges];
  });
  return digraph(`CFG of ${fn.ref}`, statements);
}

/** An edge from each argument and instruction to each of its users, with the operand's number. */
export function defUseToDot(fn: IRFunction): string {
  const values: Value[] = [...fn.args, ...fn.instructions];
  const ids = new Map(values.map((value, index) => [value, `v${index}`]));
  const nodes = values.map((value) =>
    value instanceof Argument
      ? `${ids.get(value)} [${label(`${value.type} ${value.ref}`)}, shape=ellipse]`
      : `${ids.get(value)} [${label(textOf(value as Instruction).join(" "))}]`,
  );
  const edges = values.flatMap((user) =>
    (user instanceof Instruction ? user.operands : []).flatMap((operand, i) =>
      ids.has(operand) ? `${ids.get(operand)} -> ${ids.get(user)} [label="${i}"]` : [],
    ),
  );
  return digraph(`Definitions and uses in ${fn.ref}`, [...nodes, ...edges]);
}
