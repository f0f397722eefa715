// Visits each metadata node that a module reaches, once.

import { CONSTANT, type Node } from "../core/node.js";
import { MDNode, ValueAsMetadata } from "../metadata/metadata.js";
import { describe } from "../text/print.js";
import { bitWidthOf } from "../types/elements.js";
import { debugNodeProblem } from "./debug/nodes.js";
import { type Item, intOf, stringOf } from "./metadata-queries.js";
import { constantProblem } from "./operands.js";
import type { Subject } from "./report.js";
import { need, type Reason, type Run } from "./run.js";
import { constantVersionProblem } from "./version.js";

export class MetadataWalk {
  private readonly pending: MDNode[] = [];

  /** With `debugOnly` it reports only what stripping debug info would mend. */
  constructor(
    readonly run: Run,
    private readonly debugOnly: boolean,
  ) {}

  /** Only debug locations, loop metadata and named metadata may hold a `DILocation`. */
  visit(root: Item, holdsLocations: boolean, owner: Subject): void {
    const { run, pending } = this;
    if (!(root instanceof MDNode && run.seen.add(root.id))) return;
    for (let node: MDNode | undefined = root; node !== undefined; node = pending.pop()) {
      const { form, values } = node;
      // An expression is written where it is used, and has no line of its own.
      if (form !== "tuple") run.check(form === "DIExpression" ? owner : node, debugNodeProblem(run, node), owner);
      else if (!this.debugOnly) run.check(node, tripCountProblem(node), owner);
      for (let i = values.length - 1; i >= 0; i--) {
        const item = values[i];
        if (typeof item !== "object" || item === null) continue;
        if (item instanceof MDNode) {
          if (!holdsLocations && item.form === "DILocation") {
            run.add(node, "only a debug location or loop metadata may hold a DILocation", owner);
          } else if (run.seen.add(item.id)) pending.push(item);
        } else if (item instanceof ValueAsMetadata && !this.debugOnly) {
          run.check(node, heldValueProblem(run, item.target), owner);
        }
      }
    }
  }
}

function heldValueProblem(run: Run, value: Node): Reason {
  if (value.kind === "placeholder") return null;
  return (value.state & CONSTANT) === 0
    ? `a metadata node can hold only constants, but has ${describe(value)}`
    : (constantProblem(run, value, null) ?? constantVersionProblem(run, value));
}

function tripCountProblem({ values }: MDNode): Reason {
  if (stringOf(values[0]) !== "llvm.loop.estimated_trip_count") return null;
  const count = intOf(values[1]);
  return need(
    values.length === 2 && count !== null && bitWidthOf(count.type) <= 32,
    "llvm.loop.estimated_trip_count needs one integer of at most 32 bits",
  );
}
