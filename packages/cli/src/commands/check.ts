import type { Command } from "commander";
import type { IRFunction, Module } from "sandbox-ir";
import { checkRefinement, formatVerdict, testRefinement, type Verdict } from "sandbox-ir/check";
import { wholeNumber } from "../counts.js";
import { Failure, WRONG_CALL } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { writeOut } from "../terminal.js";

interface CheckOptions extends InputOptions {
  readonly json?: boolean;
  readonly proof: boolean;
  readonly seed: number;
  readonly inputs: number;
  readonly maxSteps: number;
  readonly timeout: number;
}

/** The target is null if the source lacks a namesake. */
type Pair = { readonly name: string; readonly source: IRFunction | null; readonly target: IRFunction };

const JSON_VERSION = 1;
/** From the worst verdict to the best. */
const STATUSES = { wrong: 1, unknown: 3, tested: 0, proved: 0 };

function definition(module: Module, name: string): IRFunction | null {
  const fn = module.getFunction(name);
  return fn === null || fn.isDeclaration ? null : fn;
}

function pairIn(module: Module): Pair {
  const [source, target] = ["src", "tgt"].map((name) => {
    const fn = definition(module, name);
    if (fn !== null) return fn;
    throw new Failure(`${module.name} does not define @${name}; give a file with @src and @tgt, or two files`);
  });
  return { name: target.name, source, target };
}

function namesakes(before: Module, after: Module): Pair[] {
  const pairs = after.functions
    .filter((fn) => !fn.isDeclaration)
    .map((target) => ({ name: target.ref.slice(1), source: definition(before, target.name), target }));
  if (pairs.every(({ source }) => source === null))
    throw new Failure(`${before.name} and ${after.name} define no function of the same name`);
  // A new private function is checked through its callers.
  return pairs.filter(({ source, target }) => source !== null || !target.hasLocalLinkage);
}

function verdictOf({ source, target }: Pair, options: CheckOptions): Verdict | Promise<Verdict> {
  if (source === null) return { verdict: "unknown", reason: "the first file does not define it" };
  return options.proof ? checkRefinement(source, target, options) : testRefinement(source, target, options);
}

async function check(file: string | undefined, second: string | undefined, options: CheckOptions): Promise<void> {
  if (file === "-" && second === "-") throw new Failure("only one of the files can be standard input", WRONG_CALL);
  const [module, other] = (second === undefined ? [file] : [file, second]).map((path) => {
    const read = readInput(path, options);
    requireValid(read);
    return read;
  });
  const results: (Verdict & { name: string })[] = [];
  for (const pair of other === undefined ? [pairIn(module)] : namesakes(module, other)) {
    const result = await verdictOf(pair, options);
    results.push({ name: pair.name, ...result });
    if (!options.json) writeOut(`${other === undefined ? "" : `@${pair.name}: `}${formatVerdict(result)}\n`);
  }
  const rank = ({ verdict }: Verdict): number => Object.keys(STATUSES).indexOf(verdict);
  const [worst] = results.toSorted((a, b) => rank(a) - rank(b));
  const { name: _, ...overall } = worst;
  if (options.json) writeOut(`${JSON.stringify({ version: JSON_VERSION, ...overall, functions: results }, null, 2)}\n`);
  process.exitCode = STATUSES[worst.verdict];
}

export function register(program: Command): void {
  const command = program
    .command("check")
    .description("check that @tgt refines @src, or that each function of a second file refines its namesake")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .argument("[file2]", "the rewritten module")
    .option("--json", "write the verdicts as JSON")
    .option("--no-proof", "only test, without the solver")
    .option("--seed <number>", "the seed of the test inputs", wholeNumber(0), 1)
    .option("--inputs <count>", "the most inputs to test each function on", wholeNumber(1), 1000)
    .option("--max-steps <count>", "the most instructions for one input", wholeNumber(1), 1e6)
    .option("--timeout <ms>", "the solver's time for each function", wholeNumber(1, 2 ** 31 - 1), 10_000);
  addInputOptions(command).action(check);
}
