// The page's logic without a browser: the engine runs in this process, and storage is a map.

import { Engine } from "../../packages/playground/src/engine/engine.js";
import { Controller } from "../../packages/playground/src/page/controller.js";
import { Desk } from "../../packages/playground/src/page/desk.js";
import { Store } from "../../packages/playground/src/page/store.js";
import { Shelf } from "../../packages/playground/src/storage/shelf.js";
import { TabMemory } from "../../packages/playground/src/storage/tab.js";

function slots() {
  const map = new Map();
  return { getItem: (key) => map.get(key) ?? null, setItem: map.set.bind(map), removeItem: map.delete.bind(map) };
}

/** What the tabs of one browser share. Writes fail with `fault` while it is set. */
export class Profile {
  pieces = new Map();
  localStorage = slots();
  fault = null;

  async list() {
    return Array.from(this.pieces.values(), ({ summary }) => summary);
  }

  async read(id) {
    return structuredClone(this.pieces.get(id) ?? null);
  }

  async write({ summary, content }, from, base) {
    if (this.fault !== null) throw this.fault;
    const old = this.pieces.get(summary.id);
    if ((old?.summary.revision ?? null) !== from) return false;
    const changes = Object.entries(content).filter(([field, value]) => value !== base[field]);
    this.pieces.set(
      summary.id,
      structuredClone({ summary, content: { ...old?.content, ...Object.fromEntries(changes) } }),
    );
    return true;
  }

  async remove(id) {
    this.pieces.delete(id);
  }

  newTab() {
    return new Tab(this).load();
  }

  stored() {
    return JSON.stringify([...this.pieces.values()]);
  }
}

export class Tab {
  sessionStorage = slots();

  constructor(readonly profile) {}

  get state() {
    return this.page.state;
  }

  async load() {
    const engine = new Engine();
    const connection = { call: async (_, method, ...args) => structuredClone(engine[method](...args)), stop() {} };
    const store = new Store();
    const memory = new TabMemory({ localStorage: this.profile.localStorage, sessionStorage: this.sessionStorage });
    this.page = new Controller(store, new Desk(store, new Shelf(this.profile), memory), connection);
    await this.do(({ opener }) => opener.resume([memory.own, memory.latest]));
    return this;
  }

  /** Acts, and waits until the page has finished with it. */
  async do(action) {
    action(this.page);
    this.page.session.enqueue(async () => {});
    do await new Promise(setImmediate);
    while (this.state.busy > 0 || this.state.isSaving);
  }

  type(script) {
    return this.do(({ store }) => store.set({ script }));
  }

  close() {
    this.page.desk.tab.release();
  }

  reload() {
    this.close();
    return this.load();
  }
}
