// Stack slots, atomic accesses and `swifterror` values.

import type { Node } from "../core/node.js";
import { usesOf } from "../core/node.js";
import { callData, isCall } from "../core/payloads.js";
import { ELEMENTWISE, SWIFTERROR } from "../instructions/flags.js";
import { refText } from "../text/print.js";
import { addressSpaceOf } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { argumentHas, isPowerOfTwo, operand, targetTypesIn } from "./queries.js";
import type { Reason, Run } from "./run.js";

const AMDGPU_STACK = 5;

export function stackTypeProblem(type: Type): Reason {
  const stray = targetTypesIn(type).find((inner) => !inner.canBeLocal);
  return stray === undefined ? null : `${stray} cannot be kept on the stack`;
}

export function checkAlloca(run: Run, alloca: Node): void {
  const type = alloca.data as Type;
  if (type.kind === "x86_amx") run.add(alloca, "x86_amx cannot be kept on the stack");
  if (type.isAggregate || type.kind === "target") run.check(alloca, run.once(stackTypeProblem, type));
  if (run.once(isAmdgpu, run.triple) && addressSpaceOf(alloca.type) !== AMDGPU_STACK) {
    run.add(alloca, `on AMDGPU an alloca must be in addrspace(${AMDGPU_STACK})`);
  }
  if ((alloca.flags & SWIFTERROR) === 0) return;
  if (!type.isPointer || operand(alloca, 0).data !== 1n)
    run.add(alloca, "a swifterror alloca must hold exactly one pointer");
  checkSwiftErrorUses(run, alloca);
}

function isAmdgpu(triple: string): boolean {
  return /^(amdgcn(-|$)|r600(-|$)|amdgpu)/.test(triple);
}

export function checkSwiftErrorUses(run: Run, value: Node): void {
  for (const { user, index } of usesOf(value)) {
    const { format } = user.op;
    if (user.parent === null || format === "load" || (format === "store" && index === 1)) continue;
    if (!isCall(user) || format === "callbr") {
      run.add(
        user,
        `the swifterror value ${refText(value)} may only be loaded from, stored to, or passed as swifterror`,
      );
    } else if (index < callData(user).numArgs && !argumentHas(user, index, "swifterror")) {
      run.add(user, `the swifterror value ${refText(value)} must be passed with the attribute swifterror`);
    }
  }
}

/** `type` is that of the value in memory. */
export function atomicAccessProblem(run: Run, access: Node, type: Type): Reason {
  const { name } = access.op;
  if (!(type.isIntOrIntVector || type.isFPOrFPVector || type.isPtrOrPtrVector || type.scalarType.isByte)) {
    return `an atomic ${name} needs an integer, a pointer, a floating-point value or a vector, but has ${type}`;
  }
  const bits = run.layout.getTypeSizeInBits((access.flags & ELEMENTWISE) === 0 ? type : type.scalarType);
  return bits >= 8 && isPowerOfTwo(bits)
    ? null
    : `an atomic ${name} needs a size of 8, 16, 32… bits, but ${type} has ${bits}`;
}
