import type { Context } from "../context.js";
import { Type } from "./type.js";

/** What `setBody` gives a struct. */
export interface StructBody {
  readonly elements: readonly Type[];
  readonly packed: boolean;
}

interface Facts {
  /** The table's `bodyVersion` when these were found. */
  readonly version: number;
  readonly sized: boolean;
  readonly scalable: boolean;
  readonly empty: boolean;
}

/** A literal struct is uniqued by its elements. An identified one is a type of its own, and may have a name. */
export class StructType extends Type {
  declare readonly kind: "struct";
  readonly isLiteral: boolean;
  /** @internal */
  label = "";
  /** @internal Null while opaque. */
  body: StructBody | null;
  private cachedFacts: Facts | null = null;

  /** @internal */
  constructor(context: Context, id: number, literal: StructBody | null) {
    super(context, id, "struct", literal?.elements);
    this.isLiteral = literal !== null;
    this.body = literal;
  }

  static get(context: Context, elements: readonly Type[], packed = false): StructType {
    return context.graph.types.struct(elements, packed);
  }

  /** Makes an identified struct, opaque unless it is given elements. A name that is taken gets a suffix. */
  static create(context: Context, name = "", elements?: readonly Type[], packed = false): StructType {
    return context.tracker.atomically(() => {
      const struct = context.graph.types.identifiedStruct();
      struct.setName(name);
      if (elements !== undefined) struct.setBody(elements, packed);
      return struct;
    });
  }

  static isValidElementType(type: Type): boolean {
    return !["void", "label", "metadata", "function", "token"].includes(type.kind);
  }

  get name(): string {
    return this.label;
  }

  get elements(): readonly Type[] {
    return this.subtypes;
  }

  get numElements(): number {
    return this.parts.length;
  }

  get isPacked(): boolean {
    return this.body?.packed ?? false;
  }

  get isOpaque(): boolean {
    return this.body === null;
  }

  override get isFirstClass(): boolean {
    return this.body !== null;
  }

  override get isSized(): boolean {
    return this.facts().sized;
  }

  override get isScalable(): boolean {
    return this.facts().scalable;
  }

  override get isEmpty(): boolean {
    return this.facts().empty;
  }

  setName(name: string): void {
    this.context.graph.types.renameStruct(this, name);
  }

  /** Gives an opaque struct its elements. */
  setBody(elements: readonly Type[], packed = false): void {
    this.context.graph.types.defineStruct(this, elements, packed);
  }

  // Cached, because structs share their parts and a plain walk would take exponential time.
  private facts(): Facts {
    const version = this.context.graph.types.bodyVersion;
    if (this.cachedFacts?.version === version) return this.cachedFacts;
    const { parts } = this;
    const scalable = parts.some((part) => part.isScalable);
    const uniform = !scalable || parts.every((part) => part === parts[0] && part.isVector);
    const sized = this.body !== null && uniform && parts.every((part) => part.isSized);
    this.cachedFacts = { version, sized, scalable, empty: parts.every((part) => part.isEmpty) };
    return this.cachedFacts;
  }
}
