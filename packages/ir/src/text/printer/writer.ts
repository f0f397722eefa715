import type { AttributeSet } from "../../attributes/attribute-set.js";
import { attributesText } from "../../attributes/attribute-text.js";
import { IdTable } from "../../core/id-table.js";
import { functionOf, GLOBAL, type Node } from "../../core/node.js";
import { moduleData } from "../../core/payloads.js";
import type { MDNode } from "../../metadata/metadata.js";
import type { Type } from "../../types/type.js";
import { spellType } from "../../types/type-text.js";
import type { LLVMVersion } from "../../versions/version.js";
import { nameText } from "../escape.js";
import { constantText } from "./constants.js";
import { findStructs, isIdentified } from "./find-structs.js";
import { putNodeText } from "./globals.js";
import type { Sheet } from "./layout.js";
import { globalsOf, LIVE, type ModuleNumbering, numberModule } from "./numbering.js";
import { allGlobals, type Globals, isLocal, namedRef, numberedRef, numberUnnamed, orderLocals } from "./order.js";
import { Output } from "./output.js";

export type Annotator = (node: Node) => string | null | undefined;

/**
 * Spells the references of one module in one state: values, types, metadata and attribute groups.
 * Numbers are worked out when first needed, so printing one instruction rarely walks the module.
 */
export class Writer extends Output implements Sheet<Node> {
  readonly outline = LIVE;
  private cachedGlobals: Globals<Node> | null = null;
  private globalSlots: Map<Node, number> | null = null;
  protected cachedNumbering: ModuleNumbering | null = null;
  private structSlots: Map<Type, number> | null = null;
  private readonly groupSlots = new Map<string, number>();
  /** How many of the numbering's attribute sets have their slot. */
  private grouped = 0;
  /** The number of each unnamed local, in the functions that are numbered. */
  private readonly locals = new IdTable();
  private readonly numbered = new Set<Node>();
  /** The text of globals, constants, types, attribute sets and the like, which recur. */
  private readonly texts = new Map<unknown, string>();
  private readonly summaries = new Map<AttributeSet, string>();
  private readonly groupRefs = new Map<AttributeSet, string>();
  private readonly groupTexts = new Map<AttributeSet, string>();

  constructor(
    readonly module: Node | null,
    private readonly annotate?: Annotator,
    capacity?: number,
  ) {
    super(capacity);
  }

  /** Writes a node's annotation as a comment on one line, after `lead`. Tells whether it has one. */
  putComment(node: Node, lead: string): boolean {
    const text = this.annotate === undefined ? null : this.annotate(node);
    if (text) this.putUnicode(`${lead}; ${text.replace(/[\r\n]+/g, " ")}`);
    return Boolean(text);
  }

  putGap(): this {
    return this.put("\n");
  }

  putText(node: Node): void {
    putNodeText(this, node);
  }

  /** A node's text without its children. */
  ownText(node: Node): string {
    return this.textOf(() => this.putText(node));
  }

  putType(type: Type): this {
    return this.put(type.text ?? this.type(type));
  }

  putRef(node: Node): this {
    return this.put(this.ref(node));
  }

  putTyped(node: Node): this {
    return this.putType(node.type).put(" ").putRef(node);
  }

  putLabel(block: Node): this {
    return block.name === "" ? this.put(this.ref(block).replace("%", "")) : this.put(nameText(block.name));
  }

  putSlot(node: MDNode): this {
    return this.put(this.slot(node));
  }

  /** A space and the attributes, or nothing for an empty set. */
  putAttributes(set: AttributeSet): this {
    return set.size === 0 ? this : this.putWord(this.attributes(set));
  }

  remembered<Key>(key: Key, spell: (key: Key) => string): string {
    return this.texts.get(key) ?? this.remember(key, spell(key));
  }

  get version(): LLVMVersion {
    return this.module === null ? 22 : moduleData(this.module).llvmVersion;
  }

  get globals(): Globals<Node> {
    this.cachedGlobals ??= globalsOf(this.module);
    return this.cachedGlobals;
  }

  get numbering(): ModuleNumbering {
    this.cachedNumbering ??= numberModule(this.module, this.globals);
    return this.cachedNumbering;
  }

  /** The number of each attribute group, by its text. */
  get groups(): ReadonlyMap<string, number> {
    const { groupSlots } = this;
    const { attributeSets } = this.numbering;
    for (; this.grouped < attributeSets.length; this.grouped++) {
      const text = this.groupText(attributeSets[this.grouped]);
      if (!groupSlots.has(text)) groupSlots.set(text, groupSlots.size);
    }
    return groupSlots;
  }

  /** Functions and calls state their address space unless it and the default are both 0. */
  addressSpace(addressSpace: number): string {
    const implied =
      addressSpace === 0 && (this.module === null || moduleData(this.module).dataLayout.programAddressSpace === 0);
    return implied ? "" : ` addrspace(${addressSpace})`;
  }

  readonly type = (type: Type): string => type.text ?? this.texts.get(type) ?? this.remember(type, this.spell(type));

  /** A value as an operand, without its type. */
  ref(node: Node): string {
    const { kind } = node;
    if (isLocal(kind)) return node.name === "" ? numberedRef(kind, this.localSlot(node)) : namedRef(node);
    return (
      this.texts.get(node) ??
      this.remember(node, (node.state & GLOBAL) === 0 ? constantText(this, node) : this.global(node))
    );
  }

  typed(node: Node): string {
    return `${this.type(node.type)} ${this.ref(node)}`;
  }

  slot(node: MDNode): string {
    return numberedRef("metadata", this.numbering.slotOf(node));
  }

  attributes(set: AttributeSet): string {
    return this.texts.get(set) ?? this.remember(set, attributesText(set, this.type, false, this.version));
  }

  /** What the comment above a function lists: its attributes but for the strings. */
  summary(set: AttributeSet): string {
    const text = this.summaries.get(set) ?? this.attributes(set.filter(({ kind }) => kind !== "string"));
    this.summaries.set(set, text);
    return text;
  }

  /** ` #N`, or nothing for an empty set. */
  group(set: AttributeSet): string {
    if (set.size === 0) return "";
    let text = this.groupRefs.get(set);
    if (text === undefined) {
      const slot = this.groups.get(this.groupText(set));
      text = ` ${slot === undefined ? this.attributes(set) : numberedRef("attributes", slot)}`;
      this.groupRefs.set(set, text);
    }
    return text;
  }

  /** The number of an unnamed local, unless it is in no function. */
  protected localSlot(node: Node): number | undefined {
    const { locals, numbered } = this;
    const fn = locals.get(node.id) < 0 ? functionOf(node) : null;
    if (fn !== null && !numbered.has(fn)) {
      numbered.add(fn);
      orderLocals(LIVE, fn, (local, slot) => locals.set(local.id, slot));
    }
    const slot = locals.get(node.id);
    return slot < 0 ? undefined : slot;
  }

  private groupText(set: AttributeSet): string {
    const text = this.groupTexts.get(set) ?? attributesText(set, this.type, true, this.version);
    this.groupTexts.set(set, text);
    return text;
  }

  private remember(key: unknown, text: string): string {
    this.texts.set(key, text);
    return text;
  }

  private spell(type: Type): string {
    return isIdentified(type) && type.name === "" ? this.unnamedStruct(type) : spellType(type, this.type);
  }

  unnamedStruct(type: Type): string {
    if (this.structSlots === null) {
      const { module, globals } = this;
      const structs = findStructs(module, globals, numberModule(module, globals).holdsStructs);
      this.structSlots = numberUnnamed(structs);
    }
    const slot = this.structSlots.get(type);
    return slot === undefined ? spellType(type, this.type) : numberedRef("type", slot);
  }

  private global(node: Node): string {
    return node.name === "" ? this.unnamedGlobal(node) : namedRef(node);
  }

  unnamedGlobal(node: Node): string {
    this.globalSlots ??= numberUnnamed(allGlobals(this.globals));
    return numberedRef(node.kind, this.globalSlots.get(node));
  }
}
