// The rules of single debug-info nodes that go beyond the kinds of their fields.

import { expressionOps, isValidExpression } from "../../metadata/di-expression.js";
import { DI_FLAGS, DW_ATE, DW_MACINFO, FIXED_POINT_KIND } from "../../metadata/dwarf.js";
import type { MDNode, MDNodeKind } from "../../metadata/metadata.js";
import { debugAddition } from "../../versions/additions.js";
import { isRetainedIn22, scopeOfRetained } from "../../versions/debug-info.js";
import { constantOf, type Item, isNode, isTuple, itemsOf, stringOf } from "../metadata-queries.js";
import { need, type Reason, type Run, words } from "../run.js";
import { additionsProblem } from "../version.js";
import { fieldsProblem } from "./fields.js";
import { is, isDefinition, subprogramOf, TYPES, tagOf, variableSize } from "./kinds.js";

/** Its reason continues a sentence that starts with the node's kind. */
type Rule = (node: MDNode, run: Run) => Reason;

const POINTER_TAGS = "pointer_type reference_type rvalue_reference_type";
const POINTERS = words(POINTER_TAGS);
const TYPE_FORMS = words(TYPES);
/** By `checksumkind`: none, MD5, SHA-1 and SHA-256. */
const CHECKSUM_DIGITS = [0, 32, 40, 64];

const TAGS = new Map<MDNodeKind, ReadonlySet<string>>([
  ["DIBasicType", words("base_type unspecified_type string_type")],
  ["DIFixedPointType", words("base_type")],
  ["DIStringType", words("string_type")],
  [
    "DIDerivedType",
    words(`${POINTER_TAGS} typedef ptr_to_member_type const_type immutable_type volatile_type restrict_type atomic_type
      LLVM_ptrauth_type member variable inheritance friend set_type template_alias`),
  ],
  [
    "DICompositeType",
    words("array_type structure_type union_type enumeration_type class_type variant_part variant namelist"),
  ],
  [
    "DITemplateValueParameter",
    words("template_value_parameter GNU_template_template_param GNU_template_parameter_pack"),
  ],
  ["DIImportedEntity", words("imported_module imported_declaration")],
]);

const has = (node: MDNode, field: string): boolean => node.raw(field) !== null;
const encodingOf = (node: MDNode): string => DW_ATE.nameOf(node.raw("encoding") as number) ?? "";

export function flagged(node: MDNode, flag: string): boolean {
  return ((node.raw("flags") as number) & (DI_FLAGS.numberOf(flag) as number)) !== 0;
}

function oneReferenceKind(node: MDNode): Reason {
  return need(
    !(flagged(node, "DIFlagLValueReference") && flagged(node, "DIFlagRValueReference")) &&
      !(flagged(node, "DIFlagTypePassByValue") && flagged(node, "DIFlagTypePassByReference")),
    "has flags that contradict each other",
  );
}

const oneLimit = (node: MDNode): Reason =>
  need(!has(node, "count") || !has(node, "upperBound"), "cannot have both 'count' and 'upperBound'");

function derivedType(node: MDNode): Reason {
  const tag = tagOf(node);
  return (
    need(tag !== "variable" || flagged(node, "DIFlagStaticMember"), "with DW_TAG_variable must be a static member") ??
    need(
      !has(node, "dwarfAddressSpace") || POINTERS.has(tag),
      "may have 'dwarfAddressSpace' only if it is a pointer or reference",
    ) ??
    (has(node, "extraData") ? extraDataProblem(tag, node.raw("extraData")) : null) ??
    need(
      tag !== "set_type" || !has(node, "baseType") || isOrdinal(node.raw("baseType")),
      "for a set needs an enumeration, subrange, integer or boolean as its 'baseType'",
    )
  );
}

function extraDataProblem(tag: string, data: Item): Reason {
  if (tag === "ptr_to_member_type")
    return need(isNode(data) && TYPE_FORMS.has(data.form), "needs the class, a type, as its 'extraData'");
  if (tag === "template_alias") return need(isTuple(data), "needs a list of template parameters as its 'extraData'");
  if (tag !== "member" && tag !== "variable" && tag !== "inheritance") return null;
  const inner = isTuple(data) && data.values.length === 1 ? data.values[0] : data;
  return need(
    constantOf(inner) !== null || stringOf(data) !== null || is(data, "DIObjCProperty"),
    "needs a constant, a string or a DIObjCProperty as its 'extraData'",
  );
}

function isOrdinal(type: Item): boolean {
  if (!isNode(type)) return false;
  if (type.form === "DIBasicType") return /^DW_ATE_((un)?signed(_char)?|boolean)$/.test(encodingOf(type));
  return type.form === "DISubrangeType" || (type.form === "DICompositeType" && tagOf(type) === "enumeration_type");
}

function compositeType(node: MDNode): Reason {
  const tag = tagOf(node);
  const elements = itemsOf(node.raw("elements"));
  const stray =
    tag === "array_type"
      ? undefined
      : ["dataLocation", "associated", "allocated", "rank"].find((field) => has(node, field));
  if (stray !== undefined) return `may have '${stray}' only if it is an array`;
  return (
    oneReferenceKind(node) ??
    need(!flagged(node, "DIFlagReservedBit4"), "cannot have DIFlagReservedBit4") ??
    need(
      !flagged(node, "DIFlagVector") ||
        (elements.length === 1 && isNode(elements[0]) && /^DISubrange/.test(elements[0].form)),
      "for a vector needs exactly one subrange in its 'elements'",
    ) ??
    need(
      tag === "variant_part" || !has(node, "discriminator"),
      "may have a 'discriminator' only if it is a variant part",
    ) ??
    need(tag !== "array_type" || has(node, "baseType"), "for an array needs a 'baseType'")
  );
}

function fixedPointType(node: MDNode): Reason {
  const kind = FIXED_POINT_KIND.nameOf(node.raw("kind") as number);
  const unused = kind === "Rational" ? ["factor"] : ["numerator", "denominator"];
  return (
    need(
      encodingOf(node).endsWith("signed_fixed"),
      "needs the encoding DW_ATE_signed_fixed or DW_ATE_unsigned_fixed",
    ) ??
    need(kind !== undefined, "needs the kind Binary, Decimal or Rational") ??
    need(
      unused.every((field) => !node.raw(field)),
      `of kind ${kind} cannot have a ${unused.join(" or ")}`,
    )
  );
}

function subprogram(node: MDNode, run: Run): Reason {
  const retained = itemsOf(node.raw("retainedNodes")) as MDNode[];
  const newer = run.version === 22 ? retained.find((kept) => !isRetainedIn22(kept)) : undefined;
  if (newer !== undefined) return `may have a ${newer.form} among its 'retainedNodes' only from LLVM 23 on`;
  if (run.version === 23 && !has(node, "type")) return "needs a 'type' from LLVM 23 on";
  const foreign = retained.find((kept) => subprogramOf(run, scopeOfRetained(kept)) !== node);
  if (foreign !== undefined) return `retains a ${foreign.form} whose scope is not within it`;
  return (
    need(has(node, "file") || node.raw("line") === 0, "has a 'line' but no 'file'") ??
    oneReferenceKind(node) ??
    (isDefinition(node)
      ? need(node.distinct && has(node, "unit"), "that is a definition must be distinct and have a 'unit'")
      : need(
          !has(node, "unit") && !has(node, "declaration") && !flagged(node, "DIFlagAllCallsDescribed"),
          "that is no definition cannot have a 'unit', a 'declaration' or DIFlagAllCallsDescribed",
        ))
  );
}

function checksum(node: MDNode): Reason {
  const digits = CHECKSUM_DIGITS[node.raw("checksumkind") as number];
  const text = stringOf(node.raw("checksum")) ?? "";
  return need(
    digits === 0 || (text.length === digits && /^[\da-f]*$/i.test(text)),
    `needs a checksum of ${digits} hexadecimal digits`,
  );
}

/** The offset and size, in bits, of the part of a variable that an expression describes. */
function fragmentOf(expression: MDNode): readonly number[] | null {
  const ops = expressionOps(expression);
  if (!isValidExpression(ops)) return null;
  return ops.find(({ name }) => name === "LLVM_fragment")?.args.map(Number) ?? null;
}

export function fragmentProblem(run: Run, variable: MDNode, expression: MDNode): Reason {
  const fragment = run.once(fragmentOf, expression);
  const total = fragment === null ? 0 : variableSize(run, variable);
  if (fragment === null || total === 0) return null;
  const [offset, size] = fragment;
  if (offset + size > total) return `describes bits ${offset} to ${offset + size} of a variable that has ${total}`;
  return need(size !== total, "has a fragment that covers the whole variable; leave the fragment out");
}

function globalExpression(node: MDNode, run: Run): Reason {
  const [variable, expression] = node.values as readonly (MDNode | null)[];
  return variable === null ? "needs a 'var'" : expression && fragmentProblem(run, variable, expression);
}

const macroType = (node: MDNode): string => DW_MACINFO.nameOf(node.raw("type") as number) ?? "";

const RULES = new Map<MDNodeKind, Rule>([
  [
    "DIExpression",
    (node) =>
      need(isValidExpression(expressionOps(node)), "has an operation that is unknown, incomplete or out of place"),
  ],
  ["GenericDINode", (node) => need(node.raw("tag") !== 0, "needs a tag")],
  [
    "DISubrange",
    (node) =>
      oneLimit(node) ??
      need(isNode(node.raw("count")) || Number(node.raw("count") ?? 0) >= -1, "needs a 'count' of -1 or more"),
  ],
  [
    "DIGenericSubrange",
    (node) =>
      oneLimit(node) ?? need(has(node, "lowerBound") && has(node, "stride"), "needs a 'lowerBound' and a 'stride'"),
  ],
  ["DIDerivedType", derivedType],
  ["DICompositeType", compositeType],
  ["DIFixedPointType", fixedPointType],
  ["DISubroutineType", oneReferenceKind],
  ["DIFile", checksum],
  [
    "DICompileUnit",
    (node) =>
      need(
        node.distinct && Boolean(stringOf((node.raw("file") as MDNode | null)?.raw("filename"))),
        "must be distinct and have a file with a name",
      ),
  ],
  ["DISubprogram", subprogram],
  [
    "DILexicalBlock",
    (node) => need(node.raw("line") !== 0 || node.raw("column") === 0, "has a 'column' but no 'line'"),
  ],
  [
    "DIMacro",
    (node) =>
      need(
        /_(define|undef)$/.test(macroType(node)) && has(node, "name"),
        "needs a name, and the type DW_MACINFO_define or DW_MACINFO_undef",
      ),
  ],
  ["DIMacroFile", (node) => need(macroType(node) === "DW_MACINFO_start_file", "needs the type DW_MACINFO_start_file")],
  ["DIModule", (node) => need(has(node, "name"), "needs a name")],
  [
    "DIGlobalVariable",
    (node) => need(has(node, "type") || !node.raw("isDefinition"), "that is a definition needs a 'type'"),
  ],
  [
    "DILocalVariable",
    (node) => need(!is(node.raw("type"), "DISubroutineType"), "cannot have a DISubroutineType as its 'type'"),
  ],
  ["DIGlobalVariableExpression", globalExpression],
  ["DIAssignID", (node) => need(node.distinct, "must be distinct")],
]);

export function debugNodeProblem(run: Run, node: MDNode): Reason {
  const { form } = node;
  const reason =
    TAGS.get(form)?.has(tagOf(node)) === false
      ? `cannot have the tag DW_TAG_${tagOf(node)}`
      : (fieldsProblem(node) ?? RULES.get(form)?.(node, run) ?? null);
  const addition = debugAddition(node);
  return reason === null ? addition && additionsProblem(run, [addition]) : `a ${form} ${reason}`;
}
