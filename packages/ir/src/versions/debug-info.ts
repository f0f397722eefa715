// Debug info that the two versions lay out differently. Each drops all of a module's debug info if it finds the other's.
//
// A function's static variables and enumerations are listed by its compile unit in LLVM 22, and by its own
// `retainedNodes` in LLVM 23, which also retains its other local types there.

import type { Node } from "../core/node.js";
import { DI_SCHEMAS, type DISchema } from "../metadata/di-schema.js";
import { DW_TAG } from "../metadata/dwarf.js";
import type { MDNode, Stored } from "../metadata/metadata.js";
import { isNode } from "../text/printer/numbering.js";
import { NEW_DI_FIELDS } from "./additions.js";
import type { Replacements } from "./replacement.js";

const RETAINED_IN_22 = ["DILocalVariable", "DILabel", "DIImportedEntity"];

export const isRetainedIn22 = (item: Stored): boolean => !isNode(item) || RETAINED_IN_22.includes(item.form);

/** Whether it is a subprogram that retains one of its own types or static variables. */
export function retainsAsIn23(node: MDNode): boolean {
  if (node.form !== "DISubprogram") return false;
  const isOwn = (item: Stored): boolean => subprogramAround(scopeOfRetained(item)) === node;
  return listed(node, "retainedNodes").some((item) => !isRetainedIn22(item) && isOwn(item));
}

/** The scope of anything that a subprogram may retain. */
export function scopeOfRetained(item: Stored): Stored {
  const owner = isNode(item) && item.form === "DIGlobalVariableExpression" ? item.raw("var") : item;
  return isNode(owner) ? (owner.raw("scope") ?? null) : null;
}

function listed(node: MDNode, field: string): readonly Stored[] {
  const list = node.raw(field);
  return isNode(list) && list.form === "tuple" ? list.values : [];
}

/** Moves entries between the lists of nodes. */
class ListEdits {
  private readonly lists = new Map<MDNode, Map<string, Set<Stored>>>();

  of(node: MDNode, field: string): Set<Stored> {
    const fields = this.lists.get(node) ?? new Map<string, Set<Stored>>();
    const list = fields.get(field) ?? new Set(listed(node, field));
    this.lists.set(node, fields.set(field, list));
    return list;
  }

  finish({ graph }: Node, replacements: Replacements): void {
    for (const [node, fields] of this.lists) {
      for (const [field, list] of fields) {
        // As clang writes them: a unit leaves an empty list out, and a subprogram does not.
        const isLeftOut = list.size === 0 && node.form === "DICompileUnit";
        replacements.setField(node, field, isLeftOut ? null : graph.metadata.node("tuple", null, [...list], false));
      }
    }
  }
}

export function convertDebugInfoTo22(module: Node, nodes: readonly MDNode[], replacements: Replacements): void {
  const edits = new ListEdits();
  const firstUnit = nodes.find(({ form }) => form === "DICompileUnit");
  for (const node of nodes) {
    for (const field of Object.keys(NEW_DI_FIELDS[node.form] ?? {})) {
      const value = node.raw(field);
      if (value) replacements.setField(node, field, typeof value === "number" ? 0 : null);
    }
    if (node.form !== "DISubprogram") continue;
    // A subprogram that is only declared has no unit.
    const unit = node.raw("unit") ?? firstUnit;
    for (const item of listed(node, "retainedNodes")) {
      if (isRetainedIn22(item)) continue;
      edits.of(node, "retainedNodes").delete(item);
      const field = listFor(item as MDNode);
      if (field !== null && isNode(unit) && unit.form === "DICompileUnit") edits.of(unit, field).add(item);
    }
  }
  edits.finish(module, replacements);
}

/** The list in which a unit of LLVM 22 has a local entity. Other types are found through their uses. */
function listFor(item: MDNode): string | null {
  if (item.form === "DIGlobalVariableExpression") return "globals";
  const isEnum = item.form === "DICompositeType" && item.raw("tag") === DW_TAG.numberOf("DW_TAG_enumeration_type");
  return isEnum ? "enums" : null;
}

export function convertDebugInfoTo23(module: Node, nodes: readonly MDNode[], replacements: Replacements): void {
  const edits = new ListEdits();
  const signature = DI_SCHEMAS.get("DISubroutineType") as DISchema;
  for (const node of nodes) {
    if (node.form === "DISubprogram" && node.raw("type") === null)
      replacements.setField(
        node,
        "type",
        module.graph.metadata.node(signature.kind, signature, signature.absent, false),
      );
    if (node.form !== "DICompileUnit") continue;
    for (const field of ["enums", "globals", "imports"]) {
      for (const item of listed(node, field)) {
        const subprogram = subprogramAround(scopeOfRetained(item));
        if (subprogram === null) continue;
        edits.of(node, field).delete(item);
        edits.of(subprogram, "retainedNodes").add(item);
      }
    }
  }
  edits.finish(module, replacements);
}

function subprogramAround(innermost: Stored): MDNode | null {
  // A set, since the scopes of an invalid module may form a cycle. It grows while it is read.
  const scopes = new Set([innermost]);
  for (const scope of scopes) {
    if (!isNode(scope)) break;
    if (scope.form === "DISubprogram") return scope;
    if (scope.form === "DILexicalBlock" || scope.form === "DILexicalBlockFile") scopes.add(scope.raw("scope") ?? null);
  }
  return null;
}
