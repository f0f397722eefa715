// The fields of every debug-info node, in printing order. The parser, the printer and `MDNode` all
// read this one table.

import * as dwarf from "./dwarf.js";

/** `bound` is a signed number or a node, and `size` an unsigned one or a node. */
export type FieldType =
  "node" | "string" | "unsigned" | "signed" | "wide" | "bool" | "enum" | "flags" | "bound" | "size";

export interface DIField {
  readonly name: string;
  readonly type: FieldType;
  /** The value of a field that the text leaves out. */
  readonly absent: number | boolean | null;
  readonly required: boolean;
  /** It may be neither `null` nor the empty string. */
  readonly filled: boolean;
  /** It is printed even with the `absent` value. */
  readonly always: boolean;
  readonly bits: number;
  readonly names: dwarf.Enumeration | null;
}

type Traits = Partial<Omit<DIField, "name" | "type">>;

const field =
  (type: FieldType, absent: DIField["absent"], bits = 64) =>
  (name: string, traits: Traits = {}): DIField => ({
    name,
    type,
    absent,
    required: false,
    filled: false,
    always: false,
    bits,
    names: null,
    ...traits,
  });

const node = field("node", null);
const string = field("string", null);
const bool = field("bool", false);
const u16 = field("unsigned", 0, 16);
const u32 = field("unsigned", 0, 32);
const u64 = field("unsigned", 0);
const i32 = field("signed", 0, 32);
const wide = field("wide", 0);
const bound = field("bound", null);
const extent = field("size", 0);
const choice = (name: string, names: dwarf.Enumeration, bits: number, traits: Traits = {}): DIField =>
  field("enum", 0, bits)(name, { names, ...traits });

const ALWAYS = { always: true };
const REQUIRED = { required: true };
const STATED = { required: true, always: true };
const PRESENT = { required: true, always: true, filled: true };
const OPTIONAL = { absent: null };

const tag = choice("tag", dwarf.DW_TAG, 16, STATED);
const usualTag = (absent: number): DIField => choice("tag", dwarf.DW_TAG, 16, { absent });
const [name, scope, file, line] = [string("name"), node("scope"), node("file"), u32("line")];
const [size, align, offset] = [extent("size"), u32("align"), extent("offset")];
const encoding = choice("encoding", dwarf.DW_ATE, 8);
const flags = field("flags", 0, 32)("flags", { names: dwarf.DI_FLAGS });
const annotations = node("annotations");
const bounds = [bound("count"), bound("lowerBound"), bound("upperBound"), bound("stride")];

interface Row {
  readonly fields: readonly DIField[];
  /** The fields that may hold nodes, in LLVM's operand order, which decides how nodes are numbered. */
  readonly operands: string;
}

const ROWS = {
  DILocation: {
    fields: [
      u32("line", ALWAYS),
      u16("column"),
      node("scope", PRESENT),
      node("inlinedAt"),
      bool("isImplicitCode"),
      u64("atomGroup"),
      u16("atomRank", { bits: 8 }),
    ],
    operands: "scope inlinedAt",
  },
  DIAssignID: { fields: [], operands: "" },
  GenericDINode: { fields: [tag, string("header"), node("operands")], operands: "operands" },
  DISubrange: { fields: bounds, operands: "count lowerBound upperBound stride" },
  DIGenericSubrange: { fields: bounds, operands: "count lowerBound upperBound stride" },
  DIEnumerator: { fields: [string("name", STATED), wide("value", STATED), bool("isUnsigned")], operands: "" },
  DIBasicType: {
    fields: [
      ...[usualTag(0x24), name, scope, file, line, size, align, u32("dataSize"), encoding],
      ...[u32("num_extra_inhabitants"), flags],
    ],
    operands: "file scope size",
  },
  DIFixedPointType: {
    fields: [
      ...[usualTag(0x24), name, scope, file, line],
      size,
      align,
      encoding,
      flags,
      choice("kind", dwarf.FIXED_POINT_KIND, 2, ALWAYS),
      i32("factor"),
      wide("numerator"),
      wide("denominator"),
    ],
    operands: "file scope size",
  },
  DIStringType: {
    fields: [
      usualTag(0x12),
      name,
      node("stringLength"),
      node("stringLengthExpression"),
      node("stringLocationExpression"),
      size,
      align,
      encoding,
    ],
    operands: "size stringLength stringLengthExpression stringLocationExpression",
  },
  DISubrangeType: {
    fields: [
      name,
      scope,
      file,
      line,
      size,
      align,
      flags,
      node("baseType", ALWAYS),
      bound("lowerBound"),
      bound("upperBound"),
      bound("stride"),
      bound("bias"),
    ],
    operands: "file scope size baseType lowerBound upperBound stride bias",
  },
  DIDerivedType: {
    fields: [
      ...[tag, name, scope, file, line, node("baseType", STATED), size, align, offset, flags, node("extraData")],
      ...[u32("dwarfAddressSpace", OPTIONAL), annotations, u16("ptrAuthKey", { bits: 3 })],
      ...[bool("ptrAuthIsAddressDiscriminated"), u16("ptrAuthExtraDiscriminator"), bool("ptrAuthIsaPointer")],
      bool("ptrAuthAuthenticatesNullValues"),
    ],
    operands: "file scope size offset baseType extraData annotations",
  },
  DICompositeType: {
    fields: [
      ...[tag, name, scope, file, line, node("baseType"), size, align, offset, u32("num_extra_inhabitants"), flags],
      ...[node("elements"), choice("runtimeLang", dwarf.DW_LANG, 16), node("vtableHolder"), node("templateParams")],
      ...[string("identifier"), node("discriminator"), node("dataLocation"), node("associated"), node("allocated")],
      ...[bound("rank"), annotations, node("specification")],
      ...[choice("enumKind", dwarf.DW_APPLE_ENUM_KIND, 1, OPTIONAL), bound("bitStride")],
    ],
    operands: `file scope size offset baseType elements vtableHolder templateParams discriminator dataLocation
      associated allocated rank annotations specification bitStride`,
  },
  DISubroutineType: { fields: [flags, choice("cc", dwarf.DW_CC, 8), node("types", STATED)], operands: "types" },
  DIFile: {
    fields: [
      string("filename", STATED),
      string("directory", STATED),
      choice("checksumkind", dwarf.CHECKSUM_KIND, 2),
      string("checksum"),
      string("source"),
    ],
    operands: "",
  },
  DICompileUnit: {
    fields: [
      ...[choice("language", dwarf.DW_LANG, 16, OPTIONAL), choice("sourceLanguageName", dwarf.DW_LNAME, 32, OPTIONAL)],
      ...[u32("sourceLanguageVersion"), node("file", PRESENT), string("producer"), bool("isOptimized", ALWAYS)],
      ...[string("flags"), u32("runtimeVersion", ALWAYS), string("splitDebugFilename")],
      ...[choice("emissionKind", dwarf.EMISSION_KIND, 2, ALWAYS), node("enums"), node("retainedTypes")],
      ...[node("globals"), node("imports"), node("macros"), u64("dwoId"), bool("splitDebugInlining", { absent: true })],
      ...[bool("debugInfoForProfiling"), choice("nameTableKind", dwarf.NAME_TABLE_KIND, 2), bool("rangesBaseAddress")],
      ...[string("sysroot"), string("sdk"), choice("dialect", dwarf.DW_LLVM_LANG_DIALECT, 16)],
    ],
    operands: "file enums retainedTypes globals imports macros",
  },
  DISubprogram: {
    fields: [
      ...[name, string("linkageName"), node("scope", ALWAYS), file, line, node("type"), u32("scopeLine")],
      ...[node("containingType"), u32("virtualIndex"), i32("thisAdjustment"), flags],
      field("flags", 0, 32)("spFlags", { names: dwarf.DISP_FLAGS, always: true }),
      ...[node("unit"), node("templateParams"), node("declaration"), node("retainedNodes"), node("thrownTypes")],
      ...[annotations, string("targetFuncName"), bool("keyInstructions")],
    ],
    operands: "file scope type unit declaration retainedNodes containingType templateParams thrownTypes annotations",
  },
  DILexicalBlock: { fields: [node("scope", PRESENT), file, line, u16("column")], operands: "file scope" },
  DILexicalBlockFile: { fields: [node("scope", PRESENT), file, u32("discriminator", STATED)], operands: "file scope" },
  DINamespace: { fields: [name, node("scope", STATED), bool("exportSymbols")], operands: "scope" },
  DICommonBlock: {
    fields: [node("scope", STATED), node("declaration", ALWAYS), name, file, line],
    operands: "scope declaration file",
  },
  DIMacro: {
    fields: [choice("type", dwarf.DW_MACINFO, 8, STATED), line, string("name", REQUIRED), string("value")],
    operands: "",
  },
  DIMacroFile: {
    fields: [choice("type", dwarf.DW_MACINFO, 8, { absent: 3 }), line, node("file", STATED), node("nodes")],
    operands: "file nodes",
  },
  DIModule: {
    fields: [
      node("scope", STATED),
      string("name", REQUIRED),
      string("configMacros"),
      string("includePath"),
      string("apinotes"),
      file,
      line,
      bool("isDecl"),
    ],
    operands: "file scope",
  },
  DITemplateTypeParameter: { fields: [name, node("type", STATED), bool("defaulted")], operands: "type" },
  DITemplateValueParameter: {
    fields: [usualTag(0x30), name, node("type"), bool("defaulted"), node("value", STATED)],
    operands: "type value",
  },
  DIGlobalVariable: {
    fields: [
      ...[string("name", { filled: true }), string("linkageName"), node("scope", ALWAYS), file, line, node("type")],
      ...[bool("isLocal", ALWAYS), bool("isDefinition", { absent: true, always: true }), node("declaration")],
      ...[node("templateParams"), align, annotations],
    ],
    operands: "scope file type declaration templateParams annotations",
  },
  DILocalVariable: {
    fields: [name, u16("arg"), node("scope", PRESENT), file, line, node("type"), flags, align, annotations],
    operands: "scope file type annotations",
  },
  DILabel: {
    fields: [
      node("scope", PRESENT),
      string("name", REQUIRED),
      node("file", REQUIRED),
      u32("line", REQUIRED),
      u16("column"),
      bool("isArtificial"),
      u32("coroSuspendIdx", OPTIONAL),
    ],
    operands: "scope file",
  },
  DIGlobalVariableExpression: { fields: [node("var", REQUIRED), node("expr", REQUIRED)], operands: "var expr" },
  DIObjCProperty: {
    fields: [name, file, line, string("setter"), string("getter"), u32("attributes"), node("type")],
    operands: "file type",
  },
  DIImportedEntity: {
    fields: [tag, name, node("scope", STATED), node("entity"), file, line, node("elements")],
    operands: "scope entity file elements",
  },
} satisfies Record<string, Row>;

/** The debug-info nodes that have named fields. */
export type DIKind = keyof typeof ROWS;

export interface DISchema {
  readonly kind: DIKind;
  readonly fields: readonly DIField[];
  readonly indexOf: ReadonlyMap<string, number>;
  /** The indices of the fields that may hold nodes, in operand order. */
  readonly operands: readonly number[];
  /** The value of each field when the text leaves it out. */
  readonly absent: readonly DIField["absent"][];
  /** One bit for each field that the text must state. No node has more than 31 fields. */
  readonly required: number;
}

export function schemaOf(kind: DIKind, fields: readonly DIField[], operands: readonly number[]): DISchema {
  return {
    kind,
    fields,
    indexOf: new Map(fields.map((entry, index) => [entry.name, index])),
    operands,
    absent: fields.map((entry) => entry.absent),
    required: fields.reduce((bits, entry, index) => (entry.required ? bits | (1 << index) : bits), 0),
  };
}

export const DI_SCHEMAS: ReadonlyMap<string, DISchema> = new Map(
  Object.entries<Row>(ROWS).map(([kind, { fields, operands }]) => {
    const order = operands.split(/\s+/).map((entry) => fields.findIndex(({ name }) => name === entry));
    return [
      kind,
      schemaOf(
        kind as DIKind,
        fields,
        order.filter((index) => index >= 0),
      ),
    ];
  }),
);
