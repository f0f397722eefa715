// The worklist that applies the rules until none matches.

import { type BasicBlock, Fold, Instruction, type Opcode, type Value } from "sandbox-ir";
import { builderBefore } from "../builder.js";
import { isTriviallyDead } from "../dead-code.js";
import { salvageDebugValues } from "../debug-info.js";
import type { Rule } from "./rule.js";
import { RULES } from "./rules.js";

function byOpcode(rules: readonly Rule[]): Map<Opcode, Rule[]> {
  const table = new Map<Opcode, Rule[]>();
  for (const rule of rules) for (const opcode of rule.opcodes) table.set(opcode, [...(table.get(opcode) ?? []), rule]);
  return table;
}

const ALL_RULES = byOpcode(RULES);

export interface SimplifyOptions {
  /** The names of the rules to apply. By default, all of them. */
  readonly rules?: readonly string[];
  /** Called with the name of each rule that has applied. */
  readonly onRewrite?: (rule: string) => void;
}

/**
 * Applies the rules of `instcombine` to some blocks, and returns whether it changed any. The blocks must be
 * reachable, since elsewhere an instruction may be its own operand, and are best in reverse post-order.
 */
export function simplifyInstructions(
  blocks: readonly BasicBlock[],
  { rules, onRewrite }: SimplifyOptions = {},
): boolean {
  const table = rules === undefined ? ALL_RULES : byOpcode(RULES.filter(({ name }) => rules.includes(name)));
  const scope = new Set<BasicBlock | null>(blocks);
  const stack = blocks.flatMap((block) => block.instructions).reverse();
  const waiting = new Set(stack);
  // Ids only grow, so what a rule has built has a higher one than all that has been queued.
  const newest = stack.reduce((id, inst) => Math.max(id, inst.id), 0);
  const adopted = new Set<Instruction>();
  const isKnown = (inst: Instruction): boolean => inst.id <= newest || adopted.has(inst);
  let changed = false;

  const revisit = (value: Value): void => {
    if (!(value instanceof Instruction) || waiting.has(value) || !scope.has(value.parent)) return;
    waiting.add(value);
    stack.push(value);
  };

  /** Queues the instructions that a rule has built: those that feed its result and were not there before. */
  const adopt = (result: Value): void => {
    const built = [result];
    for (const value of built) {
      if (!(value instanceof Instruction) || isKnown(value) || !scope.has(value.parent)) continue;
      adopted.add(value);
      revisit(value);
      for (const operand of value.operands) built.push(operand);
    }
  };

  /** An operand that loses a use may be dead, or may now match a rule that wants a single use. */
  const release = (operands: readonly Value[]): void => {
    changed = true;
    for (const operand of operands) {
      if (operand instanceof Instruction && operand.hasOneUse) revisit(operand.users[0]);
      revisit(operand);
    }
  };

  const erase = (inst: Instruction): void => {
    const { operands } = inst;
    salvageDebugValues(inst);
    inst.eraseFromParent();
    release(operands);
  };

  const replace = (inst: Instruction, result: Value): void => {
    const { name } = inst;
    const isNew = result instanceof Instruction && result.id > inst.id && !isKnown(result);
    for (const user of inst.users) revisit(user);
    inst.replaceAllUsesWith(result);
    erase(inst);
    if (isNew && result.name === "") result.setName(name);
    adopt(result);
  };

  const rewrite = (inst: Instruction): string | null => {
    const constant = inst.type.isVoid ? null : Fold.instruction(inst);
    if (constant !== null) {
      replace(inst, constant);
      return "fold-constants";
    }
    const candidates = table.get(inst.opcode);
    if (candidates === undefined) return null;
    const { operands } = inst;
    const builder = builderBefore(inst);
    for (const rule of candidates) {
      const outcome = rule.apply(inst, builder);
      if (!outcome) continue;
      if (outcome === "erase") erase(inst);
      else if (outcome !== inst) replace(inst, outcome);
      else release([inst, ...operands]);
      return rule.name;
    }
    return null;
  };

  for (let inst = stack.pop(); inst !== undefined; inst = stack.pop()) {
    waiting.delete(inst);
    if (inst.isErased) continue;
    if (isTriviallyDead(inst)) erase(inst);
    else {
      const applied = rewrite(inst);
      if (applied !== null) onRewrite?.(applied);
    }
  }
  return changed;
}
