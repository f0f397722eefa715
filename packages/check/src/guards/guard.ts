// Judges edits in place, against what the functions did before them.

import { type GlobalValue, IRError, IRFunction, Module, type Transaction, verifyFunction } from "sandbox-ir";
import { rememberOutlines } from "../changes/change.js";
import { Program } from "../interpreter/program.js";
import { subjectOf } from "../judging/subject.js";
import { checkedTestOptions, type TestOptions } from "../testing/options.js";
import { testSubjects } from "../testing/tester.js";
import type { Verdict } from "../verdict.js";
import { type Changes, Surroundings } from "./surroundings.js";

export interface GuardOptions extends TestOptions {
  /** Whether edits that could not be checked are kept. The default is false. */
  readonly allowUnknown?: boolean;
}

/** The verdict on one function that the edits affect. */
export type FunctionVerdict = Verdict & { readonly function: IRFunction };

type GuardScope = Module | IRFunction | readonly IRFunction[];

/** Thrown when the edits leave a function that does not verify. */
export class InvalidEdit extends IRError {
  constructor(
    readonly fn: IRFunction,
    problem: string,
  ) {
    super(`the edits left ${fn.ref} invalid: ${problem}`);
  }
}

function requireValid(fn: IRFunction): void {
  const problem = verifyFunction(fn).find(({ severity }) => severity === "error");
  if (problem !== undefined) throw new InvalidEdit(fn, problem.message);
}

/** The watched functions of one module, and all that they can reach, before the edits. */
class Watch {
  private readonly program: Program;
  private readonly surroundings: Surroundings;
  private readonly definitions: ReadonlySet<IRFunction>;
  private readonly bodyStamps = new Map<IRFunction, number>();

  constructor(
    private readonly module: Module,
    private readonly functions: readonly IRFunction[],
    private readonly isWholeModule: boolean,
  ) {
    this.definitions = new Set(module.functions.filter((fn) => !fn.isDeclaration));
    this.program = new Program(module, "identity");
    const reached = this.program.capture(functions).map(({ global }) => global);
    rememberOutlines(functions, this.program);
    this.surroundings = new Surroundings(module, isWholeModule ? module.globals : reached);
    for (const global of reached) if (global instanceof IRFunction) this.bodyStamps.set(global, global.bodyStamp);
  }

  check(options: TestOptions): { verdicts: FunctionVerdict[]; unchecked: string[] } {
    const changes = this.surroundings.changes();
    const rewritten = this.rewrittenFunctions();
    const created = this.module.functions.filter((fn) => !fn.isDeclaration && !this.definitions.has(fn));
    for (const fn of [...rewritten, ...created]) requireValid(fn);
    const watched = new Set(this.functions);
    // A watched function with a new body is tested itself, and then its callers need no test.
    const unwatched = [...rewritten].filter((fn) => !watched.has(fn));
    const affecting = new Set<GlobalValue>([...changes.unchecked.keys(), ...changes.reattributed, ...unwatched]);
    const isAffected = (fn: IRFunction): boolean =>
      changes.module !== null ||
      rewritten.has(fn) ||
      (affecting.size > 0 && this.program.capture([fn]).some(({ global }) => affecting.has(global)));
    const verdicts = this.functions
      .filter((fn) => this.isDefined(fn) && isAffected(fn))
      .map((fn) => ({ ...this.verdictOn(fn, changes, options), function: fn }));

    const judged = new Set<GlobalValue>(verdicts.map((verdict) => verdict.function));
    const isInScope = (global: GlobalValue): boolean => this.isWholeModule || watched.has(global as IRFunction);
    const unchecked = [...changes.exported].filter(([global]) => isInScope(global) && !judged.has(global));
    const ofModule = changes.module !== null && verdicts.length === 0 ? [changes.module] : [];
    return { verdicts, unchecked: [...ofModule, ...unchecked.map(([, change]) => change)] };
  }

  private isDefined(fn: IRFunction): boolean {
    return fn.parent === this.module && !fn.isDeclaration;
  }

  private rewrittenFunctions(): Set<IRFunction> {
    const rewritten = [...this.bodyStamps].filter(([fn, stamp]) => this.isDefined(fn) && fn.bodyStamp !== stamp);
    return new Set(rewritten.map(([fn]) => fn));
  }

  private verdictOn(fn: IRFunction, changes: Changes, options: TestOptions): Verdict {
    const target = subjectOf(fn, new Program(this.module, "identity"));
    const verdict = testSubjects(subjectOf(fn, this.program), target, options);
    if (verdict.verdict === "wrong") return verdict;
    const reachedChanges = [...target.symbols.values()].flatMap(({ global }) => changes.unchecked.get(global) ?? []);
    const change = changes.module ?? reachedChanges.at(0);
    return change === undefined ? verdict : { verdict: "unknown", reason: change };
  }
}

function watchesOf(scope: GuardScope): Watch[] {
  const definitions = (functions: readonly IRFunction[]): IRFunction[] => functions.filter((fn) => !fn.isDeclaration);
  if (scope instanceof Module) return [new Watch(scope, definitions(scope.functions), true)];
  const functions = [scope].flat();
  if (!functions.every((fn) => fn instanceof IRFunction && fn.parent !== null))
    throw new IRError(`a guard watches a module or functions of one, but was given ${scope}`);
  const modules = new Set(functions.map(({ parent }) => parent as Module));
  return [...modules].map(
    (module) => new Watch(module, definitions(functions.filter(({ parent }) => parent === module)), false),
  );
}

/** Remembers what functions do now, and later tests that they still refine it. */
export class RefinementGuard {
  /** The verdicts of the last check, one for each function that the edits affect. */
  verdicts: readonly FunctionVerdict[] = [];
  /** What else the last check found that other modules can see, such as an exported function that is gone. */
  unchecked: readonly string[] = [];
  private readonly watches: readonly Watch[];

  /** Its cost follows the size of the functions and of what they call. */
  constructor(
    scope: Module | IRFunction | readonly IRFunction[],
    private readonly options: GuardOptions = {},
  ) {
    checkedTestOptions(options);
    this.watches = watchesOf(scope);
  }

  /** Tests each function that has changed, or that reaches something that has. Invalid IR is an error. */
  check(): readonly FunctionVerdict[] {
    const results = this.watches.map((watch) => watch.check(this.options));
    this.verdicts = results.flatMap(({ verdicts }) => verdicts);
    this.unchecked = results.flatMap(({ unchecked }) => unchecked);
    return this.verdicts;
  }

  /** Checks, and says whether the edits may stay. It is bound, so it can be the `guard` of `bestOf`. */
  readonly allows = (): boolean => {
    const words = this.check().map(({ verdict }) => verdict);
    if (words.includes("wrong")) return false;
    return this.options.allowUnknown === true || (!words.includes("unknown") && this.unchecked.length === 0);
  };
}

/** Like `context.transaction`, but keeps the edits only if testing shows that the functions in `scope` are still right. */
export function checkedTransaction<Result>(
  scope: Module | IRFunction,
  body: (tx: Transaction) => Result,
  options: GuardOptions = {},
): {
  readonly result: Result;
  readonly vetoed: boolean;
  readonly verdicts: readonly FunctionVerdict[];
  readonly unchecked: readonly string[];
} {
  const guard = new RefinementGuard(scope, options);
  return scope.context.transaction((outer) => {
    const result = scope.context.transaction(body);
    const vetoed = !guard.allows();
    if (vetoed) outer.revert();
    return { result, vetoed, verdicts: guard.verdicts, unchecked: guard.unchecked };
  });
}
