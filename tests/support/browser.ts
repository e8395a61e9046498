// Serves a folder on loopback and opens it in headless Chromium, for tests and benchmarks.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import { chromium, type Browser, type Page } from "playwright-core";

/** Keeps Chromium from contacting any host by itself. */
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-sync",
  "--no-first-run",
];

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** Starts the Chromium that the variable `CHROMIUM` names. `CHROMIUM_FLAGS` adds flags, one on each line. */
export function launch(): Promise<Browser> {
  const executablePath = process.env["CHROMIUM"];
  if (!executablePath) throw new Error("set CHROMIUM to the full path of Chromium");
  const extraFlags = process.env["CHROMIUM_FLAGS"]?.split("\n").filter(Boolean) ?? [];
  return chromium.launch({ executablePath, args: [...FLAGS, ...extraFlags] });
}

/** Serves the files in `folder` until the process ends, and returns the folder's URL. */
export async function serve(folder: string): Promise<string> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    readFile(join(folder, pathname)).then(
      (file) => response.writeHead(200, { "content-type": CONTENT_TYPES[extname(pathname)] ?? "text/plain" }).end(file),
      () => response.writeHead(pathname === "/favicon.ico" ? 204 : 404).end(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Opens `url`, and returns the text that the page stores in `globalThis.result`. An uncaught error rejects. */
export async function resultOf(page: Page, url: string, timeoutMs = 120_000): Promise<string> {
  page.on("console", (message) => console.error(`page: ${message.text()}`));
  const failure = new Promise<never>((_, reject) => page.on("pageerror", reject));
  // Playwright's `waitForFunction` needs `eval`, which a page's security policy may forbid.
  const poll = `new Promise((resolve, reject) => {
    setInterval(() => globalThis.result === undefined || resolve(globalThis.result), 50);
    setTimeout(() => reject(new Error("the page stored no result in time")), ${timeoutMs});
  })`;
  const result = page.goto(url, { timeout: timeoutMs }).then(() => page.evaluate<string>(poll));
  return Promise.race([result, failure]);
}
