import { CallBase, Constant, ConstantExpr, GlobalValue, Instruction, UndefValue, type Use } from "sandbox-ir";
import { mayChangeSignature, type NewArgument } from "../edits/signature.js";
import { addArguments, hasStandIn } from "../edits/stand-ins.js";
import { definitionsOf, type Reduction } from "../reduction.js";

/** Whether a constant drags globals along, or makes the code around it meaningless. Numbers do neither. */
function isBurden(value: Constant): boolean {
  const isAddress = value instanceof GlobalValue || value instanceof ConstantExpr || value.kind === "null";
  return (isAddress || value instanceof UndefValue) && hasStandIn(value.type);
}

function mayVary({ user, operandNo }: Use): boolean {
  if (user instanceof CallBase) return operandNo < user.numArgs && !user.paramHasAttr(operandNo, "immarg");
  // In vector and aggregate code, `poison` is the usual way to say that there is no other operand.
  const needsNone = ["landingpad", "shufflevector", "insertelement", "insertvalue"];
  return user instanceof Instruction && !needsNone.includes(user.opcode);
}

/** Turns constants into arguments. A function with callers is left out, as they would pass a new constant. */
export const operands: Reduction<NewArgument> = {
  name: "operands",
  find: (module) =>
    definitionsOf(module)
      .filter((fn) => !fn.hasUses && mayChangeSignature(fn))
      .flatMap((fn) => {
        const usesOf = new Map<Constant, Use[]>();
        for (const use of fn.instructions.flatMap((inst) => inst.operandUses)) {
          const { value } = use;
          if (!(value instanceof Constant && isBurden(value) && mayVary(use))) continue;
          const uses = usesOf.get(value) ?? [];
          usesOf.set(value, uses);
          uses.push(use);
        }
        return Array.from(usesOf, ([{ type }, uses]) => ({ type, name: "", uses }));
      }),
  apply: addArguments,
};
