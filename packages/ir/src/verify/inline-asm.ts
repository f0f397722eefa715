// The constraint string of inline assembly, against the call that uses it.

import type { Node } from "../core/node.js";
import { asmData, callData, calleeOf, firstDestIndex } from "../core/payloads.js";
import { quote } from "../text/escape.js";
import type { FunctionType } from "../types/derived-types.js";
import { counted, operand } from "./queries.js";
import { firstReason, need, type Reason, type Run } from "./run.js";

interface Constraint {
  readonly text: string;
  readonly role: "output" | "input" | "label" | "clobber";
  /** The operand is the address of the value. */
  readonly indirect: boolean;
}

const ROLES = { "=": "output", "": "input", "!": "label", "~": "clobber" } as const;
/** A constraint: its role, a `*` if it is indirect, its modifiers and its codes. */
const SHAPE = /^([=!~]?)(\*?)([&%]*)(.*)$/s;
/** One code: a `{register}`, the number of a tied output, a `^` with two letters, or one character. */
const CODE = /\{[^}]*\}?|\d+|\^..|./gs;

function parseConstraints(text: string): Constraint[] | string {
  const constraints: Constraint[] = [];
  /** The input that each output is tied to, per alternative. */
  const ties = new Map<string, number>();
  for (const part of text === "" ? [] : text.split(",")) {
    const [, prefix, star, modifiers, codes] = SHAPE.exec(part) as RegExpExecArray;
    const role = ROLES[prefix as keyof typeof ROLES];
    const malformed =
      /^([#*]|$)/.test(codes) ||
      /&.*&|%.*%/.test(modifiers) ||
      (role === "clobber" && !part.startsWith("~{")) ||
      (role !== "output" && modifiers.includes("&"));
    if (malformed) return `the constraint ${quote(part)} is malformed`;
    let alternative = 0;
    for (const code of codes.match(CODE) ?? []) {
      if (code === "|") alternative++;
      if (code.startsWith("{") && !code.endsWith("}")) return `the constraint ${quote(part)} lacks a '}'`;
      if (!/^\d/.test(code) || codes.startsWith("@")) continue;
      if (role !== "input" || constraints[Number(code)]?.role !== "output")
        return `the constraint ${quote(part)} must tie an input to an earlier output`;
      const tie = `${Number(code)}|${alternative}`;
      if ((ties.get(tie) ?? constraints.length) !== constraints.length) return `two inputs are tied to output ${code}`;
      ties.set(tie, constraints.length);
    }
    constraints.push({ text: part, role, indirect: star !== "" });
  }
  return orderProblem(constraints) ?? constraints;
}

function orderProblem(constraints: readonly Constraint[]): Reason {
  const seen = new Set<Constraint["role"]>();
  return firstReason(constraints, ({ text, role }) => {
    seen.add(role);
    const late = role === "output" ? seen.size > 1 : role !== "clobber" && seen.has("clobber");
    return late ? `the constraint ${quote(text)} is out of order: outputs come first and clobbers last` : null;
  });
}

const takesArgument = ({ role, indirect }: Constraint): boolean => role === "input" || (role === "output" && indirect);

function signatureProblem(constraints: readonly Constraint[], { params, returnType, isVarArg }: FunctionType): Reason {
  const inputs = constraints.filter(takesArgument).length;
  const outputs = constraints.filter(({ role, indirect }) => role === "output" && !indirect).length;
  const struct = returnType.kind === "struct";
  const fits =
    outputs === 0 ? returnType.isVoid : outputs === 1 ? !struct : struct && returnType.parts.length === outputs;
  if (isVarArg) return "inline assembly cannot take variable arguments";
  if (!fits) return `the constraints have ${counted(outputs, "output")}, but the call returns ${returnType}`;
  return need(
    inputs === params.length,
    `the constraints have ${counted(inputs, "input")}, but the call passes ${params.length}`,
  );
}

export function inlineAsmProblem(run: Run, call: Node): Reason {
  const { constraints: text, canThrow } = asmData(calleeOf(call));
  const { functionType, attributes } = callData(call);
  const constraints = run.once(parseConstraints, text);
  if (typeof constraints === "string") return constraints;
  const branches = call.op.format === "callbr";
  const labels = constraints.filter(({ role }) => role === "label").length;
  const destinations = branches ? call.operands.length - firstDestIndex(call) - 2 : 0;
  return (
    signatureProblem(constraints, functionType) ??
    firstReason(constraints.filter(takesArgument), ({ text: part, indirect }, index) => {
      const typed = attributes.param(index).has("elementtype");
      if (!indirect)
        return need(!typed, `argument ${index + 1} has elementtype, but its constraint ${quote(part)} is not indirect`);
      return need(
        typed && operand(call, index).type.isPointer,
        `the indirect constraint ${quote(part)} needs a pointer with elementtype as argument ${index + 1}`,
      );
    }) ??
    need(
      labels === destinations,
      `the constraints have ${counted(labels, "label")}, but the ${call.op.name} has ${counted(destinations, "indirect destination")}`,
    ) ??
    need(!(branches && canThrow), "the assembly of a callbr cannot unwind")
  );
}
