import type { Instruction, Type, Value } from "sandbox-ir";
import { isDeterministic } from "../../utils/index.js";
import { elementsAt, type Shuffler } from "../shared/shuffles.js";
import type { Cleanup, Home } from "./cleanup.js";

/**
 * Where a plan has put each scalar. A value has one home for each element type: the first vector that held it.
 * An element that is narrower than the value holds its low bits.
 */
export class Homes {
  private readonly byElement = new Map<Type, Map<Value, Home>>();

  constructor(
    private readonly shuffler: Shuffler,
    private readonly cleanup: Cleanup,
  ) {}

  of(lane: Value, element = lane.type.scalarType): Home | undefined {
    return this.byElement.get(element)?.get(lane);
  }

  has(lane: Value, element = lane.type.scalarType): boolean {
    return this.of(lane, element) !== undefined;
  }

  /** Whether every lane is in some vector already: a new one, or one from which the scalar code extracts it. */
  holdAll(lanes: readonly Value[], element: Type): boolean {
    const isExtracted = (lane: Value): boolean => element === lane.type && elementsAt(lane)[0].index !== null;
    return lanes.every((lane) => this.has(lane, element) || isExtracted(lane));
  }

  /** Notes that a vector holds these lanes, from position `first` on. */
  settle(lanes: readonly (Value | null)[], vector: Value, first = 0): void {
    const element = vector.type.scalarType;
    const homes = this.byElement.get(element) ?? new Map<Value, Home>();
    this.byElement.set(element, homes);
    for (const [index, lane] of lanes.entries()) {
      if (lane === null || homes.has(lane)) continue;
      const home = { vector, position: first + index };
      homes.set(lane, home);
      this.cleanup.note(lane as Instruction, home);
    }
    this.cleanup.suspect(vector);
  }

  /** Takes each lane from its home, or inserts it if it has none. */
  assemble(lanes: readonly Value[], anchor: Instruction, element: Type): Value {
    const elements = lanes.flatMap((lane) => {
      const home = this.of(lane, element);
      return elementsAt(lane, home?.vector, home?.position);
    });
    return this.shuffler.assemble(elements, anchor);
  }

  /** `vector`, but with each nondeterministic lane taken from its home, since all its users must see one value. */
  withFirstCopies(lanes: readonly (Instruction | null)[], vector: Value, anchor: Instruction): Value {
    const mayDiffer = (lane: Instruction | null): lane is Instruction => lane !== null && !isDeterministic(lane);
    const example = lanes.find(mayDiffer);
    if (example === undefined) return vector;
    const elements = lanes.flatMap((lane, position) => {
      const home = (mayDiffer(lane) && this.of(lane, vector.type.scalarType)) || { vector, position };
      return elementsAt(example, home.vector, home.position);
    });
    return this.shuffler.assemble(elements, anchor);
  }
}
