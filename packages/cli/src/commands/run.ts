import type { Command } from "commander";
import {
  type Constant,
  ConstantInt,
  type Instruction,
  type IRFunction,
  type Module,
  ParseError,
  parseConstant,
  type Type,
} from "sandbox-ir";
import { Interpreter, type Outcome } from "sandbox-ir/check";
import { wholeNumber } from "../counts.js";
import { BAD_INPUT, Failure, WRONG_CALL } from "../failure.js";
import { addInputOptions, type InputOptions, readInput, requireValid } from "../input.js";
import { readSome, STDERR, writeAll, writeErr, writeOut } from "../terminal.js";

interface RunOptions extends InputOptions {
  readonly entryFunction: string;
  readonly maxSteps: number;
  /** In megabytes. */
  readonly maxMemory: number;
  readonly stats?: boolean;
}

const UNKNOWN = 3;
const SHOWN_CALLERS = 8;

/** An argument is written as in IR, with or without its type. A float may also be any decimal number. */
function argumentOf(text: string, type: Type, index: number, module: Module): Constant | number {
  const spelled = text.startsWith(`${type} `) ? text.slice(`${type} `.length) : text;
  if (type.isFloatingPoint && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(spelled)) return Number(spelled);
  if (type.isFloatingPoint && /^(-?inf|nan)$/i.test(spelled)) return Number(spelled.replace(/inf/i, "Infinity"));
  const refuse = (why: string): never => {
    throw new Failure(`argument ${index + 1}, '${text}', is not a constant of type ${type}: ${why}`, WRONG_CALL);
  };
  if (type.isInteger && /^-?(\d+|0x[\da-f]+)$/i.test(spelled)) {
    const value = spelled.startsWith("-") ? -BigInt(spelled.slice(1)) : BigInt(spelled);
    const bits = type.primitiveSizeInBits;
    if (BigInt.asIntN(bits, value) !== value && BigInt.asUintN(bits, value) !== value) refuse("it does not fit");
    return ConstantInt.get(type, value);
  }
  try {
    return parseConstant(`${type} ${spelled}`, module);
  } catch (error) {
    if (error instanceof ParseError) return refuse(error.reason);
    throw error;
  }
}

function entryOf(module: Module, name: string): IRFunction {
  const fn = module.getFunction(name.replace(/^@/, ""));
  if (fn !== null && !fn.isDeclaration) return fn;
  const defined = module.functions.filter((each) => !each.isDeclaration).map(({ ref }) => ref);
  const hint =
    defined.length === 0
      ? ""
      : `; -entry-function=NAME picks one of ${defined.slice(0, 5).join(", ")}${defined.length > 5 ? ", …" : ""}`;
  throw new Failure(`${module.name} does not define @${name.replace(/^@/, "")}${hint}`);
}

const place = (inst: Instruction): string => `${inst.function?.ref}, block ${inst.parent?.ref}: ${`${inst}`.trim()}`;

function failureOf(outcome: Extract<Outcome, { reason: string }>, callers: readonly Instruction[]): Failure {
  const { kind, reason, at } = outcome;
  const headings = {
    "undefined-behavior": `undefined behaviour: ${reason}`,
    trapped: `the program ended in ${reason}`,
    unsupported: `unsupported: ${reason}`,
    "out-of-fuel": `out of fuel: reached ${reason}; see -max-steps and -max-memory`,
  };
  const trail = callers.slice(0, SHOWN_CALLERS).map((call) => `called from ${place(call)}`);
  if (callers.length > SHOWN_CALLERS) trail.push(`and ${callers.length - SHOWN_CALLERS} more calls`);
  const lines = [headings[kind], ...(at === null ? [] : [`in ${place(at)}`]), ...trail];
  return new Failure(lines.join("\n  "), kind === "unsupported" || kind === "out-of-fuel" ? UNKNOWN : BAD_INPUT);
}

function run(file: string | undefined, words: readonly string[], options: RunOptions): void {
  const module = readInput(file, options);
  requireValid(module);
  const fn = entryOf(module, options.entryFunction);
  const { params } = fn.functionType;
  const isMain = fn.name === "main";
  const takesCommandLine = isMain && params.length === 2 && params[0].isInteger && params[1].isPointer;
  if (!takesCommandLine && words.length !== params.length)
    throw new Failure(
      `${fn.ref} takes ${params.length} argument(s) (${params.join(", ")}), but was given ${words.length}`,
      WRONG_CALL,
    );
  const args = takesCommandLine ? [] : words.map((word, i) => argumentOf(word, params[i], i, module));
  const start = performance.now();
  const interpreter = new Interpreter(fn, args, {
    maxSteps: options.maxSteps,
    maxMemory: options.maxMemory * 2 ** 20,
    onOutput: writeOut,
    onErrorOutput: (bytes) => writeAll(STDERR, bytes),
    input: readSome,
    argv: [module.name, ...words],
  });
  const outcome = interpreter.run();
  if (options.stats) writeErr(`${interpreter.steps} instructions in ${Math.round(performance.now() - start)} ms`);
  if (outcome.kind === "exited") process.exitCode = outcome.status & 255;
  else if (outcome.kind !== "returned") throw failureOf(outcome, interpreter.callers);
  else if (isMain && typeof outcome.value === "bigint" && fn.returnType.isInteger)
    process.exitCode = Number(outcome.value & 255n);
  else if (isMain && fn.returnType.isInteger)
    throw new Failure(`undefined behaviour: the exit status is ${outcome.value}`);
  else if (!fn.returnType.isVoid) writeOut(`${outcome.text}\n`);
}

export function register(program: Command): void {
  const command = program
    .command("run")
    .description("interpret @main, or another function with given arguments")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .argument(
      "[arguments...]",
      "constants such as 7, 1.5 or '<i8 1, i8 poison>', or the command line of main(argc, argv)",
    )
    .option("--entry-function <name>", "the function to run", "main")
    .option("--max-steps <count>", "stop after this many instructions", wholeNumber(1), 1e9)
    .option("--max-memory <MB>", "stop when the program needs more memory", wholeNumber(1, 1024), 256)
    .option("--stats", "report the number of instructions and the time");
  addInputOptions(command).action(run);
}
