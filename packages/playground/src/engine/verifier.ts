// Verifies a module again and again, looking only at the bodies that have changed since it was last valid.

import { type IRFunction, type Module, type Problem, verifyFunction, verifyModule } from "sandbox-ir";

export class Verifier {
  /** The stamps of the last valid state. */
  private valid: { readonly outside: number; readonly bodies: ReadonlyMap<IRFunction, number> } | null = null;

  constructor(private readonly module: Module) {}

  problems(): Problem[] {
    const { module, valid } = this;
    const { functions, stamp } = module;
    const problems =
      valid?.outside === stamp
        ? functions.filter((fn) => valid.bodies.get(fn) !== fn.bodyStamp).flatMap((fn) => verifyFunction(fn))
        : verifyModule(module);
    if (problems.length === 0)
      this.valid = { outside: stamp, bodies: new Map(functions.map((fn) => [fn, fn.bodyStamp])) };
    return problems;
  }
}
