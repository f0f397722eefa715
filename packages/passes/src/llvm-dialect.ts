// How the users of LLVM's opt write the passes that we have. The names are those of `opt-22 -print-passes`.

import { type Dialect, GROUP, type Reporter } from "./manager/pipeline.js";
import type { Content, ElementSyntax, OptionSyntax } from "./manager/pipeline-syntax.js";

/** Our loop passes visit a function's loops themselves, and `inline` orders the call graph itself. */
const ADAPTORS = new Map([
  ["cgscc", GROUP],
  ["devirt", GROUP],
  ["loop", "function"],
  ["loop-mssa", "function"],
]);

const OTHER_NAMES = new Map([
  ["slp-vectorizer", "vectorize"],
  ["loop-unroll-full", "loop-unroll"],
  ["always-inline", "inline"],
  ["sandbox-vectorizer", "seed-collection"],
  ["print<access-info>", "print<dependences>"],
]);

export function llvmNamesOf(pass: string): string[] {
  return [...OTHER_NAMES].filter(([, ours]) => ours === pass).map(([theirs]) => theirs);
}

/** An analysis of ours checks its own freshness, so nothing has to ask for it or drop it. */
const NEEDLESS = ["require", "invalidate", "no-op-module", "no-op-cgscc", "no-op-function", "no-op-loop"];

/** LLVM's parameters of one pass, by what ours does about them. */
interface Parameters {
  /** Ours behaves so anyway. */
  readonly met?: RegExp;
  /** They allow what ours does not do. */
  readonly unused?: RegExp;
  /** They forbid what ours does. */
  readonly broken?: RegExp;
}

const CFG_EXTRAS =
  "forward-switch-cond|switch-range-to-icmp|switch-to-arithmetic|switch-to-lookup|hoist-common-insts|" +
  "hoist-loads-stores-with-cond-faulting|speculate-unpredictables";
const CFG_BASICS = "speculate-blocks|simplify-cond-branch|sink-common-insts";
const UNROLL_EXTRAS = "partial|peeling|profile-peeling|runtime";
const oneOf = (names: string): RegExp => new RegExp(`^(${names})$`);

const PARAMETERS = new Map<string, Parameters>([
  ["function", { met: oneOf("eager-inv|no-rerun") }],
  ["devirt", { met: /^\d+$/ }],
  ["verify", { met: oneOf("cycles|domtree|loops|memoryssa|regions|scalar-evolution") }],
  ["print<access-info>", { unused: oneOf("allow-partial") }],
  ["sroa", { met: oneOf("preserve-cfg|modify-cfg") }],
  ["early-cse", { met: oneOf("(no-)?memssa") }],
  ["instcombine", { met: oneOf("no-verify-fixpoint"), unused: oneOf("verify-fixpoint|max-iterations") }],
  ["licm", { met: oneOf("allowspeculation"), broken: oneOf("no-allowspeculation") }],
  [
    "loop-rotate",
    {
      met: oneOf("header-duplication|no-prepare-for-lto"),
      unused: oneOf("prepare-for-lto"),
      broken: oneOf("no-header-duplication"),
    },
  ],
  [
    "simplifycfg",
    {
      met: oneOf(`${CFG_BASICS}|no-(${CFG_EXTRAS})|keep-loops`),
      unused: oneOf(`${CFG_EXTRAS}|no-keep-loops|bonus-inst-threshold`),
      broken: oneOf(`no-(${CFG_BASICS})`),
    },
  ],
  [
    "loop-unroll",
    {
      met: oneOf(`O[0-3]|upperbound|no-(${UNROLL_EXTRAS})`),
      unused: oneOf(UNROLL_EXTRAS),
      broken: oneOf("no-upperbound|full-unroll-max"),
    },
  ],
  [
    "loop-vectorize",
    { met: oneOf("no-(interleave|vectorize)-forced-only"), broken: oneOf("(interleave|vectorize)-forced-only") },
  ],
]);

const viaLLVM = ({ source }: ElementSyntax): string => `llvm(${source})`;

/** Leaves the options that are ours. */
function withoutParameters(element: ElementSyntax, report: Reporter): OptionSyntax[] {
  const { met, unused, broken } = PARAMETERS.get(element.name) ?? {};
  return element.options.filter((option) => {
    const lack = `our '${element.name}' has no '${option.name}'`;
    if (broken?.test(option.name)) report.fail(`${lack}; ${viaLLVM(element)} runs LLVM's own`, option);
    if (!unused?.test(option.name)) return !met?.test(option.name);
    report.note(`${lack}, and runs without it; ${viaLLVM(element)} runs LLVM's own`);
    return false;
  });
}

function mandatoryInlining(element: ElementSyntax): ElementSyntax {
  return { ...element, name: "inline", options: [{ name: "max-callee", value: "0", offset: element.offset }] };
}

/** With the region passes that LLVM gives it by default. */
function sandboxVectorizer(element: ElementSyntax): ElementSyntax {
  const plain = (name: string): ElementSyntax => ({ ...element, name, options: [] });
  return {
    ...element,
    name: "seed-collection",
    nested: ["tr-save", "bottom-up-vec", "tr-accept-or-revert"].map(plain),
  };
}

function translateLevel(element: ElementSyntax, level: string, report: Reporter): ElementSyntax {
  if (level === "O0") return mandatoryInlining(element);
  if (level === "Os" || level === "Oz")
    report.fail(`we have no pipeline for size; ${viaLLVM(element)} runs LLVM's own`, element);
  report.note("default<O1> to default<O3> all run our own 'default'; llvm(default<O2>) runs LLVM's");
  return { ...element, options: [] };
}

function translate(element: ElementSyntax, report: Reporter): ElementSyntax | null {
  const { name } = element;
  const only = element.options.length === 1 ? element.options[0].name : null;
  if (NEEDLESS.includes(name)) return null;
  if (name === "sandbox-vectorizer") return sandboxVectorizer(element);
  if (name === "default" && only !== null && /^O[0-3sz]$/.test(only)) return translateLevel(element, only, report);
  if (name === "always-inline" ? element.options.length === 0 : name === "inline" && only === "only-mandatory")
    return mandatoryInlining(element);
  const ours = ADAPTORS.get(name) ?? OTHER_NAMES.get(name) ?? name;
  return { ...element, name: ours, options: withoutParameters(element, report) };
}

function advice(element: ElementSyntax): string {
  if (element.name === "llvm") return "It runs LLVM's programs: add llvmPass, from sandbox-ir/llvm, to the registry";
  return `If it is one of LLVM's passes, ${viaLLVM(element)} runs it`;
}

const holding = (content: Content, names: Iterable<string>): [string, Content][] =>
  Array.from(names, (name) => [name, content]);

export const LLVM_DIALECT: Dialect = {
  names: new Map([
    ...holding("passes", ADAPTORS.keys()),
    ...holding("options", OTHER_NAMES.keys()),
    ...holding("text", NEEDLESS),
  ]),
  translate,
  advice,
};
