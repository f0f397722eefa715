import type { Node } from "../../core/node.js";
import { bitsOf } from "../../core/payloads.js";
import type { Reason, Run } from "../run.js";

/** A call whose signature and immediate arguments are known to be right. */
export interface Site {
  readonly run: Run;
  readonly call: Node;
  readonly args: readonly Node[];
  /** Without `llvm.` and type suffixes. */
  readonly name: string;
}

/** Its reason continues a sentence that starts with the intrinsic's name. */
export type IntrinsicRule = (site: Site) => Reason;

/** Rules by the names that they cover. The first that matches applies. */
export type RuleTable = readonly (readonly [RegExp, IntrinsicRule])[];

/** The unsigned value of an immediate argument. */
export function immediate(argument: Node): number {
  return argument.kind === "int" ? Number(bitsOf(argument)) : 0;
}

/** A rule that bounds immediate arguments, given as their largest values by position. */
export function atMost(limits: Readonly<Record<number, number>>): IntrinsicRule {
  return ({ args }) => {
    const over = Object.entries(limits).find(([index, limit]) => immediate(args[Number(index)]) > limit);
    return over === undefined ? null : `needs argument ${Number(over[0]) + 1} to be from 0 to ${over[1]}`;
  };
}
