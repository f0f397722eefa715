// Regenerates table.ts and rows/ in packages/ir/src/intrinsics from the tables in LLVM's installed headers.
// Usage: tsx scripts/generate-intrinsics.ts [INCLUDE_DIR]    (default: `llvm-config-22 --includedir`)

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const includeDir = process.argv[2] ?? execFileSync("llvm-config-22", ["--includedir"], { encoding: "utf8" }).trim();
const source = readFileSync(join(includeDir, "llvm/IR/IntrinsicImpl.inc"), "utf8");

function between(start: string, end: string): string {
  const from = source.indexOf(start);
  if (from < 0) throw new Error(`IntrinsicImpl.inc has no "${start}"`);
  return source.slice(from + start.length, source.indexOf(end, from));
}

const rows = (text: string, pattern: RegExp): string[][] => Array.from(text.matchAll(pattern), (row) => row.slice(1));
const array = (name: string): string => between(` ${name}[] = {`, "};").replace(/\/\*.*?\*\/|\/\/.*/g, "");
const pairs = (name: string): number[][] => rows(array(name), /(\d+)(?:, | << 8 \| )(\d+)/g).map((r) => r.map(Number));

// Signatures. See packages/ir/src/intrinsics/signature.ts for the notation.

const codeNames = new Map(
  rows(between("GET_INTRINSIC_IITINFO", "#endif"), /IIT_(\w+) = (\d+)/g).map(([a, b]) => [+b, a]),
);
const longCodes = array("IIT_LongEncodingTable").split(",").map(Number);
const PLAIN: Record<string, string> = {
  ...{ Done: "void", VARARG: "...", TOKEN: "token", METADATA: "metadata", EMPTYSTRUCT: "s0", PTR: "p0" },
  ...{ F16: "half", BF16: "bfloat", F32: "float", F64: "double", F128: "fp128", PPCF128: "ppc_fp128" },
  ...{ MMX: "v1 i64", AMX: "x86_amx", EXTERNREF: "p10", FUNCREF: "p20", AARCH64_SVCOUNT: "svcount" },
};
const DERIVED: Record<string, string> = {
  ...{ EXTEND_ARG: "wide", TRUNC_ARG: "narrow", VEC_ELEMENT: "lane", VEC_OF_BITCASTS_TO_INT: "bits" },
  ...{ SUBDIVIDE2_ARG: "halves", SUBDIVIDE4_ARG: "quarters" },
};
const OVERLOADS = ["any", "int", "fp", "vec", "ptr", "", "", "T"];

function signature(entry: string): string {
  const [, offset] = entry.split("|");
  const codes = offset ? longCodes.slice(+offset) : [...Number(entry).toString(16)].reverse().map((c) => +`0x${c}`);
  let at = 0;
  const next = (): number => codes[at++] ?? 0;
  const type = (): string => {
    const code = codeNames.get(next()) ?? "";
    if (code in PLAIN) return PLAIN[code];
    if (code in DERIVED) return `${DERIVED[code]}${next() >> 3}`;
    if (/^I\d+$/.test(code)) return code.toLowerCase();
    if (/^V\d+$/.test(code)) return `${code.toLowerCase()} ${type()}`;
    switch (code) {
      case "SCALABLE_VEC":
        return `nx${type()}`;
      case "ANYPTR":
        return `p${next()}`;
      case "ARG": {
        const info = next();
        return `${OVERLOADS[info & 7]}${info >> 3}`;
      }
      case "SAME_VEC_WIDTH_ARG":
        return `like${next() >> 3} ${type()}`;
      case "VEC_OF_ANYPTRS_TO_ELT":
        return `ptrs${next()} T${next()}`;
      case "ONE_NTH_ELTS_VEC_ARG": {
        const overload = next();
        return `part${next()} T${overload}`;
      }
      case "STRUCT": {
        const length = next() + 2;
        return `s${length} ${Array.from({ length }, type).join(" ")}`;
      }
    }
    throw new Error(`unknown type code ${code}`);
  };
  const types = [type()];
  while (codes[at]) types.push(type());
  return types.join(" ");
}

// Attributes. See packages/ir/src/intrinsics/attributes.ts for the notation.

function attribute(line: string): string {
  if (line.includes("CaptureInfo::none")) return "captures";
  const name = /C, Attribute::(\w+)/.exec(line)?.[1].toLowerCase().replace("alignment", "align") ?? "memory";
  return [name, ...(line.match(/-?\b\d+\b/g) ?? [])].join(":");
}

const attributeSets = (name: string): string[] =>
  between(`static AttributeSet ${name}(`, `} // ${name}`)
    .split(/case \d+:/)
    .slice(1)
    .map((body) => (body.match(/Attribute::get.*/g) ?? []).map(attribute).join(" "));

const functionSets = attributeSets("getIntrinsicFnAttributeSet");
const parameterSets = attributeSets("getIntrinsicArgAttributeSet");
const setsByName = new Map<string, string>();

/** A set is named by a hash of its text, so that its name stays when LLVM adds another. */
function nameOfSet(set: string): string {
  const name = createHash("sha256").update(set).digest("base64url").slice(0, 4);
  if ((setsByName.get(name) ?? set) !== set) throw new Error(`two sets of attributes hash to ${name}`);
  setsByName.set(name, set);
  return name;
}

const [attributeRows, argumentLists, argumentSets] = [
  "IntrinsicsToAttributesMap",
  "ArgAttributesInfoTable",
  "ArgAttrIdTable",
].map(pairs);

function attributes(id: number): string {
  const [functionSet, list] = attributeRows[id];
  const [start, count] = argumentLists[list];
  const places = argumentSets
    .slice(start, start + count)
    .map(([place, set]) => `${place}=${nameOfSet(parameterSets[set])}`);
  return [nameOfSet(functionSets[functionSet] ?? ""), ...places].join(" ");
}

// The table. See packages/ir/src/intrinsics/lookup.ts for the notation.

const names = rows(between("IntrinsicNameTableStorage[] =", ";"), /"(llvm\..*)\\0"/g).flat();
const signatures = array("IIT_Table").split(",");

const folder = new URL("../packages/ir/src/intrinsics/", import.meta.url);
const write = (path: string, lines: readonly string[]): void =>
  writeFileSync(new URL(path, folder), `// Generated by scripts/generate-intrinsics.ts.\n\n${lines.join("\n")}\n`);

rmSync(new URL("rows", folder), { recursive: true, force: true });
mkdirSync(new URL("rows", folder));
const targets: string[] = [];
for (const [prefix, offset, count] of rows(array("TargetInfos"), /"(\w*)", (\d+), (\d+)/g)) {
  const target = prefix || "generic";
  const ids = Array.from({ length: Number(count) }, (_, index) => Number(offset) + index);
  const lines = ids.map((id) => `${names[id]};${signature(signatures[id])}/${attributes(id)}`);
  write(`rows/${target}.ts`, ["export default (): string => `", ...lines, "`;"]);
  targets.push(target);
}

targets.sort();
write("table.ts", [
  ...targets.map((target) => `import ${target} from "./rows/${target}.js";`),
  "",
  "export const TARGETS: Readonly<Record<string, () => string>> = {",
  ...targets.map((target) => `  ${target},`),
  "};",
  "",
  "export const ATTRIBUTE_SETS: string = `",
  ...[...setsByName].map(([name, set]) => `${name};${set}`).sort(),
  "`;",
]);
