// Starting `llc` costs as much as compiling a small function, so samples are linked into a few modules.

import { CallBase, type GlobalValue, InlineAsm, IRFunction, type Module } from "sandbox-ir";
import { copyOut, Importer } from "#ir";
import { inputFor } from "../bridge.js";
import { type Job, outputOf } from "../jobs.js";
import type { MachineCostOptions } from "../options.js";
import { concurrencyOf, type Work } from "../parallel.js";
import type { MachineSample } from "./sample.js";

export interface Batch {
  readonly module: Module;
  /** Each sample, with its function and its own constants in `module`. */
  readonly members: { readonly sample: MachineSample; readonly fn: IRFunction; readonly data: GlobalValue[] }[];
}

/** Less text than this is not worth a second process. */
const BYTES_PER_PROCESS = 20_000;
/** Keeps the number of sections within ELF's 16 bits: a function may have six. */
const MAX_SYMBOLS = 8000;

interface OpenBatch extends Batch {
  /** Samples with the same kind may share a module, if they also agree on what they declare. */
  readonly kind: string;
  readonly declared: Map<string, string>;
  bytes: number;
  symbols: number;
}

/** `kindOf` keeps samples apart that need different arguments. With null, a sample gets a batch of its own. */
export function makeBatches(
  samples: readonly MachineSample[],
  kindOf: (sample: MachineSample) => string | null,
  options: MachineCostOptions,
): Batch[] {
  const total = samples.reduce((sum, { bytes }) => sum + bytes, 0);
  const share = Math.max(BYTES_PER_PROCESS, total / concurrencyOf(options));
  const batches: OpenBatch[] = [];
  for (const sample of samples) {
    const source = sample.fn.parent as Module;
    const { module } = copyOut(source, [], { defines: () => false, debugInfo: "none" });
    const own = hasInlineAsm(source) ? null : kindOf(sample);
    const kind = `${own} ${module.llvmVersion}\n${module}`;
    const declared = declarationsIn(source);
    const hasRoom = (batch: OpenBatch): boolean =>
      batch.kind === kind &&
      batch.bytes < share &&
      batch.symbols + sample.data.length < MAX_SYMBOLS &&
      declared.every(([name, text]) => (batch.declared.get(name) ?? text) === text);
    let batch = own === null ? undefined : batches.find(hasRoom);
    if (batch === undefined) {
      batch = { module, members: [], kind, declared: new Map(), bytes: 0, symbols: 0 };
      batches.push(batch);
    }
    const importer = new Importer(batch.module);
    batch.members.push({
      sample,
      fn: importer.import(sample.fn),
      data: sample.data.map((each) => importer.import(each)),
    });
    for (const [name, text] of declared) batch.declared.set(name, text);
    batch.bytes += sample.bytes;
    batch.symbols += 1 + sample.data.length;
  }
  return batches;
}

/** Assembly may define a label, which two versions of one function cannot both do, or change the assembler's state. */
function hasInlineAsm({ functions }: Module): boolean {
  const hasText = (callee: unknown): boolean => callee instanceof InlineAsm && callee.asm.trim() !== "";
  return functions.some((fn) =>
    fn.instructions.some((inst) => inst instanceof CallBase && hasText(inst.calledOperand)),
  );
}

/** Declarations keep their names, by which the code generator knows intrinsics and the library. */
function declarationsIn(module: Module): [name: string, text: string][] {
  const declarations = [...module.globalVariables, ...module.functions].filter((global) => global.isDeclaration);
  return declarations.map((global) => {
    const text = `${global}`.replace(/[#!]\d+/g, "");
    return [global.name, global instanceof IRFunction ? `${text}${global.attributes.fn}` : text];
  });
}

/** What `llc` prints for each batch. */
export function* compile(
  batches: readonly Batch[],
  args: readonly string[],
  options: MachineCostOptions,
): Work<Buffer[]> {
  const jobOf = (module: Module): Job => ({
    name: "llc",
    args: [...args, ...settingsFor(module, options.llcArgs ?? []), "-o", "-"],
    input: inputFor("llc", module),
  });
  const outcomes = yield batches.map(({ module }) => jobOf(module));
  const failed = batches.find((_, i) => outcomes[i].status !== 0);
  if (failed !== undefined && failed.members.length > 1) {
    // Only on its own does a function get the blame.
    const samples = failed.members.map(({ sample }) => sample);
    const alone = yield samples.map(({ fn }) => jobOf(fn.parent as Module));
    for (const [i, { ref }] of samples.entries()) outputOf("llc", alone[i], { ...options, fileName: ref });
  }
  return batches.map((batch, i) => outputOf("llc", outcomes[i], { ...options, fileName: nameOf(batch) }));
}

export function nameOf({ members }: Batch): string {
  return members.length === 1 ? members[0].sample.ref : `${members[0].sample.ref} and ${members.length - 1} more`;
}

function settingsFor(module: Module, given: readonly string[]): string[] {
  const defaults = [
    // As clang would compile it.
    ...(module.getModuleFlag("PIC Level") === null ? [] : ["-relocation-model=pic"]),
    // These would make one sample's code depend on its neighbours.
    ...["-enable-machine-outliner=never", "-enable-global-merge=false"],
  ];
  // Of two settings of one flag, the later wins.
  return [...defaults, ...given];
}
