// Writes modules of LLVM 22 for LLVM 23, reads that, and writes it for LLVM 22 again. Each must come back the same,
// apart from the differences that docs/llvm-versions.md lists, and llvm-as must take what differs with no new warning.
// Random floats make the same trip, and random decimals are judged by exact arithmetic.
// Usage: tsx scripts/checks/versions.ts SIZE [FOLDER...]    (SIZE floats of each type, and at most SIZE files a folder)

import { readFileSync } from "node:fs";
import {
  type AttributeKind,
  CallBase,
  type IRFunction,
  MDNode,
  type Module,
  ParseError,
  parseModule,
  printModule,
  verifyModule,
} from "sandbox-ir";
import { globalsOf, numberModule } from "../../packages/ir/src/text/printer/numbering.js";
import { FLOAT_TYPES, lostPatterns, misroundedDecimals, Random } from "../../packages/ir/test/text/float-trips.js";
import { assemblerWarnings, formatCounts, modulesIn, usage } from "./support.js";

const [sizeText, ...folders] = process.argv.slice(2);
const size = Number(sizeText);
if (!(size >= 1)) usage("versions.ts SIZE [FOLDER...]");

function report(failure: string): void {
  console.log(`FAIL ${failure}`);
  process.exitCode = 1;
}

for (const [seed, type] of FLOAT_TYPES.entries()) {
  const random = new Random(BigInt(seed));
  const failures = [...lostPatterns(type, size, random), ...misroundedDecimals(type, size, random)];
  for (const failure of failures.slice(0, 5)) report(failure.slice(0, 200));
  console.log(`${type}: ${size} patterns and ${size} decimals, ${failures.length} wrong`);
}

const callsIn = (module: Module): CallBase[] =>
  module.functions.flatMap(({ instructions }) => instructions.filter((inst) => inst instanceof CallBase));

function dropFromValues(owner: IRFunction | CallBase, ...kinds: AttributeKind[]): void {
  const places = ["ret" as const, ...owner.attributes.params.keys()];
  owner.setAttributes(places.reduce((list, place) => list.without(place, ...kinds), owner.attributes));
}

/** All the debug info, which is edited around the library, since it is only printed afterwards. */
function editDebugInfo(
  module: Module,
  edit: (node: MDNode, set: (field: string, to: MDNode | null) => void) => void,
): void {
  for (const node of numberModule(module.node, globalsOf(module.node)).nodes) {
    edit(node, (field, to) => {
      node.values = node.values.with(node.schema?.indexOf.get(field) as number, to);
    });
  }
}

const listIn = (node: MDNode, field: string): MDNode[] =>
  ((node.raw(field) as MDNode | null)?.values ?? []) as MDNode[];
const ownerOf = (item: MDNode): MDNode => (item.raw("var") ?? item) as MDNode;
const isLocal = (item: MDNode): boolean => /^DI(Subprogram|Lexical)/.test((ownerOf(item).raw("scope") as MDNode)?.form);

function editUnitLists(module: Module, edit: (list: MDNode[]) => MDNode[]): void {
  editDebugInfo(module, (node, set) => {
    const fields = { DICompileUnit: ["enums", "globals", "imports"], DISubprogram: ["retainedNodes"] }[
      node.form as string
    ];
    for (const field of fields ?? []) {
      const list = node.form === "DICompileUnit" ? edit(listIn(node, field)) : listIn(node, field);
      set(field, list.length === 0 ? null : MDNode.get(module.context, list));
    }
  });
}

/** Each takes one of the listed differences out of a module. */
const DIFFERENCES: Readonly<Record<string, (module: Module) => void>> = {
  dereferenceable(module) {
    const kinds = ["dereferenceable", "dereferenceable_or_null"] as const;
    for (const owner of [...module.functions, ...callsIn(module)]) dropFromValues(owner, ...kinds);
    for (const inst of module.functions.flatMap((fn) => fn.instructions))
      for (const kind of kinds) inst.setMetadata(kind, null);
  },
  "nofree or nosync"(module) {
    for (const fn of module.functions) dropFromValues(fn, "nofree");
    for (const owner of [...module.functions, ...callsIn(module)])
      owner.setAttributes(owner.attributes.without("fn", "nosync", "nofree"));
  },
  "order of local debug entities"(module) {
    const keyOf = (item: MDNode): string => {
      const scope = ownerOf(item).raw("scope") as MDNode;
      const fields = [ownerOf(item), scope].flatMap((node) =>
        ["name", "linkageName", "line"].map((it) => node.raw(it)),
      );
      return `${fields} ${item.raw("expr")}`;
    };
    editUnitLists(module, (list) => [
      ...list.filter((item) => !isLocal(item)),
      ...list.filter(isLocal).sort((a, b) => keyOf(a).localeCompare(keyOf(b))),
    ]);
  },
  "local debug entities of a deleted function": (module) =>
    editUnitLists(module, (list) => list.filter((item) => !isLocal(item))),
  "place of local imports"(module) {
    editDebugInfo(module, (node, set) => {
      const kept = listIn(node, "retainedNodes").filter(({ form }) => form !== "DIImportedEntity");
      if (node.form === "DISubprogram")
        set("retainedNodes", kept.length === 0 ? null : MDNode.get(module.context, kept));
    });
  },
  "subprogram's type"(module) {
    editDebugInfo(module, (node, set) => {
      if (node.form === "DISubprogram" && (node.raw("type") as MDNode | null)?.raw("types") === null) set("type", null);
    });
  },
  "spelling of denormal modes"(module) {
    for (const fn of module.functions) {
      const [mode, floatMode] = ["", "-f32"].map((suffix) => fn.attributes.fn.getString(`denormal-fp-math${suffix}`));
      if (mode === null && floatMode === null) continue;
      const pairs = [mode ?? "", floatMode ?? mode ?? ""].map((text) => text.split(","));
      const [general, float] = pairs.map(([output, input]) => `${output || "ieee"},${input || output || "ieee"}`);
      fn.addFnAttr({ kind: "string", key: "denormal-fp-math", value: general });
      fn.addFnAttr({ kind: "string", key: "denormal-fp-math-f32", value: float });
    }
  },
};

const read = (text: string | Uint8Array, llvmVersion: 22 | 23): Module =>
  parseModule(text, { llvmVersion, onWarning: ({ message }) => warnings.push(message) });
let warnings: string[] = [];

/** Printing may change the order in which branches are read. A dropped assumption keeps only its operands. */
const comparable = (module: Module): string =>
  printModule(module)
    .replace(/; preds = .*/g, "")
    .replace(/@llvm\.assume\(.*/g, (call) =>
      call.replace(/"(?!align|cold|deref|nonnull|noundef|separate)\w+"/g, '"ignore"'),
    );

/** Without the numbers of nodes, which shift when one is added. */
const complaintAbout = (text: string): string => assemblerWarnings(text).replace(/!\d+/g, "!N");

/** "same", or the last of the listed differences that had to be taken out. Throws if that does not do. */
function outcomeOf(original: Module): string {
  const first = printModule(original);
  warnings = [];
  const before = read(first, 22);
  const known = new Set(warnings);
  const middle = read(printModule(before, { llvmVersion: 23 }), 23);
  const [problem] = verifyModule(middle);
  if (problem !== undefined) throw new Error(`not valid for LLVM 23: ${problem.message}`);
  const text = printModule(middle, { llvmVersion: 22 });
  const after = read(text, 22);
  const warning = warnings.find((each) => !known.has(each));
  if (warning !== undefined) throw new Error(warning);
  if (text.replace(/; preds = .*/g, "") === first.replace(/; preds = .*/g, "")) return "same";
  const complaint = complaintAbout(text);
  if (complaint !== "" && complaint !== complaintAbout(first)) throw new Error(complaint);
  if (comparable(before) === comparable(after)) return "assumption's tag";
  for (const [name, remove] of Object.entries(DIFFERENCES)) {
    remove(before);
    remove(after);
    if (comparable(before) === comparable(after)) return name;
  }
  const [wanted, got] = [before, after].map((module) => comparable(module).split("\n"));
  const line = wanted.findIndex((each, i) => each !== got[i]);
  throw new Error(`line ${line + 1} differs:\n  ${wanted[line]?.slice(0, 300)}\n  ${got[line]?.slice(0, 300)}`);
}

function validModuleAt(path: string): Module | null {
  try {
    const module = read(readFileSync(path), 22);
    return verifyModule(module).length === 0 ? module : null;
  } catch (error) {
    if (error instanceof ParseError) return null;
    throw error;
  }
}

for (const folder of folders) {
  const counts: Record<string, number> = { same: 0, failed: 0, "not read": 0 };
  for (const path of modulesIn(folder).slice(0, size)) {
    let outcome = "failed";
    try {
      const module = validModuleAt(path);
      outcome = module === null ? "not read" : outcomeOf(module);
    } catch (error) {
      report(`${path}: ${(error as Error).message}`);
    }
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  console.log(`${folder}: ${formatCounts(counts)}`);
}
