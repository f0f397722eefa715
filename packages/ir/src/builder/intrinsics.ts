import { CallInst, type CallOptions } from "../instructions/calls.js";
import { inferOverloads, intrinsicType, inVersion, lookupIntrinsic } from "../intrinsics/index.js";
import type { Type } from "../types/type.js";
import { fail } from "../values/checks.js";
import { Value } from "../values/value.js";
import { type BuildOperand, typed } from "./arithmetic.js";
import type { BuildOptions } from "./cursor.js";
import { InstructionBuilder } from "./instructions.js";

export interface IntrinsicOptions extends Omit<CallOptions, "functionType"> {
  /** The types in the intrinsic's suffix. They are needed only if the arguments do not imply them. */
  readonly overloads?: readonly Type[];
}

/** The part of a builder that calls intrinsics. */
export class IntrinsicBuilder extends InstructionBuilder {
  /** Calls an intrinsic, named without type suffixes. A number takes its parameter's type, or else that of the first value. */
  intrinsic(name: string, args: readonly BuildOperand[] = [], options: BuildOptions<IntrinsicOptions> = ""): Value {
    const listed = lookupIntrinsic(name);
    if (listed?.name !== name) fail(`there is no intrinsic named ${name}; give the name without type suffixes`);
    const placed = this.place(options);
    const intrinsic = inVersion(listed, this.module.llvmVersion);
    const { i1, i64 } = this.context;
    const first = args.find((arg) => arg instanceof Value)?.type;
    const usual = first === undefined || first.isPointer ? i64 : first;
    const types = args.map((arg) => (arg instanceof Value ? arg.type : typeof arg === "boolean" ? i1 : usual));
    const overloads =
      placed.overloads ?? inferOverloads(intrinsic, types) ?? (listed.isOverloaded ? null : [this.context.ptr]);
    if (overloads === null) fail(`the arguments do not imply the types of ${name}; give the option 'overloads'`);
    const { params } = intrinsicType(intrinsic, overloads, this.context);
    const values = args.map((arg, i) => typed(arg, params[i]));
    return this.atomically(() => {
      const last = this.module.node.last;
      const callee = this.module.getOrInsertIntrinsic(name, overloads);
      const result = CallInst.create(callee, values, placed);
      // A call that folded must not leave its declaration behind.
      if (!callee.hasUses && this.module.node.last !== last) callee.eraseFromParent();
      return result;
    });
  }
}
