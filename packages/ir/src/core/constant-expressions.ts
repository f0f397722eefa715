import type { Opcode, OpcodeInfo } from "../instructions/opcodes.js";
import { elementCount } from "../types/elements.js";
import type { Type } from "../types/type.js";
import type { ConstantPool } from "./constant-pool.js";
import type { Node } from "./node.js";
import { bitsOf, type GepData } from "./payloads.js";

/** The opcodes that LLVM still allows in a constant expression. */
export const EXPRESSION_OPCODES: ReadonlySet<Opcode> = new Set<Opcode>([
  ...(["add", "sub", "xor", "trunc", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast"] as const),
  ...(["getelementptr", "extractelement", "insertelement", "shufflevector"] as const),
]);

/** Vectors longer than this are not taken apart to fold them. */
const MAX_FOLDED_LANES = 4096;

/** The folds that need no data layout, or null if the expression stays. */
export function foldExpression(
  pool: ConstantPool,
  op: OpcodeInfo,
  type: Type,
  operands: readonly Node[],
  data: unknown,
): Node | null {
  const [a, b] = operands;
  const isZero = (node: Node): boolean =>
    node.kind !== "fp" && node.type.isFirstClass && node === pool.nullValue(node.type);
  switch (op.format) {
    case "cast":
      if (a.type === type) return a;
      if (a.kind === "poison") return pool.poison(type);
      if (a.kind === "undef") return pool.undef(type);
      if (type.kind === "x86_amx" || op.name === "addrspacecast") return null;
      if (isZero(a)) return pool.isNullZero(a.type) && pool.isNullZero(type) ? pool.nullValue(type) : null;
      if (a.kind !== "int" && a.kind !== "fp" && a.kind !== "byte") return null;
      if (a.type.kind === "ppc_fp128" || type.kind === "ppc_fp128") return null;
      if (type.isByte) return pool.byte(type, bitsOf(a));
      return type.isInteger ? pool.int(type, bitsOf(a)) : type.isFloatingPoint ? pool.fp(type, bitsOf(a)) : null;
    case "binary":
      if (a.kind === "poison" || b.kind === "poison") return pool.poison(type);
      if (isZero(b)) return a;
      if (isZero(a) && op.commutative) return b;
      if (a.kind !== "int" || b.kind !== "int") return null;
      return pool.int(
        type,
        op.name === "add" ? bitsOf(a) + bitsOf(b) : op.name === "sub" ? bitsOf(a) - bitsOf(b) : bitsOf(a) ^ bitsOf(b),
      );
    case "getelementptr":
      if (operands.length === 1) return a;
      if (a.kind === "poison") return pool.poison(type);
      if (a.kind === "undef") return pool.undef(type);
      if ((data as GepData).inRange !== null || !operands.slice(1).every(isZero)) return null;
      return a.type === type ? a : pool.splat(type, a);
    case "extractelement":
      return b.kind === "int" ? pool.element(a, Number(b.data)) : null;
    case "insertelement": {
      const index = operands[2];
      if (index.kind !== "int" || (index.data as bigint) >= elementCount(type)) return null;
      return byLane(pool, type, (lane) => (lane === Number(index.data) ? b : pool.element(a, lane)));
    }
    default:
      return foldShuffle(pool, type, a, b, data as readonly number[]);
  }
}

function foldShuffle(pool: ConstantPool, type: Type, a: Node, b: Node, mask: readonly number[]): Node | null {
  if (mask.every((lane) => lane < 0)) return pool.poison(type);
  if (type.isScalable) {
    // The only way to spell a scalable splat before `splat` existed.
    const inserted = a.op.name === "insertelement" && a.operands[2].value.data === 0n;
    const element = inserted ? a.operands[1].value : pool.element(a, 0);
    return element === null ? null : pool.splat(type, element);
  }
  const length = elementCount(a.type);
  return byLane(pool, type, (lane) => {
    const from = mask[lane];
    return from < 0 ? pool.poison(type.scalarType) : pool.element(from < length ? a : b, from % length);
  });
}

function byLane(pool: ConstantPool, type: Type, lane: (index: number) => Node | null): Node | null {
  if (type.isScalable || elementCount(type) > MAX_FOLDED_LANES) return null;
  const lanes = Array.from({ length: elementCount(type) }, (_, index) => lane(index));
  return lanes.every((element) => element !== null) ? pool.aggregate(type, lanes) : null;
}
