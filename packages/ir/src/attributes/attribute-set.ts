import { IRError } from "../errors.js";
import { typeText } from "../types/type-text.js";
import {
  ATTRIBUTE_KINDS,
  type Attribute,
  type AttributeKind,
  type AttributeLike,
  type AttributeOf,
} from "./attribute.js";
import { attributesText } from "./attribute-text.js";

function byCodeUnits(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** The attributes of one place: a function, a parameter or a return value. Immutable. */
export class AttributeSet implements Iterable<Attribute> {
  static readonly EMPTY = new AttributeSet(new Map());

  readonly size: number;

  /** In printing order. A string attribute's key starts with a quote, so it cannot be taken for a kind. */
  private constructor(private readonly byKey: ReadonlyMap<string, Attribute>) {
    this.size = byKey.size;
  }

  /** Of two attributes of one kind, the later wins. */
  static of(attributes: Iterable<AttributeLike>): AttributeSet {
    const entries = Array.from(attributes, toAttribute).map((attribute) => [keyOf(attribute), attribute] as const);
    if (entries.length === 0) return AttributeSet.EMPTY;
    return new AttributeSet(new Map(entries.sort(([a], [b]) => rankOf(a) - rankOf(b) || byCodeUnits(a, b))));
  }

  has(kind: AttributeKind): boolean {
    return this.byKey.has(kind);
  }

  get<Kind extends AttributeKind>(kind: Kind): AttributeOf<Kind> | null {
    return (this.byKey.get(kind) as AttributeOf<Kind> | undefined) ?? null;
  }

  /** The value of a string attribute such as `"target-cpu"`. */
  getString(key: string): string | null {
    return (this.byKey.get(`"${key}`) as AttributeOf<"string"> | undefined)?.value ?? null;
  }

  with(...attributes: AttributeLike[]): AttributeSet {
    return AttributeSet.of([...this, ...attributes]);
  }

  without(...kinds: AttributeKind[]): AttributeSet {
    return this.filter(({ kind }) => !kinds.includes(kind as AttributeKind));
  }

  withoutString(key: string): AttributeSet {
    return this.filter((attribute) => attribute.kind !== "string" || attribute.key !== key);
  }

  filter(keep: (attribute: Attribute) => boolean): AttributeSet {
    const kept = [...this].filter(keep);
    return kept.length === this.size ? this : AttributeSet.of(kept);
  }

  equals(other: AttributeSet): boolean {
    return this === other || (this.size === other.size && `${this}` === `${other}`);
  }

  [Symbol.iterator](): Iterator<Attribute> {
    return this.byKey.values();
  }

  toString(): string {
    return attributesText(this, typeText);
  }
}

function keyOf(attribute: Attribute): string {
  return attribute.kind === "string" ? `"${attribute.key}` : attribute.kind;
}

function rankOf(key: string): number {
  return ATTRIBUTE_KINDS.get(key)?.rank ?? ATTRIBUTE_KINDS.size;
}

function toAttribute(given: AttributeLike): Attribute {
  const attribute = typeof given === "string" ? { kind: given } : given;
  const info = ATTRIBUTE_KINDS.get(attribute?.kind);
  if (info === undefined && attribute?.kind !== "string") {
    throw new IRError(
      `there is no attribute named ${attribute?.kind}; a free-form one is { kind: "string", key, value }`,
    );
  }
  if (info?.shape !== "flag" && Object.keys(attribute).length === 1) {
    throw new IRError(`the attribute ${attribute.kind} needs arguments`);
  }
  return Object.isFrozen(attribute) ? attribute : Object.freeze({ ...attribute });
}
