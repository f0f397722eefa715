import type { Command } from "commander";
import { GlobalAlias, type GlobalValue, GlobalVariable, type IRFunction, type Module } from "sandbox-ir";
import { checkRefinement, formatVerdict, testRefinement, type Verdict } from "sandbox-ir/check";
import { addCheckFlags, type CheckFlags, JSON_VERSION, statusOf, UNDECIDED } from "../check-flags.js";
import { Failure, WRONG_CALL } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { writeErr, writeOut } from "../terminal.js";

type CheckOptions = InputOptions & CheckFlags;

/** A side is null if its file has no such function. */
type Pair = { readonly name: string; readonly source: IRFunction | null; readonly target: IRFunction | null };

const WORST_FIRST = ["wrong", "unknown", "tested", "proved"];

function definition(module: Module, name: string): IRFunction | null {
  const fn = module.getFunction(name);
  return fn === null || fn.isDeclaration ? null : fn;
}

/** Other modules may call an exported function, unless each of them has its own copy. */
const isNeeded = (fn: GlobalValue): boolean =>
  !fn.isDeclaration && !fn.hasLocalLinkage && !/^(linkonce|available_externally)/.test(fn.linkage);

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
  const gone = before.functions
    .filter((source) => isNeeded(source) && definition(after, source.name) === null)
    .map((source) => ({ name: source.ref.slice(1), source, target: null }));
  // A new private function is checked through its callers.
  return [...pairs.filter(({ source, target }) => source !== null || !target.hasLocalLinkage), ...gone];
}

/** The exported variables and aliases that the second file lacks or changes, whether or not a function reads them. */
function changedData(before: Module, after: Module): (Verdict & { name: string })[] {
  const contentsOf = (global: GlobalValue | null): string | null => {
    if (global === null || !isNeeded(global)) return null;
    if (global instanceof GlobalAlias) return `${global.aliasee}`;
    return global instanceof GlobalVariable ? `${global.initializer}` : null;
  };
  return [...before.globalVariables, ...before.aliases].filter(isNeeded).flatMap((global) => {
    const contents = contentsOf(after.getNamedValue(global.name));
    if (contents === contentsOf(global)) return [];
    const reason = `it is exported, and the second file ${contents === null ? "does not export" : "changes"} it`;
    return [{ name: global.ref.slice(1), verdict: "unknown", reason }];
  });
}

async function verdictOf({ source, target }: Pair, options: CheckOptions): Promise<Verdict> {
  if (source === null) return { verdict: "unknown", reason: "the first file does not define it" };
  if (target === null) return { verdict: "unknown", reason: "it is exported, and the second file does not define it" };
  try {
    const result = options.proof
      ? await checkRefinement(source, target, options)
      : testRefinement(source, target, options);
    const isHidden =
      result.verdict !== "wrong" && source.parent !== target.parent && target.hasLocalLinkage && isNeeded(source);
    return isHidden ? { verdict: "unknown", reason: "it is exported, and the second file makes it private" } : result;
  } catch (error) {
    return { verdict: "unknown", reason: `internal error: ${error}` };
  }
}

async function check(file: string | undefined, second: string | undefined, options: CheckOptions): Promise<void> {
  if (file === "-" && second === "-") throw new Failure("only one of the files can be standard input", WRONG_CALL);
  const [module, other] = (second === undefined ? [file] : [file, second]).map((path) => {
    const read = readInput(path, options);
    requireValid(read);
    return read;
  });
  // The solver's thread can fail where nothing catches it, and that must not look like `wrong`.
  process.prependListener("uncaughtException", (error) => {
    writeErr(`sandbox-ir: internal error: ${error}`);
    process.exit(UNDECIDED);
  });
  const results: (Verdict & { name: string })[] = [];
  for (const pair of other === undefined ? [pairIn(module)] : namesakes(module, other)) {
    const result = await verdictOf(pair, options);
    results.push({ name: pair.name, ...result });
    if (!options.json) writeOut(`${other === undefined ? "" : `@${pair.name}: `}${formatVerdict(result)}\n`);
  }
  for (const result of other === undefined ? [] : changedData(module, other)) {
    results.push(result);
    if (!options.json) writeOut(`@${result.name}: ${formatVerdict(result)}\n`);
  }
  const rank = ({ verdict }: Verdict): number => WORST_FIRST.indexOf(verdict);
  const [worst] = results.toSorted((a, b) => rank(a) - rank(b));
  const { name: _, ...overall } = worst;
  if (options.json) writeOut(`${JSON.stringify({ version: JSON_VERSION, ...overall, functions: results }, null, 2)}\n`);
  const count = (word: string): number => results.filter(({ verdict }) => verdict === word).length;
  process.exitCode = statusOf({ wrong: count("wrong"), unknown: count("unknown") }, options);
}

export function register(program: Command): void {
  const command = program
    .command("check")
    .description("check that @tgt refines @src, or that each function of a second file refines its namesake")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .argument("[file2]", "the rewritten module");
  addInputOptions(addCheckFlags(command, 1000)).action(check);
}
