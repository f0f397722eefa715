import { DEFAULT_PIPELINE, SCALAR_PASSES } from "../scalar/index.js";
import { VECTORIZE_PASSES } from "../vectorize/index.js";
import { CONTROL_PASSES, TRANSACTION_STEPS } from "./control-passes.js";
import { PassError } from "./errors.js";
import { describeOptions, shapeOf } from "./options.js";
import { kindOfPass, type Pass } from "./pass.js";
import { PASS_NAME } from "./pipeline-syntax.js";
import { REGION_PASSES } from "./region-passes.js";

const ENTRY_POINTS = ["runOnModule", "runOnFunction", "runOnRegion"];

/** The names that a pipeline may use. A new registry has the built-in ones. */
export class PassRegistry {
  private readonly byName = new Map<string, Pass>();
  private readonly pipelines = new Map([["default", DEFAULT_PIPELINE]]);

  constructor() {
    for (const pass of [...SCALAR_PASSES, ...VECTORIZE_PASSES, ...CONTROL_PASSES, ...REGION_PASSES]) this.add(pass);
  }

  get passes(): Pass[] {
    return [...this.byName.values()];
  }

  /** Those of passes, of named pipelines and of the `tr-*` steps. */
  get names(): string[] {
    return [...this.byName.keys(), ...this.pipelines.keys(), ...TRANSACTION_STEPS.keys()];
  }

  get(name: string): Pass | null {
    return this.byName.get(name) ?? null;
  }

  /** The text that a name such as `default` stands for. */
  getPipeline(name: string): string | null {
    return this.pipelines.get(name) ?? null;
  }

  /** Throws a `PassError` if the object is no pass, or if its name is taken. */
  add<Options>(pass: Pass<Options>): this {
    const problem = problemWith(pass) ?? (this.names.includes(pass.name) ? "its name is taken" : null);
    if (problem !== null) {
      const name = typeof pass?.name === "string" ? pass.name : "";
      throw new PassError(name, `cannot add the pass${name === "" ? "" : ` '${name}'`}: ${problem}`);
    }
    this.byName.set(pass.name, pass);
    return this;
  }

  /** A listing of all that a pipeline may name, with options and their defaults. */
  describe(): string {
    const entry = (name: string, { description, options, nested }: Partial<Pass>): string =>
      `  ${name}${describeOptions(options)}${nested ? `<${nested} passes>` : ""}\n${description ? `      ${description}\n` : ""}`;
    const section = (title: string, entries: string[]): string[] =>
      entries.length === 0 ? [] : [`${title}:\n${entries.join("")}`];
    const ofKind = (kind: string): string[] =>
      this.passes
        .filter((pass) => kindOfPass(pass) === kind)
        .sort((a, b) => (a.name < b.name ? -1 : 1))
        .map((pass) => entry(pass.name, pass));
    return [
      section(
        "Pipelines",
        Array.from(this.pipelines, ([name, description]) => entry(name, { description })),
      ),
      section("Module passes", ofKind("module")),
      section("Function passes", ofKind("function")),
      section("Region passes", ofKind("region")),
      section(
        "Transaction steps",
        Array.from(TRANSACTION_STEPS, ([name, step]) => entry(name, step)),
      ),
    ]
      .flat()
      .join("\n");
  }
}

/** Plug-ins need not have been type-checked. */
export function problemWith(pass: Pass): string | null {
  if (typeof pass !== "object" || pass === null) return "expected an object such as { name, runOnFunction }";
  if (typeof pass.name !== "string" || !PASS_NAME.test(pass.name)) {
    return "it needs a name of letters, digits, '-', '_' and '.'";
  }
  const methods = ENTRY_POINTS.filter((method) => method in pass).map((method) => Reflect.get(pass, method));
  if (methods.length !== 1 || typeof methods[0] !== "function") {
    return `it needs exactly one of the methods ${ENTRY_POINTS.join(", ")}`;
  }
  if (shapeOf(pass.options) === null) return "its 'options' must be a zod object, as z.object({ … }) makes";
  if (![undefined, "function", "region"].includes(pass.nested)) return `its 'nested' must be "function" or "region"`;
  return null;
}
