// The worker's entry. The page hands it a port, which scripts cannot reach.

import { messageOf, type Reply, type Request } from "../protocol.js";
import { Engine } from "./engine.js";

const engine = new Engine();

// Code that ran after its script had ended would escape the script's transaction and its time limit.
const later = setTimeout.bind(self);
for (const name of ["setTimeout", "setInterval"]) {
  Reflect.set(self, name, () => {
    throw new Error(`a script cannot use ${name}: it must finish its work before it ends`);
  });
}

function answer({ method, args }: Request): Reply {
  try {
    return { result: Reflect.apply(engine[method], engine, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

self.onmessage = ({ ports: [port] }) => {
  self.onmessage = null;
  port.onmessage = ({ data }: MessageEvent<Request>) => {
    const reply = answer(data);
    // A script's promises settle first, so an endless one meets the time limit too.
    if (data.method === "perform" || data.method === "grade") later(() => port.postMessage(reply));
    else port.postMessage(reply);
  };
};
