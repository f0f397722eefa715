// A function's header: its type, attributes, calling convention and attachments.

import type { AttributeKind } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { callingConvName } from "../attributes/calling-conventions.js";
import { type Node, usesOf } from "../core/node.js";
import { globalData, isDeclaration, signatureOf, slotValue } from "../core/payloads.js";
import { scopeOf } from "../core/scope.js";
import { refText } from "../text/print.js";
import type { FunctionType } from "../types/derived-types.js";
import { attributesProblem } from "./attributes.js";
import { opaqueParameterProblem, reservedTypeProblem } from "./calls.js";
import { checkSwiftErrorUses } from "./memory.js";
import { attachmentsNamed, intOf, itemsOf } from "./metadata-queries.js";
import { entryCountProblem } from "./profiles.js";
import { isIntOfWidth, isIntrinsic } from "./queries.js";
import { need, type Reason, type Run } from "./run.js";

const FIXED_ARGUMENTS = /^(fastcc|coldcc|intel_ocl_bicc|ptx_kernel|ptx_device|amdgpu_gfx_whole_wave)$/;
const KERNELS = /^(amdgpu_kernel|spir_kernel|amdgpu_cs_chain(_preserve)?)$/;
const SHADERS = /^amdgpu_[vhgpc]s$/;

export function checkFunctionHeader(run: Run, fn: Node): void {
  const { attributes, callingConv } = globalData(fn);
  const signature = signatureOf(fn);
  const intrinsic = isIntrinsic(fn);
  const check = (reason: Reason): boolean => run.check(fn, reason && `in the header of ${refText(fn)}: ${reason}`);
  check(run.once(opaqueParameterProblem, signature));
  check(intrinsic ? intrinsicProblem(fn) : run.once(ordinaryProblem, signature));
  check(
    attributesProblem(run, attributes, signature, signature.params, intrinsic ? "intrinsic" : "function") ??
      run.once(callOnlyProblem, attributes) ??
      definitionAttributesProblem(fn),
  );
  if (callingConv !== 0) check(conventionProblem(run, fn, callingConvName(callingConv)));
  if (fn.attachments !== null) check(attachmentsProblem(fn));
  check(need(!isDeclaration(fn) || slotValue(fn, "personality") === null, "a declaration cannot have a personality"));
  const { args } = scopeOf(fn);
  for (let i = 0; i < args.length; i++) {
    const { firstUse } = args[i];
    if (firstUse === null) continue;
    if (attributes.param(i).has("swifterror")) checkSwiftErrorUses(run, args[i]);
    if (attributes.fn.has("naked"))
      run.add(firstUse.user, `a naked function cannot use its parameter ${refText(args[i])}`);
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

function ordinaryProblem(signature: FunctionType): Reason {
  return (
    reservedTypeProblem(signature) ??
    need(!signature.params.includes(signature.context.x86_amx), "only an intrinsic may take x86_amx")
  );
}

function callOnlyProblem({ fn, ret, params }: AttributeList): Reason {
  return (
    need(!fn.has("builtin"), "builtin is only for calls") ??
    need(![ret, ...params].some((set) => set.has("elementtype")), "elementtype is only for calls") ??
    need(fn.getString("aarch64_zt0_undef") === null, '"aarch64_zt0_undef" is only for calls')
  );
}

const hasStructReturn = (set: AttributeSet): boolean => set.has("sret");

function definitionAttributesProblem(fn: Node): Reason {
  const { attributes, unnamedAddr } = globalData(fn);
  const mayReturn = signatureOf(fn).returnType.isVoid || !attributes.params.some(hasStructReturn);
  return (
    need(!attributes.fn.has("jumptable") || unnamedAddr === "unnamed_addr", "jumptable needs unnamed_addr") ??
    need(mayReturn, "a function with an sret parameter must return void")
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
