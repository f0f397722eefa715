import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Module } from "sandbox-ir";
import { NotInterestingError } from "sandbox-ir/reduce";
import { assemble, isBitcodePath } from "#llvm";
import { Failure, WRONG_CALL } from "../failure.js";
import { readInput, requireValid } from "../input.js";
import { refuseOverwritingInput, refuseOverwritingTest } from "../opt/overwrites.js";
import { applyTarget } from "../opt/target.js";
import { descriptorNamed } from "../output.js";
import { writeErr } from "../terminal.js";
import { describesPasses, fileWord, givenFlags, quoted } from "./command-line.js";
import { Script } from "./script.js";
import { type ReduceOptions, Session } from "./session.js";

function readValid(file: string | undefined, options: ReduceOptions): Module {
  const module = readInput(file, { ...options, targetTriple: options.mtriple });
  applyTarget(module, options);
  requireValid(module, "only valid IR can be reduced");
  return module;
}

async function withScript(file: string | undefined, name: string, options: ReduceOptions): Promise<void> {
  const session = new Session(readValid(file, options), options);
  session.listenForSignals();
  const script = new Script(name, options, session.limit, session.signal);
  // As with llvm-reduce, the script gets the input's format.
  const isBitcode = isBitcodePath(file ?? "");
  try {
    await session.shrink((module, text) =>
      isBitcode ? script.accepts(assemble(module), ".bc") : script.accepts(text, ".ll"),
    );
  } catch (error) {
    throw error instanceof NotInterestingError
      ? new Failure(`the input is not interesting: ${script.refusal()}`)
      : error;
  }
  await session.finish();
}

async function withPasses(file: string | undefined, options: ReduceOptions, command: Command): Promise<void> {
  const plan = await (await import("../opt/plan.js")).makePlan(options);
  const { reduceWithPasses } = await import("./with-passes.js");
  const session = new Session(readValid(file, options), options);
  const [{ pass, kind }, pipeline] = await reduceWithPasses(session, plan).catch((error) => {
    throw error instanceof NotInterestingError
      ? new Failure("the pipeline does not fail in the same way each time")
      : error;
  });
  await session.finish();
  // The target is in the module by now.
  const flags = givenFlags(command, (option) => describesPasses(option) && option.long !== "--passes");
  const input = descriptorNamed(session.output) === null ? [fileWord(session.output)] : [];
  const verify = kind === "leaves invalid IR" ? ["-verify-each"] : [];
  const words = [
    "sandbox-ir opt",
    ...input,
    `-passes=${quoted(`${pipeline}`)}`,
    ...flags,
    ...verify,
    "-disable-output",
  ];
  writeErr(`sandbox-ir: the pass '${pass}' ${kind} in:\n  ${words.join(" ")}`);
}

export async function runReduce(file: string | undefined, options: ReduceOptions, command: Command): Promise<void> {
  const { test, testArg = [], passes, output = "-" } = options;
  if (test === undefined && passes === undefined)
    throw new Failure("say what is interesting, with -test=SCRIPT or -passes=PIPELINE", WRONG_CALL);
  const ofTest = test === undefined ? [] : [test, ...testArg].filter((path) => existsSync(path));
  refuseOverwritingInput(file, output);
  refuseOverwritingTest(output, options, ofTest);
  await (test === undefined ? withPasses(file, options, command) : withScript(file, test, options));
}
