import { addressSpaceOf, elementCount, sameShape } from "../types/elements.js";
import type { Type } from "../types/type.js";
import type { CastOpcode } from "./opcodes.js";

type Family = "integer" | "floating-point value" | "pointer";
const [INT, FLOAT, POINTER]: Family[] = ["integer", "floating-point value", "pointer"];

/** What each cast takes and gives, and whether the result is narrower (-1) or wider (1). */
const RULES: Record<Exclude<CastOpcode, "bitcast">, readonly [Family, Family, number]> = {
  trunc: [INT, INT, -1],
  zext: [INT, INT, 1],
  sext: [INT, INT, 1],
  fptrunc: [FLOAT, FLOAT, -1],
  fpext: [FLOAT, FLOAT, 1],
  fptoui: [FLOAT, INT, 0],
  fptosi: [FLOAT, INT, 0],
  uitofp: [INT, FLOAT, 0],
  sitofp: [INT, FLOAT, 0],
  ptrtoint: [POINTER, INT, 0],
  ptrtoaddr: [POINTER, INT, 0],
  inttoptr: [INT, POINTER, 0],
  addrspacecast: [POINTER, POINTER, 0],
};

function familyOf(type: Type): Family | null {
  if (type.isIntOrIntVector) return INT;
  if (type.isPtrOrPtrVector) return POINTER;
  return type.isFPOrFPVector ? FLOAT : null;
}

/** Why a cast is invalid, or null. */
export function castProblem(opcode: CastOpcode, from: Type, to: Type): string | null {
  const reason = opcode === "bitcast" ? bitcastReason(from, to) : conversionReason(opcode, from, to);
  return reason === null ? null : `cannot ${opcode} ${from} to ${to}: ${reason}`;
}

function conversionReason(opcode: keyof typeof RULES, from: Type, to: Type): string | null {
  const [source, result, growth] = RULES[opcode];
  if (familyOf(from) !== source || familyOf(to) !== result) return `it turns ${source}s into ${result}s`;
  if (!sameShape(from, to)) return "both must be scalars, or vectors of one length";
  if (growth !== 0 && Math.sign(to.scalarSizeInBits - from.scalarSizeInBits) !== growth) {
    return `the result must be ${growth > 0 ? "wider" : "narrower"}`;
  }
  return opcode === "addrspacecast" && addressSpaceOf(from) === addressSpaceOf(to)
    ? "the address spaces must differ"
    : null;
}

function bitcastReason(from: Type, to: Type): string | null {
  if (!from.isFirstClass || !to.isFirstClass || from.isAggregate || to.isAggregate)
    return "it takes numbers, pointers and vectors";
  if (from.isPtrOrPtrVector !== to.isPtrOrPtrVector) {
    // As in LLVM, the sizes are not compared, since a pointer's needs a data layout.
    const isBytes = from.scalarType.isByte || to.scalarType.isByte;
    return isBytes ? null : "between pointers and numbers, use ptrtoint or inttoptr";
  }
  if (!from.isPtrOrPtrVector) {
    const same = from.primitiveSizeInBits === to.primitiveSizeInBits && from.isScalable === to.isScalable;
    return same && (from.primitiveSizeInBits > 0 || from.kind === to.kind) ? null : "their sizes differ";
  }
  if (addressSpaceOf(from) !== addressSpaceOf(to)) return "between address spaces, use addrspacecast";
  const lanes = (type: Type): number => elementCount(type) || 1;
  return lanes(from) === lanes(to) && from.isScalable === to.isScalable ? null : "their numbers of pointers differ";
}
