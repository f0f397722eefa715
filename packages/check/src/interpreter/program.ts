// A module as the interpreter sees it. Compiled code does not refer to the live IR, so after `capture`
// a function can still be run as it was, whatever is edited later.

import {
  type AttributeList,
  CallBase,
  ConstantExpr,
  type FunctionType,
  GlobalAlias,
  type GlobalValue,
  GlobalVariable,
  Instruction,
  IRFunction,
  type LLVMVersion,
  MemoryAccessInst,
  type Module,
  type Value,
} from "sandbox-ir";
import type { Code } from "./code.js";
import { compileFunction } from "./compile.js";
import { compileConstant, compileInitializer, type Initializer, type Thunk } from "./constants.js";
import { functionMarkers, type Marker } from "./markers.js";
import { Shapes } from "./shape.js";
import { Stop } from "./values.js";

export interface GlobalSymbol {
  readonly global: GlobalValue;
  /** The same for the globals of a source and a target that stand for each other. */
  readonly key: string;
  readonly name: string;
  readonly ref: string;
  readonly size: number;
  readonly alignment: number;
  readonly isConstant: boolean;
  readonly isPrivate: boolean;
  /** It is a private variable whose address is never handed out, so only code that names it can reach it. */
  readonly isUnexposed: boolean;
  /** Its definition is elsewhere, the linker may replace it, or it is `noipa`. A variable may then be larger than its type. */
  readonly isOpenEnded: boolean;
  readonly mayBeMissing: boolean;
  readonly initializer: Initializer | null;
  readonly aliasee: Thunk | null;
  readonly callee: Callee | null;
  /** Why it cannot be used. */
  readonly problem: Stop | null;
  readonly references: ReadonlySet<GlobalValue>;
}

export interface Callee {
  readonly type: FunctionType;
  readonly attributes: AttributeList;
  readonly isDefined: boolean;
  readonly markers: readonly Marker[];
}

/** What is worth keeping while nothing outside function bodies changes. */
interface Cache {
  readonly stamp: number;
  readonly shapes: Shapes;
  readonly codes: Map<IRFunction, { stamp: number; code: Code }>;
  readonly initializers: Map<GlobalVariable, Initializer>;
}

const caches = new WeakMap<Module, Cache>();

function cacheOf(module: Module): Cache {
  let cache = caches.get(module);
  if (cache?.stamp !== module.stamp) {
    cache = { stamp: module.stamp, shapes: new Shapes(module.dataLayout), codes: new Map(), initializers: new Map() };
    caches.set(module, cache);
  }
  return cache;
}

function isOnlyAccessed(variable: GlobalVariable): boolean {
  const derived = new Set<Value>([variable]);
  for (const pointer of derived) {
    for (const { user, operandNo } of pointer.uses) {
      if (!(user instanceof Instruction || user instanceof ConstantExpr)) return false;
      const { opcode } = user;
      const isAddress = user instanceof MemoryAccessInst && operandNo === (opcode === "store" ? 1 : 0);
      const isCopied = user instanceof CallBase && /^llvm\.mem(cpy|move|set)/.test(user.facts.name);
      if (opcode === "getelementptr" || opcode === "phi" || opcode === "select") derived.add(user);
      else if (!isAddress && !isCopied && opcode !== "icmp") return false;
    }
  }
  return true;
}

export class Program {
  readonly shapes: Shapes;
  private readonly cache: Cache;
  private readonly symbols = new Map<GlobalValue, GlobalSymbol>();
  private readonly codes = new Map<GlobalValue, Code>();

  /** Within one module globals match by identity, which survives renaming; between two, by name. */
  constructor(
    readonly module: Module,
    readonly matchBy: "identity" | "name" = "name",
    /** Whose meaning the attributes have. */
    readonly llvmVersion: LLVMVersion = module.llvmVersion,
  ) {
    this.cache = cacheOf(module);
    this.shapes = this.cache.shapes;
  }

  symbol(global: GlobalValue): GlobalSymbol {
    let symbol = this.symbols.get(global);
    if (symbol === undefined) {
      symbol = this.describe(global);
      this.symbols.set(global, symbol);
    }
    return symbol;
  }

  code(global: GlobalValue): Code {
    const known = this.codes.get(global);
    if (known !== undefined) return known;
    const fn = global as IRFunction;
    let cached = this.cache.codes.get(fn);
    if (cached?.stamp !== fn.bodyStamp) {
      cached = { stamp: fn.bodyStamp, code: compileFunction(fn, this.shapes) };
      this.cache.codes.set(fn, cached);
    }
    this.codes.set(fn, cached.code);
    return cached.code;
  }

  /** The same program with other code for some functions, such as code that records its coverage. */
  withCodes(codes: ReadonlyMap<GlobalValue, Code>): Program {
    const program: Program = Object.create(this);
    program.code = (global) => codes.get(global) ?? this.code(global);
    return program;
  }

  /** Reads and returns everything that runs of some functions can reach, starting with those. */
  capture(functions: readonly IRFunction[]): GlobalSymbol[] {
    const reached = new Set<GlobalValue>(functions);
    for (const global of reached) {
      const symbol = this.symbol(global);
      for (const other of symbol.callee?.isDefined ? this.code(global).references : symbol.references)
        reached.add(other);
    }
    return [...reached].map((global) => this.symbol(global));
  }

  private describe(global: GlobalValue): GlobalSymbol {
    const { ref, name, valueType } = global;
    const references = new Set<GlobalValue>();
    const symbol: GlobalSymbol = {
      global,
      key: this.matchBy === "name" ? ref : `@${global.id}`,
      name,
      ref,
      size: 0,
      alignment: 1,
      isConstant: true,
      isPrivate: global.hasLocalLinkage,
      isUnexposed: false,
      isOpenEnded: global.isDeclaration || global.isInterposable,
      mayBeMissing: global.linkage === "extern_weak",
      initializer: null,
      aliasee: null,
      callee: null,
      problem: null,
      references,
    };
    const { shapes } = this;
    try {
      if (global instanceof IRFunction) {
        const { functionType: type, attributes, isDeclaration } = global;
        const callee = { type, attributes, isDefined: !isDeclaration, markers: functionMarkers(global) };
        const isOpenEnded = symbol.isOpenEnded || attributes.fn.has("noipa");
        return { ...symbol, alignment: global.alignment ?? 1, callee, isOpenEnded };
      }
      if (global instanceof GlobalAlias)
        return { ...symbol, aliasee: compileConstant(global.aliasee, { shapes, references }) };
      if (!(global instanceof GlobalVariable)) throw new Stop("unsupported", `the ifunc ${ref}`);
      const initializer = this.initializerOf(global);
      return {
        ...symbol,
        size: valueType.isSized ? shapes.layout.getTypeAllocSize(valueType) : 0,
        alignment: global.alignment ?? (valueType.isSized ? shapes.layout.getPrefTypeAlign(valueType) : 1),
        isConstant: global.isConstant,
        isUnexposed: global.hasLocalLinkage && !global.isConstant && isOnlyAccessed(global),
        initializer,
        references: initializer?.references ?? references,
      };
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      return { ...symbol, problem: error };
    }
  }

  private initializerOf(variable: GlobalVariable): Initializer | null {
    if (variable.initializer === null) return null;
    const { initializers } = this.cache;
    const initializer = initializers.get(variable) ?? compileInitializer(variable.initializer, this.shapes);
    initializers.set(variable, initializer);
    return initializer;
  }
}
