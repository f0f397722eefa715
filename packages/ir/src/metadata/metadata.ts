import type { Context } from "../context.js";
import { fieldChange } from "../core/changes.js";
import { CONSTANT, handleOf, type Node } from "../core/node.js";
import { IRError } from "../errors.js";
import { metadataText } from "../text/print.js";
import { nodeOf } from "../values/checks.js";
import { stalePart } from "../values/stale.js";
import type { Value } from "../values/value.js";
import { DI_SCHEMAS, type DIField, type DIKind, type DISchema } from "./di-schema.js";
import { compactNumber, rangeProblem } from "./di-values.js";
import { DW_ATE, DW_OP, type Enumeration } from "./dwarf.js";
import type { Home } from "./uniquing.js";

export type MDNodeKind = "tuple" | "DIExpression" | DIKind;
export type Metadata = MDString | ValueAsMetadata | MDNode;

/** What a node stores: a tuple's operands, an expression's elements, or one value per field of its schema. */
export type Stored = Metadata | number | bigint | boolean | null;

/** A field as users see it. Enumerations are names such as `"DW_TAG_member"`, and flags are arrays of names. */
export type DIFieldValue = Stored | string | readonly (string | number)[];

export interface Attachment {
  readonly kind: string;
  readonly node: MDNode;
}

export class MDString {
  readonly kind = "string";

  /** @internal */
  constructor(
    readonly context: Context,
    /** @internal */ readonly id: number,
    readonly value: string,
  ) {}

  static get(context: Context, value: string): MDString {
    if (typeof value !== "string") throw new IRError(`expected a string, but got ${value}`);
    return context.graph.metadata.string(value);
  }

  toString(): string {
    return metadataText(this);
  }
}

/** A value as metadata. It follows `replaceAllUsesWith` and erasure, and is not among the value's users. */
export class ValueAsMetadata {
  readonly kind = "value";
  readonly context: Context;
  /** @internal */
  readonly id: number;
  /** @internal Whether it was made for an instruction, argument or block. */
  readonly isLocal: boolean;
  /** @internal */
  filed: Home["filed"] = null;

  /** @internal */
  constructor(/** @internal Its one operand is the value. */ readonly holder: Node) {
    this.context = holder.graph.context;
    this.id = holder.id;
    this.isLocal = (this.held.state & CONSTANT) === 0;
  }

  static get(value: Value): ValueAsMetadata {
    const node = nodeOf(value);
    if (node.kind === "metadata") throw new IRError(`expected a value, but got ${value}`);
    return node.graph.metadata.value(node);
  }

  /** Null while what it referred to is erased, or counts as erased after a revert. */
  get value(): Value | null {
    return this.target.kind === "placeholder" ? null : handleOf<Value>(this.target);
  }

  toString(): string {
    return metadataText(this);
  }

  /** @internal The value, or `graph.missing` while that is stale. */
  get target(): Node {
    const { held } = this;
    return stalePart(held) === null ? held : held.graph.missing;
  }

  /** @internal */
  get held(): Node {
    return this.holder.operands[0].value;
  }
}

export const MD_VALUES = fieldChange<MDNode, "values">("values");

/**
 * A tuple or a debug-info node. A uniqued node is immutable, and `===` to any other with the same
 * contents. A distinct node has an identity of its own and can be edited, which is how cycles are made.
 */
export class MDNode {
  readonly context: Context;
  /** Never reused within a context. */
  readonly id: number;
  /** @internal */
  form: MDNodeKind;
  /** @internal */
  schema: DISchema | null;
  /** @internal */
  distinct: boolean;
  /** @internal */
  values: readonly Stored[];
  /** @internal */
  filed: Home["filed"] = null;
  /** @internal The next uniqued node in its chain. */
  collision: MDNode | null = null;
  /** @internal The byte offset that it was parsed from, or -1. */
  pos = -1;

  /** @internal */
  constructor(
    context: Context,
    form: MDNodeKind,
    schema: DISchema | null,
    values: readonly Stored[],
    distinct: boolean,
  ) {
    this.context = context;
    this.id = context.graph.nextId++;
    this.form = form;
    this.schema = schema;
    this.distinct = distinct;
    this.values = values;
  }

  /** The tuple `!{…}`. */
  static get(context: Context, operands: readonly (Metadata | null)[] = []): MDNode {
    return tuple(context, operands, false);
  }

  static getDistinct(context: Context, operands: readonly (Metadata | null)[] = []): MDNode {
    return tuple(context, operands, true);
  }

  /** A debug-info node, from its fields as the text names them. */
  static getDI(
    context: Context,
    kind: DIKind,
    fields: Readonly<Record<string, DIFieldValue>>,
    { distinct = false }: { distinct?: boolean } = {},
  ): MDNode {
    const schema = DI_SCHEMAS.get(kind);
    if (schema === undefined) throw new IRError(`there is no debug-info node named ${kind}`);
    const missing = schema.fields.find((field) => field.required && !(field.name in fields));
    if (missing !== undefined) throw new IRError(`a ${kind} needs the field '${missing.name}'`);
    const mustBeDistinct = kind === "DICompileUnit" || kind === "DIAssignID";
    const values = withFields(context, schema, schema.absent, fields);
    return context.graph.metadata.node(kind, schema, values, distinct || mustBeDistinct);
  }

  /** A `!DIExpression`, from numbers and names such as `"DW_OP_deref"`. */
  static getExpression(context: Context, elements: readonly (string | number | bigint)[] = []): MDNode {
    const values = elements.map((element) => {
      const value = typeof element === "string" ? (DW_OP.numberOf(element) ?? DW_ATE.numberOf(element)) : element;
      if (value === undefined) throw new IRError(`${element} is not a DWARF operation or encoding`);
      return compactNumber(BigInt.asUintN(64, BigInt(value)));
    });
    return context.graph.metadata.node("DIExpression", null, values, false);
  }

  get kind(): MDNodeKind {
    return this.form;
  }

  get isDistinct(): boolean {
    return this.distinct;
  }

  /** A tuple's operands, or the metadata that a debug-info node's fields refer to. */
  get operands(): (Metadata | null)[] {
    const { schema, values } = this;
    const stored = schema === null ? values : schema.operands.map((index) => values[index]);
    return stored.filter((value) => typeof value === "object").map(visible);
  }

  get numOperands(): number {
    return this.form === "tuple" ? this.values.length : this.operands.length;
  }

  /** The numbers of a `!DIExpression`. */
  get elements(): bigint[] {
    return this.form === "DIExpression" ? this.values.map((value) => BigInt(value as number)) : [];
  }

  /** A debug-info node's fields by name. */
  get fields(): Record<string, DIFieldValue> {
    return Object.fromEntries((this.schema?.fields ?? []).map(({ name }) => [name, this.getField(name)]));
  }

  getOperand(index: number): Metadata | null {
    const operand = this.form === "tuple" ? (this.values[index] as Metadata | null | undefined) : this.operands[index];
    if (operand === undefined) throw new IRError(`a node with ${this.numOperands} operands has no operand ${index}`);
    return visible(operand);
  }

  getField(name: string): DIFieldValue {
    const [field, index] = findField(this.form, this.schema, name);
    const value = this.values[index];
    if (field.type === "string") return (value as MDString | null)?.value ?? "";
    if (field.names === null || typeof value !== "number") return typeof value === "object" ? visible(value) : value;
    if (field.type === "enum") return field.names.nameOf(value) ?? value;
    return value === 0 ? [] : field.names.splitFlags(value);
  }

  /** A debug-info node like this one but for some fields. It is distinct if this one is. */
  withFields(fields: Readonly<Record<string, DIFieldValue>>): MDNode {
    const { context, form, schema } = this;
    if (schema === null) throw new IRError(`a ${form} has no fields`);
    return context.graph.metadata.node(form, schema, withFields(context, schema, this.values, fields), this.distinct);
  }

  /** Changes an operand of a distinct tuple. */
  setOperand(index: number, operand: Metadata | null): void {
    if (this.form !== "tuple") throw new IRError(`a ${this.form} has fields, not numbered operands; use setField`);
    this.getOperand(index);
    this.replaceValues(this.values.with(index, checked(this.context, operand)));
  }

  /** Changes a field of a distinct debug-info node. */
  setField(name: string, value: DIFieldValue): void {
    findField(this.form, this.schema, name);
    this.replaceValues(withFields(this.context, this.schema as DISchema, this.values, { [name]: value }));
  }

  toString(): string {
    return metadataText(this);
  }

  /** @internal The stored value of a field, or undefined if it has no such field. */
  raw(name: string): Stored | undefined {
    const index = this.schema?.indexOf.get(name);
    return index === undefined ? undefined : this.values[index];
  }

  private replaceValues(values: readonly Stored[]): void {
    if (!this.distinct) throw new IRError("a uniqued metadata node cannot be edited; make a new or a distinct one");
    this.context.graph.editOutside(MD_VALUES, this, values);
  }
}

function tuple(context: Context, operands: readonly (Metadata | null)[], distinct: boolean): MDNode {
  const values = operands.map((operand) => checked(context, operand));
  return context.graph.metadata.node("tuple", null, values, distinct);
}

function visible(operand: Metadata | null): Metadata | null {
  return operand instanceof ValueAsMetadata && operand.target.kind === "placeholder" ? null : operand;
}

export function isMetadata(value: unknown): value is Metadata {
  return value instanceof MDNode || value instanceof MDString || value instanceof ValueAsMetadata;
}

function checked(context: Context, operand: unknown): Metadata | null {
  if (operand === null) return null;
  if (!isMetadata(operand)) throw new IRError(`expected metadata, but got ${operand}`);
  if (operand.context !== context) throw new IRError("the metadata belongs to another context");
  if (!(operand instanceof ValueAsMetadata)) return operand;
  const { value } = operand;
  if (value === null) throw new IRError("cannot use this metadata: its value was erased, or has been reverted");
  if ((value.node.state & CONSTANT) === 0) {
    throw new IRError(`a metadata node can hold constants only, and ${value.ref} is not one`);
  }
  // A local value that was replaced with a constant would come back on a revert, and the node may not hold it.
  return operand.isLocal ? ValueAsMetadata.get(value) : operand;
}

/** Checks that an argument is a node of this context. */
export function checkedNode(context: Context, node: MDNode): MDNode {
  if (!(checked(context, node) instanceof MDNode))
    throw new IRError(`expected a metadata node, but got ${node?.kind ?? node}`);
  return node;
}

export function checkedLocation(context: Context, node: MDNode): MDNode {
  if (checkedNode(context, node).kind !== "DILocation")
    throw new IRError(`a debug location must be a DILocation, but is a ${node.kind}`);
  return node;
}

function findField(kind: MDNodeKind, schema: DISchema | null, name: string): [DIField, number] {
  const index = schema?.indexOf.get(name);
  if (schema === null || index === undefined) throw new IRError(`a ${kind} has no field '${name}'`);
  return [schema.fields[index], index];
}

function withFields(
  context: Context,
  schema: DISchema,
  values: readonly Stored[],
  fields: Readonly<Record<string, DIFieldValue>>,
): Stored[] {
  const result = [...values];
  for (const [name, value] of Object.entries(fields)) {
    const [field, index] = findField(schema.kind, schema, name);
    result[index] = toStored(context, field, value);
    if (field.filled && result[index] === null) throw new IRError(`the field '${name}' cannot be empty`);
  }
  return result;
}

function toStored(context: Context, field: DIField, value: DIFieldValue): Stored {
  const { type, names } = field;
  if (value === null && field.absent === null) return null;
  if (type === "string" && typeof value === "string") return value === "" ? null : MDString.get(context, value);
  if (type === "bool" && typeof value === "boolean") return value;
  if ((type === "node" || type === "bound" || type === "size") && isMetadata(value)) return checked(context, value);
  const number =
    names === null ? value : [value].flat().reduce<number>((bits, part) => (bits | numberOf(names, part)) >>> 0, 0);
  const numeric = type !== "node" && type !== "string" && type !== "bool";
  if (!numeric || !(typeof number === "bigint" || Number.isInteger(number))) {
    throw new IRError(`the field '${field.name}' cannot hold ${value}`);
  }
  const problem = rangeProblem(field, number as number);
  if (problem !== null) throw new IRError(problem);
  return compactNumber(number as number);
}

function numberOf(names: Enumeration, part: unknown): number {
  const number = typeof part === "string" ? names.numberOf(part) : part;
  if (typeof number !== "number") throw new IRError(`expected a number or a ${names.prefix}… name, but got ${part}`);
  return number;
}
