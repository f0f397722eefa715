// Writes the body of a vectorized outer loop. It has the blocks and branches of the scalar body. An instruction gets a
// vector form if a store needs its lanes, and a scalar copy for the first lane if a branch or an address needs that.

import {
  BasicBlock,
  GetElementPtrInst,
  Instruction,
  IRBuilder,
  LoadInst,
  PHINode,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { dropUndefinedBehavior } from "#analysis";
import { type MainLoop, nameAfter, setEstimatedTripCount } from "../../../utils/index.js";
import { laneOperands } from "../../shared/lane-wise.js";
import { widen } from "../../shared/lanes.js";
import { widenInstruction } from "../../shared/widen.js";
import { markVectorized } from "../hints.js";
import type { LegalNest } from "./legality.js";

export class NestWidener {
  private readonly wantsScalar = new Set<Value>();
  private readonly wantsVector = new Set<Value>();
  private readonly scalars = new Map<Value, Value>();
  private readonly vectors = new Map<Value, Value>();
  private readonly b = new IRBuilder();

  /** `index` is the number of the outer iteration in the first lane. */
  constructor(
    private readonly nest: LegalNest,
    private readonly main: MainLoop,
    private readonly lanes: number,
    private readonly index: Value,
  ) {}

  emit(): void {
    const { nest, main, b } = this;
    const { blocks, header, latch } = nest.loop;
    for (const inst of blocks.flatMap((block) => block.instructions)) {
      if (inst instanceof StoreInst) this.needVector(inst);
      else if (inst.isTerminator && inst.parent !== latch) this.needScalar(inst);
    }

    const head = main.body.block;
    const tail = head.splitBefore(main.body.position.before as Instruction);
    for (const block of blocks)
      this.scalars.set(block, BasicBlock.create(main.body.function, { before: tail, name: nameAfter(block, "outer") }));
    const copyOf = (block: BasicBlock): BasicBlock => this.scalar(block) as BasicBlock;
    head.terminator?.setSuccessor(0, copyOf(header));
    for (const block of blocks) {
      b.setPosition({ atEnd: copyOf(block) });
      if (block === header) this.emitInductions();
      else this.emitPhis(block.phis);
      for (const inst of block) if (!(inst instanceof PHINode)) this.emitInstruction(inst);
      if (block === latch) b.br(tail);
    }
    for (const block of blocks.slice(1)) for (const phi of block.phis) this.fillPhi(phi);
    for (const [loop, estimate] of nest.inner) {
      const copy = { header: copyOf(loop.header), latches: loop.latches.map(copyOf) };
      setEstimatedTripCount(copy, estimate);
      markVectorized(copy);
    }
  }

  private needScalar(value: Value): void {
    if (this.nest.loop.isInvariant(value) || this.wantsScalar.has(value)) return;
    this.wantsScalar.add(value);
    if (!this.nest.inductions.has(value))
      for (const operand of (value as Instruction).operands) this.needScalar(operand);
  }

  private needVector(value: Value): void {
    const { loop, varying, inductions, consecutive } = this.nest;
    if (loop.isInvariant(value) || this.wantsVector.has(value)) return;
    const inst = value as Instruction;
    this.wantsVector.add(inst);
    if ((!varying.has(inst) && !(inst instanceof StoreInst)) || inductions.has(inst)) this.needScalar(inst);
    else {
      const address = consecutive.has(inst) ? (inst as LoadInst | StoreInst).pointerOperand : null;
      if (address !== null) this.needScalar(address);
      if (inst instanceof StoreInst) this.needVector(inst.valueOperand);
      for (const operand of inst.operands) if (operand !== address) this.needVector(operand);
    }
  }

  private scalar(value: Value): Value {
    return this.scalars.get(value) ?? value;
  }

  private vector(value: Value): Value {
    if (!this.vectors.has(value)) this.vectors.set(value, this.main.setup.splat(value, this.lanes));
    return this.vectors.get(value) as Value;
  }

  private emitInductions(): void {
    const { b, main, lanes } = this;
    for (const [phi, recurrence] of this.nest.inductions) {
      const first = main.after(b, recurrence, this.index);
      this.scalars.set(phi, first);
      if (!this.wantsVector.has(phi)) continue;
      const step = main.invariant(recurrence.step);
      const offsets = main.setup.mul(main.setup.stepVector(widen(step.type, lanes)), this.vector(step));
      this.vectors.set(
        phi,
        phi.type.isPointer ? b.gep(b.context.i8, first, [offsets]) : b.add(b.splat(first, lanes), offsets),
      );
    }
  }

  private emitPhis(phis: readonly PHINode[]): void {
    const { b, lanes } = this;
    const vectors = phis.filter((phi) => this.wantsVector.has(phi));
    for (const phi of phis) if (this.wantsScalar.has(phi)) this.scalars.set(phi, b.phi(phi.type, [], phi.name));
    for (const phi of vectors)
      if (this.nest.varying.has(phi)) this.vectors.set(phi, b.phi(widen(phi.type, lanes), [], phi.name));
    for (const phi of vectors) if (!this.nest.varying.has(phi)) this.vectors.set(phi, b.splat(this.scalar(phi), lanes));
  }

  private fillPhi(phi: PHINode): void {
    const scalar = this.scalars.get(phi) as PHINode | undefined;
    const vector = this.nest.varying.has(phi) ? (this.vectors.get(phi) as PHINode | undefined) : undefined;
    for (const [i, value] of phi.incomingValues.entries()) {
      const from = this.scalars.get(phi.getIncomingBlock(i)) as BasicBlock | undefined;
      if (from === undefined) continue;
      scalar?.addIncoming(this.scalar(value), from);
      vector?.addIncoming(this.vector(value), from);
    }
  }

  private emitInstruction(inst: Instruction): void {
    const { b } = this;
    b.setDebugLoc(inst.debugLoc);
    if (this.wantsScalar.has(inst)) {
      const copy = inst.clone();
      for (const [i, operand] of inst.operands.entries()) copy.setOperand(i, this.scalar(operand));
      // Alias scopes and the like speak of one iteration.
      if (!inst.isTerminator) dropUndefinedBehavior(copy);
      this.scalars.set(inst, b.insert(copy));
    }
    if (!this.wantsVector.has(inst)) return;
    const isUniform = !this.nest.varying.has(inst) && !(inst instanceof StoreInst);
    this.vectors.set(inst, isUniform ? b.splat(this.scalar(inst), this.lanes) : this.widened(inst));
  }

  private widened(inst: Instruction): Value {
    const { b, lanes } = this;
    if (inst instanceof LoadInst || inst instanceof StoreInst) return this.widenedAccess(inst);
    if (inst instanceof GetElementPtrInst) {
      // The index of a struct's field must stay a scalar.
      const [base, ...indices] = inst.operands.map((each) => (each instanceof Instruction ? this.vector(each) : each));
      return b.gep(inst.sourceElementType, base, indices, { name: inst.name, flags: inst.flags });
    }
    const operands = laneOperands(inst).map((operand) => this.vector(operand));
    return widenInstruction([inst], operands, widen(inst.type, lanes), { ...b.position, name: inst.name });
  }

  private widenedAccess(inst: LoadInst | StoreInst): Value {
    const { b, lanes } = this;
    const options = { align: inst.alignment, name: inst.name };
    const isConsecutive = this.nest.consecutive.has(inst);
    const address = isConsecutive ? this.scalar(inst.pointerOperand) : this.vector(inst.pointerOperand);
    if (inst instanceof StoreInst) {
      const value = this.vector(inst.valueOperand);
      return isConsecutive ? b.store(value, address, options) : b.scatter(value, address, true, options);
    }
    const type = widen(inst.type, lanes);
    return isConsecutive ? b.load(type, address, options) : b.gather(type, address, true, options);
  }
}
