// V8 adapts to what it has seen: to which objects last, and to how many shapes reach a call. So before the benchmark
// edits, it does what a real program does: it parses a large module, edits that, and meets every class.

import * as ir from "sandbox-ir";

const ROUNDS = 2000;
const REAL_ROUNDS = 30;

function replaceWithCopy(inst: ir.Instruction): void {
  const copy = inst.clone();
  copy.insertBefore(inst);
  inst.moveBefore(copy);
  if (!inst.type.isVoid) inst.replaceAllUsesWith(copy);
  inst.eraseFromParent();
}

/** Replaces all of a module's instructions under one checkpoint, and reverts that. */
export function warmOnRealModule(text: Uint8Array): void {
  const { context, functions } = ir.parseModule(text);
  for (let round = 0; round < REAL_ROUNDS; round++) {
    context.save();
    for (const fn of functions) for (const inst of fn.instructions) replaceWithCopy(inst);
    context.revert();
  }
}

function exercise(context: ir.Context, instructions: readonly ir.Instruction[]): void {
  for (const inst of instructions) {
    context.save();
    for (let i = 0; i < inst.numOperands; i++) {
      const { type } = inst.getOperand(i);
      const replaceable =
        (type === context.i32 || type === context.ptr) && !(inst.getOperand(i) instanceof ir.Constant);
      inst.setOperand(i, replaceable ? ir.PoisonValue.get(type) : inst.getOperand(i));
    }
    if (inst.opcode === "add") inst.setHasNoSignedWrap(true);
    if (inst.opcode === "fneg" || inst.opcode === "fcmp") inst.setFast(true);
    replaceWithCopy(inst);
    context.revert();
  }
}

/** Edits and reverts an instruction of every class. `text` is every-class.ll. */
export function warmEveryClass(text: string): void {
  const module = ir.parseModule(text);
  const instructions = module.functions.flatMap((fn) => fn.blocks.flatMap((block) => [...block]));
  for (const [name, exported] of Object.entries(ir)) {
    const isInstructionClass = typeof exported === "function" && exported.prototype instanceof ir.Instruction;
    if (isInstructionClass && !instructions.some((inst) => inst instanceof exported))
      throw new Error(`every-class.ll has no ${name}`);
  }
  for (let round = 0; round < ROUNDS; round++) exercise(module.context, instructions);
}
