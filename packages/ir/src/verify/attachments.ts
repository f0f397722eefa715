// The kinds of metadata on instructions that LLVM gives a meaning to, debug info aside.

import type { Node } from "../core/node.js";
import { bitsOf, isCall } from "../core/payloads.js";
import type { Attachment, MDNode } from "../metadata/metadata.js";
import { scopeListProblem } from "./alias-scopes.js";
import { constantOf, type Item, intOf, isNode, isTuple, itemsOf, stringOf, unsignedOf } from "./metadata-queries.js";
import { alignmentProblem } from "./parameter-attributes.js";
import { callStackProblem, memoryProfileProblem, profileProblem } from "./profiles.js";
import { accessesOf, isIntOfWidth, operand } from "./queries.js";
import { rangesProblem } from "./ranges.js";
import { need, type Reason, type Run, words } from "./run.js";
import { accessTagProblem } from "./tbaa.js";

interface Kind {
  /** The opcodes that may carry it. By default, all. */
  readonly on?: ReadonlySet<string>;
  /** A rule for the node alone, which is asked once however often the node is attached. */
  readonly shape?: (metadata: MDNode, run: Run) => Reason;
  readonly fit?: (metadata: MDNode, node: Node) => Reason;
}

const CALLS = words("call invoke callbr");
const LOAD = words("load");
const FLOAT_INFINITY = 0x7f800000n;

const isString = (item: Item): boolean => stringOf(item) !== null;
const empty = (metadata: MDNode): Reason => need(itemsOf(metadata).length === 0, "it must be empty");
const pointerResult = (_: MDNode, node: Node): Reason => need(node.type.isPointer, "it is only for pointers");

function byteCount(metadata: MDNode): Reason {
  const count = intOf(itemsOf(metadata)[0]);
  return need(itemsOf(metadata).length === 1 && count !== null && isIntOfWidth(count, 64), "it must hold one i64");
}

function accuracy(metadata: MDNode): Reason {
  const ulps = constantOf(itemsOf(metadata)[0]);
  const positive =
    ulps?.kind === "fp" && ulps.type.kind === "float" && bitsOf(ulps) > 0n && bitsOf(ulps) < FLOAT_INFINITY;
  return need(itemsOf(metadata).length === 1 && positive, "it must hold one positive, finite float");
}

function accessGroups(metadata: MDNode): Reason {
  const isGroup = (item: Item): boolean => isNode(item) && item.distinct && itemsOf(item).length === 0;
  return need(itemsOf(metadata).every(isGroup), "it must be an access group, distinct !{}, or a list of them");
}

function annotations(metadata: MDNode): Reason {
  const fits = (item: Item): boolean => isString(item) || (isTuple(item) && itemsOf(item).every(isString));
  return need(
    isTuple(metadata) && metadata.values.length > 0 && metadata.values.every(fits),
    "it must hold one or more strings or tuples of strings",
  );
}

function relaxations(metadata: MDNode): Reason {
  const isTag = (item: Item): boolean => isTuple(item) && item.values.length === 2 && item.values.every(isString);
  return need(
    isTag(metadata) || (isTuple(metadata) && metadata.values.every(isTag)),
    "it must be a pair of strings, or a list of such pairs",
  );
}

function calleeTypes(metadata: MDNode): Reason {
  const fits = (item: Item): boolean => {
    const [offset, name, extra] = itemsOf(item);
    return unsignedOf(offset) === 0n && stringOf(name)?.endsWith(".generalized") === true && extra === undefined;
  };
  return need(itemsOf(metadata).every(fits), 'each entry must be !{i64 0, !"….generalized"}');
}

function captures(metadata: MDNode): Reason {
  const parts = itemsOf(metadata).map(stringOf);
  return need(
    parts.length > 0 && parts.every((part) => /^(address(_is_null)?|(read_)?provenance)$/.test(part ?? "")),
    "it must list one or more of address, address_is_null, provenance and read_provenance",
  );
}

function allocationToken(metadata: MDNode): Reason {
  const [name, holdsPointer, extra] = itemsOf(metadata);
  return need(
    isString(name) && intOf(holdsPointer) !== null && extra === undefined,
    "it must hold a string and an integer",
  );
}

function touchesMemory(_: MDNode, node: Node): Reason {
  const touches = isCall(node)
    ? Object.values(accessesOf(node)).some((access) => access !== "none")
    : /^(load|store|cmpxchg|atomicrmw|fence)$/.test(node.op.name);
  return need(touches, "it is only for instructions that access memory");
}

const DEREFERENCEABLE: Kind = { on: words("load inttoptr"), shape: byteCount, fit: pointerResult };

const KINDS = new Map<string, Kind>([
  ["tbaa", { on: words("load store call va_arg atomicrmw cmpxchg"), shape: accessTagProblem }],
  ["prof", { fit: profileProblem }],
  ["range", { on: words("load call invoke"), fit: (metadata, node) => rangesProblem(metadata, node.type.scalarType) }],
  [
    "noalias.addrspace",
    {
      on: words("load store atomicrmw cmpxchg call"),
      shape: (metadata) => rangesProblem(metadata, metadata.context.i32),
    },
  ],
  [
    "fpmath",
    { shape: accuracy, fit: (_, node) => need(node.type.isFPOrFPVector, "it is only for floating-point results") },
  ],
  ["nonnull", { on: LOAD, shape: empty, fit: pointerResult }],
  ["nofree", { on: words("inttoptr"), shape: empty, fit: pointerResult }],
  [
    "align",
    {
      on: LOAD,
      shape: (metadata) => byteCount(metadata) ?? alignmentProblem(unsignedOf(metadata.values[0]) as bigint),
      fit: pointerResult,
    },
  ],
  ["dereferenceable", DEREFERENCEABLE],
  ["dereferenceable_or_null", DEREFERENCEABLE],
  ["invariant.group", { on: words("load store") }],
  ["alias.scope", { shape: scopeListProblem }],
  ["noalias", { shape: scopeListProblem }],
  ["llvm.access.group", { shape: accessGroups }],
  ["annotation", { shape: annotations }],
  ["mmra", { shape: relaxations, fit: touchesMemory }],
  ["memprof", { on: CALLS, shape: memoryProfileProblem }],
  ["callsite", { on: CALLS, shape: callStackProblem }],
  ["callee_type", { on: CALLS, shape: calleeTypes }],
  ["alloc_token", { on: CALLS, shape: allocationToken }],
  [
    "captures",
    {
      on: words("store"),
      shape: captures,
      fit: (_, store) => need(operand(store, 0).type.isPointer, "it is only for stores of pointers"),
    },
  ],
]);

export function attachmentProblem(run: Run, node: Node, { kind, node: metadata }: Attachment): Reason {
  const rules = KINDS.get(kind);
  if (rules === undefined) return null;
  const { on, shape, fit } = rules;
  if (on !== undefined && !on.has(node.op.name))
    return `!${kind} is for ${[...on].join(", ")}, not for ${node.op.name}`;
  const reason = fit?.(metadata, node) ?? (shape === undefined ? null : run.once(shape, metadata));
  return reason && `invalid !${kind}: ${reason}`;
}
