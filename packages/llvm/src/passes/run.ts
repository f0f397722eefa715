import { type IRFunction, Module, VersionError } from "sandbox-ir";
import { definePass, type FunctionPass, Refusal } from "sandbox-ir/passes";
import { minLength, string } from "zod/mini";
import { checkFunctions } from "#ir";
import { inputFor, runOpt } from "../bridge.js";
import type { BridgeOptions } from "../options.js";
import { bringBack } from "./bring-back.js";
import { isolate } from "./isolate.js";

/** The passes and pipelines that have a use for the bodies of callees. */
const INLINERS = /inline|(?:default|lto|pre-link)</;
/** The passes and pipelines that answer type tests from the vtables that they see, as if those were all. */
const TYPE_RESOLVERS = /(?<!thin)lto<|lowertypetests|wholeprogramdevirt/;
const TYPE_TEST = /^llvm\.(?:public\.)?type\./;
/** Named in a pipeline, `instcombine` aborts if a second round would find more, which only LLVM's own tests want. */
const INSTCOMBINE = /(?<![\w-])instcombine(?:<([^>]*)>)?(?![\w-])/g;

/**
 * Runs a pipeline of LLVM's, in the syntax of `opt -passes`, on one function, several or all of a module. It starts
 * `opt` once, and takes over the new bodies as one tracked edit. Returns the functions that changed. Throws a `Refusal`,
 * having changed nothing, if the result would not be right in the whole module.
 */
export function runLLVMPasses(
  subject: IRFunction | Iterable<IRFunction> | Module,
  pipeline: string,
  options: BridgeOptions = {},
): IRFunction[] {
  if (typeof pipeline !== "string" || pipeline.trim() === "")
    throw new TypeError(`expected a pipeline of LLVM's, such as "instcombine", but got '${pipeline}'`);
  const isModule = subject instanceof Module;
  const functions = isModule ? subject.functions.filter((fn) => !fn.isDeclaration) : checkFunctions(subject);
  if (functions.length === 0) return [];
  const { name, llvmVersion } = functions[0].parent as Module;
  const isolation = isolate(functions, INLINERS.test(pipeline));
  if (TYPE_RESOLVERS.test(pipeline) && isolation.module.functions.some((fn) => TYPE_TEST.test(fn.name)))
    throw new Refusal("LLVM would resolve a type test without seeing every member of the type");
  const passes = pipeline
    .replace(/\s+/g, "")
    .replace(INSTCOMBINE, (_, given) => `instcombine<no-verify-fixpoint${given ? `;${given}` : ""}>`);
  const fileName = `${functions.length === 1 ? functions[0].ref : "functions"} of ${name || "the module"}`;
  const input = inputFor("opt", isolation.module);
  const settings = { fileName, ...options, llvmVersion, maxBytes: Number.POSITIVE_INFINITY };
  let result: Module;
  try {
    result = runOpt(input, [`-passes=${passes}`], settings);
  } catch (error) {
    // A newer `opt` has made something that the module's version lacks.
    throw error instanceof VersionError ? new Refusal(error.reason) : error;
  }
  return bringBack(functions, isolation, result);
}

/** `llvm(PIPELINE)`: `runLLVMPasses` on each function. A refusal becomes a remark. */
export const llvmPass: FunctionPass<string> = definePass({
  name: "llvm",
  description: "runs LLVM's own passes on a function, as in llvm(instcombine,gvn) or llvm(default<Oz>)",
  options: string().check(minLength(1, "give LLVM's passes in parentheses, as in llvm(instcombine)")),
  runOnFunction(fn, pass) {
    try {
      pass.count("functions changed", runLLVMPasses(fn, pass.options).length);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      pass.remark(`left ${fn.ref} alone: ${error.reason}`);
    }
  },
});
