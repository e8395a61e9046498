// A socket delivers a whole connection in one turn, to a game that adds each handler only after an `await`.

import { Chat, ClientMsg, Kicked, Login, LoginReply, Moving, NetClient, ServerMsg } from "./generated/index.js";
import { FakeSocket } from "./simulation.js";

/** Passes on a promise's outcome through many async functions. */
async function slowly<T>(promise: Promise<T>, depth = 200): Promise<T> {
  return await (depth === 0 ? promise : slowly(promise, depth - 1));
}

/** Returns what the game saw. No timeout is set, so the client needs no timer. */
export async function awaitEachEvent(): Promise<string> {
  const socket = new FakeSocket();
  const client = new NetClient(ServerMsg, ClientMsg, { WebSocket: socket.asClass(), connectTimeoutMs: Infinity });
  const log: unknown[] = [];
  const ended = new Promise((resolve) => client.onDisconnected(resolve));

  async function game(): Promise<void> {
    client.connect("ws://127.0.0.1:1");
    await slowly(new Promise<void>((resolve) => client.onConnected(resolve)));
    log.push((await slowly(new Promise<Moving>((resolve) => client.on(Moving, resolve)))).url);
    log.push((await slowly(client.call(Login, { token: "" }, Infinity))).result.$kind);
    client.on(Chat, ({ text }) => log.push(text));
    log.push((await slowly(new Promise<Kicked>((resolve) => client.on(Kicked, resolve)))).reason, client.state);
    client.onDisconnected((reason) => log.push(reason));
  }
  void game();

  const reply = ServerMsg.framing.encode(LoginReply, { request: 1, result: { $kind: "Err", error: 0 } });
  const chat = (text: string): Uint8Array => ServerMsg.framing.encode(Chat, { from: "", text });
  socket.emit("open");
  socket.receive(Moving, { url: "greeting" });
  socket.receiveBytes(reply, chat("a"));
  socket.receiveBytes(chat("b"));
  socket.receive(Kicked, { reason: "kicked" });
  socket.emit("close", { code: 1000 });
  await ended;
  return log.join(" ");
}
