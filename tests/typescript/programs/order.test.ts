// The order of events and of the code that awaits them, with the engine's own tasks and timers that fire only on request.
// With `--as-browser`, there is no `setImmediate`.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Chat, ClientMsg, Login, LoginReply, NetClient, ServerMsg } from "./generated/index.js";
import { awaitEachEvent } from "./order.js";
import { FakeSocket } from "./simulation.js";

if (process.argv[2] === "--as-browser") Reflect.deleteProperty(globalThis, "setImmediate");

/** Returns a client that is connected, and a function that fires the latest timer. */
async function open({ mock }: TestContext) {
  const timers = mock.method(globalThis, "setTimeout", () => 0);
  const socket = new FakeSocket();
  const client = new NetClient(ServerMsg, ClientMsg, { WebSocket: socket.asClass() });
  client.connect("ws://127.0.0.1:1");
  await new Promise<void>((resolve) => {
    client.onConnected(resolve);
    socket.emit("open");
  });
  return { client, socket, fireTimer: () => timers.mock.calls.at(-1)!.arguments[0]!(undefined) };
}

const reply: LoginReply = { request: 1, result: { $kind: "Err", error: 0 } };

test("code that awaits an event goes on before the next one", async (t) => {
  t.mock.method(globalThis, "setTimeout", () => assert.fail("a hidden tab throttles timers"));
  assert.equal(await awaitEachEvent(), "greeting Err a b kicked Connected ClosedByServer");
});

test("a handler that is added after a timeout gets the late reply", async (t) => {
  const { client, socket, fireTimer } = await open(t);
  const call = client.call(Login, { token: "" });
  fireTimer();
  socket.receive(LoginReply, reply);
  await assert.rejects(call, { kind: "TimedOut" });
  assert.deepEqual(await new Promise((resolve) => client.on(LoginReply, resolve)), reply);
});

test("a reply that waits behind other messages does not time out", async (t) => {
  const { client, socket, fireTimer } = await open(t);
  const call = client.call(Login, { token: "" });
  socket.receive(Chat, { from: "", text: "" });
  socket.receive(LoginReply, reply);
  fireTimer();
  assert.deepEqual(await call, reply);
});

test("a burst arrives whole and in order, before the bad frame that ends it", async (t) => {
  const { client, socket } = await open(t);
  const sent = Array.from({ length: 5000 }, (_, index) => String(index));
  const received: string[] = [];
  client.on(Chat, ({ text }) => received.push(text));
  for (const text of sent) socket.receive(Chat, { from: "", text });
  socket.emit("message", { data: "text" });
  socket.receive(Chat, { from: "", text: "too late" });
  assert.equal(await new Promise((resolve) => client.onDisconnected(resolve)), "BrokenStream");
  assert.deepEqual(received, sent);
});
