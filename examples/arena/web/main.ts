// Logs in, and joins the connection to the controls, the canvas and the sidebar.
// Open index.html?server=https://host:4433&server=wss://host to play on another server. `hash` is the SHA-256
// of a development certificate, in hex.

import { onSteer } from "./controls.js";
import { draw } from "./draw.js";
import { ClientMsg, Login, NetClient, NetProtocol, Refusal, ServerMsg } from "./generated/index.js";
import { Statistics, Steer, World } from "./generated/index.js";
import { show, showScores, showStatistics, showLink } from "./sidebar.js";
import { Timeline } from "./timeline.js";

const query = new URLSearchParams(location.search);
const urls = query.has("server") ? query.getAll("server") : ["https://127.0.0.1:4433", "ws://127.0.0.1:8080"];
const serverCertificateHashes = query.getAll("hash").map((hex) => ({
  algorithm: "sha-256",
  value: Uint8Array.from(hex.match(/\w\w/g) ?? [], (byte) => parseInt(byte, 16)),
}));
const canvas = document.querySelector("canvas")!;
const dialog = document.querySelector("dialog")!;
const typed = (id: string): string => document.querySelector<HTMLInputElement>(`#${id}`)!.value.trim();

const client = new NetClient(ServerMsg, ClientMsg, { serverCertificateHashes, reconnect: { maxDelayMs: 3000 } });
let timeline = new Timeline();
let me: number | undefined;
let heading = { x: 0, y: 0 };

function connect(): void {
  show("status", "Connecting…");
  client.connect(urls);
}

/** Runs for each new connection, so a reconnection needs no more code. */
async function logIn(): Promise<void> {
  timeline = new Timeline();
  const { player } = await client.call(Login, { name: typed("name"), room: typed("room") });
  if (player.$kind === "Ok") {
    me = player.value;
    client.send(Steer, { heading });
    show("status", `Playing in ${typed("room")}`);
  } else {
    askAgain(player.error === Refusal.RoomFull ? "That room is full." : "Please choose another name.");
  }
}

function askAgain(why: string): void {
  void client.close();
  show("refusal", why);
  dialog.showModal();
}

client.onConnected(() =>
  logIn().catch((error: Error) => {
    // If the connection was lost, the client is reconnecting already.
    if (client.state === "Connected") askAgain(error.message);
  }),
);
client.onReconnecting((attempt) => show("status", `Reconnecting, attempt ${attempt}…`));
client.onDisconnected(() => show("status", "Not connected"));
client.on(Statistics, showStatistics);
client.on(World, (world) => timeline.add(world));

onSteer(canvas, (direction) => {
  heading = direction;
  client.send(Steer, { heading });
});
setInterval(() => showScores(timeline.worldAt(timeline.tick), me), 200);
setInterval(() => showLink(client), 500);
canvas.style.setProperty("--shape", `${NetProtocol.FLOOR_WIDTH / NetProtocol.FLOOR_HEIGHT}`);
requestAnimationFrame(function frame(now) {
  timeline.advance(now);
  draw(canvas, timeline, me);
  requestAnimationFrame(frame);
});

dialog.addEventListener("close", connect);
dialog.showModal();
