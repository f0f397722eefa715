// Which piece of work a tab has open. It is only a hint, so storage that is blocked or full is no error here.

import { newId } from "../page/identity.js";

type Slots = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const [OPEN, HOLDER] = ["sandbox-ir/2/open", "sandbox-ir/2/holder/"];
/** A tab that has crashed never lets go. */
const HOLD_MILLISECONDS = 12 * 60 * 60 * 1000;

export function quietly<Result>(action: () => Result): Result | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export class TabMemory {
  private readonly token = newId();
  private held: string | null = null;

  /** Merely naming `localStorage` throws if it is blocked, so both are looked up late. */
  constructor(private readonly window: { readonly localStorage: Slots; readonly sessionStorage: Slots }) {}

  /** What this tab had open before a reload. */
  get own(): string | null {
    return quietly(() => this.window.sessionStorage.getItem(OPEN));
  }

  /** What any tab has opened or edited last. */
  get latest(): string | null {
    return quietly(() => this.window.localStorage.getItem(OPEN));
  }

  isHeldElsewhere(id: string): boolean {
    const [token, time] = quietly(() => this.window.localStorage.getItem(HOLDER + id))?.split(" ") ?? [];
    return token !== undefined && token !== this.token && Date.now() - Number(time) < HOLD_MILLISECONDS;
  }

  /** Remembers the open piece, and holds it unless another tab does. */
  hold(id: string): void {
    if (id !== this.held) this.release();
    quietly(() => this.window.sessionStorage.setItem(OPEN, id));
    quietly(() => this.window.localStorage.setItem(OPEN, id));
    if (this.isHeldElsewhere(id)) return;
    this.held = id;
    quietly(() => this.window.localStorage.setItem(HOLDER + id, `${this.token} ${Date.now()}`));
  }

  release(): void {
    const { held } = this;
    if (held !== null && !this.isHeldElsewhere(held)) quietly(() => this.window.localStorage.removeItem(HOLDER + held));
    this.held = null;
  }
}
