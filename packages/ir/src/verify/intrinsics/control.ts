// Intrinsics that depend on where they stand: assumptions, guards, frames and coroutines.

import { ATTRIBUTE_KINDS } from "../../attributes/attribute.js";
import { type Node, predecessorsOf, skipRecords } from "../../core/node.js";
import {
  argumentsOf,
  type Bundle,
  bundleInputs,
  bundlesOf,
  firstDestIndex,
  globalData,
  isDeclaration,
  signatureOf,
} from "../../core/payloads.js";
import { INALLOCA } from "../../instructions/flags.js";
import { quote } from "../../text/escape.js";
import { refText } from "../../text/print.js";
import { ASSUME_BUNDLES } from "../../versions/additions.js";
import { metadataIn, stringOf } from "../metadata-queries.js";
import { callsIntrinsic, counted, enclosingFunction, isInterposable, operand, underlying } from "../queries.js";
import { firstReason, need, type Reason } from "../run.js";
import { isListedKey } from "../string-attributes.js";
import { immediate, type RuleTable, type Site } from "./rule.js";

function assume({ run, call, args }: Site): Reason {
  const bundles = bundlesOf(call);
  if (bundles.length > 0 && args[0].data !== 1n) return "with bundles must have 'i1 true' as its condition";
  return firstReason(bundles, (bundle) => {
    const lack = run.version === 23 ? assumptionLackIn23(bundle) : assumptionLack(bundle);
    return lack && `has a ${quote(bundle.tag)} bundle, which needs ${lack}`;
  });
}

function assumptionLackIn23(bundle: Bundle): Reason {
  const { tag, inputs } = bundle;
  if (!ASSUME_BUNDLES.includes(tag)) return `LLVM 22; LLVM 23 has only ${ASSUME_BUNDLES.join(", ")}`;
  if (tag === "ignore") return null;
  return assumptionLack(tag === "dereferenceable_or_null" ? { tag: "dereferenceable", inputs } : bundle);
}

function assumptionLack({ tag, inputs }: Bundle): Reason {
  const kinds = inputs.map(({ type }) => type.kind).join();
  if (tag === "separate_storage") return need(kinds === "pointer,pointer", "two pointers");
  if (tag === "align")
    return need(/^pointer,integer(,integer)?$/.test(kinds), "a pointer, an alignment, and perhaps an offset");
  if (tag === "dereferenceable") return need(kinds === "pointer,integer", "a pointer and a size");
  if (tag === "ignore" || isListedKey(tag)) return need(inputs.length <= 2, "at most two operands");
  const attribute = ATTRIBUTE_KINDS.get(tag);
  if (attribute === undefined) return "the name of an attribute as its tag";
  if (attribute.shape === "value" && tag !== "range" && tag !== "initializes")
    return need(inputs.length === 2 && inputs[1].kind === "int", "a value and a constant integer");
  const count = attribute.places.includes("p") ? 1 : 0;
  return need(inputs.length === count, counted(count, "operand"));
}

const needsState = ({ call }: Site): Reason => need(bundleInputs(call, "deopt") !== null, 'needs a "deopt" bundle');

function deoptimize(site: Site): Reason {
  const { call } = site;
  const next = skipRecords(call.next);
  const returned =
    next?.op.format === "ret" && (call.type.isVoid ? next.operands.length === 0 : next.operands[0]?.value === call);
  return needsState(site) ?? need(returned, "must be followed by a ret of its result");
}

function escapeOf(fn: Node): Node | null {
  let node = fn.first?.first ?? null;
  while (node !== null && !callsIntrinsic(node, "localescape")) node = node.next;
  return node;
}

function localEscape({ run, call, args }: Site): Reason {
  const fn = enclosingFunction(call);
  const isStatic = (slot: Node): boolean =>
    slot.op.format === "alloca" &&
    slot.parent === fn.first &&
    operand(slot, 0).kind === "int" &&
    (slot.flags & INALLOCA) === 0;
  return (
    need(run.once(escapeOf, fn) === call, "may be called only once, in the entry block") ??
    need(
      args.every((arg) => arg.kind === "null" || isStatic(underlying(arg))),
      "takes only allocas of constant size from the entry block",
    )
  );
}

function localRecover({ run, args }: Site): Reason {
  const fn = underlying(args[0]);
  if (fn.kind !== "function" || isDeclaration(fn)) return "needs a function that this module defines";
  const escaping = run.once(escapeOf, fn);
  const count = escaping === null ? 0 : argumentsOf(escaping).length;
  return immediate(args[2]) < count
    ? null
    : `asks for slot ${immediate(args[2])}, but ${refText(fn)} passes ${count} to llvm.localescape`;
}

function coroutineId({ args }: Site): Reason {
  const info = underlying(args[3]);
  if (info.kind === "null") return null;
  const fixed =
    info.kind === "variable" && globalData(info).isConstant && !isDeclaration(info) && !isInterposable(info);
  return need(
    fixed && operand(info, 0).kind === "aggregate" && !operand(info, 0).type.isVector,
    "needs null, or a constant global that holds a struct or array, as its last argument",
  );
}

function callbrLandingPad({ call, args: [branch] }: Site): Reason {
  if (branch.op.format !== "callbr") return "needs the result of a callbr";
  const block = call.parent as Node;
  const indirect = branch.operands.slice(firstDestIndex(branch) + 1).some(({ value }) => value === block);
  return need(
    indirect && skipRecords(block.first) === call && predecessorsOf(block).every((source) => source === branch.parent),
    "must start a block that only an indirect edge of its callbr leads to",
  );
}

export const CONTROL_RULES: RuleTable = [
  [/^assume$/, assume],
  [/^experimental\.guard$/, needsState],
  [/^experimental\.deoptimize$/, deoptimize],
  [
    /^va_start$/,
    ({ call }) => need(signatureOf(enclosingFunction(call)).isVarArg, "is only for functions with variable arguments"),
  ],
  [/^localescape$/, localEscape],
  [/^localrecover$/, localRecover],
  [
    /^init\.trampoline$/,
    ({ args }) => need(underlying(args[1]).kind === "function", "needs a function as its second argument"),
  ],
  [
    /^eh\.exception(code|pointer)$/,
    ({ args }) => need(args[0].op.name === "catchpad", "needs the token of a catchpad"),
  ],
  [/^coro\.id$/, coroutineId],
  [/^callbr\.landingpad$/, callbrLandingPad],
  [/^reloc\.none$/, ({ args }) => need(stringOf(metadataIn(args[0])) !== null, "needs a metadata string")],
];
