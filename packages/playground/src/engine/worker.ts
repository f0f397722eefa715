// The worker's entry. The page hands it a port, which scripts cannot reach.

import { type Method, messageOf, type Reply, type Request, type Settled } from "../protocol.js";
import { Engine } from "./engine.js";
import { placed } from "./slips.js";

const engine = new Engine();

// Code that ran after its script had ended would escape the script's transaction and its time limit.
const later = setTimeout.bind(self);
for (const name of ["setTimeout", "setInterval"]) {
  Reflect.set(self, name, () => {
    throw new Error(`a script cannot use ${name}: it must finish its work before it ends`);
  });
}

/** The calls that run scripts. */
const SCRIPTED: readonly Method[] = ["perform", "grade", "review"];
const LAST = Symbol("the last rejection");
let onRejection: (reason: unknown) => void = () => {};
self.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  onRejection(event.reason);
});

/** Waits for a script's promises, so that an endless one meets the time limit too, and gives the first error of any. */
function settle(): Promise<Settled> {
  const reasons: unknown[] = [];
  return new Promise((resolve) => {
    onRejection = (reason) => {
      if (reason !== LAST) reasons.push(reason);
      else resolve(reasons.length === 0 ? {} : { lateError: placed(reasons[0]) });
    };
    // Rejections are reported in order, so this one comes after the script's.
    later(() => Promise.reject(LAST));
  });
}

async function answer({ method, args }: Request): Promise<Reply> {
  try {
    const result = Reflect.apply(engine[method], engine, args);
    return { result: SCRIPTED.includes(method) ? { ...result, ...(await settle()) } : result };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

self.onmessage = ({ ports: [port] }) => {
  self.onmessage = null;
  port.onmessage = async ({ data }: MessageEvent<Request>) => port.postMessage(await answer(data));
};
