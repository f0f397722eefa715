// Intrinsics over pointers, stack slots and blocks of memory.

import { GLOBAL, type Node, usesOf } from "../../core/node.js";
import { argumentsOf, bundleInputs, callData, calleeOf, globalData, isCall } from "../../core/payloads.js";
import { describe } from "../../text/print.js";
import { addressSpaceOf, bitWidthOf, sameShape } from "../../types/elements.js";
import { scopeListProblem } from "../alias-scopes.js";
import { itemsOf, metadataIn } from "../metadata-queries.js";
import {
  argumentHas,
  callsIntrinsic,
  isIntrinsic,
  isPowerOfTwo,
  operand,
  signedValue,
  underlying,
} from "../queries.js";
import { firstReason, need, type Reason } from "../run.js";
import { atMost, immediate, type RuleTable, type Site } from "./rule.js";

function lifetime({ args: [slot] }: Site): Reason {
  return slot.op.format === "alloca" || slot.kind === "poison"
    ? null
    : `needs an alloca or poison, but has ${describe(slot)}`;
}

function elementWise({ name, args, call }: Site): Reason {
  const size = immediate(args[3]);
  const aligned = (index: number): boolean => (callData(call).attributes.param(index).get("align")?.value ?? 0) >= size;
  return (
    need(isPowerOfTwo(size), "needs an element size that is a power of two") ??
    need(
      aligned(0) && (name.startsWith("memset") || aligned(1)),
      `needs 'align ${size}' or more, the element size, on its pointers`,
    )
  );
}

function pointerMask({ run, args: [pointer, mask] }: Site): Reason {
  if (!pointer.type.isPtrOrPtrVector) return "needs a pointer or a vector of pointers";
  const bits = run.layout.getIndexSizeInBits(addressSpaceOf(pointer.type));
  return need(
    sameShape(pointer.type, mask.type) && bitWidthOf(mask.type) === bits,
    `needs one i${bits} per pointer, the width of its index`,
  );
}

function scopeDeclaration({ run, args }: Site): Reason {
  const list = metadataIn(args[0]);
  if (itemsOf(list).length !== 1) return "needs a list of exactly one scope";
  const reason = run.once(scopeListProblem, list);
  return reason && `needs a list of scopes: ${reason}`;
}

const fromSetup = ({ args }: Site): Reason =>
  need(callsIntrinsic(args[0], "call.preallocated.setup"), "needs a token from llvm.call.preallocated.setup");

function preallocatedSetup({ call, args }: Site): Reason {
  if (args[0].kind !== "int") return "needs a constant number of arguments";
  const count = immediate(args[0]);
  const users = usesOf(call).map(({ user }) => user);
  const consumers = users.filter((user) => !callsIntrinsic(user, "call.preallocated"));
  return (
    firstReason(users, (user) => {
      const index = callsIntrinsic(user, "call.preallocated.arg") ? operand(user, 1) : null;
      return need(
        index === null || (index.kind === "int" && immediate(index) < count),
        `has ${count} arguments, so each llvm.call.preallocated.arg needs a constant index below that`,
      );
    }) ??
    need(consumers.length <= 1, "may serve only one call") ??
    firstReason(consumers, (user) => consumerProblem(user, call, count))
  );
}

function consumerProblem(user: Node, setup: Node, count: number): Reason {
  if (!isCall(user) || isIntrinsic(calleeOf(user)) || bundleInputs(user, "preallocated")?.[0] !== setup) {
    return 'gives a token that only its own intrinsics and a "preallocated" bundle may use';
  }
  const found = argumentsOf(user).filter((_, index) => argumentHas(user, index, "preallocated")).length;
  return need(
    found === count && found > 0,
    `sets up ${count} arguments, but its call has ${found} that are preallocated`,
  );
}

export const MEMORY_RULES: RuleTable = [
  [/^lifetime\.(start|end)$/, lifetime],
  [/^mem(cpy|move|set)\.element\.unordered\.atomic$/, elementWise],
  [/^experimental\.memset\.pattern$/, ({ args }) => need(args[1].type.isSized, "needs a pattern with a size")],
  [/^prefetch$/, atMost({ 1: 1, 2: 3, 3: 1 })],
  [
    /^invariant\.start$/,
    ({ args }) => need(args[0].kind === "int" && signedValue(args[0]) >= -1n, "needs a size of -1 or more"),
  ],
  [/^ptrmask$/, pointerMask],
  [
    /^stackprotector$/,
    ({ args }) => need(underlying(args[1]).op.format === "alloca", "needs an alloca as its second argument"),
  ],
  [
    /^threadlocal\.address$/,
    ({ args: [global] }) =>
      need((global.state & GLOBAL) !== 0 && globalData(global).threadLocal !== null, "needs a thread_local global"),
  ],
  [
    /^thread\.pointer$/,
    ({ run, call }) =>
      need(
        addressSpaceOf(call.type) === run.layout.globalsAddressSpace,
        "must return a pointer in the address space of globals",
      ),
  ],
  [
    /^get\.dynamic\.area\.offset$/,
    ({ run: { layout }, call: { type } }) =>
      need(
        type.isInteger && bitWidthOf(type) === layout.getPointerSizeInBits(layout.allocaAddressSpace),
        "must return an integer as wide as a pointer to the stack",
      ),
  ],
  [/^experimental\.noalias\.scope\.decl$/, scopeDeclaration],
  [/^call\.preallocated\.setup$/, preallocatedSetup],
  [/^call\.preallocated\.teardown$/, fromSetup],
  [
    /^call\.preallocated\.arg$/,
    (site) =>
      fromSetup(site) ??
      need(callData(site.call).attributes.fn.has("preallocated"), "needs the attribute preallocated on the call"),
  ],
];
