// On Arm, branch protection was once a module flag of 1 that functions could override. Now each function
// states its own, and a flag of 2 says that it does.

import type { AttributeSet } from "../../attributes/attribute-set.js";
import { childrenOf, type Node } from "../../core/node.js";
import { globalData, moduleData } from "../../core/payloads.js";
import { flagValue, MIN, replaceFlag } from "./module-flags.js";

const SWITCHES = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
const SIGN = "sign-return-address";
const [SIGN_ALL, SIGN_B_KEY, SIGN_KEY] = [`${SIGN}-all`, `${SIGN}-with-bkey`, `${SIGN}-key`];

export function upgradeBranchProtection(module: Node): void {
  if (!/^(arm|thumb|aarch64)/.test(moduleData(module).triple)) return;
  const keys = [...SWITCHES, SIGN, SIGN_ALL, SIGN_B_KEY];
  if (keys.some((key) => flagValue(module, key) === 2)) return;
  const isOn = (key: string): boolean => flagValue(module, key) === 1;
  const on = new Set(keys.filter((key) => isOn(key) && (!key.startsWith(SIGN) || isOn(SIGN))));
  for (const fn of childrenOf(module)) {
    if (fn.first === null) continue;
    const data = globalData(fn);
    fn.data = { ...data, attributes: data.attributes.withFn(protect(data.attributes.fn, on)) };
  }
  for (const key of on) replaceFlag(module, MIN, key, 2);
}

function protect(given: AttributeSet, on: ReadonlySet<string>): AttributeSet {
  let set = given;
  const put = (key: string, value: string): void => {
    set = set.with({ kind: "string", key, value });
  };
  if (on.has(SIGN)) {
    if (set.getString(SIGN) === null) put(SIGN, on.has(SIGN_ALL) ? "all" : "non-leaf");
    if (set.getString(SIGN_KEY) === null) put(SIGN_KEY, on.has(SIGN_B_KEY) ? "b_key" : "a_key");
  } else if (set.getString(SIGN) === "none") set = set.withoutString(SIGN).withoutString(SIGN_KEY);
  for (const key of SWITCHES) {
    const value = set.getString(key);
    if (value === "false") set = set.withoutString(key);
    else if (value === "true" || (value === null && on.has(key))) put(key, "");
  }
  return set;
}
