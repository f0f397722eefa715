import type { Controller } from "../page/controller.js";
import type { State } from "../page/store.js";

export interface Props {
  readonly state: State;
  readonly controller: Controller;
}
