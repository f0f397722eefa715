// The worker, and calls to it that end at a time limit.

import workerUrl from "../engine/worker.ts?worker&url";
import { type EngineApi, type Method, type Reply, Stopped } from "../protocol.js";

/** A worker from a `data:` address has an origin of its own, so no storage, and it inherits the page's policy. */
const BOOTSTRAP = `data:text/javascript,onmessage=${encodeURIComponent("({data})=>(0,eval)(data)")}`;
const NO_NETWORK =
  "default-src 'none'; script-src 'unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src data:; worker-src data:";

export async function fetchBytes(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}

export class Connection {
  private worker: Worker | null = null;
  private port: MessagePort | null = null;
  private abort: ((reason: Stopped) => void) | null = null;

  private constructor(private readonly code: string) {}

  /** Fetches the worker's code and then closes the network, for the page too. A policy can never be taken back. */
  static async open(): Promise<Connection> {
    const code = new TextDecoder().decode(await fetchBytes(workerUrl));
    document.head.append(
      Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: NO_NETWORK }),
    );
    return new Connection(code);
  }

  /** One call at a time. */
  call<Name extends Method>(
    seconds: number,
    method: Name,
    ...args: Parameters<EngineApi[Name]>
  ): Promise<ReturnType<EngineApi[Name]>> {
    const port = this.port ?? this.start();
    const timer = setTimeout(() => this.stop(`stopped at the time limit of ${seconds} seconds`), seconds * 1000);
    return new Promise<ReturnType<EngineApi[Name]>>((resolve, reject) => {
      this.abort = reject;
      port.onmessage = ({ data }: MessageEvent<Reply>) =>
        "error" in data ? reject(new Error(data.error)) : resolve(data.result as ReturnType<EngineApi[Name]>);
      port.postMessage({ method, args });
    }).finally(() => {
      clearTimeout(timer);
      this.abort = null;
    });
  }

  stop(reason: string): void {
    if (this.abort === null) return;
    this.worker?.terminate();
    this.port?.close();
    this.port = null;
    this.abort(new Stopped(reason));
  }

  private start(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    this.worker = new Worker(BOOTSTRAP);
    this.worker.postMessage(this.code);
    this.worker.postMessage(null, [port2]);
    this.port = port1;
    return port1;
  }
}
