import type { AttributeKind, AttributeLike } from "./attribute.js";
import { AttributeSet } from "./attribute-set.js";

/** The attributes of a function or a call. Immutable. */
export class AttributeList {
  static readonly EMPTY = new AttributeList();

  /** By position. It may be shorter than the list of parameters. */
  readonly params: readonly AttributeSet[];

  constructor(
    readonly fn = AttributeSet.EMPTY,
    readonly ret = AttributeSet.EMPTY,
    params: readonly AttributeSet[] = [],
  ) {
    let length = params.length;
    while (length > 0 && params[length - 1].size === 0) length--;
    this.params = Object.freeze(params.slice(0, length));
  }

  param(index: number): AttributeSet {
    return index < this.params.length ? this.params[index] : AttributeSet.EMPTY;
  }

  withFn(attributes: AttributeSet): AttributeList {
    return new AttributeList(attributes, this.ret, this.params);
  }

  withRet(attributes: AttributeSet): AttributeList {
    return new AttributeList(this.fn, attributes, this.params);
  }

  withParam(index: number, attributes: AttributeSet): AttributeList {
    const length = Math.max(this.params.length, index + 1);
    return new AttributeList(
      this.fn,
      this.ret,
      Array.from({ length }, (_, i) => (i === index ? attributes : this.param(i))),
    );
  }

  /** Adds an attribute to the function, to the result, or to the parameter with that index. */
  with(place: "fn" | "ret" | number, attribute: AttributeLike): AttributeList {
    return this.edited(place, (set) => set.with(attribute));
  }

  without(place: "fn" | "ret" | number, ...kinds: AttributeKind[]): AttributeList {
    return this.edited(place, (set) => set.without(...kinds));
  }

  private edited(place: "fn" | "ret" | number, edit: (set: AttributeSet) => AttributeSet): AttributeList {
    if (place === "fn") return this.withFn(edit(this.fn));
    return place === "ret" ? this.withRet(edit(this.ret)) : this.withParam(place, edit(this.param(place)));
  }

  equals(other: AttributeList): boolean {
    const sameParams =
      this.params.length === other.params.length && this.params.every((set, i) => set.equals(other.params[i]));
    return sameParams && this.fn.equals(other.fn) && this.ret.equals(other.ret);
  }
}
