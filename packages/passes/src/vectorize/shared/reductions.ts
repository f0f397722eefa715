import { type Instruction, type IRFlag, identityOf, operationFacts, type Value } from "sandbox-ir";
import { commonFlags, createOperation } from "./widen.js";

/** Writes the code that regroups a chain or tree of one associative operation, such as `add` or `llvm.smax`. */
export class Reducer {
  private readonly flags: IRFlag[];

  /** `nodes` are the scalar operations that are replaced. New code goes before `before`, and takes its location. */
  constructor(
    private readonly name: string,
    nodes: readonly Instruction[],
    private readonly before: Instruction,
  ) {
    // Regrouping changes the partial results, so wrap flags go and only fast-math flags stay.
    this.flags = commonFlags(nodes.map(({ fastMathFlags }) => fastMathFlags));
  }

  /** Combines scalars, or vectors lane by lane, in a balanced tree. */
  combine(values: readonly Value[]): Value {
    if (values.length === 1) return values[0];
    const half = values.length >> 1;
    return this.create(this.name, [this.combine(values.slice(0, half)), this.combine(values.slice(half))]);
  }

  /** Combines the lanes of a vector into a scalar. */
  reduce(vector: Value): Value {
    const reduction = operationFacts(this.name).reduction as string;
    if (!operationFacts(reduction).takesStart) return this.create(reduction, [vector]);
    return this.create(reduction, [identityOf(this.name, vector.type.scalarType) as Value, vector]);
  }

  private create(name: string, operands: readonly Value[]): Instruction {
    const inst = createOperation(name, operands, { before: this.before, flags: this.flags });
    inst.setDebugLoc(this.before.debugLoc);
    return inst;
  }
}
