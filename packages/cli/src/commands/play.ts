import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { moduleBytes } from "#ir";
import { isBitcode, parseViaLLVM } from "#llvm";
import { wholeNumber } from "../counts.js";
import { Failure, onFile } from "../failure.js";
import { readBytes, report } from "../input.js";
import { writeErr, writeOut } from "../terminal.js";

const HOST = "127.0.0.1";
/** The browser keeps work by address, so the port should be the same each time. */
const DEFAULT_PORT = 4747;
const MAX_MEGABYTES = 256;
const TYPES = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".css", "text/css"],
]);

/** Everything that is served, by its path. No request ever reaches the file system. */
function readSite(): Map<string, Uint8Array> {
  const folder = fileURLToPath(new URL("playground", import.meta.url));
  const names = onFile("read", folder, () => readdirSync(folder, { recursive: true, encoding: "utf8" }));
  return new Map(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [`/${name.replaceAll(sep, "/")}`, readFileSync(join(folder, name))]),
  );
}

function readNamed(file: string): { name: string; bytes: Uint8Array } {
  const bytes = onFile("read", file, () => readBytes(file === "-" ? null : file, MAX_MEGABYTES * 2 ** 20));
  if (bytes === null) throw new Failure(`${file} is larger than the limit of ${MAX_MEGABYTES} MB`);
  const name = file === "-" ? "stdin.ll" : basename(file);
  if (!isBitcode(bytes)) return { name, bytes };
  const module = parseViaLLVM(bytes, { fileName: name, onWarning: report });
  return { name: `${name.replace(/\.bc$/i, "")}.ll`, bytes: moduleBytes(module.node) };
}

function respond(site: ReadonlyMap<string, Uint8Array>, request: IncomingMessage, response: ServerResponse): void {
  const [asked] = (request.url ?? "").split("?");
  const path = asked === "/" ? "/index.html" : asked;
  const body = site.get(path);
  // Another site could reach this server under a name of its own that resolves to 127.0.0.1.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) response.writeHead(403).end();
  else if (request.method !== "GET" && request.method !== "HEAD") response.writeHead(405).end();
  else if (body === undefined) response.writeHead(404).end();
  else {
    response.writeHead(200, {
      "Content-Type": `${TYPES.get(extname(path)) ?? "text/plain"}; charset=utf-8`,
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
      "Cross-Origin-Resource-Policy": "same-origin",
    });
    response.end(body);
  }
}

async function play(file: string | undefined, { port }: { readonly port: number }): Promise<void> {
  const named = file === undefined ? null : readNamed(file);
  const site = readSite();
  if (named !== null) site.set("/file", named.bytes);
  const server = createServer((request, response) => respond(site, request, response)).listen(port, HOST);
  try {
    await once(server, "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : (error as Error).message;
    throw new Failure(`cannot listen on port ${port}: ${cause}; -port=N picks another, and -port=0 any free one`);
  }
  const fragment = named === null ? "" : `#${new URLSearchParams({ file: named.name })}`;
  writeOut(`http://${HOST}:${(server.address() as AddressInfo).port}/${fragment}\n`);
  writeErr("Open this address in a browser. Ctrl+C stops the server.");
}

export function register(program: Command): void {
  program
    .command("play")
    .description("serve the playground on 127.0.0.1")
    .argument("[file]", "a .ll or .bc file, a trace or a lesson to open")
    .option("--port <number>", "the port, or 0 for any free one", wholeNumber(0, 65535), DEFAULT_PORT)
    .action(play);
}
