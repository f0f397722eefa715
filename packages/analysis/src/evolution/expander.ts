// Turns expressions into instructions. They carry no flags and never divide by 0, so they can run anywhere.

import {
  type BasicBlock,
  type BinaryOpcode,
  BinaryOperator,
  CallInst,
  type CastOpcode,
  ConstantInt,
  type DataLayout,
  GetElementPtrInst,
  ICmpInst,
  type InsertPosition,
  Instruction,
  IRBuilder,
  IRError,
  type IRFunction,
  type PHINode,
  type PointerType,
  type Type,
  type Value,
} from "sandbox-ir";
import { type DominatorTree, dominates, dominatorTree } from "../cfg/dominators.js";
import { type Loop, type LoopInfo, loopInfo } from "../loops/loops.js";
import { bitLength } from "../values/bits.js";
import { intrinsicOf } from "../values/inspect.js";
import type { Atom } from "./atom.js";
import type { Condition } from "./conditions.js";
import { isDefinedAt } from "./defined.js";
import { Expression, type Recurrence } from "./expression.js";
import { isPowerOfTwo, magnitude, modulusOf } from "./intervals.js";
import { commonIncoming } from "./loop-reader.js";
import { Polynomial, type Term } from "./polynomial.js";
import { tablesOf } from "./tables.js";

/** The users of a value with more are not searched for one to reuse. */
const MAX_USERS = 64;

/** Builds at one position. It keeps the dominators that it was made with, so edits below the position cost it nothing. */
export class Expander {
  private readonly builder: IRBuilder;
  private readonly block: BasicBlock;
  private readonly before: Instruction | null;
  private readonly tree: DominatorTree;
  private readonly loops: LoopInfo;
  private readonly layout: DataLayout;
  private readonly expanded = new Map<string, Value>();

  /** @internal */
  constructor(
    private readonly fn: IRFunction,
    position: InsertPosition,
    private readonly freezes: boolean,
  ) {
    this.builder = new IRBuilder(position);
    this.block = this.builder.block;
    this.before = this.builder.position.before ?? null;
    this.tree = dominatorTree(fn);
    this.loops = loopInfo(fn);
    this.layout = this.builder.module.dataLayout;
    this.builder.setDebugLoc(this.before?.debugLoc ?? null);
  }

  /** Whether all that an expression mentions is available at the position. */
  canExpand(expression: Expression): boolean {
    return this.obstacle(expression) === null;
  }

  /** Computes an expression, reusing the instructions that dominate the position. It adds no flags and no trap. */
  expand(expression: Expression): Value {
    if (expression.base === null && expression.constant !== null)
      return ConstantInt.get(expression.type, expression.constant);
    return this.build([expression], () => this.value(expression));
  }

  /** Computes an `i1` that is true if all the conditions hold. */
  expandConditions(conditions: readonly Condition[]): Value {
    const sides = conditions.flatMap(({ lhs, rhs }) => [lhs.integer(), rhs.integer()]);
    return this.build(sides, () => this.test(conditions));
  }

  private build(needed: readonly Expression[], body: () => Value): Value {
    for (const expression of needed) {
      const obstacle = this.obstacle(expression);
      if (obstacle !== null) throw new IRError(`cannot expand ${expression} in ${this.block.ref}: ${obstacle}`);
    }
    // What an earlier call built may have been erased since.
    this.expanded.clear();
    return this.fn.context.tracker.atomically(body);
  }

  private obstacle(expression: Expression): string | null {
    const { base, offset } = expression;
    if (this.block.parent !== this.fn) return `${this.block.ref} is not in ${this.fn.ref}`;
    if (base !== null && !this.isAvailable(base)) return `${base.ref} is not available there`;
    for (const leaf of offset.polynomial.leaves) {
      const value = leaf.value as Value;
      if (leaf.kind === "iteration") {
        if (this.loopOf(leaf) === null) return `it is not in the loop ${value.ref}`;
      } else if (!this.isAvailable(value)) return `${value.ref} is not available there`;
      else if (
        value.type.isPointer &&
        this.layout.isNonIntegralAddressSpace((value.type as PointerType).addressSpace)
      ) {
        return `${value.ref} has no stable address`;
      }
    }
    return null;
  }

  private value(expression: Expression): Value {
    const key = `${expression.base?.id} ${expression.key}`;
    const value = this.expanded.get(key) ?? this.asCounter(expression) ?? this.asSum(expression);
    this.expanded.set(key, value);
    return value;
  }

  private test(conditions: readonly Condition[]): Value {
    const tests = conditions.map(({ predicate, lhs, rhs }) => {
      const [a, b] = [this.value(lhs.integer()), this.value(rhs.integer())];
      const same = this.existing([a, b], (inst) => inst instanceof ICmpInst && inst.predicate === predicate);
      return same ?? this.builder.icmp(predicate, a, b);
    });
    return tests.length === 0
      ? ConstantInt.get(this.fn.context.i1, 1)
      : tests.reduce((a, b) => this.binary("and", a, b));
  }

  private isAvailable(value: Value): boolean {
    if (value.isErased) return false;
    if (!(value instanceof Instruction)) return true;
    if (this.before !== null) return dominates(value, this.before, this.tree);
    return value.function === this.fn && this.tree.dominates(value.parent as BasicBlock, this.block);
  }

  private isDefined(value: Value): boolean {
    return isDefinedAt(value, this.block, this.before, this.tree);
  }

  private loopOf({ value: header }: Atom): Loop | null {
    const loop = loopInfo(this.fn).loopFor(header as BasicBlock);
    return loop?.header === header && loop.contains(this.block) ? loop : null;
  }

  /** An instruction with these operands that can stand in for a new one without flags. */
  private existing(operands: readonly Value[], matches: (inst: Instruction) => boolean): Value | null {
    const used = operands.find((operand) => operand.hasUseList && !operand.hasNUsesOrMore(MAX_USERS));
    const isSame = (inst: Instruction, order: readonly Value[]): boolean =>
      order.every((each, i) => inst.getOperand(i) === each);
    for (const inst of used?.users ?? []) {
      if (!(inst instanceof Instruction) || !matches(inst)) continue;
      if (!isSame(inst, operands) && !(inst.isCommutative && isSame(inst, operands.toReversed()))) continue;
      // Every block dominates one that nothing leads to yet, but may not once it is linked.
      if (!this.isAvailable(inst) || (!this.tree.contains(this.block) && inst.parent !== this.block)) continue;
      if (inst.parent === this.block && this.before !== null && !inst.comesBefore(this.before)) continue;
      // A use outside the loop of its value would break closed SSA form.
      if (this.loops.loopFor(inst.parent)?.contains(this.block) === false) continue;
      const addsPoison = inst.hasPoisonGeneratingFlags || (inst instanceof CallInst && hasResultLimits(inst));
      if (!addsPoison || this.isDefined(inst)) return inst;
    }
    return null;
  }

  private binary(opcode: BinaryOpcode, lhs: Value, operand: Value | bigint): Value {
    const rhs = typeof operand === "bigint" ? ConstantInt.get(lhs.type, operand) : operand;
    return this.existing([lhs, rhs], (inst) => inst.opcode === opcode) ?? this.builder.binary(opcode, lhs, rhs);
  }

  private cast(opcode: CastOpcode, value: Value, type: Type): Value {
    return (
      this.existing([value], (inst) => inst.opcode === opcode && inst.type === type) ??
      this.builder.cast(opcode, value, type)
    );
  }

  private extreme(name: string, operands: readonly Value[]): Value {
    return (
      this.existing(operands, (inst) => intrinsicOf(inst) === name) ?? this.builder.intrinsic(`llvm.${name}`, operands)
    );
  }

  private frozen(value: Value): Value {
    if (this.isDefined(value)) return value;
    return this.existing([value], (inst) => inst.opcode === "freeze") ?? this.builder.freeze(value);
  }

  private moved(pointer: Value, bytes: Value): Value {
    const { i8 } = this.fn.context;
    const isByteStep = (inst: Instruction): boolean =>
      inst instanceof GetElementPtrInst && inst.sourceElementType === i8 && inst.numOperands === 2;
    return this.existing([pointer, bytes], isByteStep) ?? this.builder.gep(i8, pointer, [bytes]);
  }

  private asSum(expression: Expression): Value {
    const { base, type, polynomial } = expression;
    if (base !== null)
      return expression.offset.constant === 0n ? base : this.moved(base, this.value(expression.offset));
    const terms = polynomial.terms.toSorted((a, b) => Number(b.coefficient > 0n) - Number(a.coefficient > 0n));
    const startsWithOffset = !(terms[0]?.coefficient > 0n);
    let sum = startsWithOffset ? ConstantInt.get(type, polynomial.offset) : this.product(terms.shift() as Term, type);
    for (const term of terms) sum = this.binary(term.coefficient > 0n ? "add" : "sub", sum, this.product(term, type));
    return startsWithOffset || polynomial.offset === 0n ? sum : this.binary("add", sum, polynomial.offset);
  }

  /** A term without its sign. */
  private product({ atoms, coefficient }: Term, type: Type): Value {
    const factor = magnitude(coefficient);
    const [{ kind, operands, width }] = atoms;
    if (
      atoms.length === 1 &&
      kind === "udiv" &&
      width === type.scalarSizeInBits &&
      operands[1].unsignedConstant === factor &&
      isPowerOfTwo(factor)
    ) {
      return this.binary("and", this.value(operands[0]), -factor);
    }
    const product = atoms.map((atom) => this.atom(atom, type)).reduce((a, b) => this.binary("mul", a, b));
    if (factor === 1n) return product;
    return isPowerOfTwo(factor)
      ? this.binary("shl", product, BigInt(bitLength(factor) - 1))
      : this.binary("mul", product, factor);
  }

  private atom(atom: Atom, type: Type): Value {
    const { kind, operands, width, signed } = atom;
    if (kind === "iteration") return this.value(Expression.from(type, Polynomial.of(atom)));
    // The low bits of wider values are a mask, and need no type of their own.
    const isMask =
      kind === "wrapped" && !signed && !operands[0].polynomial.some((inner) => inner.width < type.scalarSizeInBits);
    if (isMask)
      return this.binary("and", this.value(Expression.from(type, operands[0].polynomial)), modulusOf(width) - 1n);
    const bits = this.bits(atom);
    const extension = signed ? "sext" : "zext";
    return bits.type === type ? bits : this.cast(width > type.scalarSizeInBits ? "trunc" : extension, bits, type);
  }

  private bits(atom: Atom): Value {
    const { kind, value, operands } = atom;
    if (value !== null) {
      if (!value.type.isPointer) return this.freezes ? this.frozen(value) : value;
      const address = this.cast("ptrtoint", value, this.layout.getIndexType(value.type));
      return this.freezes && !this.isDefined(value) ? this.frozen(address) : address;
    }
    if (kind === "wrapped") return this.value(operands[0]);
    if (kind !== "udiv")
      return this.extreme(
        kind,
        operands
          .toSorted((a, b) => Number(a.constant !== null) - Number(b.constant !== null))
          .map((each) => this.value(each)),
      );
    const [dividend, divisor] = [this.value(operands[0]), operands[1].unsignedConstant];
    if (divisor === null) {
      const atLeastOne = this.extreme("umax", [
        this.frozen(this.value(operands[1])),
        ConstantInt.get(dividend.type, 1),
      ]);
      return this.binary("udiv", dividend, atLeastOne);
    }
    return isPowerOfTwo(divisor)
      ? this.binary("lshr", dividend, BigInt(bitLength(divisor) - 1))
      : this.binary("udiv", dividend, divisor);
  }

  /** A recurrence as a phi of its loop's header, or as a constant away from one. Null for other expressions. */
  private asCounter(expression: Expression): Value | null {
    const iteration = expression.polynomial.innermostIteration;
    const loop = iteration && this.loopOf(iteration);
    const recurrence = loop && expression.recurrenceIn(loop);
    if (loop === null || recurrence === null) return null;
    return this.existingCounter(expression, loop) ?? this.newCounter(recurrence, loop);
  }

  private existingCounter(expression: Expression, loop: Loop): Value | null {
    const { reader } = tablesOf(this.fn);
    const found = loop.header.phis.flatMap((phi) => {
      const counter = phi.type === expression.type ? reader.expression(phi, loop.header) : null;
      const gap = counter?.base === expression.base ? expression.minus(counter) : null;
      return gap !== null && gap.constant !== null && this.isNeverPoison(phi, loop) ? [{ phi, gap }] : [];
    });
    const exact = found.find(({ gap }) => gap.constant === 0n);
    if (exact !== undefined || found.length === 0) return exact?.phi ?? null;
    const [{ phi, gap }] = found;
    return phi.type.isPointer ? this.moved(phi, this.value(gap)) : this.binary("add", phi, this.value(gap));
  }

  private isNeverPoison(phi: PHINode, loop: Loop): boolean {
    const [start, next] = [commonIncoming(phi, loop.entering), commonIncoming(phi, loop.latches)];
    const isDefinedOnEntry = (value: Value): boolean =>
      loop.isInvariant(value) && isDefinedAt(value, loop.header, loop.header.front, this.tree);
    if (this.isDefined(phi)) return true;
    if (start === null || next === null || !isDefinedOnEntry(start)) return false;
    const isPlainStep = (next instanceof BinaryOperator && next.opcode === "add") || next instanceof GetElementPtrInst;
    if (
      isPlainStep &&
      !next.hasPoisonGeneratingFlags &&
      next.operands.every((each) => each === phi || isDefinedOnEntry(each))
    )
      return true;
    return tablesOf(this.fn).isDefinedOnBackedges(next, loop);
  }

  private newCounter({ start, step }: Recurrence, loop: Loop): Value | null {
    const { header, latch } = loop;
    const outside = new Expander(this.fn, { before: this.tree.idom(header)?.terminator as Instruction }, this.freezes);
    if (!outside.canExpand(start) || !outside.canExpand(step)) return null;
    const [first, amount] = [outside.value(start), outside.value(step)];
    const phi = new IRBuilder({ atStart: header }).phi(start.type, [], "iv");
    const builder = new IRBuilder({ before: (latch ?? header).terminator as Instruction });
    const next =
      start.base === null
        ? builder.add(phi, amount, "iv.next")
        : builder.gep(this.fn.context.i8, phi, [amount], "iv.next");
    for (const block of header.predecessors) phi.addIncoming(loop.contains(block) ? next : first, block);
    return phi;
  }
}

/** A `range` on the result of a call makes other values poison. */
const hasResultLimits = (call: CallInst): boolean => call.hasRetAttr("range") || call.getMetadata("range") !== null;
