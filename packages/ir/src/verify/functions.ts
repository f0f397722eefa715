// A function's header: its type, attributes, calling convention and attachments.

import type { AttributeKind } from "../attributes/attribute.js";
import { callingConvName } from "../attributes/calling-conventions.js";
import { type Node, usesOf } from "../core/node.js";
import { globalData, isDeclaration, signatureOf, slotValue } from "../core/payloads.js";
import { scopeOf } from "../core/scope.js";
import { opaqueProblem } from "../instructions/typing.js";
import { refText } from "../text/print.js";
import { attributesProblem } from "./attributes.js";
import { reservedTypeProblem } from "./calls.js";
import { checkSwiftErrorUses } from "./memory.js";
import { attachmentsNamed, intOf, itemsOf } from "./metadata-queries.js";
import { entryCountProblem } from "./profiles.js";
import { isIntOfWidth, isIntrinsic } from "./queries.js";
import { firstReason, need, type Reason, type Run } from "./run.js";

const FIXED_ARGUMENTS = /^(fastcc|coldcc|intel_ocl_bicc|ptx_kernel|ptx_device|amdgpu_gfx_whole_wave)$/;
const KERNELS = /^(amdgpu_kernel|spir_kernel|amdgpu_cs_chain(_preserve)?)$/;
const SHADERS = /^amdgpu_[vhgpc]s$/;

export function checkFunctionHeader(run: Run, fn: Node): void {
  const { attributes, callingConv } = globalData(fn);
  const signature = signatureOf(fn);
  const intrinsic = isIntrinsic(fn);
  const reasons = [
    firstReason(signature.params, (type) => opaqueProblem(type, "a parameter")),
    intrinsic ? intrinsicProblem(fn) : ordinaryProblem(run, fn),
    attributesProblem(run, attributes, signature, signature.params, intrinsic ? "intrinsic" : "function") ??
      definitionAttributesProblem(fn),
    callingConv === 0 ? null : conventionProblem(run, fn, callingConvName(callingConv)),
    attachmentsProblem(fn),
    need(!isDeclaration(fn) || slotValue(fn, "personality") === null, "a declaration cannot have a personality"),
  ];
  for (const reason of reasons) if (reason !== null) run.add(fn, `in the header of ${refText(fn)}: ${reason}`);
  for (const arg of scopeOf(fn).args) {
    if (arg.firstUse === null) continue;
    if (attributes.param(arg.order).has("swifterror")) checkSwiftErrorUses(run, arg);
    if (attributes.fn.has("naked"))
      run.add(arg.firstUse.user, `a naked function cannot use its parameter ${refText(arg)}`);
  }
}

function intrinsicProblem(fn: Node): Reason {
  if (!isDeclaration(fn)) return "names that start with 'llvm.' are for intrinsics, which cannot be defined";
  // Uses by instructions are reported where they stand.
  const isHarmless = (user: Node): boolean =>
    user.kind === "instruction" ||
    (user.op.name === "addrspacecast" && usesOf(user).every((use) => use.user.kind === "instruction"));
  const hasNoAddress = usesOf(fn).every(({ user }) => isHarmless(user));
  return need(hasNoAddress, "an intrinsic has no address, but a constant or global refers to this one");
}

function ordinaryProblem(run: Run, fn: Node): Reason {
  const signature = signatureOf(fn);
  return (
    run.once(reservedTypeProblem, signature) ??
    need(!signature.params.includes(fn.graph.context.x86_amx), "only an intrinsic may take x86_amx")
  );
}

function definitionAttributesProblem(fn: Node): Reason {
  const { attributes, unnamedAddr } = globalData(fn);
  const some = (kind: AttributeKind): boolean => attributes.params.some((set) => set.has(kind));
  return (
    need(!attributes.fn.has("builtin"), "builtin is only for calls") ??
    need(!some("elementtype") && !attributes.ret.has("elementtype"), "elementtype is only for calls") ??
    need(attributes.fn.getString("aarch64_zt0_undef") === null, '"aarch64_zt0_undef" is only for calls') ??
    need(!attributes.fn.has("jumptable") || unnamedAddr === "unnamed_addr", "jumptable needs unnamed_addr") ??
    need(signatureOf(fn).returnType.isVoid || !some("sret"), "a function with an sret parameter must return void")
  );
}

function conventionProblem(run: Run, fn: Node, name: string): Reason {
  const { params, returnType, isVarArg } = signatureOf(fn);
  const { attributes } = globalData(fn);
  const first = attributes.param(0);
  const onGpu = KERNELS.test(name) || SHADERS.test(name);
  const onlyRegisters = onGpu && name !== "spir_kernel";
  const banned: AttributeKind[] = onGpu ? ["sret"] : [];
  if (onlyRegisters) banned.push("byval", "preallocated", "inalloca");
  const unfit = banned.find((kind) => attributes.params.some((set) => set.has(kind)));
  const stack = fn.graph.types.pointer(run.layout.allocaAddressSpace);
  const stackReference = onlyRegisters && params.some((type, i) => type === stack && attributes.param(i).has("byref"));
  const lack =
    need(!KERNELS.test(name) || returnType.isVoid, "must return void") ??
    need(unfit === undefined, `cannot have a parameter with ${unfit}`) ??
    need(!stackReference, "cannot have a byref parameter on the stack") ??
    need(!isVarArg || !(onGpu || FIXED_ARGUMENTS.test(name)), "cannot have variable arguments") ??
    need(name !== "x86_intrcc" || params.length === 0 || first.has("byval"), "needs byval on its first parameter") ??
    need(
      name !== "amdgpu_gfx_whole_wave" || (params[0] === fn.graph.context.i1 && !first.has("inreg")),
      "needs an i1 without inreg as its first parameter",
    );
  return lack && `a function with the calling convention ${name} ${lack}`;
}

function attachmentsProblem(fn: Node): Reason {
  const [profiles, typeIds] = [attachmentsNamed(fn, "prof"), attachmentsNamed(fn, "kcfi_type")];
  if (isDeclaration(fn) && profiles.length > 0) return "a declaration cannot have !prof";
  if (profiles.length > 1 || (typeIds.length > 1 && !isDeclaration(fn)))
    return "a function may have only one !prof and one !kcfi_type";
  const count = profiles.length === 0 ? null : entryCountProblem(profiles[0]);
  if (count !== null) return `invalid !prof: ${count}`;
  const fits = typeIds.map(itemsOf).every((items) => {
    const id = intOf(items[0]);
    return items.length === 1 && id !== null && isIntOfWidth(id, 32);
  });
  return need(fits, "!kcfi_type must hold one i32");
}
