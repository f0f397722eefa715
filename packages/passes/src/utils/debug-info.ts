// Keeps debug records true when the values that they describe go away.

import {
  type AllocaInst,
  type BasicBlock,
  BinaryOperator,
  ConstantInt,
  DbgRecord,
  type Instruction,
  MDNode,
  PHINode,
  PoisonValue,
  type Value,
} from "sandbox-ir";

const DWARF_OPERATIONS: Partial<Record<string, string>> = {
  add: "DW_OP_plus",
  sub: "DW_OP_minus",
  mul: "DW_OP_mul",
  and: "DW_OP_and",
  or: "DW_OP_or",
  xor: "DW_OP_xor",
  shl: "DW_OP_shl",
};

/** Rewrites the records of `x op C`, which is about to be erased, in terms of `x`. Others become `poison`. */
export function salvageDebugValues(inst: Instruction): void {
  const operation = DWARF_OPERATIONS[inst.opcode];
  if (operation === undefined || !(inst instanceof BinaryOperator)) return;
  const { lhs, rhs } = inst;
  if (!(rhs instanceof ConstantInt) || rhs.bitWidth > 64) return;
  for (const record of inst.debugUsers) {
    if (record.recordKind !== "value" || record.hasArgList || record.expression?.elements.length !== 0) continue;
    record.setOperand(0, lhs);
    record.setExpression(
      MDNode.getExpression(inst.context, ["DW_OP_constu", rhs.sextValue, operation, "DW_OP_stack_value"]),
    );
  }
}

/** A variable, or the bits of it in `fragment`, that lives at the start of a stack slot. */
export interface Declaration {
  readonly variable: MDNode;
  readonly fragment: readonly [offset: number, size: number] | null;
  readonly location: MDNode;
}

const DW_OP_LLVM_FRAGMENT = 0x1000n;

/** Erases the `#dbg_declare`s of a slot. Those whose variable is somewhere else than in the slot are lost. */
export function takeDeclarations(slot: AllocaInst): Declaration[] {
  return slot.debugUsers.reverse().flatMap((record): Declaration[] => {
    if (record.recordKind !== "declare") return [];
    const { variable, debugLoc: location } = record;
    const [operation, offset, size, ...rest] = record.expression?.elements ?? [];
    record.eraseFromParent();
    if (operation === undefined) return [{ variable, location, fragment: null }];
    const isFragment = operation === DW_OP_LLVM_FRAGMENT && rest.length === 0;
    return isFragment ? [{ variable, location, fragment: [Number(offset), Number(size)] }] : [];
  });
}

function expressionOf({ variable, fragment }: Declaration): MDNode {
  return MDNode.getExpression(variable.context, fragment === null ? [] : [DW_OP_LLVM_FRAGMENT, ...fragment]);
}

/** Says that the variable has a value from a store or a phi on. */
export function describeAfter(source: Instruction, value: Value, declaration: Declaration): void {
  const before = source instanceof PHINode ? source.parent?.firstInsertionPoint : source;
  if (!before) return;
  DbgRecord.create("value", value, declaration.variable, expressionOf(declaration), declaration.location, { before });
}

/** The size in bits of a variable's type, behind any typedefs and qualifiers. It is 0 if unknown. */
function sizeOf(variable: MDNode): number {
  const seen = new Set([variable.getField("type")]);
  for (const type of seen) {
    if (!(type instanceof MDNode) || !type.kind.endsWith("Type")) break;
    const { size, baseType } = type.fields;
    if (typeof size === "number" && size > 0) return size;
    if (type.kind === "DIDerivedType") seen.add(baseType);
  }
  return 0;
}

/** Declares that a new slot holds some bytes of what was in a larger one. */
export function declarePiece(slot: AllocaInst, offset: number, size: number, whole: Declaration): void {
  const [base, total] = whole.fragment ?? [0, sizeOf(whole.variable)];
  const bits = Math.min(8 * size, total - 8 * offset);
  if (bits <= 0) return;
  const part: Declaration = bits === total ? whole : { ...whole, fragment: [base + 8 * offset, bits] };
  DbgRecord.create("declare", slot, part.variable, expressionOf(part), part.location, { after: slot });
}

/** Makes a record say that its variable's value is unknown. */
export function killDebugValue(record: DbgRecord): void {
  for (const [i, { type }] of record.operands.entries()) record.setOperand(i, PoisonValue.get(type));
}

const isSameVariable = (a: DbgRecord, b: DbgRecord): boolean =>
  a.variable === b.variable &&
  a.expression === b.expression &&
  a.debugLoc.getField("inlinedAt") === b.debugLoc.getField("inlinedAt");

/** Says that the variables that some blocks set are unknown at an instruction, which a path now reaches without them. */
export function killVariablesSetIn(blocks: readonly BasicBlock[], before: Instruction): void {
  const own = before.debugRecords;
  const said = [...own];
  for (const record of blocks.flatMap((block) => block.instructions).flatMap((inst) => inst.debugRecords)) {
    const setsValue = record.recordKind === "value" || record.recordKind === "assign";
    if (!setsValue || said.some((other) => isSameVariable(other, record))) continue;
    said.push(record);
    killDebugValue(record.clone({ before }));
  }
  // The instruction's own records must stay the last.
  if (said.length > own.length) for (const record of own) record.moveTo({ before });
}
