import type { Context } from "../context.js";
import { Type } from "./type.js";

interface TargetFacts {
  /** What stands for it in memory; `void` if it has no size. */
  readonly layout: Type;
  /** Letters for: has a `z`ero, can be `g`lobal, can be `l`ocal, can be a `v`ector's element, is `t`oken-like. */
  readonly traits: string;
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
    return factsOf(this).traits.includes("z");
  }

  get canBeGlobal(): boolean {
    return factsOf(this).traits.includes("g");
  }

  get canBeLocal(): boolean {
    return factsOf(this).traits.includes("l");
  }

  get canBeVectorElement(): boolean {
    return factsOf(this).traits.includes("v");
  }

  /** Whether, like a token, it may not pass through a phi or a select. */
  get isTokenLike(): boolean {
    return factsOf(this).traits.includes("t");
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
      return { layout: ptr, traits: "gl" };
    case "spirv.Type": {
      const [, size, alignment] = intParams;
      const layout =
        size > 0 && alignment > 0 ? types.array(types.int(alignment * 8), Math.floor(size / alignment)) : i32;
      return { layout, traits: "gl" };
    }
    case "spirv.IntegralConstant":
    case "spirv.Literal":
      return { layout: context.void, traits: "" };
    case "spirv.Padding":
    case "dx.Padding":
      return { layout: types.array(i8, intParams[0] ?? 0), traits: "g" };
    case "aarch64.svcount":
      return { layout: types.vector(context.i1, 16, true), traits: "zl" };
    case "riscv.vector.tuple": {
      const bytes = Math.max(typeParams[0].primitiveSizeInBits / 8, 8) * Math.max(intParams[0], 1);
      return { layout: types.vector(i8, bytes, true), traits: "zl" };
    }
    case "amdgcn.named.barrier":
      return { layout: types.vector(i32, 4, false), traits: "g" };
    case "llvm.test.vectorelement":
      return { layout: i32, traits: "lv" };
  }
  if (name.startsWith("spirv.")) return { layout: ptr, traits: "zgl" };
  if (name.startsWith("dx.")) return { layout: ptr, traits: "glt" };
  return { layout: context.void, traits: "" };
}
