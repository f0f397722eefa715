// What the tables of outdated intrinsics are made of.

import type { Node } from "../../core/node.js";
import { intrinsicType, lookupIntrinsic } from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import type { Type } from "../../types/type.js";
import type { Declarations } from "./declarations.js";
import type { OldCall } from "./old-call.js";
import { VIA_LLVM } from "./reporter.js";

/** An outdated declaration. */
export interface OldFunction {
  readonly node: Node;
  readonly type: FunctionType;
  readonly declarations: Declarations;
  /** Declares an overload of today's intrinsic, or fails if it has none of this type. */
  declare(name: string, type: FunctionType): Node;
}

export interface Rule {
  readonly name: RegExp;
  /** The old form's number of parameters, or a test for it, where the name does not tell it from today's. */
  readonly when?: number | ((type: FunctionType) => boolean);
  /** Declares what the calls will need, and returns how to replace each. */
  prepare(old: OldFunction, match: RegExpExecArray): (call: OldCall) => void;
}

/** An old name, and today's as a replacement pattern. The signature is the same. */
export type Renaming = readonly [RegExp, string];

export function withParams(type: FunctionType, params: readonly Type[], result = type.returnType): FunctionType {
  return type.context.graph.types.function(result, params, false);
}

/** The same operands in other types of the same size. Today's name is the match, or its first group. */
export function retyped(name: RegExp, overloadsOf: (type: FunctionType) => Type[] = () => []): Rule {
  return {
    name,
    prepare({ type, declare }, [matched, current = matched]) {
      const intrinsic = lookupIntrinsic(`llvm.${current}`);
      if (intrinsic === null) return (call) => call.fail(`LLVM 22 has no such intrinsic; ${VIA_LLVM}`);
      const wanted = intrinsicType(intrinsic, overloadsOf(type), type.context);
      const callee = declare(intrinsic.name, wanted);
      return (call) => {
        if (call.args.length !== wanted.params.length) call.fail(`it must have ${wanted.params.length} arguments`);
        const args = call.args.map((arg, index) => call.bitcast(arg, wanted.params[index]));
        call.replace(call.bitcast(call.call(callee, args), type.returnType));
      };
    },
  };
}
