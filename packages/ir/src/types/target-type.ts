import type { Context } from "../context.js";
import { Type } from "./type.js";

type Trait = "zero" | "global" | "local" | "lane" | "token";

interface TargetFacts {
  /** What stands for it in memory; `void` if it has no size. */
  readonly layout: Type;
  readonly traits: readonly Trait[];
}

/** A type that only a target gives meaning to, such as `target("aarch64.svcount")`. */
export class TargetExtType extends Type {
  declare readonly kind: "target";
  readonly name: string;
  readonly intParams: readonly number[];

  /** @internal */
  constructor(context: Context, id: number, name: string, typeParams: readonly Type[], intParams: readonly number[]) {
    super(context, id, "target", [...typeParams]);
    this.name = name;
    this.intParams = Object.freeze([...intParams]);
  }

  static get(
    context: Context,
    name: string,
    typeParams: readonly Type[] = [],
    intParams: readonly number[] = [],
  ): TargetExtType {
    return context.graph.types.target(name, typeParams, intParams);
  }

  get typeParams(): readonly Type[] {
    return this.subtypes;
  }

  /** The type whose size and alignment it has. */
  get layoutType(): Type {
    return factsOf(this).layout;
  }

  get hasZeroInit(): boolean {
    return factsOf(this).traits.includes("zero");
  }

  get canBeGlobal(): boolean {
    return factsOf(this).traits.includes("global");
  }

  get canBeLocal(): boolean {
    return factsOf(this).traits.includes("local");
  }

  get canBeVectorElement(): boolean {
    return factsOf(this).traits.includes("lane");
  }

  /** Whether, like a token, it may not pass through a phi or a select. */
  get isTokenLike(): boolean {
    return factsOf(this).traits.includes("token");
  }

  override get isSized(): boolean {
    return this.layoutType.isSized;
  }

  override get isScalable(): boolean {
    return this.layoutType.isScalable;
  }
}

function factsOf({ context, name, typeParams, intParams }: TargetExtType): TargetFacts {
  const { types } = context.graph;
  const { i8, i32, ptr } = context;
  switch (name) {
    case "spirv.Image":
    case "spirv.SignedImage":
      return { layout: ptr, traits: ["global", "local"] };
    case "spirv.Type": {
      const [, size, alignment] = intParams;
      const layout =
        size > 0 && alignment > 0 ? types.array(types.int(alignment * 8), Math.floor(size / alignment)) : i32;
      return { layout, traits: ["global", "local"] };
    }
    case "spirv.IntegralConstant":
    case "spirv.Literal":
      return { layout: context.void, traits: [] };
    case "spirv.Padding":
    case "dx.Padding":
      return { layout: types.array(i8, intParams[0] ?? 0), traits: ["global"] };
    case "aarch64.svcount":
      return { layout: types.vector(context.i1, 16, true), traits: ["zero", "local"] };
    case "riscv.vector.tuple": {
      const bytes = Math.max(typeParams[0].primitiveSizeInBits / 8, 8) * Math.max(intParams[0], 1);
      return { layout: types.vector(i8, bytes, true), traits: ["zero", "local"] };
    }
    case "amdgcn.named.barrier":
      return { layout: types.vector(i32, 4, false), traits: ["global"] };
    case "wasm.externref":
      return { layout: types.pointer(10), traits: ["global", "local"] };
    case "wasm.funcref":
      return { layout: types.pointer(20), traits: ["global", "local"] };
    case "llvm.test.vectorelement":
      return { layout: i32, traits: ["local", "lane"] };
  }
  if (name.startsWith("spirv.")) return { layout: ptr, traits: ["zero", "global", "local"] };
  if (name.startsWith("dx.")) return { layout: ptr, traits: ["global", "local", "token"] };
  return { layout: context.void, traits: [] };
}
