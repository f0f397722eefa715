// The worker's entry. The page hands it a port, which scripts cannot reach.

import { messageOf, type Reply, type Request } from "../protocol.js";
import { Engine } from "./engine.js";

const engine = new Engine();

function answer({ method, args }: Request): Reply {
  try {
    return { result: Reflect.apply(engine[method], engine, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

self.onmessage = ({ ports: [port] }) => {
  self.onmessage = null;
  port.onmessage = ({ data }: MessageEvent<Request>) => port.postMessage(answer(data));
};
