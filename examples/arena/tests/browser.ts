// The browser's part of main.rs. Its arguments are the page's folder, the server's two URLs, and its
// certificate's file.

import { X509Certificate } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";

import type { Page } from "playwright-core";

import { launch, serve } from "../../../tests/support/browser.js";

declare global {
  /** Where each name was last drawn, from 0 at the canvas's left edge to 1 at its right. */
  var drawnAt: Record<string, number>;
}

const [folder, webTransport, webSocket, certificate] = process.argv.slice(2);
const hash = new X509Certificate(readFileSync(certificate!)).fingerprint256.replaceAll(":", "");
const site = await serve(folder!);
const browser = await launch();
const context = await browser.newContext({ viewport: { width: 640, height: 400 } });
context.setDefaultTimeout(120_000);
context.on("weberror", (failure) => {
  throw failure.error();
});

// The test watches the canvas itself, so the game needs no code for it.
await context.addInitScript(() => {
  globalThis.drawnAt = {};
  CanvasRenderingContext2D.prototype.fillText = function (name) {
    drawnAt[name] = this.getTransform().e / this.canvas.width;
  };
});

async function logIn(page: Page, name: string): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByRole("button", { name: "Play" }).click();
}

async function everyPageShows(text: string | RegExp): Promise<void> {
  for (const page of context.pages()) await page.getByText(text).first().waitFor();
}

/** Steers a player to the right wall and then to the left one, while every page watches. */
async function crossTheFloor(player: Page, name: string): Promise<void> {
  for (const [key, wall] of Object.entries({ ArrowRight: 1, ArrowLeft: 0 })) {
    await player.keyboard.down(key);
    for (const page of context.pages()) {
      await page.waitForFunction((goal) => Math.abs(drawnAt[goal.name]! - goal.wall) < 0.2, { name, wall });
    }
    await player.keyboard.up(key);
  }
}

const [ann, bob] = [await context.newPage(), await context.newPage()];
// Each has one port that never answers: TCP for Ann, and UDP for Bob.
const silentUdp = createSocket("udp4").bind(0, "127.0.0.1").unref();
const silentTcp = createServer((socket) => socket.unref().on("error", () => {}))
  .listen(0, "127.0.0.1")
  .unref();
await Promise.all([once(silentUdp, "listening"), once(silentTcp, "listening")]);
const address = `${site}index.html?hash=${hash}`;
await ann.goto(`${address}&server=${webTransport}&server=ws://127.0.0.1:${(silentTcp.address() as AddressInfo).port}`);
await bob.goto(`${address}&server=https://127.0.0.1:${silentUdp.address().port}&server=${webSocket}`);
await logIn(ann, " ");
await ann.getByText("Please choose another name.").waitFor();
await logIn(ann, "Ann");
await logIn(bob, "<b>Bob</b>");
await everyPageShows("Playing in main");
await everyPageShows("<b>Bob</b>");
await everyPageShows(/^\d+ ms$/);
await ann.locator("#transport", { hasText: "WebTransport" }).waitFor();
await bob.locator("#transport", { hasText: "WebSocket" }).waitFor();
await ann.locator("#receiving", { hasText: /^[1-9]/ }).waitFor();
await crossTheFloor(ann, "Ann");

// The status may say "Reconnecting" for only a moment, so each page records that it did.
for (const page of context.pages()) {
  await page.locator("#status").evaluate((status) => {
    const record = (): void => {
      if (status.textContent.startsWith("Reconnecting")) status.classList.add("has-reconnected");
    };
    new MutationObserver(record).observe(status, { childList: true });
  });
}
console.log("ready for the restart");
await once(process.stdin, "data");
for (const page of context.pages()) await page.locator(".has-reconnected", { hasText: "Playing in main" }).waitFor();
await crossTheFloor(bob, "<b>Bob</b>");

await browser.close();
console.log("played on");
