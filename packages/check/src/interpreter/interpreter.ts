// The interpreter as users see it: one function, its arguments, and what it prints.

import {
  Constant,
  ConstantFP,
  ConstantInt,
  type Instruction,
  IRError,
  IRFunction,
  type Type,
  type Value,
} from "sandbox-ir";
import { compileConstant } from "./constants.js";
import { Contents } from "./contents.js";
import { Doubts } from "./doubts.js";
import { Scanner } from "./libc/scanf.js";
import { STREAM_VARIABLES, type Streams } from "./libc/streams.js";
import { Machine, type World } from "./machine.js";
import { alignUp } from "./memory.js";
import { MemoryObject } from "./memory-object.js";
import { type GlobalSymbol, Program } from "./program.js";
import { commandLine, enterConstructors, takesCommandLine } from "./start-up.js";
import { valueText } from "./value-text.js";
import { NOTHING, type RuntimeValue, unsupported } from "./values.js";

export interface RunOptions {
  /** The most instructions to execute. The default is 100 million. */
  readonly maxSteps?: number;
  /** The most bytes of stack, heap, globals and kept output. The default is 256 MB. */
  readonly maxMemory?: number;
  /** Takes the bytes that the program prints, which are then not kept in `output`. */
  readonly onOutput?: (bytes: Uint8Array) => void;
  /** The same for standard error, which is otherwise kept in `errorOutput`. */
  readonly onErrorOutput?: (bytes: Uint8Array) => void;
  /** Standard input: its text, or a function that gives its next bytes, and none at its end. The default is empty. */
  readonly input?: string | (() => Uint8Array);
  /** The command line for a `main(i32, ptr)` that is given no arguments. The default is the module's name. */
  readonly argv?: readonly string[];
}

/** How a run ended. `at` is null if it ended before its first instruction. */
export type Outcome =
  | { readonly kind: "returned"; readonly value: RuntimeValue; readonly text: string }
  | { readonly kind: "exited"; readonly status: number }
  | {
      readonly kind: "undefined-behavior" | "unsupported" | "out-of-fuel" | "trapped";
      readonly reason: string;
      readonly at: Instruction | null;
    };

/** A number is converted to the parameter's integer or floating-point type. */
export type ArgumentValue = Constant | bigint | number | boolean;

const DEFAULT_STEPS = 100_000_000;
const DEFAULT_MEMORY = 256 * 2 ** 20;
const MAX_MEMORY = 2 ** 30;
const FIRST_GLOBAL = 0x1_0000;

export function checkedCount(value: number, name: string, most = Number.POSITIVE_INFINITY): number {
  if (typeof value === "number" && value >= 1 && value <= most) return value;
  throw new IRError(`${name} must be a number from 1${Number.isFinite(most) ? ` to ${most}` : ""}, but is ${value}`);
}

export function definedFunction(fn: IRFunction, role: string): IRFunction {
  if (!(fn instanceof IRFunction)) throw new IRError(`${role} must be a function, but is ${fn}`);
  if (fn.parent === null || fn.isDeclaration) throw new IRError(`${role}, ${fn.ref}, has no body`);
  return fn;
}

function constantOf(value: ArgumentValue, type: Type, index: number): Constant {
  if (value instanceof Constant) {
    if (value.type !== type) throw new IRError(`argument ${index + 1} must have type ${type}, but is ${value}`);
    return value;
  }
  if (type.isFPOrFPVector) return ConstantFP.get(type, Number(value));
  if (type.isIntOrIntVector) return ConstantInt.get(type, value);
  throw new IRError(`argument ${index + 1} must be a constant of type ${type}, but is ${value}`);
}

const bytesOf = (text: string): Uint8Array => Uint8Array.from(text, (char) => char.charCodeAt(0));

const textOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

function scannerOf(input: NonNullable<RunOptions["input"]>): Scanner {
  return typeof input === "string"
    ? new Scanner(textOf(new TextEncoder().encode(input)))
    : new Scanner("", () => textOf(input()));
}

/** Passes on what the program prints to one stream, or keeps it. */
class Sink {
  private kept = "";

  constructor(private readonly onBytes?: (bytes: Uint8Array) => void) {}

  readonly write: World["write"] = (bytes, { memory }) => {
    if (this.onBytes !== undefined) return this.onBytes(bytesOf(bytes));
    memory.charge(bytes.length);
    this.kept += bytes;
  };

  get text(): string {
    return new TextDecoder().decode(bytesOf(this.kept));
  }
}

function externalContents({ name, ref, size }: GlobalSymbol, { memory }: Machine): Contents {
  const contents = new Contents(memory.littleEndian);
  contents.writeLane(0, size, STREAM_VARIABLES.get(name) ?? unsupported(`${ref}, which has no definition`));
  return contents;
}

function plainWorld(write: World["write"], streams: Streams): World {
  let top = FIRST_GLOBAL;
  return {
    isTest: false,
    enters: () => true,
    place(symbol, machine) {
      const base = alignUp(top, Math.max(symbol.alignment, 16));
      top = base + symbol.size + 1;
      const contents = (): Contents =>
        symbol.initializer?.contents(machine, symbol.isConstant) ?? externalContents(symbol, machine);
      const object = new MemoryObject("global", symbol.ref, BigInt(base), symbol.size, contents);
      object.symbol = symbol;
      object.writable = !symbol.isConstant;
      return object;
    },
    call: ({ ref }) => unsupported(`a call of ${ref}`),
    write,
    lacks: () => false,
    observe: () => null,
    streams,
  };
}

/** One run of a function, which can be taken step by step. The IR must be valid, and not be edited meanwhile. */
export class Interpreter {
  private readonly machine: Machine;
  private readonly fn: IRFunction;
  private readonly stdout: Sink;
  private readonly stderr: Sink;

  constructor(fn: IRFunction, args: readonly ArgumentValue[] = [], options: RunOptions = {}) {
    const { maxSteps = DEFAULT_STEPS, maxMemory = DEFAULT_MEMORY, input = "" } = options;
    const module = definedFunction(fn, "the function to run").parent as NonNullable<IRFunction["parent"]>;
    const { params } = fn.functionType;
    const isMain = args.length === 0 && takesCommandLine(fn);
    if (!isMain && args.length !== params.length)
      throw new IRError(`${fn.ref} takes ${params.length} argument(s), but was given ${args.length}`);
    const constants = args.map((arg, i) => constantOf(arg, params[i], i));
    const program = new Program(module);
    this.stdout = new Sink(options.onOutput);
    this.stderr = new Sink(options.onErrorOutput);
    const world = plainWorld(this.stdout.write, { input: scannerOf(input), writeError: this.stderr.write });
    const limits = [checkedCount(maxSteps, "maxSteps"), checkedCount(maxMemory, "maxMemory", MAX_MEMORY)] as const;
    const machine = new Machine(program, world, new Doubts(), ...limits);
    machine.attempt(() => {
      const scope = { shapes: program.shapes, references: new Set<never>() };
      const values = isMain
        ? commandLine(machine, options.argv ?? [module.name], params[1])
        : constants.map((constant) => compileConstant(constant, scope)(machine));
      machine.enter(program.code(fn), values, null);
      if (fn.name === "main") enterConstructors(machine);
    });
    this.machine = machine;
    this.fn = fn;
  }

  /** Null until the run has ended. */
  get outcome(): Outcome | null {
    const { stop, stoppedAt, result, isDone, program } = this.machine;
    if (!isDone) return null;
    if (stop === null)
      return { kind: "returned", value: result, text: valueText(program.shapes.of(this.fn.returnType), result) };
    return stop.kind === "exited"
      ? { kind: "exited", status: stop.status }
      : { kind: stop.kind, reason: stop.reason, at: stoppedAt };
  }

  /** The instruction that the next step executes. Phis take their values as their block is entered. */
  get next(): Instruction | null {
    const { frame, isDone } = this.machine;
    return isDone || frame === null ? null : frame.code.instructions[frame.pc];
  }

  /** The calls that are under way, innermost first. */
  get callers(): Instruction[] {
    const calls: Instruction[] = [];
    for (let frame = this.machine.frame?.caller; frame; frame = frame.caller)
      if (frame.pc > 0) calls.push(frame.code.instructions[frame.pc - 1]);
    return calls;
  }

  get steps(): number {
    return this.machine.steps;
  }

  /** What the program has printed, read as UTF-8. */
  get output(): string {
    return this.stdout.text;
  }

  /** The same for standard error. */
  get errorOutput(): string {
    return this.stderr.text;
  }

  /** The latest value of an argument or instruction in the innermost call, or null if it has none yet. */
  read(value: Value): { readonly value: RuntimeValue; readonly text: string } | null {
    const { frame, program } = this.machine;
    const held = frame?.registers[frame.code.slots.get(value) ?? -1] ?? NOTHING;
    return held === NOTHING ? null : { value: held, text: valueText(program.shapes.of(value.type), held) };
  }

  /** Executes at most `count` instructions. Returns the outcome if the run has ended. */
  step(count = 1): Outcome | null {
    this.machine.run(checkedCount(count, "the number of steps"));
    return this.outcome;
  }

  run(): Outcome {
    this.machine.run();
    return this.outcome as Outcome;
  }
}

/** Runs a function to its end. */
export function interpret(
  fn: IRFunction,
  args: readonly ArgumentValue[] = [],
  options: RunOptions = {},
): Outcome & { readonly output: string; readonly errorOutput: string; readonly steps: number } {
  const interpreter = new Interpreter(fn, args, options);
  const outcome = interpreter.run();
  const { output, errorOutput, steps } = interpreter;
  return { ...outcome, output, errorOutput, steps };
}
