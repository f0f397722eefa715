// Every export is a lasting promise, so each is listed by name.

export {
  type FinishedPassRun,
  formatRemark,
  type Instrumentation,
  type PassRun,
  type Proposal,
  type Remark,
} from "./manager/instrumentation.js";
export {
  type AttemptOptions,
  definePass,
  type FunctionPass,
  type ModulePass,
  type Pass,
  type PassContext,
  type RegionPass,
  type Unit,
} from "./manager/pass.js";
