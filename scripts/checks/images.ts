// Usage: tsx scripts/checks/images.ts [PIPELINE...]
//
// Compiles images.c, which has stb_image and stb_image_write in it, without LLVM's vectorizers. After each PIPELINE
// (`default`, and `loop-vectorize(force)`) it must have vector loops, and decode its PNG and JPEG images to the same bytes.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Module, parseModule } from "sandbox-ir";
import { findTool, runLli } from "sandbox-ir/llvm";
import { type Loop, loopInfo, loopProperty, runPipeline } from "sandbox-ir/passes";

const SCALAR = ["-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops", "-ffp-contract=off"];
const pipelines = process.argv.length > 2 ? process.argv.slice(2) : ["default", "loop-vectorize(force)"];

const source = join(import.meta.dirname, "images.c");
const text = execFileSync(findTool("clang").path, ["-S", "-emit-llvm", "-w", ...SCALAR, source, "-o", "-"], {
  maxBuffer: 2 ** 30,
});

/** One line for each decoded image. */
function imagesFrom(module: Module): string[] {
  const { stdout, status, signal } = runLli(module, { timeout: 600_000 });
  if (status !== 0) throw new Error(`the program ended with ${signal ?? status}`);
  return stdout.trimEnd().split("\n");
}

const isVectorLoop = (loop: Loop): boolean =>
  loopProperty(loop, "llvm.loop.isvectorized") !== null &&
  loop.blocks.some((block) => block.instructions.some(({ type }) => type.isVector));

const expected = imagesFrom(parseModule(text));
for (const pipeline of pipelines) {
  const module = parseModule(text);
  runPipeline(module, pipeline);
  const loops = module.functions
    .flatMap((fn) => (fn.isDeclaration ? [] : loopInfo(fn).loops))
    .filter(isVectorLoop).length;
  const images = imagesFrom(module);
  const wrong = expected.filter((image, i) => image !== images[i]);
  for (const image of wrong.slice(0, 5)) console.log(`FAIL ${pipeline}: ${image.split(":")[0]}`);
  console.log(`${pipeline}: ${loops} vector loops, ${wrong.length} of ${expected.length} images differ`);
  if (wrong.length > 0 || loops === 0) process.exitCode = 1;
}
