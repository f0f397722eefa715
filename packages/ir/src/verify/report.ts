import { handleOf, type Node } from "../core/node.js";
import { moduleData } from "../core/payloads.js";
import { printable } from "../errors.js";
import type { DbgRecord } from "../metadata/debug-record.js";
import { MDNode } from "../metadata/metadata.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { describe, refText } from "../text/print.js";
import type { Module } from "../values/module.js";
import type { Value } from "../values/value.js";

/** A rule of LLVM IR that something breaks. */
export interface Problem extends Diagnostic {
  /** What breaks the rule: mostly an instruction, a block or a global. */
  readonly value: Value | DbgRecord | MDNode | Module;
}

export type Subject = Node | MDNode;

/** Gathers the problems of one run. */
export class Report {
  readonly problems: Problem[] = [];

  constructor(readonly module: Node | null) {}

  /** `near` gives the place if the subject has none, as a `!DIExpression` or an attribute's constant does not. */
  add(subject: Subject, message: string, near: Subject = subject): void {
    const source = this.module === null ? null : moduleData(this.module).source;
    const pos = subject.pos >= 0 ? subject.pos : near.pos >= 0 ? near.pos : firstPosition(near);
    const location = source === null || pos < 0 || pos > source.bytes.length ? null : source.locate(pos);
    this.problems.push({
      severity: "error",
      message: printable(location === null ? `${message}${whereabouts(near)}` : message),
      location,
      value: subject instanceof MDNode ? subject : handleOf(subject),
    });
  }

  /** Adds the problem that a rule gave, if it gave one, and tells whether the rule holds. */
  check(subject: Subject, problem: string | null, near: Subject = subject): boolean {
    if (problem !== null) this.add(subject, problem, near);
    return problem === null;
  }

  /** By line, and then those that have none. */
  sorted(): Problem[] {
    const lineOf = ({ location }: Problem): number => location?.line ?? Number.MAX_SAFE_INTEGER;
    return this.problems.sort((a, b) => lineOf(a) - lineOf(b));
  }
}

/** A block without a label starts where its first instruction does. */
function firstPosition(subject: Subject): number {
  return subject instanceof MDNode || subject.kind !== "block" ? -1 : (subject.first?.pos ?? -1);
}

/** What was not parsed has no line, so its message says where it is. */
function whereabouts(subject: Subject): string {
  if (subject instanceof MDNode || subject.parent === null) return "";
  const { parent } = subject;
  if (parent.kind === "module") return ` (at ${refText(subject)})`;
  const fn = parent.kind === "block" ? parent.parent : parent;
  return fn === null ? "" : ` (at ${describe(subject)} in ${refText(fn)})`;
}
