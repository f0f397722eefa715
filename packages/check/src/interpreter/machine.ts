// The state of one run. Calls push frames on a list of their own, never on the host's stack.

import type { AtomicOrdering, GlobalValue, Instruction } from "sandbox-ir";
import type { CallSite, Code, Frame } from "./code.js";
import type { Doubts } from "./doubts.js";
import type { Rounding } from "./fast-math.js";
import type { Streams } from "./libc/streams.js";
import type { MarkedSteps } from "./marked-steps.js";
import { Memory } from "./memory.js";
import type { MemoryObject } from "./memory-object.js";
import type { GlobalSymbol, Program } from "./program.js";
import type { Shape } from "./shape.js";
import { type Lane, NOTHING, NULL, Pointer, type RuntimeValue, Stop, unsupported } from "./values.js";

/** What is called, when it is not interpreted. */
export interface Foreign {
  readonly key: string;
  readonly ref: string;
  readonly symbol: GlobalSymbol | null;
}

/** What the outside can see, other than a call. */
export interface Observation {
  readonly kind: "volatile access" | "atomic operation" | "error";
  /** Such as `makes a volatile load of i32`. */
  readonly text: string;
  readonly shapes: readonly Shape[];
  readonly args: readonly RuntimeValue[];
  readonly ordering?: AtomicOrdering;
  /** It may end the program, as a volatile store may. */
  readonly mayTrap?: boolean;
  /** The shape of what it reads, which a device or another thread may have written. */
  readonly reads?: Shape;
}

/** Everything outside the code: a plain program's surroundings, or one test input. */
export interface World {
  /** Whether what could hide undefined behaviour, such as alias metadata, is to be noted. */
  readonly isTest: boolean;
  /** Whether a call to a function with a body enters it. */
  enters(callee: GlobalSymbol): boolean;
  place(symbol: GlobalSymbol, machine: Machine): MemoryObject;
  /** Whether an `extern_weak` symbol has no definition. */
  lacks(symbol: GlobalSymbol): boolean;
  /** Returns null if the callee unwinds. */
  call(callee: Foreign, site: CallSite, args: readonly RuntimeValue[], machine: Machine): RuntimeValue | null;
  /** Takes what the program prints, one character per byte. */
  write(bytes: string, machine: Machine): void;
  /** Returns what is read, or null if that is what memory holds. */
  observe(observation: Observation, machine: Machine): RuntimeValue | null;
  /** Null in a test. */
  readonly streams: Streams | null;
}

export class Machine {
  readonly memory: Memory;
  frame: Frame | null = null;
  steps = 0;
  result: RuntimeValue = NOTHING;
  /** Set if the run ended in any way but by returning. */
  stop: Stop | null = null;
  /** The instruction that ended it. */
  stoppedAt: Instruction | null = null;
  /** The pointer and selector that the next `landingpad` gives. */
  exception: readonly Lane[] = NOTHING;
  /** Set if an exception left the outermost function. */
  hasUnwound = false;
  /** Kept only in tests of relaxed float arithmetic. */
  rounding: Rounding | null = null;
  /** Kept only in tests. */
  readonly marked: MarkedSteps = new Map();
  private readonly addresses = new Map<GlobalValue, Lane>();
  private readonly templates = new Map<Code, RuntimeValue[]>();

  constructor(
    readonly program: Program,
    readonly world: World,
    readonly doubts: Doubts,
    private readonly maxSteps: number,
    maxMemory: number,
  ) {
    const { layout } = program.shapes;
    this.memory = new Memory(!layout.isBigEndian, layout.getPointerSizeInBits(), maxMemory, doubts, this);
  }

  addressOf(global: GlobalValue): Lane {
    let address = this.addresses.get(global);
    if (address === undefined) {
      const symbol = this.program.symbol(global);
      if (symbol.problem !== null) throw symbol.problem;
      if (symbol.aliasee !== null && symbol.isOpenEnded && this.world.isTest)
        unsupported(`the alias ${symbol.ref}, which the linker may replace`);
      if (symbol.aliasee !== null) address = symbol.aliasee(this) as Lane;
      else if (symbol.mayBeMissing && this.world.lacks(symbol)) address = NULL;
      else {
        const object = this.world.place(symbol, this);
        address = new Pointer(object, object.origin);
      }
      this.addresses.set(global, address);
    }
    return address;
  }

  /** Charges for work that one instruction does over many bytes. */
  spend(bytes: number): void {
    this.steps += bytes >>> 6;
  }

  enter(code: Code, args: readonly RuntimeValue[], site: CallSite | null): void {
    if (code.problem !== null) throw code.problem;
    const { memory } = this;
    memory.charge(code.frameBytes);
    const registers = this.template(code).slice();
    const { parameters } = code;
    const varargs = args.length > parameters.length ? args.slice(parameters.length) : NOTHING;
    const { stackTop } = memory;
    const frame: Frame = { code, registers, caller: this.frame, site, varargs, stackTop, allocas: [], pc: 0 };
    for (let i = 0; i < parameters.length; i++) {
      const { check, copy, ref } = parameters[i];
      registers[i] = check === null ? args[i] : check(this, args[i]);
      if (copy === null) continue;
      const pointer = memory.allocate("stack", ref, copy.size, copy.alignment);
      memory.copy(pointer, registers[i] as Lane, copy.size);
      frame.allocas.push(pointer.object as MemoryObject);
      registers[i] = pointer;
    }
    this.frame = frame;
  }

  pop(frame: Frame): void {
    const { memory } = this;
    for (const object of frame.allocas) memory.release(object);
    memory.stackTop = frame.stackTop;
    memory.refund(frame.code.frameBytes);
    this.frame = frame.caller;
  }

  leave(frame: Frame, result: RuntimeValue): void {
    const { caller, site } = frame;
    this.pop(frame);
    if (caller === null || site === null) this.result = result;
    else site.finish(this, caller, result);
  }

  /** Runs `action`, and turns whatever ends the run into `stop`. */
  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      this.stop = error;
      this.stoppedAt = this.frame?.code.instructions[this.frame.pc - 1] ?? null;
    }
  }

  get isDone(): boolean {
    return this.stop !== null || this.frame === null;
  }

  /** Runs until the end, or for at most `count` steps. */
  run(count = Number.POSITIVE_INFINITY): void {
    if (this.isDone) return;
    const until = this.steps + count;
    this.attempt(() => {
      for (let frame = this.frame; frame !== null && this.steps < until; frame = this.frame) {
        const op = frame.code.ops[frame.pc++];
        if (this.steps >= this.maxSteps) throw new Stop("out-of-fuel", `the limit of ${this.maxSteps} steps`);
        this.steps++;
        op(this, frame.registers, frame);
      }
    });
  }

  /** The registers at a function's entry, with the constants that depend on this run's addresses. */
  private template(code: Code): RuntimeValue[] {
    let registers = this.templates.get(code);
    if (registers === undefined) {
      registers = code.registers.slice();
      for (const [slot, thunk] of code.constants) registers[slot] = thunk(this);
      this.templates.set(code, registers);
    }
    return registers;
  }
}
