// A page that hides its own tab. It has a TypeScript client, and a socket of the WebGL plug-in that no game polls.
// It is left when the server sends `Latest`.

import { ClientMsg, Item, Latest, NetClient, ServerMsg } from "./generated/index.js";

// index.html stands in for emscripten.
declare const HEAPU8: Uint8Array;
declare const LibraryManager: {
  library: Record<"NetmsgSocketOpen" | "NetmsgSocketStandIn" | "NetmsgSocketSend", (...args: number[]) => number>;
};

const query = new URLSearchParams(location.search);
const url = query.get("url") ?? "";
let free = 0;

/** Copies bytes to the heap, and returns their address and length. */
function store(bytes: ArrayLike<number>): [number, number] {
  HEAPU8.set(bytes, free);
  free += bytes.length;
  return [free - bytes.length, bytes.length];
}

function frame(name: string): [number, number] {
  return store(JSON.parse(query.get(name) ?? "") as number[]);
}

const plugin = LibraryManager.library;
const socket = plugin.NetmsgSocketOpen(...store(new TextEncoder().encode(url)), 64 << 20);
plugin.NetmsgSocketStandIn(socket, ...frame("ping"), ...frame("pong"), ...frame("goodbye"));
const [greeting, length] = frame("greeting");
plugin.NetmsgSocketSend(socket, greeting, 0, length);

const client = new NetClient(ServerMsg, ClientMsg);
client.onConnected(() => window.open("about:blank"));
client.on(Latest, () => location.assign("about:blank"));
document.addEventListener("visibilitychange", () => document.hidden && client.send(Item, { number: 0, filler: "" }), {
  once: true,
});
client.connect(url);
