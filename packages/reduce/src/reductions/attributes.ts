import { type Attribute, AttributeList, type AttributeSet, CallBase, type IRFunction } from "sandbox-ir";
import { type Edit, eachEdit, instructionsOf } from "../reduction.js";

/** The verifier demands these where they are. */
const REQUIRED: readonly string[] = ["immarg", "elementtype"];

const keyOf = (attribute: Attribute): string => (attribute.kind === "string" ? `"${attribute.key}` : attribute.kind);

const setsOf = ({ fn, ret, params }: AttributeList): AttributeSet[] => [fn, ret, ...params];

function* removals(holder: IRFunction | CallBase): Generator<Edit> {
  for (const [place, set] of setsOf(holder.attributes).entries()) {
    // `optnone` needs `noinline`, so it must be the first to go.
    const keys = [...set].map(keyOf).sort((a, b) => Number(b === "optnone") - Number(a === "optnone"));
    for (const key of keys.filter((each) => !REQUIRED.includes(each))) {
      yield () => {
        const [fn, ret, ...params] = setsOf(holder.attributes).map((now, i) =>
          i === place ? now.filter((attribute) => keyOf(attribute) !== key) : now,
        );
        holder.setAttributes(new AttributeList(fn, ret, params));
      };
    }
  }
}

/** An intrinsic gets its attributes back whenever it is read. */
export const attributes = eachEdit("attributes", function* (module) {
  for (const fn of module.functions) if (!fn.isIntrinsic) yield* removals(fn);
  for (const inst of instructionsOf(module)) if (inst instanceof CallBase) yield* removals(inst);
});
