// Brings `llvm.*` declarations and their calls up to date. The order of the steps is LLVM's, since it
// decides the order of the declarations that result.

import type { AttributeSet } from "../../attributes/attribute-set.js";
import { relinkAll } from "../../core/build.js";
import { childrenOf, type Node, usesOf } from "../../core/node.js";
import { callData, globalData, isCallee, signatureOf } from "../../core/payloads.js";
import {
  type Intrinsic,
  intrinsicAttributes,
  inVersion,
  isNewIntrinsic,
  lookupIntrinsic,
  matchSignature,
  targetOf,
} from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import type { StructType } from "../../types/struct-type.js";
import { convertDebugCall, DEBUG_CALL } from "./debug-calls.js";
import { Declarations } from "./declarations.js";
import { GENERIC_RENAMINGS, GENERIC_RULES } from "./generic-rules.js";
import { unwrapMetadataArguments } from "./metadata-arguments.js";
import { OldCall } from "./old-call.js";
import { type Reporter, VIA_LLVM } from "./reporter.js";
import { type OldFunction, withParams } from "./rules.js";
import { TARGET_RENAMINGS, TARGET_RULES } from "./target-rules.js";

const PREFIX = "llvm.";

/** LLVM prints these on a declaration whenever they hold. One that was typed by hand, or is very old, lacks some. */
const ALWAYS_PRINTED = ["nounwind", "nocallback", "memory", "immarg"] as const;

/**
 * Whether a declaration looks like LLVM 23's own, which knows better than the table. `name` is the one that the table
 * gives its type, if any.
 */
function isAsPrintedBy23(fn: Node, intrinsic: Intrinsic, name: string | null): boolean {
  const written = globalData(fn).attributes;
  if (name === null) return intrinsic.target !== null && written.fn.size > 0;
  if (written.fn.size === 0 || !`${fn.name}.`.startsWith(`${name}.`)) return false;
  const listed = intrinsicAttributes(intrinsic, signatureOf(fn));
  const covers = (own: AttributeSet, table: AttributeSet): boolean =>
    ALWAYS_PRINTED.every((kind) => own.has(kind) || !table.has(kind));
  return covers(written.fn, listed.fn) && listed.params.every((set, i) => covers(written.param(i), set));
}

export class IntrinsicUpgrade {
  /** Where the first `llvm.dbg.*` call stood that could not become a record. */
  brokenDebugCall: number | null = null;
  private readonly declarations: Declarations;
  private readonly declared: readonly Node[];

  /** `undeclared` are the functions that the parser made for calls of names that the text never declares. */
  constructor(
    module: Node,
    private readonly undeclared: ReadonlySet<Node>,
    private readonly reporter: Reporter,
  ) {
    this.declared = childrenOf(module).filter((global) => global.name.startsWith(PREFIX) && !undeclared.has(global));
    this.declarations = new Declarations(module, this.declared);
  }

  run(): void {
    for (const fn of [...this.undeclared, ...this.declared]) if (fn.kind === "function") unwrapMetadataArguments(fn);
    for (const fn of this.undeclared) this.upgradeUndeclared(fn);
    for (const fn of this.declared) if (fn.kind === "function" && fn.first === null) this.upgradeDeclared(fn);
  }

  private upgradeUndeclared(fn: Node): void {
    if (this.upgradeOutdated(fn)) return;
    const intrinsic = lookupIntrinsic(fn.name);
    const type = signatureOf(fn);
    if (intrinsic !== null) this.redirect(fn, this.overload(intrinsic, type, fn));
    else if (isNewIntrinsic(fn.name)) this.redirect(fn, this.declarations.declare(fn.name, type, fn));
    else if (this.declarations.version === 23)
      this.reporter.fail(fn.pos, `@${fn.name} is not a known intrinsic; if LLVM 23 has it, declare it`);
    else this.reporter.fail(fn.pos, `LLVM 22 has no intrinsic named @${fn.name}; ${VIA_LLVM}`);
  }

  private upgradeDeclared(fn: Node): void {
    if (this.upgradeOutdated(fn)) return;
    const { version } = this.declarations;
    const listed = lookupIntrinsic(fn.name);
    if (listed === null) {
      if (targetOf(fn.name) === null || fn.firstUse === null || version === 23) return;
      this.reporter.warn(
        fn.pos,
        `LLVM 22 has no intrinsic named @${fn.name}, so it is an unknown function; ${VIA_LLVM}`,
      );
      return;
    }
    const intrinsic = inVersion(listed, version);
    const type = signatureOf(fn);
    const name = this.declarations.nameFor(intrinsic, type);
    if (version === 23 && isAsPrintedBy23(fn, intrinsic, name)) return;
    if (name === fn.name) fn.data = { ...globalData(fn), attributes: intrinsicAttributes(intrinsic, type) };
    // A wrong signature is for the verifier to report, unless it may be a target's older one.
    else if (name !== null || (intrinsic.target !== null && fn.firstUse !== null)) {
      this.redirect(fn, this.overload(intrinsic, type, fn));
    }
  }

  private upgradeOutdated(fn: Node): boolean {
    const debug = DEBUG_CALL.exec(fn.name);
    if (debug !== null) {
      return this.rewriteCalls(fn, () => (call) => {
        if (!convertDebugCall(call, debug[1])) this.brokenDebugCall ??= call.node.pos;
      });
    }
    const name = fn.name.slice(PREFIX.length);
    const type = signatureOf(fn);
    const generic = targetOf(fn.name) === null;
    for (const [old, current] of generic ? GENERIC_RENAMINGS : TARGET_RENAMINGS) {
      const intrinsic = old.test(name) ? lookupIntrinsic(PREFIX + name.replace(old, current)) : null;
      if (intrinsic !== null) return this.redirect(fn, this.overload(intrinsic, type, fn));
    }
    for (const { name: pattern, when, prepare } of generic ? GENERIC_RULES : TARGET_RULES) {
      const match = pattern.exec(name);
      const applies =
        match !== null && (typeof when === "number" ? type.params.length === when : (when?.(type) ?? true));
      if (applies) return this.rewriteCalls(fn, (old) => prepare(old, match));
    }
    return this.upgradeStructResult(fn);
  }

  /** Intrinsics once returned named structs. Now the literal one is returned, and repacked. */
  private upgradeStructResult(fn: Node): boolean {
    const named = signatureOf(fn).returnType as StructType;
    if (named.kind !== "struct" || (named.isLiteral && !named.isPacked)) return false;
    if (!/^s\d/.test(lookupIntrinsic(fn.name)?.signature ?? "")) return false;
    const { types, constants } = fn.graph;
    return this.rewriteCalls(fn, ({ type, declare }) => {
      const callee = declare(fn.name, withParams(type, type.params, types.struct(named.elements, false)));
      return (call) => {
        const literal = call.call(callee, call.args, callData(call.node).attributes);
        const repacked = named.elements.reduce((result, element, index) => {
          const indices = Object.freeze([index]);
          return call.emit(
            "insertvalue",
            named,
            [result, call.emit("extractvalue", element, [literal], indices)],
            indices,
          );
        }, constants.poison(named));
        call.replace(repacked, false);
      };
    });
  }

  private rewriteCalls(fn: Node, prepare: (old: OldFunction) => (call: OldCall) => void): true {
    const { declarations, reporter } = this;
    const type = signatureOf(fn);
    const uses = usesOf(fn);
    const odd = uses.find(
      (use) => !isCallee(use) || use.user.op.terminator || callData(use.user).functionType !== type,
    );
    if (odd !== undefined || fn.firstWeakUse !== null) {
      const at = odd === undefined || odd.user.pos < 0 ? fn.pos : odd.user.pos;
      reporter.fail(at, `@${fn.name} is outdated, and only a plain call with its declared type can be upgraded`);
    }
    declarations.release(fn);
    const declare = (name: string, wanted: FunctionType): Node =>
      this.overload(lookupIntrinsic(name) as Intrinsic, wanted, fn);
    const rewrite = prepare({ node: fn, type, declarations, declare });
    for (const { user } of uses) rewrite(new OldCall(user, reporter));
    declarations.remove(fn);
    return true;
  }

  private overload(listed: Intrinsic, type: FunctionType, origin: Node): Node {
    const intrinsic = inVersion(listed, this.declarations.version);
    const match = matchSignature(intrinsic, type);
    if (match.ok) return this.declarations.overload(intrinsic, type, origin) as Node;
    const advice = intrinsic.target === null ? "" : `; ${VIA_LLVM}`;
    return this.reporter.fail(origin.pos, `@${origin.name} does not fit ${intrinsic.name}: ${match.reason}${advice}`);
  }

  private redirect(old: Node, current: Node): true {
    if (old.type !== current.type) this.reporter.fail(old.pos, `@${old.name} must be in the program's address space`);
    const odd = usesOf(old).find(({ user }) => user.kind !== "instruction");
    if (odd !== undefined) this.reporter.fail(old.pos, `@${old.name} is an intrinsic, so it can only be called`);
    relinkAll(old, current);
    this.declarations.remove(old);
    return true;
  }
}
