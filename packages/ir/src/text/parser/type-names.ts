import { MAX_NESTING } from "../../limits.js";
import type { StructType } from "../../types/struct-type.js";
import type { Type } from "../../types/type.js";
import { STRUCT_BODY } from "../../types/type-table.js";
import { nameText } from "../escape.js";
import type { Parser } from "./parser.js";
import type { Word } from "./words.js";

/** A name, or a number. */
export type Key = Word | number;

export function keyText(key: Key): string {
  return typeof key === "number" ? `${key}` : nameText(key.text);
}

const IN_PROGRESS = -1;
const MAX_ALIAS_PARTS = 10_000;

/** What `%name` and `%0` stand for as types. */
export class TypeNames {
  private readonly types = new Map<Key, Type>();
  /** Where each type that is not yet defined was first used. */
  private readonly awaited = new Map<Type, [Key, number]>();
  /** The structs that were defined since the last `checkNesting`, with their places. */
  private unchecked: [StructType, number][] = [];
  private readonly depths = new Map<Type, number>();
  private readonly partCounts = new Map<Type, number>();
  private readonly structs: StructType[] = [];

  constructor(private readonly p: Parser) {}

  use(key: Key, at: number): Type {
    if (this.p.isFragment) {
      const known = typeof key === "number" ? undefined : this.p.graph.types.named.get(key.text);
      return known ?? this.p.fail(`there is no type %${keyText(key)}`, at);
    }
    let type = this.types.get(key);
    if (type === undefined) {
      type = this.newStruct(key);
      this.awaited.set(type, [key, at]);
    }
    return type;
  }

  /** Null leaves the struct opaque. */
  defineStruct(key: Key, at: number, body: { elements: Type[]; packed: boolean } | null): void {
    const known = this.types.get(key);
    if (known !== undefined && !this.awaited.delete(known))
      this.p.fail(`the type %${keyText(key)} is defined twice`, at);
    const struct = (known as StructType | undefined) ?? this.newStruct(key);
    if (body === null) return;
    STRUCT_BODY.swap(struct, this.p.graph.types.structBody(body.elements, body.packed));
    this.unchecked.push([struct, at]);
  }

  /** Old text may name any type. */
  defineAlias(key: Key, at: number, type: Type): void {
    const known = this.types.get(key);
    if (known !== undefined) {
      const problem = this.awaited.has(known)
        ? "is used before this definition, which only a struct may be"
        : "is defined twice";
      this.p.fail(`the type %${keyText(key)} ${problem}`, at);
    }
    // Each use prints in full, so aliases of aliases could make a short text print without end.
    if (this.partCount(type) > MAX_ALIAS_PARTS)
      this.p.fail(`spelled out, this type has more than ${MAX_ALIAS_PARTS} parts, which is the limit`, at);
    this.types.set(key, type);
  }

  private partCount(type: Type): number {
    if (type.kind === "struct" && !(type as StructType).isLiteral) return 1;
    const count = this.partCounts.get(type) ?? type.parts.reduce((sum, part) => sum + this.partCount(part), 1);
    this.partCounts.set(type, count);
    return count;
  }

  /** Refuses structs that contain themselves or nest too deep. It must run before anything asks for a size. */
  checkNesting(): void {
    if (this.unchecked.length === 0) return;
    for (const [struct, at] of this.unchecked) this.depthOf(struct, 0, at);
    this.unchecked = [];
    // A struct that is still to be defined will make those around it deeper.
    if (this.awaited.size > 0) this.depths.clear();
  }

  finish(): void {
    for (const [key, at] of this.awaited.values()) this.p.fail(`the type %${keyText(key)} is never defined`, at);
    this.unchecked = this.structs.map((struct) => [struct, 0]);
    this.checkNesting();
  }

  /** Gives the names back after a failed parse. */
  abandon(): void {
    for (const struct of this.structs) this.p.graph.types.named.delete(struct.name);
  }

  private newStruct(key: Key): StructType {
    const { types } = this.p.graph;
    const struct = types.identifiedStruct();
    if (typeof key !== "number") types.nameParsedStruct(struct, key.text);
    this.types.set(key, struct);
    this.structs.push(struct);
    return struct;
  }

  private depthOf(type: Type, above: number, at: number): number {
    let depth = type.text === null ? this.depths.get(type) : type.depth;
    if (depth === IN_PROGRESS) this.p.fail(`the type ${type} contains itself`, at);
    if (above + (depth ?? 0) > MAX_NESTING)
      this.p.fail(`this type nests more than ${MAX_NESTING} deep, which is the limit`, at);
    if (depth === undefined) {
      this.depths.set(type, IN_PROGRESS);
      depth = type.parts.reduce((deepest, part) => Math.max(deepest, 1 + this.depthOf(part, above + 1, at)), 0);
      this.depths.set(type, depth);
    }
    return depth;
  }
}
