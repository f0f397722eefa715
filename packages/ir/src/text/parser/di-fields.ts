// The fields of debug-info nodes that are not references, and the rules that tie fields together.

import { DI_SCHEMAS, type DIField, type DISchema, schemaOf } from "../../metadata/di-schema.js";
import { compactNumber, rangeProblem } from "../../metadata/di-values.js";
import { DISP_FLAGS, DW_ATE, DW_OP, DW_VIRTUALITY, type Enumeration } from "../../metadata/dwarf.js";
import { MDNode, type Stored } from "../../metadata/metadata.js";
import { ADDITIONS } from "../../versions/additions.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";

const spFlag = (name: string): number => DISP_FLAGS.numberOf(name) as number;

/** Before `spFlags`, a subprogram had a field for each of its flags. They are read after its own fields. */
function oldSubprogramFields(schema: DISchema): DISchema {
  const like = (name: string, base: string, traits: Partial<DIField> = {}): DIField => ({
    ...schema.fields[schema.indexOf.get(base) as number],
    name,
    ...traits,
  });
  const fields = [
    ...schema.fields,
    like("isLocal", "keyInstructions"),
    like("isDefinition", "keyInstructions", { absent: true }),
    like("isOptimized", "keyInstructions"),
    like("virtuality", "line", { type: "enum", names: DW_VIRTUALITY, bits: 2 }),
  ];
  return schemaOf(schema.kind, fields, schema.operands);
}

const SUBPROGRAM = DI_SCHEMAS.get("DISubprogram") as DISchema;
const WRITTEN_SUBPROGRAM = oldSubprogramFields(SUBPROGRAM);

/** The fields that the text may give. */
export function writtenSchema(schema: DISchema): DISchema {
  return schema === SUBPROGRAM ? WRITTEN_SUBPROGRAM : schema;
}

export function parseNumberField(p: Parser, field: DIField): number | bigint {
  if (!p.at(T.INTEGER)) p.expected(`a number for '${field.name}'`);
  const value = p.big === null ? p.number : compactNumber(p.big);
  const problem = rangeProblem(field, value);
  if (problem !== null) p.fail(problem);
  p.advance();
  return value;
}

function parseNamed(p: Parser, field: DIField, names: Enumeration): number {
  if (p.at(T.INTEGER)) return parseNumberField(p, field) as number;
  if (p.keyword.text === "DW_LNAME_HIP") p.uses(ADDITIONS.hipName);
  const value =
    names.numberOf(p.keyword.text) ??
    p.expected(names.prefix === "" ? `a value for '${field.name}'` : `a known ${names.prefix}… name`);
  p.advance();
  return value;
}

export function parsePlainField(p: Parser, field: DIField): Stored {
  const { type, names } = field;
  if (type === "bool") return p.oneOf(["true", "false"], "a boolean") === "true";
  if (type === "string") {
    const text = p.string();
    if (text === "" && field.filled) p.fail(`'${field.name}' cannot be empty`, p.previousStart);
    // An empty source file differs from none.
    return text === "" && field.name !== "source" ? null : p.graph.metadata.string(text);
  }
  if (names === null) return parseNumberField(p, field);
  let value = parseNamed(p, field, names);
  while (type === "flags" && p.eat(T.BAR)) value = (value | parseNamed(p, field, names)) >>> 0;
  return value;
}

// '(' (operation | encoding | number) separated by commas ')'
export function parseExpressionElements(p: Parser): Stored[] {
  p.expect(T.LPAREN);
  return p.list(T.RPAREN, () => {
    if (p.at(T.INTEGER)) return compactNumber(p.unsigned64("an element"));
    const { text } = p.keyword;
    const value =
      DW_OP.numberOf(text) ?? DW_ATE.numberOf(text) ?? p.expected("a number or a known DW_OP_… or DW_ATE_… name");
    p.advance();
    return value;
  });
}

/** Checks and completes the values of a node. `given` has a bit for each field that the text states. */
export function completeFields(
  p: Parser,
  schema: DISchema,
  values: Stored[],
  given: number,
  distinct: boolean,
  at: number,
): Stored[] {
  const missing = schema.required & ~given;
  if (missing !== 0) {
    const field = schema.fields.find((_, index) => (missing & (1 << index)) !== 0) as DIField;
    p.fail(`a ${schema.kind} needs the field '${field.name}'`, at);
  }
  const { indexOf, kind } = writtenSchema(schema);
  const has = (name: string): boolean => (given & (1 << (indexOf.get(name) as number))) !== 0;
  const get = (name: string): Stored => values[indexOf.get(name) as number];
  const refuseIf = (broken: boolean, problem: string): void => {
    if (broken) p.fail(problem, at);
  };
  switch (kind) {
    case "DISubprogram": {
      const slot = indexOf.get("spFlags") as number;
      if (!has("spFlags")) {
        values[slot] =
          (get("isLocal") ? spFlag("DISPFlagLocalToUnit") : 0) |
          (get("isDefinition") ? spFlag("DISPFlagDefinition") : 0) |
          (get("isOptimized") ? spFlag("DISPFlagOptimized") : 0) |
          (get("virtuality") as number);
      }
      const isDefinition = ((values[slot] as number) & spFlag("DISPFlagDefinition")) !== 0;
      refuseIf(isDefinition && !distinct, "a DISubprogram that is a definition must be distinct");
      return values.slice(0, schema.fields.length);
    }
    case "DICompileUnit":
      refuseIf(!distinct, "a DICompileUnit must be distinct");
      refuseIf(
        has("language") === has("sourceLanguageName"),
        "a DICompileUnit needs either 'language' or 'sourceLanguageName'",
      );
      refuseIf(has("sourceLanguageVersion") && has("language"), "'sourceLanguageVersion' needs 'sourceLanguageName'");
      break;
    case "DIAssignID":
      refuseIf(!distinct, "a DIAssignID must be distinct");
      break;
    case "DIFile":
      refuseIf(has("checksumkind") !== has("checksum"), "'checksumkind' and 'checksum' go together");
      break;
    case "DIEnumerator":
      refuseIf(get("isUnsigned") === true && (get("value") as number) < 0, "an unsigned enumerator cannot be negative");
      break;
    case "DIGenericSubrange":
      return values.map(constantBound);
  }
  return values;
}

/** A bound that is a constant expression is the same as that number. */
function constantBound(value: Stored): Stored {
  const constant =
    value instanceof MDNode &&
    value.form === "DIExpression" &&
    value.values.length === 2 &&
    value.values[0] === DW_OP.numberOf("DW_OP_consts");
  return constant ? compactNumber(BigInt.asIntN(64, BigInt(value.values[1] as number))) : value;
}
