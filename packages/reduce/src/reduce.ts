// Each step is edited, printed and stashed before the test is asked, and applied if the test agrees. The test gets a
// copy that is read from the text. So it may take its time and edit freely, and what it saw is what a file will hold.

import { IRError, Module, printModule } from "sandbox-ir";
import { attempt, errorsOf, hashOf, validCopy } from "./candidate.js";
import { instructionsOf, type Reduction } from "./reduction.js";
import { type Simplification, simplifying } from "./reductions/simplifications.js";
import { stagesWith } from "./stages.js";
import { sweep } from "./sweep.js";

/** Whether a candidate is interesting. `module` is a valid copy in a context of its own, and `text` is its text. */
export type ReduceTest = (module: Module, text: string) => boolean | PromiseLike<boolean>;

export interface ReduceProgress {
  /** The smallest interesting module so far. */
  readonly text: string;
  readonly instructions: number;
  /** How often the test was called, the call on the input included. */
  readonly tests: number;
  /** How many steps were kept. */
  readonly steps: number;
  /** What the last step tried to remove, such as `"blocks"`. */
  readonly reduction: string;
}

export interface ReducerOptions {
  /** Ends the search early. The module is then the best so far, and the promise is fulfilled. */
  readonly signal?: { readonly aborted: boolean };
  /** More steps to try, such as running `mem2reg`. Each is tested only if it leaves fewer instructions. */
  readonly simplifications?: readonly Simplification[];
  /** Called after each step that is tried, and awaited. */
  readonly onProgress?: (progress: ReduceProgress) => unknown;
}

/** The test does not hold for the input, so there is nothing to preserve. */
export class NotInterestingError extends Error {
  override readonly name = "NotInterestingError";
}

/**
 * Shrinks a module in place for as long as `test` holds. No text is tested twice. If the test throws, so does this,
 * and the module is the best so far. Nothing else may edit the module's context until the promise settles.
 */
export async function reduce(module: Module, test: ReduceTest, options: ReducerOptions = {}): Promise<ReduceProgress> {
  if (!(module instanceof Module)) throw new IRError(`expected a module to reduce, but got ${module}`);
  if (typeof test !== "function") throw new IRError(`expected a function as the test, but got ${test}`);
  const [problem] = errorsOf(module);
  if (problem !== undefined) throw new IRError(`cannot reduce an invalid module: ${problem}`);
  const reducer = new Reducer(module, test, options);
  try {
    await reducer.run();
  } catch (error) {
    if (!(error instanceof Aborted)) throw error;
  }
  return reducer.progress;
}

/** Below this many items, trying them costs little more than testing their premise. */
const WORTH_A_PREMISE = 16;

class Aborted extends Error {}

class Reducer {
  progress: ReduceProgress;
  /** The verdicts so far, by the hash of the text. */
  private readonly verdicts = new Map<string, boolean>();
  /** For each reduction, the number of kept steps at which it last found nothing to remove. */
  private readonly exhaustedAt = new Map<Reduction, number>();
  /** What reading the input's own text draws, as an unknown intrinsic does. Any other warning rules a candidate out. */
  private inputWarnings: ReadonlySet<string> | undefined;

  constructor(
    private readonly module: Module,
    private readonly test: ReduceTest,
    private readonly options: ReducerOptions,
  ) {
    const instructions = instructionsOf(module).length;
    this.progress = { text: printModule(module), instructions, tests: 0, steps: 0, reduction: "the input" };
  }

  async run(): Promise<void> {
    if (!(await this.holdsFor(this.progress.text))) throw new NotInterestingError("the test fails on the input");
    await this.options.onProgress?.(this.progress);
    const stages = stagesWith(simplifying(this.options.simplifications ?? []));
    for (let steps = -1; steps < this.progress.steps; ) {
      steps = this.progress.steps;
      for (const reduction of stages) await this.runReduction(reduction);
    }
  }

  private async runReduction(reduction: Reduction): Promise<void> {
    const { module } = this;
    const { steps } = this.progress;
    if (this.exhaustedAt.get(reduction) === steps) return;
    this.progress = { ...this.progress, reduction: reduction.name };
    let items = reduction.find(module);
    const tryWithout = async (start: number, count: number): Promise<boolean> => {
      const isKept = await this.tryStep(() => reduction.apply(items.slice(start, start + count), module));
      if (isKept) items = reduction.find(module);
      return isKept;
    };
    if (reduction.isExclusive) {
      for (let i = 0; i < items.length; ) if (!(await tryWithout(i, 1))) i++;
    } else {
      // What has gone may free more, as when a global was the last user of another.
      while (items.length > 0 && (await tryWithout(0, items.length)));
      if (items.length > 1 && (await this.premiseHolds(reduction, items.length))) {
        await sweep({
          get length() {
            return items.length;
          },
          tryWithout,
        });
      }
    }
    if (this.progress.steps === steps) this.exhaustedAt.set(reduction, steps);
  }

  private async premiseHolds({ premise }: Reduction, items: number): Promise<boolean> {
    if (premise === undefined || items < WORTH_A_PREMISE) return true;
    const candidate = attempt(this.module, () => premise(this.module));
    return candidate === null || this.holdsFor(candidate.text);
  }

  private async tryStep(edit: () => void): Promise<boolean> {
    const { module } = this;
    const candidate = attempt(module, edit);
    if (candidate === null || candidate.text === this.progress.text) return false;
    const { text, stash } = candidate;
    const isKept = await this.holdsFor(text);
    if (isKept) {
      module.context.apply(stash);
      const instructions = instructionsOf(module).length;
      this.progress = { ...this.progress, text, instructions, steps: this.progress.steps + 1 };
    }
    await this.options.onProgress?.(this.progress);
    return isKept;
  }

  private async holdsFor(text: string): Promise<boolean> {
    const hash = await hashOf(text);
    this.stopIfAborted();
    const known = this.verdicts.get(hash);
    if (known !== undefined) return known;
    const copy = validCopy(text, this.module);
    this.inputWarnings ??= new Set(copy?.warnings);
    const verdict =
      copy?.warnings.every((warning) => this.inputWarnings?.has(warning)) === true &&
      (await this.ask(copy.module, text));
    this.verdicts.set(hash, verdict);
    return verdict;
  }

  private async ask(copy: Module, text: string): Promise<boolean> {
    this.progress = { ...this.progress, tests: this.progress.tests + 1 };
    const verdict: unknown = await this.test(copy, text);
    // A test that was interrupted may have said anything.
    this.stopIfAborted();
    if (typeof verdict !== "boolean") throw new TypeError(`the test must give true or false, but gave ${verdict}`);
    return verdict;
  }

  private stopIfAborted(): void {
    if (this.options.signal?.aborted) throw new Aborted();
  }
}
