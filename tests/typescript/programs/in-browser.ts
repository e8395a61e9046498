// Plays a session in a page, and then in a worker that runs this same file.

import { play } from "./session.js";

const log = await play(new URLSearchParams(location.search).get("url") ?? "");
if (typeof document === "undefined") {
  postMessage(log);
} else {
  const worker = new Worker(`main.js${location.search}`, { type: "module" });
  worker.addEventListener("message", ({ data }) => Object.assign(globalThis, { result: `${log}\n${data}` }));
}
