import {
  ConstantInt,
  ExtractElementInst,
  InsertElementInst,
  Instruction,
  LoadInst,
  PHINode,
  PoisonValue,
  ShuffleVectorInst,
  type Use,
  type Value,
} from "sandbox-ir";
import { Refusal } from "../../manager/errors.js";
import { eraseWithOperands, isDeterministic, isTriviallyDead } from "../../utils/index.js";
import { elementsOf, range } from "../shared/lanes.js";
import { after } from "../shared/placement.js";
import type { Scheduler } from "./scheduler.js";

/** The vector that holds a lane, and where. */
export interface Home {
  readonly vector: Value;
  readonly position: number;
}

/** Removes the scalar code that a plan has made needless, and any vector code that it did not use. */
export class Cleanup {
  private readonly orphans: Value[] = [];
  private readonly suspects: Value[] = [];
  private readonly lanes: [Instruction, Home][] = [];

  constructor(private readonly scheduler: Scheduler) {}

  /** Erases an instruction whose work the vector code does now. What fed it stays until `run`. */
  retire(inst: Instruction): void {
    this.orphans.push(...inst.operands);
    inst.eraseFromParent();
  }

  /** Notes new code, which is erased if it turns out to be unused. */
  suspect(value: Value): void {
    this.suspects.push(value);
  }

  /** Notes a scalar that a vector holds too. */
  note(lane: Instruction, home: Home): void {
    // Loading again is as cheap as extracting, and a narrowed lane lacks its high bits.
    if (!(lane instanceof LoadInst) && home.vector.type.scalarType === lane.type.scalarType)
      this.lanes.push([lane, home]);
  }

  /** `mayExtract` is asked before a scalar with users elsewhere is replaced by its lane. */
  run(mayExtract: () => boolean): void {
    eraseDead(this.orphans);
    // Phis go first, which opens the cycles. Then users come before their operands, so few extracts are made in vain.
    const phis = this.lanes.filter(([lane]) => lane instanceof PHINode);
    for (const [lane, home] of [...phis, ...this.lanes.toReversed()]) {
      if (lane.isErased || home.vector.isErased) continue;
      if (lane instanceof PHINode || (lane.hasUses && (!isDeterministic(lane) || mayExtract())))
        this.extract(lane, home);
    }
    eraseDead(this.suspects.toReversed());
    for (const [lane, home] of this.lanes) {
      if (!lane.isErased && lane.hasUses && !home.vector.isErased && !isDeterministic(lane)) this.overwrite(lane, home);
    }
  }

  /** A nondeterministic scalar that has to stay replaces its copy in the vector, so that all users see one value. */
  private overwrite(lane: Instruction, { vector, position }: Home): void {
    if (!(vector instanceof Instruction) || lane.type.isVector || !this.scheduler.isAvailable(lane, vector))
      throw new Refusal("computed-twice");
    const mended = InsertElementInst.create(vector, lane, ConstantInt.get(lane.context.i32, position), after(vector));
    mended.setDebugLoc(lane.debugLoc);
    vector.replaceUsesWithIf(mended, ({ user }) => user !== mended);
  }

  /** Users that come before the vector keep the scalar. */
  private extract(lane: Instruction, { vector, position }: Home): void {
    if (!(vector instanceof Instruction)) return;
    const count = elementsOf(lane.type);
    const value = lane.type.isVector
      ? ShuffleVectorInst.create(vector, PoisonValue.get(vector.type), range(count, position * count), after(vector))
      : ExtractElementInst.create(vector, ConstantInt.get(lane.context.i32, position), after(vector));
    value.setDebugLoc(lane.debugLoc);
    this.suspects.push(value);
    const isReached = ({ user, operandNo }: Use): boolean => {
      const at = user instanceof PHINode ? user.getIncomingBlock(operandNo >> 1).terminator : user;
      return this.scheduler.isAvailable(value, at as Instruction);
    };
    if (lane.uses.every(isReached)) lane.replaceAllUsesWith(value);
    else if (lane instanceof PHINode) lane.replaceUsesWithIf(value, isReached);
    if (isTriviallyDead(lane)) eraseWithOperands(lane);
  }
}

function eraseDead(values: readonly Value[]): void {
  for (const value of values)
    if (value instanceof Instruction && !value.isErased && isTriviallyDead(value)) eraseWithOperands(value);
}
