import type { Attribute } from "../../attributes/attribute.js";
import { AttributeList } from "../../attributes/attribute-list.js";
import { AttributeSet } from "../../attributes/attribute-set.js";
import type { Node } from "../../core/node.js";
import { type Draft, type GlobalData, globalData } from "../../core/payloads.js";
import { Trie } from "../../trie.js";

/** Function attributes as they are written: some spelled out, and some as `#0`. */
export interface WrittenAttributes {
  readonly attributes: readonly Attribute[];
  readonly groups: readonly number[];
}

/** Attribute groups are defined at the end of a file, so their users are completed last. */
export class AttributeGroups {
  private readonly groups = new Map<number, Attribute[]>();
  private readonly users = new Map<WrittenAttributes, Node[]>();
  private readonly lists = new Trie<AttributeSet, AttributeList>();

  /** The attributes of a result and parameters. Most calls share their list with others. */
  list(ret: AttributeSet, params: readonly AttributeSet[]): AttributeList {
    const place = this.lists.at(ret, params);
    place.value ??= new AttributeList(AttributeSet.EMPTY, ret, params);
    return place.value;
  }

  define(id: number, attributes: readonly Attribute[]): void {
    const group = this.groups.get(id) ?? [];
    for (const attribute of attributes) group.push(attribute);
    this.groups.set(id, group);
  }

  /** Promises a function, a variable or a call its attributes. */
  give(node: Node, written: WrittenAttributes | null): void {
    if (written === null) return;
    const users = this.users.get(written);
    if (users === undefined) this.users.set(written, [node]);
    else users.push(node);
  }

  /** `onUndefined` hears once of each group that is used but never defined. As in LLVM, it is empty. */
  finish(onUndefined: (id: number, at: number) => void): void {
    for (const [{ attributes, groups }, users] of this.users) {
      for (const id of groups) {
        if (!this.groups.has(id)) onUndefined(id, users[0].pos);
        this.define(id, []);
      }
      const set = AttributeSet.of([...attributes, ...groups.flatMap((id) => this.groups.get(id) ?? [])]);
      const alignment = set.get("align")?.value;
      const completed = new Map<AttributeList, AttributeList>();
      for (const node of users) {
        const data = globalData(node) as Draft<GlobalData> & { attributes: AttributeList };
        if (node.kind === "variable") data.variableAttributes = set;
        else if (node.kind === "function" && alignment !== undefined) {
          data.alignment = alignment;
          data.attributes = data.attributes.withFn(set.without("align"));
        } else {
          if (!completed.has(data.attributes)) completed.set(data.attributes, data.attributes.withFn(set));
          data.attributes = completed.get(data.attributes) as AttributeList;
        }
      }
    }
  }
}
