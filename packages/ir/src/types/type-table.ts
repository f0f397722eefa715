import type { ChangeKind } from "sandbox-ir/tracker";
import type { Context } from "../context.js";
import { fieldChange } from "../core/changes.js";
import { IRError } from "../errors.js";
import { MAX_ADDRESS_SPACE, MAX_ARRAY_LENGTH, MAX_INT_BITS, MAX_NESTING, MAX_VECTOR_LENGTH } from "../limits.js";
import { Trie } from "../trie.js";
import {
  ArrayType,
  ByteType,
  FixedVectorType,
  FunctionType,
  IntegerType,
  PointerType,
  ScalableVectorType,
  VectorType,
} from "./derived-types.js";
import { type StructBody, StructType } from "./struct-type.js";
import { TargetExtType } from "./target-type.js";
import { type PrimitiveKind, Type } from "./type.js";
import { spellType, typeText } from "./type-text.js";

export const STRUCT_NAME: ChangeKind<StructType, string> = {
  swap(struct, name) {
    const previous = struct.label;
    const { named, released } = struct.context.graph.types;
    if (named.delete(previous)) released.add(previous);
    if (name !== "") named.set(name, struct);
    struct.label = name;
    return previous;
  },
};

export const STRUCT_BODY: ChangeKind<StructType, StructBody | null> = {
  swap(struct, body) {
    const previous = struct.body;
    struct.body = body;
    struct.parts = body?.elements ?? [];
    struct.frozenParts = null;
    struct.context.graph.types.bodyVersion++;
    return previous;
  },
};

const NEXT_SUFFIX = fieldChange<TypeTable, "nextSuffix">("nextSuffix");

/** How many type and integer parameters some target types must have. */
const TARGET_ARITY = new Map([
  ["aarch64.svcount", [0, 0]],
  ["riscv.vector.tuple", [1, 1]],
  ["amdgcn.named.barrier", [0, 1]],
]);

/** Past this length a type's text is not kept, since shared parts can make it grow exponentially. */
const MAX_CACHED_TEXT = 4096;

/** Makes, checks and uniques the types of one context. */
export class TypeTable {
  readonly named = new Map<string, StructType>();
  /** Names that were given up, and that a revert or a redo may give back. */
  readonly released = new Set<string>();
  /** Grows whenever a struct's body changes, which outdates cached sizes. */
  bodyVersion = 0;
  nextSuffix = 0;
  /** Whether a type that LLVM 23 added was ever made. Until then, no module needs to be searched for one. */
  hasNewKinds = false;
  private readonly uniqued = new Map<string, Type>();
  private readonly ints = new Map<number, IntegerType>();
  private readonly pointers = new Map<number, PointerType>();
  /** Without and with `...`. */
  private readonly signatures = [new Trie<Type, FunctionType>(), new Trie<Type, FunctionType>()];
  private count = 0;

  constructor(private readonly context: Context) {}

  primitive(kind: PrimitiveKind): Type {
    return this.unique(kind, (id) => new Type(this.context, id, kind));
  }

  int(bits: number): IntegerType {
    let type = this.ints.get(bits);
    if (type === undefined) {
      checkCount(bits, 1, MAX_INT_BITS, "an integer type's width");
      type = this.finish(new IntegerType(this.context, this.count++, bits));
      this.ints.set(bits, type);
    }
    return type;
  }

  byte(bits: number): ByteType {
    return this.unique(`b${bits}`, (id) => {
      checkCount(bits, 1, MAX_INT_BITS, "a byte type's width");
      this.hasNewKinds = true;
      return new ByteType(this.context, id, bits);
    });
  }

  pointer(addressSpace: number): PointerType {
    let type = this.pointers.get(addressSpace);
    if (type === undefined) {
      checkCount(addressSpace, 0, MAX_ADDRESS_SPACE, "an address space");
      type = this.finish(new PointerType(this.context, this.count++, addressSpace));
      this.pointers.set(addressSpace, type);
    }
    return type;
  }

  function(returnType: Type, params: readonly Type[], isVarArg: boolean): FunctionType {
    const signature = this.signatures[isVarArg ? 1 : 0].at(returnType, params);
    signature.value ??= this.newFunction(returnType, params, isVarArg);
    return signature.value;
  }

  private newFunction(returnType: Type, params: readonly Type[], isVarArg: boolean): FunctionType {
    for (const type of params) this.checkOwn(type);
    checkParts([returnType], FunctionType.isValidReturnType, "a function's return type");
    checkParts(
      params,
      (type) => type.kind === "struct" || FunctionType.isValidArgumentType(type),
      "a parameter's type",
    );
    return this.finish(new FunctionType(this.count++, returnType, params, isVarArg));
  }

  array(element: Type, length: number | bigint): ArrayType {
    return this.unique(`a${element.id},${length}`, (id) => {
      checkCount(length, 0, MAX_ARRAY_LENGTH, "an array's length");
      checkParts([element], ArrayType.isValidElementType, "an array's element type");
      return new ArrayType(id, element, BigInt(length));
    });
  }

  vector(element: Type, length: number, scalable: boolean): VectorType {
    return this.unique(`${scalable ? "V" : "v"}${element.id},${length}`, (id) => {
      checkCount(length, 1, MAX_VECTOR_LENGTH, "a vector's length");
      checkParts([element], VectorType.isValidElementType, "a vector's element type");
      return scalable ? new ScalableVectorType(id, element, length) : new FixedVectorType(id, element, length);
    });
  }

  struct(elements: readonly Type[], packed: boolean): StructType {
    return this.unique(`${packed ? "S" : "s"}${this.key(elements)}`, (id) => {
      return new StructType(this.context, id, this.structBody(elements, packed));
    });
  }

  target(name: string, types: readonly Type[], ints: readonly number[]): TargetExtType {
    return this.unique(`T${this.key(types)};${ints};${name}`, (id) => {
      for (const value of ints) checkCount(value, 0, 2 ** 32 - 1, "a target type's parameter");
      const arity = TARGET_ARITY.get(name);
      if (arity !== undefined && (types.length !== arity[0] || ints.length !== arity[1])) {
        throw new IRError(`the target type ${name} takes ${arity[0]} type and ${arity[1]} integer parameters`);
      }
      this.hasNewKinds ||= name.startsWith("wasm.");
      return new TargetExtType(this.context, id, name, types, ints);
    });
  }

  identifiedStruct(): StructType {
    return new StructType(this.context, this.count++, null);
  }

  structBody(elements: readonly Type[], packed: boolean): StructBody {
    for (const type of elements) this.checkOwn(type);
    checkParts(elements, StructType.isValidElementType, "a struct's element type");
    return { elements: [...elements], packed };
  }

  renameStruct(struct: StructType, name: string): void {
    if (struct.isLiteral) throw new IRError(`cannot name the literal struct ${struct}; use StructType.create`);
    if (typeof name !== "string" || name.includes("\0"))
      throw new IRError("a name must be a string without null bytes");
    if (name === struct.label) return;
    const { graph } = this.context;
    graph.tracker.hold();
    let unique = name;
    while (this.named.has(unique)) {
      unique = `${name}.${this.nextSuffix}`;
      graph.tracker.perform(NEXT_SUFFIX, this, this.nextSuffix + 1);
    }
    graph.editOutside(STRUCT_NAME, struct, unique);
    // Nothing leads back past an edit that was not recorded.
    if (!graph.tracker.isTracking) this.released.clear();
    graph.tracker.release();
  }

  /** Names a new struct for good. Parsing is not logged, so it must avoid every name that the log can give back. */
  nameParsedStruct(struct: StructType, name: string): void {
    let unique = name;
    while (this.named.has(unique) || this.released.has(unique)) unique = `${name}.${this.nextSuffix++}`;
    STRUCT_NAME.swap(struct, unique);
  }

  defineStruct(struct: StructType, elements: readonly Type[], packed: boolean): void {
    if (!struct.isOpaque) throw new IRError(`cannot set the body of ${struct}: it already has one`);
    const body = this.structBody(elements, packed);
    const reached = new Set(elements);
    for (const type of reached) for (const part of type.parts) reached.add(part);
    if (reached.has(struct)) throw new IRError(`cannot set the body of ${struct}: it would contain itself`);
    this.context.graph.editOutside(STRUCT_BODY, struct, body);
  }

  private checkOwn(type: Type): void {
    if (type?.context !== this.context) throw new IRError(`expected a type of this context, but got ${type}`);
  }

  private key(types: readonly Type[]): string {
    for (const type of types) this.checkOwn(type);
    return types.map(({ id }) => id).join();
  }

  private unique<T extends Type>(key: string, make: (id: number) => T): T {
    let type = this.uniqued.get(key) as T | undefined;
    if (type === undefined) {
      type = this.finish(make(this.count++));
      this.uniqued.set(key, type);
    }
    return type;
  }

  private finish<T extends Type>(type: T): T {
    if (type.depth > MAX_NESTING) throw new IRError(`types may nest at most ${MAX_NESTING} deep`);
    if (type.parts.every((part) => part.text !== null)) {
      const text = spellType(type, typeText);
      if (text.length <= MAX_CACHED_TEXT) type.text = text;
    }
    return type;
  }
}

function checkCount(value: number | bigint, min: number, max: number | bigint, what: string): void {
  if ((typeof value === "bigint" || Number.isInteger(value)) && value >= min && value <= max) return;
  throw new IRError(`${what} must be a whole number from ${min} to ${max}, but is ${value}`);
}

function checkParts(parts: readonly Type[], isValid: (type: Type) => boolean, what: string): void {
  for (const part of parts) if (!isValid(part)) throw new IRError(`${part} cannot be ${what}`);
}
