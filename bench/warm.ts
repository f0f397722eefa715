// V8 slows down once a call site has seen five shapes, as in any real program. So the benchmark shows it every class first.

import * as ir from "sandbox-ir";

const ROUNDS = 2000;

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
    const copy = inst.clone();
    copy.insertBefore(inst);
    inst.moveBefore(copy);
    if (!inst.type.isVoid) inst.replaceAllUsesWith(copy);
    inst.eraseFromParent();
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
