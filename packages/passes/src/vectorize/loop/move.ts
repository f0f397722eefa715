// A preparing move rewrites a scalar loop or nest in the hope that the result vectorizes better. It need not
// judge that: the search vectorizes what the move leaves, and keeps both only if the whole is cheaper.

import type { PassContext } from "../../manager/pass.js";
import type { SimpleLoop } from "../../utils/index.js";
import type { LegalLoop } from "./legality.js";
import type { LoopVectorizeOptions } from "./options.js";
import type { LoopRefusal } from "./refusal.js";

export interface MoveRequest {
  /** An innermost loop, or a loop around others. */
  readonly loop: SimpleLoop;
  /** For an innermost loop, what legality found as the loop stands, or why every plan was refused. */
  readonly verdict: LegalLoop | LoopRefusal | null;
  readonly pass: PassContext<LoopVectorizeOptions>;
}

export interface Preparation {
  /** It names the candidate in remarks, as `interchange` does. */
  readonly name: string;
  /**
   * Edits the IR, and returns the loops to vectorize, or the reason for giving up. It returns no loops if it has
   * made the vector code itself. The loop's preheader and exit blocks must stay, around all that it makes.
   */
  apply(): readonly SimpleLoop[] | string;
}

/** Lists the ways to prepare a loop, without editing. It is asked about every loop, so it should say no quickly. */
export type LoopMove = (request: MoveRequest) => Iterable<Preparation>;
