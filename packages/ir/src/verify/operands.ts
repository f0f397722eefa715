// What an operand may refer to: nothing erased, nothing in another function or module, no broken constant.

import { isNullValue } from "../core/constant-pool.js";
import { ERASED, functionOf, GLOBAL, type Node, operandsOf } from "../core/node.js";
import { typingProblem } from "../instructions/typing.js";
import { describe, refText } from "../text/print.js";
import { addressSpaceOf, bitWidthOf } from "../types/elements.js";
import { lateAddressProblem } from "./block-addresses.js";
import { isIntOfWidth, operand } from "./queries.js";
import type { Reason, Run } from "./run.js";

/** Why `fn` cannot refer to an instruction, block or argument. */
export function localProblem(value: Node, fn: Node): Reason {
  const owner = functionOf(value);
  if (owner === fn) return null;
  if ((value.state & ERASED) !== 0) return `${describe(value)} was erased, but is still used`;
  if (owner === null) return `${describe(value)} is used, but is in no function; insert it, or replace its uses`;
  return `${describe(value)} belongs to ${refText(owner)}, so ${refText(fn)} cannot use it`;
}

function globalProblem(run: Run, global: Node): Reason {
  if ((global.state & ERASED) !== 0) return `${describe(global)} was erased, but is still used`;
  // A function that is in no module may refer to any.
  if (global.parent === run.module || run.module === null) return null;
  return global.parent === null
    ? `${describe(global)} is used, but is in no module`
    : `${describe(global)} belongs to another module; declare it in this one`;
}

/** Checks a constant that is printed as part of a global, or with null as part of a metadata node. */
export function constantProblem(run: Run, constant: Node, within: Node | null): Reason {
  return partsProblem(run, constant) ?? lateAddressProblem(run, constant, within);
}

/** Checks a constant and all that it is made of. Each part is looked at once per run. */
function partsProblem(run: Run, root: Node): Reason {
  if ((root.state & GLOBAL) !== 0) return globalProblem(run, root);
  if (root.operands.length === 0 || !run.seenConstants.add(root.id)) return null;
  const pending = [root];
  for (let constant = pending.pop(); constant !== undefined; constant = pending.pop()) {
    const reason = ownProblem(run, constant);
    if (reason !== null) return reason;
    for (const { value } of constant.operands) {
      if ((value.state & GLOBAL) !== 0) {
        const stray = globalProblem(run, value);
        if (stray !== null) return stray;
      } else if (value.operands.length > 0 && run.seenConstants.add(value.id)) pending.push(value);
    }
  }
  return null;
}

function ownProblem(run: Run, constant: Node): Reason {
  switch (constant.kind) {
    case "expr":
      return typingProblem(constant) ?? addressWidthProblem(run, constant);
    case "blockaddress":
      return operand(constant, 1).parent === operand(constant, 0)
        ? null
        : `a blockaddress names ${describe(operand(constant, 1))}, which is not in ${refText(operand(constant, 0))}`;
    case "ptrauth":
      return signedPointerProblem(constant);
    default:
      return null;
  }
}

export function addressWidthProblem(run: Run, cast: Node): Reason {
  if (cast.op.name !== "ptrtoaddr") return null;
  const bits = run.layout.getIndexSizeInBits(addressSpaceOf(operand(cast, 0).type));
  return bitWidthOf(cast.type) === bits
    ? null
    : `ptrtoaddr must give the address's ${bits} bits, but gives ${cast.type}`;
}

function signedPointerProblem(constant: Node): Reason {
  const [pointer, key, discriminator, address, symbol] = operandsOf(constant);
  if (!pointer.type.isPointer || pointer.type !== constant.type) return "ptrauth must sign a pointer of its own type";
  if (!isIntOfWidth(key, 32)) return "the key of a ptrauth must be a constant i32";
  if (!isIntOfWidth(discriminator, 64)) return "the discriminator of a ptrauth must be a constant i64";
  if (!address.type.isPointer) return "the address discriminator of a ptrauth must be a pointer";
  return (symbol.state & GLOBAL) !== 0 || (symbol.type.isPointer && isNullValue(symbol))
    ? null
    : "the deactivation symbol of a ptrauth must be a global or null";
}
