// Which kinds of metadata each field of a debug-info node may refer to. Any field may be null here.

import { DI_SCHEMAS, type DIKind, type DISchema } from "../../metadata/di-schema.js";
import type { MDNode } from "../../metadata/metadata.js";
import { constantOf, type Item, isAbsent, isNode, isTuple } from "../metadata-queries.js";
import { type Reason, words } from "../run.js";
import { is, isDefinition, isLocalScope, LOCAL_SCOPES, SCOPES, TYPES, tagOf, VARIABLES } from "./kinds.js";

interface Wanted {
  readonly text: string;
  readonly fits: (item: Item) => boolean;
}

function kinds(forms: string, text = `a ${forms.replaceAll(" ", " or ")}`): Wanted {
  const allowed = words(forms);
  return { text, fits: (item) => isNode(item) && allowed.has(item.form) };
}

function listOf({ text, fits }: Wanted, mayBeNull = false): Wanted {
  return {
    text: `a list in which each entry is ${text}`,
    fits: (item) => isTuple(item) && item.values.every((entry) => (entry === null ? mayBeNull : fits(entry))),
  };
}

const either = (a: Wanted, b: Wanted): Wanted => ({
  text: `${a.text}, or ${b.text}`,
  fits: (item) => a.fits(item) || b.fits(item),
});

const type = kinds(TYPES, "a type");
const scope = kinds(SCOPES, "a scope");
const file = kinds("DIFile");
const localScope = kinds(LOCAL_SCOPES, "a subprogram or a lexical block");
const constant: Wanted = { text: "a constant", fits: (item) => constantOf(item) !== null };
const computed = kinds(`${VARIABLES} DIExpression`, "a variable or a DIExpression");
const bound = either(constant, computed);
const typeBound = either(bound, kinds("DIDerivedType"));
const declaration: Wanted = {
  text: "a subprogram that is no definition",
  fits: (item) => is(item, "DISubprogram") && !isDefinition(item),
};
const enumeration: Wanted = {
  text: "an enumeration type",
  fits: (item) => is(item, "DICompositeType") && tagOf(item) === "enumeration_type",
};
const blockScope: Wanted = {
  text: "a lexical block or a subprogram's definition",
  fits: (item) => isDefinition(item) || (isLocalScope(item) && item.form !== "DISubprogram"),
};
const macros = listOf(kinds("DIMacro DIMacroFile"));
const templateParams = listOf(kinds("DITemplateTypeParameter DITemplateValueParameter", "a template parameter"));
const entity: Wanted = {
  text: "a debug-info node with a tag",
  fits: (item) => isNode(item) && !/^(tuple|DI(Location|Expression|GlobalVariableExpression|Macro.*))$/.test(item.form),
};

const FIELDS: Partial<Record<DIKind, Readonly<Record<string, Wanted>>>> = {
  DILocation: { scope: blockScope, inlinedAt: kinds("DILocation") },
  DISubrange: { count: bound, lowerBound: bound, upperBound: bound, stride: bound },
  DIGenericSubrange: { count: computed, lowerBound: computed, upperBound: computed, stride: computed },
  DIBasicType: { file, scope, size: constant },
  DIFixedPointType: { file, scope, size: constant },
  DISubrangeType: {
    baseType: type,
    lowerBound: typeBound,
    upperBound: typeBound,
    stride: bound,
    bias: bound,
    size: constant,
  },
  DIDerivedType: { file, scope, baseType: type, size: bound },
  DICompositeType: {
    ...{ file, scope, baseType: type, vtableHolder: type, templateParams, size: bound },
    elements: listOf({ text: "metadata, not null", fits: () => true }),
    discriminator: kinds("DIDerivedType"),
  },
  DISubroutineType: { types: listOf(type, true) },
  DICompileUnit: {
    ...{ file, macros, enums: listOf(enumeration), retainedTypes: listOf(either(type, declaration)) },
    globals: listOf(kinds("DIGlobalVariableExpression")),
    imports: listOf(kinds("DIImportedEntity")),
  },
  DISubprogram: {
    ...{ scope, file, type: kinds("DISubroutineType"), containingType: type, templateParams, declaration },
    unit: kinds("DICompileUnit"),
    retainedNodes: listOf(either(kinds("DILocalVariable DILabel DIImportedEntity DIGlobalVariableExpression"), type)),
    thrownTypes: listOf(type),
  },
  DILexicalBlock: { scope: blockScope },
  DILexicalBlockFile: { scope: blockScope },
  DINamespace: { scope },
  DICommonBlock: { scope, declaration: kinds("DIGlobalVariable") },
  DIMacroFile: { file, nodes: macros },
  DITemplateTypeParameter: { type },
  DITemplateValueParameter: { type },
  DIGlobalVariable: { scope, file, type, declaration: kinds("DIDerivedType") },
  DILocalVariable: { scope: localScope, file, type },
  DILabel: { scope: localScope, file },
  DIGlobalVariableExpression: { var: kinds("DIGlobalVariable"), expr: kinds("DIExpression") },
  DIObjCProperty: { type, file },
  DIImportedEntity: { scope, entity },
};

interface FieldRule extends Wanted {
  readonly name: string;
  readonly index: number;
}

const RULES = new Map<DISchema | null, readonly FieldRule[]>(
  Array.from(DI_SCHEMAS.values(), (schema) => [
    schema,
    Object.entries(FIELDS[schema.kind] ?? {}).map(([name, { text, fits }]) => ({
      name,
      text,
      fits,
      index: schema.indexOf.get(name) as number,
    })),
  ]),
);

export function fieldsProblem(node: MDNode): Reason {
  for (const { name, index, text, fits } of RULES.get(node.schema) ?? []) {
    const item = node.values[index];
    if (typeof item !== "object" || isAbsent(item) || fits(item)) continue;
    const found = isNode(item) ? (item.form === "tuple" ? "" : `, but is a ${item.form}`) : `, but is a ${item?.kind}`;
    return `needs its '${name}' to be ${text}${found}`;
  }
  return null;
}
