// What a user can see of a module, read through the public API alone.

import * as ir from "sandbox-ir";

type Entity = ir.Value | ir.DbgRecord;

export interface Observation {
  readonly text: string;
  /** For each object, things that are compared with `===`. */
  readonly facts: ReadonlyMap<object, readonly unknown[]>;
}

function contentsOf(entity: Entity): Entity[] {
  if (entity instanceof ir.IRFunction) return [...entity.args, ...entity.blocks];
  const contents: Entity[] = [];
  if (entity instanceof ir.BasicBlock) for (const inst of entity) contents.push(...inst.debugRecords, inst);
  return contents;
}

const globalsOf = (module: ir.Module): ir.GlobalValue[] => [
  ...module.globalVariables,
  ...module.aliases,
  ...module.ifuncs,
  ...module.functions,
];

/** Also adds to `reached` what the entity holds or uses. */
function factsOf(entity: Entity, reached: Set<Entity>): unknown[] {
  if (entity.isErased) return ["erased"];
  const { parent } = entity as ir.Instruction;
  if (entity instanceof ir.DbgRecord) return [parent, entity.instruction, ...entity.operands];
  const facts: unknown[] = [parent, entity.name, entity.type];
  for (const use of entity.uses) {
    if (use.value !== entity) throw new Error(`the use list of ${entity.ref} holds a use of ${use.value.ref}`);
    facts.push(use);
  }
  for (const use of entity instanceof ir.User ? entity.operandUses : []) {
    const { value } = use;
    facts.push(use, value);
    if (value.hasUseList) reached.add(value);
  }
  if (entity instanceof ir.Instruction) facts.push(entity.prev, entity.next, ...entity.debugUsers);
  else {
    for (const inner of contentsOf(entity)) {
      facts.push(inner);
      reached.add(inner);
    }
  }
  if (entity instanceof ir.IRFunction) facts.push(entity.bodyStamp, entity.cfgStamp);
  return facts;
}

/** `others` are things that may be outside the module: removed, erased or never inserted. */
export function observe(module: ir.Module, others: readonly object[] = []): Observation {
  const reached = new Set<Entity>(globalsOf(module));
  for (const other of others) if (other instanceof ir.Value || other instanceof ir.DbgRecord) reached.add(other);
  const facts = new Map<object, unknown[]>([
    [module, [module.stamp, ...globalsOf(module), ...module.context.namedStructs]],
  ]);
  for (const entity of reached) facts.set(entity, factsOf(entity, reached));
  return { text: ir.printModule(module), facts };
}

export function assertSameText(actual: string, expected: string, when: string): void {
  if (actual === expected) return;
  const [now, then] = [actual.split("\n"), expected.split("\n")];
  const line = now.findIndex((text, i) => text !== then[i]);
  throw new Error(`${when}: line ${line + 1} is\n${now[line]}\nand should be\n${then[line]}`);
}

export function assertAsObserved(module: ir.Module, expected: Observation, when: string): void {
  const actual = observe(module, [...expected.facts.keys()]);
  assertSameText(actual.text, expected.text, when);
  for (const [thing, facts] of expected.facts) {
    const now = actual.facts.get(thing) ?? [];
    if (now.length !== facts.length || now.some((fact, i) => fact !== facts[i])) {
      throw new Error(`${when}: the links, uses or stamps of ${(thing as ir.Value).ref ?? thing} differ`);
    }
  }
}

/** Remembers what each stamp has stood for, and fails if it ever stands for something else. */
export class StampLedger {
  private readonly seen = new Map<string, string>();

  check(module: ir.Module): void {
    const ids = (things: readonly { id: number }[]): string => things.map(({ id }) => id).join();
    const { functions } = module;
    for (const fn of functions) {
      this.note(
        `CFG stamp ${fn.id}:${fn.cfgStamp}`,
        fn.blocks.map((block) => `${block.id}>${ids(block.successors)}`),
      );
      const body = contentsOf(fn).flatMap((entity) => [entity, ...contentsOf(entity)]) as ir.Instruction[];
      this.note(
        `body stamp ${fn.id}:${fn.bodyStamp}`,
        body.map((part) => `${part.id} ${part.name} ${part.flags} ${ids(part.operands ?? [])}`),
      );
    }
    this.note(`module stamp ${module.stamp}`, [
      ...globalsOf(module).map((global) => `${global.id} ${global.name} ${global.linkage} ${ids(global.operands)}`),
      ...module.context.namedStructs.map((struct) => `${struct.name} ${struct.elements.length}`),
    ]);
    this.note(`stamps ${module.stamp},${functions.map((fn) => fn.bodyStamp)}`, [ir.printModule(module)]);
  }

  private note(key: string, lines: readonly string[]): void {
    const content = lines.join("\n");
    assertSameText(content, this.seen.get(key) ?? content, `under the ${key}`);
    this.seen.set(key, content);
  }
}
