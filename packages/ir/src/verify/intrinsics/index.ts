// Calls of intrinsics: the signature from LLVM's table, and then what is particular to each.

import type { Node } from "../../core/node.js";
import { argumentsOf, callData, calleeOf, signatureOf } from "../../core/payloads.js";
import {
  hasUnnamedStruct,
  inVersion,
  lookupIntrinsic,
  mangleName,
  matchSignature,
  targetOf,
} from "../../intrinsics/index.js";
import { refText } from "../../text/print.js";
import type { Reason, Run } from "../run.js";
import { CONTROL_RULES } from "./control.js";
import { GC_RULES } from "./gc.js";
import { MEMORY_RULES } from "./memory.js";
import { NUMERIC_RULES } from "./numeric.js";
import type { IntrinsicRule } from "./rule.js";
import { TARGET_RULES } from "./targets.js";
import { VECTOR_RULES } from "./vectors.js";

const INVOKABLE =
  /^(donothing|fake\.use|seh\.(try|scope)\.(begin|end)|coro\.(resume|destroy|await\.suspend\..*)|experimental\.(patchpoint.*|gc\.statepoint)|wasm\.(re)?throw)$/;

interface Callee {
  /** Empty if LLVM does not know it. */
  readonly name: string;
  readonly problem: Reason;
  readonly rule: IntrinsicRule | null;
}

function examine(fn: Node, { version }: Run): Callee {
  const listed = lookupIntrinsic(fn.name);
  if (listed === null) return { name: "", problem: null, rule: null };
  const intrinsic = inVersion(listed, version ?? 22);
  const name = intrinsic.name.slice("llvm.".length);
  const match = matchSignature(intrinsic, signatureOf(fn));
  // The table has only LLVM 22's signatures for a target's intrinsics.
  const mayHaveChanged = version === 23 && intrinsic.target !== null;
  if (!match.ok)
    return { name, problem: mayHaveChanged ? null : `is declared with the wrong type: ${match.reason}`, rule: null };
  const expected = match.overloads.some(hasUnnamedStruct) ? fn.name : mangleName(intrinsic, match.overloads);
  const rules = [MEMORY_RULES, NUMERIC_RULES, VECTOR_RULES, CONTROL_RULES, GC_RULES, TARGET_RULES].flat();
  return {
    name,
    problem:
      expected === fn.name || (version === 23 && fn.name.startsWith(`${expected}.`))
        ? null
        : `must be named @${expected}, after its types`,
    rule: rules.find(([pattern]) => pattern.test(name))?.[1] ?? null,
  };
}

/** Whether it is named for a target that no longer has it. LLVM's reader rewrites such calls before any check. */
export function isRetired({ name }: Node): boolean {
  return lookupIntrinsic(name) === null && targetOf(name) !== null;
}

export function intrinsicCallProblem(run: Run, call: Node): Reason {
  const callee = calleeOf(call);
  const reason = reasonAgainst(run, call, callee);
  return reason && `${refText(callee)} ${reason}`;
}

function reasonAgainst(run: Run, call: Node, callee: Node): Reason {
  const { functionType } = callData(call);
  if (functionType !== signatureOf(callee) && !isRetired(callee))
    return `has type ${signatureOf(callee)}, but is called as ${functionType}`;
  const { name, problem, rule } = run.once(examine, callee);
  if (call.op.format === "invoke" && !INVOKABLE.test(name)) return "cannot be invoked; use call";
  if (problem !== null || name === "") return problem;
  const args = argumentsOf(call);
  if (args.some(({ type, kind }) => type.kind === "x86_amx" && kind !== "instruction" && kind !== "argument")) {
    return "cannot take a constant of type x86_amx";
  }
  return rule === null ? null : rule({ run, call, args, name });
}
