import type { Node } from "./node.js";

/** A version number that revert and redo restore. It is logged once per tracker epoch, not once per edit. */
export class Stamp {
  value: number;
  loggedIn = -1;

  constructor(value: number) {
    this.value = value;
  }
}

/** What a function or a module keeps beside its list of children. */
export class Scope {
  args: readonly Node[] = [];
  readonly body: Stamp;
  readonly cfg: Stamp;
  /** The last suffix that was given to a name that was taken. */
  lastUnique = 0;
  /** A cache, built on first use. It holds every current name, and perhaps some outdated ones. */
  symbols: Map<string, Node> | null = null;
  /** The size at which `symbols` is dropped, so that outdated names cannot pile up. */
  symbolLimit = 0;
  /** The handles of a function's blocks, as of the CFG stamp `blocksAt`. */
  blocks: readonly object[] = [];
  blocksAt = -1;

  constructor(stamp: number) {
    this.body = new Stamp(stamp);
    this.cfg = new Stamp(stamp);
  }
}

export function scopeOf(owner: Node): Scope {
  return owner.scope as Scope;
}

/** The function or module in which the names of a parent's children must be unique. */
export function nameOwner(parent: Node | null): Node | null {
  return parent !== null && parent.kind === "block" ? parent.parent : parent;
}

/** Finds the global of a module, or the local value of a function, that has a name. */
export function lookupName(owner: Node, name: string): Node | null {
  const found = (scopeOf(owner).symbols ?? buildSymbols(owner)).get(name);
  return found !== undefined && found.name === name && nameOwner(found.parent) === owner ? found : null;
}

/** Keeps the cache complete when a node has been renamed or has entered `owner`. */
export function noteName(owner: Node | null, node: Node): void {
  if (owner === null) return;
  const scope = scopeOf(owner);
  if (scope.symbols === null) return;
  addNames(scope.symbols, node);
  if (scope.symbols.size > scope.symbolLimit) scope.symbols = null;
}

function addNames(symbols: Map<string, Node>, node: Node): void {
  if (node.name !== "") symbols.set(node.name, node);
  if (node.kind === "block") for (let child = node.first; child !== null; child = child.next) addNames(symbols, child);
}

function buildSymbols(owner: Node): Map<string, Node> {
  const scope = scopeOf(owner);
  const symbols = new Map<string, Node>();
  let size = scope.args.length;
  for (const arg of scope.args) addNames(symbols, arg);
  for (let child = owner.first; child !== null; child = child.next) {
    addNames(symbols, child);
    size++;
    if (child.kind === "block") for (let inner = child.first; inner !== null; inner = inner.next) size++;
  }
  scope.symbols = symbols;
  scope.symbolLimit = 2 * size + 1024;
  return symbols;
}
