import { render } from "preact";
import { Connection, fetchBytes } from "./page/connection.js";
import { Controller } from "./page/controller.js";
import { Desk } from "./page/desk.js";
import { SHARE_PREFIX } from "./page/share.js";
import { Store } from "./page/store.js";
import { messageOf } from "./protocol.js";
import { Database } from "./storage/database.js";
import { Shelf } from "./storage/shelf.js";
import { TabMemory } from "./storage/tab.js";
import { upgrade } from "./storage/upgrade.js";
import { App } from "./ui/app.js";
import { restoreTheme } from "./ui/toolbar.js";
import "./ui/theme.css";
import "./ui/layout.css";
import "./ui/views.css";
import "./ui/graph.css";
import "./ui/timeline.css";
import "./ui/prose.css";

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
  const shelf = new Shelf(new Database());
  const tab = new TabMemory(window);
  const controller = new Controller(store, new Desk(store, shelf, tab), await Connection.open());
  const { opener, session, desk } = controller;
  restoreTheme();
  const old = await upgrade(shelf);
  let isDrawn = true;
  // One action makes several changes, which are drawn together.
  store.subscribe(() => {
    if (!isDrawn) return;
    isDrawn = false;
    queueMicrotask(() => {
      isDrawn = true;
      render(<App state={store.state} controller={controller} />, document.body);
    });
  });

  if (file !== null) {
    const name = new URLSearchParams(fragment.slice(1)).get("file") ?? "";
    opener.openFile(name, async () => new Blob([(await file) as BlobPart]));
  } else if (fragment.startsWith(SHARE_PREFIX)) opener.openLink(fragment);
  opener.resume([tab.own, old.own, tab.latest, old.latest]);
  session.enqueue(async () => store.set({ passes: await session.call("passes") }));

  addEventListener("focus", () => void desk.relist());
  addEventListener("pagehide", () => tab.release());
  addEventListener("pageshow", () => desk.piece && tab.hold(desk.piece.summary.id));
  addEventListener("beforeunload", (event) => shelf.hasUnsavedEdits && event.preventDefault());
  addEventListener("hashchange", () => {
    if (location.hash.startsWith(SHARE_PREFIX)) opener.openLink(takeFragment());
    else if (location.hash.startsWith(FILE_PREFIX)) location.reload();
  });
}

main().catch((error) => document.body.append(`The playground could not start: ${messageOf(error)}`));
