// The intrinsics of garbage collectors: roots, barriers, statepoints and their projections.

import { callingConvName } from "../../attributes/calling-conventions.js";
import { CONSTANT, type Node, predecessorsOf, usesOf } from "../../core/node.js";
import { argumentsOf, bundleInputs, callData, globalData } from "../../core/payloads.js";
import type { FunctionType } from "../../types/derived-types.js";
import { addressSpaceOf } from "../../types/elements.js";
import type { Type } from "../../types/type.js";
import { accessesOf, callsIntrinsic, enclosingFunction, operand, signedValue, underlying } from "../queries.js";
import { need, type Reason } from "../run.js";
import { immediate, type RuleTable, type Site } from "./rule.js";

/** The arguments before those of the wrapped call: id, patch bytes, target, count and flags. */
const HEAD = 5;

const isStatepoint = (node: Node | null): node is Node => callsIntrinsic(node, "experimental.gc.statepoint");
const isUndefined = ({ kind }: Node): boolean => kind === "undef" || kind === "poison";
const collectorOf = (call: Node): string | null => globalData(enclosingFunction(call)).gc;
const collected = ({ call }: Site): Reason =>
  need(collectorOf(call) !== null, 'is only for functions with a collector, named by gc "…"');

function wrappedType(statepoint: Node): FunctionType | null {
  const type = callData(statepoint).attributes.param(2).get("elementtype")?.type;
  return type?.kind === "function" ? (type as FunctionType) : null;
}

function root(site: Site): Reason {
  const [slot, tag] = [underlying(site.args[0]), site.args[1]];
  if (slot.op.format !== "alloca" || (tag.state & CONSTANT) === 0) return "needs an alloca and a constant";
  return (
    need(
      (slot.data as Type).isPointer || tag.kind !== "null",
      "needs an alloca of a pointer, or a constant other than null",
    ) ?? collected(site)
  );
}

function statepoint(site: Site): Reason {
  const { call, args } = site;
  const type = wrappedType(call);
  if (type === null) return "needs elementtype, with a function type, on its third argument";
  const accesses = Object.entries(accessesOf(call));
  const writes = accesses.some(([, access]) => access.endsWith("write"));
  if (!writes || accesses.every(([where, access]) => where === "argmem" || access === "none")) {
    return "must be allowed to read and write all memory";
  }
  const count = immediate(args[3]);
  const tail = args.slice(HEAD + count);
  const isProjection = (user: Node): boolean =>
    (callsIntrinsic(user, "experimental.gc.result") || callsIntrinsic(user, "experimental.gc.relocate")) &&
    operand(user, 0) === call;
  return (
    collected(site) ??
    need(signedValue(args[1]) >= 0n, "cannot patch a negative number of bytes") ??
    need(
      !type.isVarArg || type.returnType.isVoid,
      "can wrap a function with variable arguments only if it returns void",
    ) ??
    need(immediate(args[4]) <= 3, "has unknown flags") ??
    need(
      (type.isVarArg ? count >= type.params.length : count === type.params.length) &&
        type.params.every((param, i) => args[HEAD + i]?.type === param),
      `needs the count and the arguments for a function of type ${type}`,
    ) ??
    need(
      tail.length === 2 && tail.every(({ data }) => data === 0n),
      'must end in two zeros; pass the rest in "gc-transition" and "deopt" bundles',
    ) ??
    need(
      usesOf(call).every(({ user }) => isProjection(user)),
      "gives a token that only gc.result and gc.relocate may use",
    )
  );
}

function result(site: Site): Reason {
  const [token] = site.args;
  if (isUndefined(token)) return collected(site);
  if (!isStatepoint(token)) return "needs the token of a statepoint";
  const expected = wrappedType(token)?.returnType ?? site.call.type;
  return need(expected === site.call.type, `must return ${expected}, as the wrapped function does`);
}

/** On the exceptional path, the landingpad stands for the statepoint that was invoked. */
function statepointOf(token: Node): Node | null {
  if (token.op.format !== "landingpad") return token;
  const [source, other] = new Set(predecessorsOf(token.parent as Node));
  return source === undefined || other !== undefined ? null : source.last;
}

function liveValues(call: Node): readonly Node[] {
  return bundleInputs(call, "gc-live") ?? argumentsOf(call);
}

function relocate(site: Site): Reason {
  const { call, args } = site;
  if (!call.type.isPtrOrPtrVector) return "must return a pointer or a vector of pointers";
  if (isUndefined(args[0])) return null;
  const source = statepointOf(args[0]);
  if (!isStatepoint(source))
    return "needs the token of a statepoint, or a landingpad that only one statepoint unwinds to";
  const live = site.run.once(liveValues, source);
  const [base, derived] = [args[1], args[2]].map((index) => live[immediate(index)]);
  if (base === undefined || derived === undefined)
    return `has an index past the end of the statepoint's "gc-live" bundle`;
  const { type } = derived;
  const ownSpace = /^(statepoint-example|coreclr)$/.test(collectorOf(call) ?? "");
  return (
    need(
      type.isPtrOrPtrVector &&
        type.isVector === call.type.isVector &&
        addressSpaceOf(type) === addressSpaceOf(call.type),
      `cannot turn ${type} into ${call.type}`,
    ) ?? need(!ownSpace || addressSpaceOf(type) === 1, "needs pointers in addrspace(1), which this collector manages")
  );
}

export const GC_RULES: RuleTable = [
  [/^gcroot$/, root],
  [/^gc(read|write)$/, collected],
  [/^experimental\.gc\.statepoint$/, statepoint],
  [/^experimental\.gc\.result$/, result],
  [/^experimental\.gc\.relocate$/, relocate],
  [
    /^experimental\.gc\.get\.pointer\.base$/,
    ({ call, args }) => need(call.type === args[0].type, "must return the type of its argument"),
  ],
  [
    /^experimental\.patchpoint$/,
    ({ call }) =>
      need(
        callingConvName(callData(call).callingConv) !== "anyregcc" || call.type.isSingleValue,
        "under anyregcc must return what fits a register",
      ),
  ],
];
