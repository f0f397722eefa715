// Judges edits in place, against what the functions did before them.

import { IRError, IRFunction, Module, type Transaction, verifyFunction } from "sandbox-ir";
import { Program } from "./interpreter/program.js";
import { Subject } from "./testing/subject.js";
import { checkedTestOptions, type TestOptions, testSubjects } from "./testing/tester.js";
import type { Verdict } from "./verdict.js";

export interface GuardOptions extends TestOptions {
  /** Whether edits that could not be judged are kept. The default is true. */
  readonly allowUnknown?: boolean;
}

/** The verdict on one changed function. */
export type FunctionVerdict = Verdict & { readonly function: IRFunction };

interface Before {
  readonly stamp: number;
  readonly attributes: IRFunction["attributes"];
  readonly program: Program;
}

function definitionsIn(scope: Module | IRFunction | readonly IRFunction[]): readonly IRFunction[] {
  const functions = scope instanceof Module ? scope.functions : [scope].flat();
  if (!functions.every((fn) => fn instanceof IRFunction && fn.parent !== null))
    throw new IRError(`a guard watches a module or functions of one, but was given ${scope}`);
  return functions.filter((fn) => !fn.isDeclaration);
}

/** Remembers what functions do now, and later tests that they still refine it. */
export class RefinementGuard {
  /** The verdicts of the last check, one for each changed function. */
  verdicts: readonly FunctionVerdict[] = [];
  private readonly before = new Map<IRFunction, Before>();

  /** Its cost follows the size of the functions and of what they call. */
  constructor(
    scope: Module | IRFunction | readonly IRFunction[],
    private readonly options: GuardOptions = {},
  ) {
    checkedTestOptions(options);
    const functions = definitionsIn(scope);
    for (const module of new Set(functions.map(({ parent }) => parent as Module))) {
      const program = new Program(module, "identity");
      const own = functions.filter(({ parent }) => parent === module);
      program.capture(own);
      for (const fn of own) this.before.set(fn, { stamp: fn.bodyStamp, attributes: fn.attributes, program });
    }
  }

  /** Tests each function whose body or attributes have changed. One that no longer verifies is an error. */
  check(): readonly FunctionVerdict[] {
    const changed = [...this.before].filter(
      ([fn, { stamp, attributes }]) =>
        fn.parent !== null && !fn.isDeclaration && (fn.bodyStamp !== stamp || !fn.attributes.equals(attributes)),
    );
    for (const [fn] of changed) {
      const problem = verifyFunction(fn).find(({ severity }) => severity === "error");
      if (problem !== undefined) throw new IRError(`the edits left ${fn.ref} invalid: ${problem.message}`);
    }
    this.verdicts = changed.map(([fn, { program }]) => ({
      ...testSubjects(new Subject(fn, program), new Subject(fn, new Program(program.module, "identity")), this.options),
      function: fn,
    }));
    return this.verdicts;
  }

  /** Checks, and says whether the edits may stay. It is bound, so it can be the `guard` of `bestOf`. */
  readonly allows = (): boolean =>
    this.check().every(
      ({ verdict }) => verdict !== "wrong" && (verdict !== "unknown" || this.options.allowUnknown !== false),
    );
}

/** Like `context.transaction`, but reverts the edits if testing shows a changed function in `scope` to be wrong. */
export function checkedTransaction<Result>(
  scope: Module | IRFunction,
  body: (tx: Transaction) => Result,
  options: GuardOptions = {},
): { readonly result: Result; readonly vetoed: boolean; readonly verdicts: readonly FunctionVerdict[] } {
  const guard = new RefinementGuard(scope, options);
  return scope.context.transaction((outer) => {
    const result = scope.context.transaction(body);
    const vetoed = !guard.allows();
    if (vetoed) outer.revert();
    return { result, vetoed, verdicts: guard.verdicts };
  });
}
