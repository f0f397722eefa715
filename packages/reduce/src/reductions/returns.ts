import { type Instruction, type IRFunction, ReturnInst, replaceTerminator, type Type } from "sandbox-ir";
import { returnZero, rewire } from "../edits/control-flow.js";
import { changeSignatures, mayChangeSignature } from "../edits/signature.js";
import { eraseWithStandIns, hasStandIn } from "../edits/stand-ins.js";
import { definitionsOf, instructionsOf, type Reduction } from "../reduction.js";

/** Ends the function at a block. */
export const returnsForBranches: Reduction<Instruction> = {
  name: "branches",
  find: (module) => instructionsOf(module).filter((inst) => inst.successors.length > 0 && !inst.isSpecialTerminator),
  apply(terminators) {
    rewire(
      terminators.map((inst) => inst.function),
      () => {
        for (const inst of terminators) replaceTerminator(inst, returnZero((inst.function as IRFunction).returnType));
      },
    );
  },
};

const mayRetype = (fn: IRFunction): boolean => !fn.hasUses && mayChangeSignature(fn);

function setReturnType(fn: IRFunction, returnType: Type): void {
  if (returnType === fn.returnType) return;
  for (const { terminator } of fn.blocks) {
    if (terminator instanceof ReturnInst) replaceTerminator(terminator, returnZero(returnType));
  }
  changeSignatures([{ fn, returnType }]);
}

export const returnedValues: Reduction<IRFunction> = {
  name: "returned values",
  find: (module) => definitionsOf(module).filter((fn) => !fn.returnType.isVoid && mayRetype(fn)),
  apply(functions, { context }) {
    for (const fn of functions) setReturnType(fn, context.void);
  },
};

/** The instructions that a `ret` of this one would replace, but for the terminator. */
function restOfBlock(inst: Instruction): Instruction[] {
  const rest: Instruction[] = [];
  for (let next = inst.next; next !== null && !next.isTerminator; next = next.next) rest.push(next);
  return rest;
}

function savesCode(inst: Instruction): boolean {
  return inst.next !== null && !(inst.next.isTerminator && inst.next.successors.length === 0);
}

/** Each value costs a test of its own, and where the other reductions leave so much, one `ret` is unlikely to help. */
const MAX_EARLY_RETURNS = 64;

/** Returns a value at once. It stays alive without the store, the call or the arithmetic that used it. */
export const earlyReturns: Reduction<Instruction> = {
  name: "uses of a value",
  isExclusive: true,
  find: (module) =>
    definitionsOf(module)
      .filter(mayRetype)
      .flatMap((fn) => fn.instructions)
      .filter((inst) => inst.hasUses && hasStandIn(inst.type) && savesCode(inst))
      .slice(-MAX_EARLY_RETURNS),
  apply([inst]) {
    setReturnType(inst.function as IRFunction, inst.type);
    rewire([inst.function], () => replaceTerminator(inst.parent?.terminator as Instruction, ReturnInst.create(inst)));
    eraseWithStandIns(restOfBlock(inst), "argument");
  },
};
