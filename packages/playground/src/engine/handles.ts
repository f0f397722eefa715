// How a script names the values around the selected instruction.

import { type Argument, BasicBlock, type Instruction, type Module } from "sandbox-ir";
import type { Handles } from "../protocol.js";
import { functionNamed } from "./script.js";

type Local = Argument | BasicBlock | Instruction;

export function handlesOf(module: Module, ref: string, id: number): Handles | null {
  const fn = functionNamed(module, ref);
  const inst = fn?.instructions.find((each) => each.id === id);
  if (fn === null || inst === undefined) return null;

  const codes = new Map<Local, string>();
  const name = (value: Local, path: string): void => {
    codes.set(value, /^[\w.$-]+$/.test(value.name) ? `fn.getValue("${value.name}")` : path);
  };
  for (const arg of fn.args) name(arg, `fn.args[${arg.argNo}]`);
  fn.blocks.forEach((block, b) => {
    name(block, `fn.blocks[${b}]`);
    for (const [i, each] of block.instructions.entries()) name(each, `fn.blocks[${b}].instructions[${i}]`);
  });
  const types = new Set([inst.type, ...inst.operands.map(({ type }) => type)]);
  const all = [...codes.keys()];
  const describe = (value: Local): Handles["values"][number] => ({
    id: value.id,
    ref: value.ref,
    type: `${value.type}`,
    code: codes.get(value) as string,
  });
  return {
    code: codes.get(inst) as string,
    type: `${inst.type}`,
    flags: inst.allowedFlags.map((flag) => ({ name: flag, on: inst.hasFlag(flag) })),
    operandTypes: inst.operands.map(({ type }) => `${type}`),
    hasPrev: inst.prev !== null,
    hasNext: inst.next !== null,
    values: all.filter(({ type }) => types.has(type) && !type.isVoid).map(describe),
    blocks: all.filter((value) => value instanceof BasicBlock).map(describe),
  };
}
