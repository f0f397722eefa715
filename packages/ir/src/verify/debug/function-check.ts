// The debug info of one function: its subprogram, its instructions' locations and its debug records.

import { forEachInBody, type Node, skipRecords } from "../../core/node.js";
import { calleeOf, isCall, isDeclaration, recordData } from "../../core/payloads.js";
import { calledFunction } from "../../instructions/effects.js";
import { expressionOps } from "../../metadata/di-expression.js";
import type { Attachment, MDNode } from "../../metadata/metadata.js";
import { refText } from "../../text/print.js";
import { attachmentsNamed, type Item, isNode, itemsOf, metadataIn, stringOf } from "../metadata-queries.js";
import type { MetadataWalk } from "../metadata-walk.js";
import { isInterposable, isIntrinsic, operand, parameterHas } from "../queries.js";
import { need, type Reason, type Run } from "../run.js";
import { is, outermostLocation, subprogramOf } from "./kinds.js";
import { flagged, fragmentProblem } from "./nodes.js";

function subprogramOfFunction(fn: Node): MDNode | null {
  const attached = fn.dbg ?? attachmentsNamed(fn, "dbg")[0];
  return is(attached, "DISubprogram") ? attached : null;
}

const nameOf = (subprogram: MDNode): string => `the subprogram '${stringOf(subprogram.raw("name")) ?? ""}'`;
const isEntryValue = (expression: MDNode): boolean =>
  expressionOps(expression)?.some(({ name }) => name === "LLVM_entry_value") === true;

export class FunctionDebugCheck {
  private readonly run: Run;
  private readonly subprogram: MDNode | null;
  /** The variable of each parameter, by its number. */
  private parameters: Map<number, MDNode> | null = null;
  /** The scope and call site of the last location that was traced to the subprogram. */
  private lastScope: Item;
  private lastCallSite: Item;

  constructor(
    private readonly walk: MetadataWalk,
    private readonly fn: Node,
  ) {
    this.run = walk.run;
    this.subprogram = subprogramOfFunction(fn);
  }

  check(): void {
    const { run, walk, fn } = this;
    for (const { kind, node } of fn.attachments ?? []) walk.visit(node, kind === "dbg" || isDeclaration(fn), fn);
    run.check(fn, this.headerProblem());
    forEachInBody(fn, (node) => {
      if (node.dbg !== null) this.checkLocation(node, node.dbg);
      if (node.kind === "record") run.check(node, this.recordProblem(node));
      else if (isCall(node)) this.checkCall(node);
      if (node.attachments !== null) this.checkAttachments(node, node.attachments);
    });
  }

  private headerProblem(): Reason {
    const { run, fn, subprogram } = this;
    const attached = attachmentsNamed(fn, "dbg");
    if (isDeclaration(fn))
      return need(!attached.some((node) => node.distinct), "the !dbg of a function's declaration cannot be distinct");
    if (attached.length === 0) return null;
    if (attached.length > 1 || !subprogram?.distinct)
      return "the !dbg of a function's definition must be one distinct DISubprogram";
    const owners = run.table<MDNode, Node>(subprogramOfFunction);
    const owner = owners.get(subprogram);
    owners.set(subprogram, fn);
    return owner === undefined
      ? null
      : `${refText(fn)} and ${refText(owner)} share one DISubprogram, but each needs its own`;
  }

  private checkLocation(node: Node, location: MDNode): void {
    const { run } = this;
    this.walk.visit(location, true, node);
    if (location.form !== "DILocation") {
      run.add(node, `a debug location must be a DILocation, but is a ${location.form}`);
      return;
    }
    const isAtom = node.kind !== "record" && location.raw("atomGroup") !== 0;
    if (isAtom && subprogramOf(run, location.raw("scope"))?.raw("keyInstructions") === false) {
      run.add(node, "a location with an 'atomGroup' needs a subprogram with 'keyInstructions: true'");
    }
    this.checkOwner(node, location);
  }

  private checkOwner(node: Node, location: MDNode): void {
    const { run, subprogram } = this;
    const scope = location.raw("scope");
    const callSite = location.raw("inlinedAt");
    if (subprogram === null || (scope === this.lastScope && callSite === this.lastCallSite)) return;
    this.lastScope = scope;
    this.lastCallSite = callSite;
    const outermost = is(callSite, "DILocation") ? outermostLocation(run, callSite) : location;
    const owner = outermost && subprogramOf(run, outermost.raw("scope"));
    if (owner === subprogram) return;
    const where = owner === null ? "leads to no subprogram" : `is in ${nameOf(owner)}`;
    run.add(node, `the debug location ${where}, but must be in that of ${refText(this.fn)}, or be inlined into it`);
  }

  private checkCall(call: Node): void {
    for (let i = 0; i < call.operands.length; i++) {
      const metadata = metadataIn(call.operands[i].value);
      if (metadata !== undefined && isIntrinsic(calleeOf(call))) this.walk.visit(metadata, false, call);
    }
    if (this.subprogram === null || call.dbg !== null) return;
    const callee = calledFunction(call);
    if (callee === null || isDeclaration(callee) || isInterposable(callee) || subprogramOfFunction(callee) === null)
      return;
    this.run.add(
      call,
      `the call needs a !dbg location, since ${refText(callee)} has debug info and could be inlined here`,
    );
  }

  private checkAttachments(node: Node, attachments: readonly Attachment[]): void {
    for (let i = 0; i < attachments.length; i++) {
      const { kind, node: metadata } = attachments[i];
      const loop = kind === "llvm.loop";
      if (kind === "dbg") this.checkLocation(node, metadata);
      else this.walk.visit(metadata, loop, node);
      if (loop) for (const item of itemsOf(metadata)) if (is(item, "DILocation")) this.checkOwner(node, item);
      if (kind !== "DIAssignID") continue;
      const writes =
        node.op.format === "alloca" || node.op.format === "store" || (isCall(node) && isIntrinsic(calleeOf(node)));
      this.run.check(
        node,
        writes
          ? this.assignmentProblem(metadata, node)
          : `!DIAssignID is for allocas, stores and intrinsics, not for ${node.op.name}`,
      );
    }
  }

  /** An id ties instructions to `#dbg_assign` records, which must be in their function. */
  private assignmentProblem(id: MDNode, user: Node): Reason {
    const [own, opposite] = user.kind === "record" ? ["records", "instructions"] : ["instructions", "records"];
    const owners = (users: string): Map<MDNode, Node> => this.run.table(`assigning ${users}`);
    if (!owners(own).has(id)) owners(own).set(id, this.fn);
    const other = owners(opposite).get(id) ?? this.fn;
    return other === this.fn
      ? null
      : `this DIAssignID is also used in ${refText(other)}, but an assignment belongs to one function`;
  }

  private recordProblem(record: Node): Reason {
    const { run, walk } = this;
    const { kind, variable, expression, location, assignId, address, addressExpression } = recordData(record);
    walk.visit(variable, false, record);
    walk.visit(expression, false, record);
    if (record.next?.op.format === "phi" || (record.prev === null && skipRecords(record)?.op.format === "phi"))
      return "a debug record cannot come before a phi";
    const wanted = kind === "label" ? "DILabel" : "DILocalVariable";
    if (variable.form !== wanted) return `#dbg_${kind} needs a ${wanted}, but has a ${variable.form}`;
    if (!is(record.dbg, "DILocation")) return record.dbg === null ? `#dbg_${kind} needs a debug location` : null;
    const own = subprogramOf(run, variable.raw("scope"));
    const placed = subprogramOf(run, record.dbg.raw("scope"));
    if (own !== placed && own !== null && placed !== null)
      return `the ${wanted} is in ${nameOf(own)}, but the record's location is in ${nameOf(placed)}`;
    if (kind === "label") return null;
    if (!is(expression, "DIExpression")) return `#dbg_${kind} needs a DIExpression after its variable`;
    if (!isOperand(location)) return `the location of #dbg_${kind} must be a value, a DIArgList or !{}`;
    if (
      kind === "declare" &&
      location === "value" &&
      !(operand(record, 0).type.isPointer || operand(record, 0).type.isInteger)
    ) {
      return "the location of #dbg_declare must be a pointer or an integer";
    }
    if (kind === "assign") {
      walk.visit(addressExpression, false, record);
      if (!(is(assignId, "DIAssignID") && isOperand(address) && is(addressExpression, "DIExpression")))
        return "#dbg_assign needs a DIAssignID, an address and a DIExpression for it";
    }
    return (
      (assignId === null ? null : this.assignmentProblem(assignId, record)) ??
      this.parameterProblem(variable, record.dbg) ??
      (expression.values.length === 0 ? null : this.expressionProblem(record, variable, expression))
    );
  }

  private parameterProblem(variable: MDNode, location: MDNode): Reason {
    const number = variable.raw("arg") as number;
    if (number === 0 || this.subprogram === null || location.raw("inlinedAt") !== null) return null;
    this.parameters ??= new Map();
    const earlier = this.parameters.get(number) ?? variable;
    this.parameters.set(number, variable);
    return earlier === variable ? null : `two variables both describe parameter ${number} of ${refText(this.fn)}`;
  }

  private expressionProblem(record: Node, variable: MDNode, expression: MDNode): Reason {
    const fragment = flagged(variable, "DIFlagArtificial") ? null : fragmentProblem(this.run, variable, expression);
    if (fragment !== null) return `the record ${fragment}`;
    if (!this.run.once(isEntryValue, expression)) return null;
    const value = recordData(record).location === "value" ? operand(record, 0) : null;
    const allowed =
      value?.kind === "argument"
        ? parameterHas(value, "swiftasync")
        : value?.kind === "undef" || value?.kind === "poison";
    return need(allowed, "DW_OP_LLVM_entry_value is only for swiftasync parameters");
  }
}

/** Whether a record's location or address is a value, a list of values, or the `!{}` that stands for none. */
function isOperand(slot: string | MDNode | null): boolean {
  return typeof slot === "string" || (isNode(slot) && itemsOf(slot).length === 0);
}
