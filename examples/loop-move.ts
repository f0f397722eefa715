// A preparing move of your own. It only rewrites scalar code; the search finds out whether that pays.

import { BranchInst, ConstantInt, type Instruction, type IRFunction, parseModule, printModule } from "sandbox-ir";
import {
  builderBefore,
  copyObstacle,
  createLoopVectorizer,
  foldTerminator,
  formatRemark,
  type LoopMove,
  LoopRefusal,
  removeUnreachableBlocks,
  runPipeline,
  STANDARD_LOOP_PARTS,
  versionLoop,
} from "sandbox-ir/passes";

/** Makes a version of the loop in which an invariant test, such as that of a debugging flag, is known to fail. */
const assumeFlagIsOff: LoopMove = function* ({ loop, verdict }) {
  if (!(verdict instanceof LoopRefusal) || copyObstacle(loop) !== null) return;
  for (const block of loop.blocks) {
    const branch = block.terminator;
    if (!(branch instanceof BranchInst) || !branch.successors.every((next) => loop.contains(next))) continue;
    const flag = branch.condition;
    if (flag === null || !loop.isInvariant(flag)) continue;
    const apply = () => {
      const b = builderBefore(loop.preheader.terminator as Instruction);
      const { checked } = versionLoop(loop, b.not(flag));
      branch.setCondition(ConstantInt.getBool(flag.context, false));
      foldTerminator(block);
      removeUnreachableBlocks(block.parent as IRFunction);
      return [checked];
    };
    yield { name: `assume that ${flag.ref} is off`, apply };
  }
};

const module = parseModule(`
target triple = "x86_64-unknown-linux-gnu"

declare void @log(float)

define void @scale(ptr noalias %out, ptr %in, i64 %n, i1 %verbose) "target-features"="+avx2" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  br i1 %verbose, label %report, label %latch
report:
  call void @log(float %x)
  br label %latch
latch:
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`);

const vectorizer = createLoopVectorizer({ moves: [...STANDARD_LOOP_PARTS.moves, assumeFlagIsOff] });
runPipeline(module, vectorizer, { instrumentation: [{ remark: (remark) => console.log(formatRemark(remark)) }] });
console.log(printModule(module));
