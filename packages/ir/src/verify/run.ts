// What the rules share while one module or function is verified.

import type { Node } from "../core/node.js";
import { FlowGraph } from "./flow-graph.js";
import { Report } from "./report.js";

export class Run extends Report {
  private graphOwner: Node | null = null;
  private graph: FlowGraph | null = null;

  /** The dominator tree of a function. Many functions never need theirs. */
  flow(fn: Node): FlowGraph {
    if (this.graphOwner !== fn) {
      this.graphOwner = fn;
      this.graph = new FlowGraph(fn);
    }
    return this.graph as FlowGraph;
  }
}
