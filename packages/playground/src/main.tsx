import { render } from "preact";
import { Connection, fetchBytes } from "./page/connection.js";
import { Controller } from "./page/controller.js";
import { workOfFile } from "./page/files.js";
import { EXAMPLES } from "./page/library.js";
import { SHARE_PREFIX } from "./page/share.js";
import { Storage } from "./page/storage.js";
import { Store } from "./page/store.js";
import { messageOf } from "./protocol.js";
import { App } from "./ui/app.js";
import { restoreTheme } from "./ui/toolbar.js";
import "./ui/theme.css";
import "./ui/layout.css";
import "./ui/views.css";
import "./ui/graph.css";

/** `sandbox-ir play FILE` prints an address that ends in this and the file's name. */
const FILE_PREFIX = "#file=";

/** A reload must show the work as it is then, so the address forgets what it opened. */
function takeFragment(): string {
  const { hash, pathname, search } = location;
  history.replaceState(null, "", pathname + search);
  return hash;
}

async function main(): Promise<void> {
  const fragment = takeFragment();
  const file = fragment.startsWith(FILE_PREFIX) ? fetchBytes("file") : null;
  // It must have arrived before the connection closes the network.
  await Promise.allSettled([file]);
  const store = new Store();
  const controller = new Controller(store, await Connection.open());
  const storage = new Storage();
  const warn = (error: unknown): void =>
    store.set({
      notice: { tone: "bad", text: `This browser does not keep your work across a reload: ${messageOf(error)}` },
    });
  store.set(EXAMPLES[0].work);
  try {
    restoreTheme();
    store.set(await storage.load());
  } catch (error) {
    warn(error);
  }
  store.subscribe((state) => {
    storage.save(state).catch(warn);
    render(<App state={state} controller={controller} />, document.body);
  });

  if (file !== null) {
    const name = new URLSearchParams(fragment.slice(1)).get("file") ?? "";
    controller.open(async () => workOfFile(name, new Blob([(await file) as BlobPart])));
  } else if (fragment.startsWith(SHARE_PREFIX)) controller.openLink(fragment);
  else controller.resume();
  controller.session.enqueue(async () => store.set({ passes: await controller.session.call("passes") }));

  addEventListener("hashchange", () => {
    if (location.hash.startsWith(SHARE_PREFIX)) controller.openLink(takeFragment());
    else if (location.hash.startsWith(FILE_PREFIX)) location.reload();
  });
}

main().catch((error) => document.body.append(`The playground could not start: ${messageOf(error)}`));
