import type { Command } from "commander";
import { extract, type IRFunction, type Module } from "sandbox-ir";
import { nearestName } from "#analysis";
import { Failure, WRONG_CALL } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { refuseOverwritingInput } from "../opt/overwrites.js";
import { writeModule } from "../write-module.js";

interface ExtractFlags extends InputOptions {
  readonly func: readonly string[];
  readonly recursive?: boolean;
  readonly o?: string;
  readonly S?: boolean;
}

function definitionNamed(module: Module, name: string): IRFunction {
  const fn = module.getFunction(name) ?? module.getFunction(name.replace(/^@/, ""));
  if (fn?.isDeclaration) throw new Failure(`-func: ${fn.ref} is only declared in ${module.name}`, WRONG_CALL);
  if (fn !== null) return fn;
  const defined = module.functions.flatMap((each) => (each.isDeclaration ? [] : each.name));
  const nearest = nearestName(name, defined);
  const hint = nearest === null ? "" : `; did you mean '${nearest}'?`;
  throw new Failure(`-func: there is no function '${name}' in ${module.name}${hint}`, WRONG_CALL);
}

async function extractFunctions(file: string | undefined, options: ExtractFlags): Promise<void> {
  const { func, recursive, o: path = "-" } = options;
  refuseOverwritingInput(file, path);
  const module = readInput(file, options);
  const functions = func.map((name) => definitionNamed(module, name));
  requireValid(module);
  await writeModule(extract(functions, { recursive }), options);
}

export function register(program: Command): void {
  const command = program
    .command("extract")
    .description("write some functions, and what they need, as a module")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .requiredOption("--func <name>", "a function to keep; may be repeated", (name, names: string[] = []) => [
      ...names,
      name,
    ])
    .option("--recursive", "also define every function and variable that they lead to")
    .option("-o <file>", "where to write; a name that ends in .bc gives bitcode")
    .option("-S", "write text, whatever the name");
  addInputOptions(command).action(extractFunctions);
}
