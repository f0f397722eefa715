// Seeded choices of things in a module. The lists go stale on purpose: what was erased or reverted
// stays in them for a while, and makes for calls that must throw.

import * as ir from "sandbox-ir";

type Class<Instance> = abstract new (...args: never[]) => Instance;

/** Thrown when there is nothing of the kind that an edit needs. */
export const NOTHING_TO_PICK = new Error("nothing to pick");

const NAMES = ["", "", "x", "x", "x1", "n", "entry", "counter", "a b", "é", "0"];
const KEPT = 40;

/** Past 16 elements, the versions of a constant share their edges. */
export const isLongArray = (type: ir.Type): type is ir.ArrayType =>
  type instanceof ir.ArrayType && type.numElements > 16;

export class Picker {
  readonly context: ir.Context;
  /** What edits made or took out of the module lately. */
  readonly recent: object[] = [];
  /** Debug info for new records, whether or not the module has any. */
  readonly debug: Record<"variable" | "label" | "location" | "scope", ir.MDNode>;
  private near: object[] = [];
  private globals: ir.GlobalValue[] = [];

  constructor(
    readonly module: ir.Module,
    private seed: number,
  ) {
    const { context } = module;
    this.context = context;
    const scope = ir.MDNode.getDI(context, "DISubprogram", { name: "s" }, { distinct: true });
    this.debug = {
      scope,
      variable: ir.MDNode.getDI(context, "DILocalVariable", { name: "v", scope }),
      label: ir.MDNode.getDI(context, "DILabel", { name: "l", scope, file: null, line: 1 }),
      location: ir.MDNode.getDI(context, "DILocation", { line: 7, scope }),
    };
    this.refresh();
  }

  /** A whole number from 0 to `bound - 1`, by mulberry32. */
  int(bound: number): number {
    this.seed = (this.seed + 0x6d2b79f5) | 0;
    let t = Math.imul(this.seed ^ (this.seed >>> 15), this.seed | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) % bound;
  }

  oneIn(count: number): boolean {
    return this.int(count) === 0;
  }

  bool(): boolean {
    return this.oneIn(2);
  }

  of<const Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw NOTHING_TO_PICK;
    return items[this.int(items.length)];
  }

  some<Item>(most: number, make: () => Item): Item[] {
    return Array.from({ length: this.int(most + 1) }, make);
  }

  orNull<Item>(make: () => Item): Item | null {
    return this.oneIn(4) ? null : make();
  }

  /** Moves on to a few blocks of another function, and a few globals. */
  refresh(): void {
    const { module } = this;
    const window = <Item>(items: readonly Item[], size: number): Item[] => {
      const start = this.int(Math.max(1, items.length - size + 1));
      return items.slice(start, start + size);
    };
    const { functions } = module;
    const defined = functions.filter((fn) => !fn.isDeclaration);
    const fn = defined.length === 0 ? null : this.of(defined);
    const blocks = window(fn?.blocks ?? [], 8);
    const instructions = blocks.flatMap((block) => window(block.instructions, 24));
    const records = instructions.flatMap((inst) => inst.debugRecords);
    this.globals = [functions, module.globalVariables, module.aliases, module.ifuncs].flatMap((list) =>
      window<ir.GlobalValue>(list, 12),
    );
    const metadata = [
      ...module.namedMetadata.values(),
      instructions.flatMap((inst) => inst.metadata.map(({ node }) => node)),
    ].flat();
    this.near = [
      ...[module, this.debug.scope, ...window(this.context.namedStructs, 6), ...window(metadata, 12)],
      ...[...(fn === null ? [] : [fn, ...fn.args]), ...blocks, ...instructions, ...records, ...this.globals],
      ...window(instructions, 6).flatMap((inst) => inst.operandUses),
      ...instructions.flatMap((inst) => inst.operands.filter((value) => value instanceof ir.ConstantExpr)),
      ...instructions.flatMap((inst) => inst.operands.filter(({ type }) => isLongArray(type))),
    ];
  }

  remember(thing: unknown): void {
    if (typeof thing !== "object" || thing === null || Array.isArray(thing) || this.recent.includes(thing)) return;
    if (this.recent.push(thing) > KEPT) this.recent.shift();
  }

  where(test: (thing: object) => boolean): object {
    const { near, recent } = this;
    const count = near.length + recent.length;
    const erasedToo = this.oneIn(20);
    // A stride that is prime visits everything once, in an order that does not favour neighbours.
    for (let left = count, at = this.int(count); left > 0; left--, at = (at + 7919) % count) {
      const thing = near[at] ?? recent[at - near.length];
      if (test(thing) && (erasedToo || !(thing as ir.Value).isErased)) return thing;
    }
    throw NOTHING_TO_PICK;
  }

  a<Instance>(type: Class<Instance>): Instance {
    return this.where((thing) => thing instanceof type) as Instance;
  }

  name(): string {
    return this.of(NAMES);
  }

  block(): ir.BasicBlock {
    return this.a(ir.BasicBlock);
  }

  instruction(): ir.Instruction {
    return this.a(ir.Instruction);
  }

  type(): ir.Type {
    const { i1, i32, i64, float, ptr } = this.context;
    return this.oneIn(5) ? this.a(ir.StructType) : this.of([i1, i32, i32, i64, float, ptr]);
  }

  /** Mostly of the type, and now and then of a wrong one. */
  value(type: ir.Type = this.type()): ir.Value {
    if (this.oneIn(25)) return this.a(ir.Value);
    if (type === this.context.label) return this.block();
    if (type === this.context.metadata)
      return ir.MetadataAsValue.get(this.bool() ? this.tuple() : ir.ValueAsMetadata.get(this.value()));
    const fits = (thing: object): boolean => thing instanceof ir.Value && thing.type === type && !thing.isErased;
    return this.oneIn(4) || !this.near.some(fits) ? this.constant(type) : (this.where(fits) as ir.Value);
  }

  constant(type: ir.Type = this.context.ptr): ir.Constant {
    const { context } = this;
    if (type === context.token) return ir.ConstantTokenNone.get(context);
    if (type === context.ptr && !this.oneIn(6)) {
      if (this.oneIn(8)) return ir.BlockAddress.get(this.block());
      if (this.oneIn(2)) return this.a(ir.GlobalValue);
      return ir.ConstantExpr.getGetElementPtr(context.i8, this.constant(), [
        ir.ConstantInt.get(context.i64, this.int(3)),
      ]);
    }
    if (type === context.i64 && this.bool()) return ir.ConstantExpr.getCast("ptrtoint", this.constant(), type);
    if (type instanceof ir.StructType && type.isSized && type.numElements < 4) {
      return ir.ConstantStruct.get(
        type,
        type.elements.map((element) => this.constant(element)),
      );
    }
    if (isLongArray(type)) {
      // Two values in a fixed pattern, so that one table often turns into another.
      const pair = [this.constant(type.elementType), this.constant(type.elementType)];
      const elements = Array.from({ length: type.numElements }, (_, i) => pair[i % 2]);
      return ir.ConstantArray.get(type, elements);
    }
    return type.isInteger ? ir.ConstantInt.get(type, this.int(2)) : ir.PoisonValue.get(type);
  }

  tuple(): ir.MDNode {
    const { context } = this;
    const operands = this.some(2, () =>
      this.bool() ? ir.ValueAsMetadata.get(this.constant()) : ir.MDString.get(context, this.name()),
    );
    const node = this.bool() ? ir.MDNode.get(context, operands) : ir.MDNode.getDistinct(context, operands);
    if (node.isDistinct) this.remember(node);
    return node;
  }

  position(): ir.InsertPosition {
    const key = this.of(["before", "before", "after", "atStart", "atEnd"]);
    return { [key]: key.startsWith("at") ? this.block() : this.instruction() };
  }

  /** For an instruction with a result. */
  options(): ir.CreateOptions {
    return { ...this.maybePosition(), name: this.name() };
  }

  maybePosition(): ir.InsertPosition {
    return this.oneIn(6) ? {} : this.position();
  }
}
