// A client in a Vue store, which wraps each object that it holds in a proxy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isProxy } from "node:util/types";

import { computed, effect, reactive } from "@vue/reactivity";

import { Chat, ClientMsg, Login, LoginReply, NetClient, Ping, Say, ServerMsg } from "./generated/index.js";
import { Clock, FakeSocket } from "./simulation.js";

function inStore() {
  const socket = new FakeSocket();
  const raw = new NetClient(ServerMsg, ClientMsg, { WebSocket: socket.asClass() });
  const { client } = reactive({ client: raw });
  client.connect("ws://127.0.0.1:1");
  socket.emit("open");
  return { client, raw, socket };
}

test("calls get their replies, through the store or beside it", async (t) => {
  const clock = new Clock(t);
  const { client, raw, socket } = inStore();
  const calls = [client.call(Login, { token: "" }), raw.call(Login, { token: "" })];
  calls.push(client.call(reactive(Login), reactive({ token: "" })));
  const replies = [1, 2, 3].map((request): LoginReply => ({ request, result: { $kind: "Err", error: 0 } }));
  for (const reply of replies) socket.receive(LoginReply, reply);
  assert.equal(clock.timers.size, 0);
  assert.deepEqual(await Promise.all(calls), replies);
});

test("a handler can be removed", (t) => {
  new Clock(t);
  const { client, socket } = inStore();
  const handler = t.mock.fn();
  const [remove] = [client.on(Chat, handler), client.on(Chat, handler)];
  remove();
  socket.receive(Chat, { from: "", text: "" });
  assert.equal(handler.mock.callCount(), 1);
});

test("the state, the round-trip time and the close code are reactive", (t) => {
  const clock = new Clock(t);
  const { client, socket } = inStore();
  const shown = computed(() => [client.state, client.roundTripMs, client.closeCode]);
  assert.deepEqual(shown.value, ["Connected", null, null]);
  client.setHeartbeat(Ping, {}, 1000);
  clock.advance(1080);
  socket.receive(Ping, { request: 1 });
  assert.deepEqual(shown.value, ["Connected", 80, null]);
  socket.emit("close", { code: 1001 });
  assert.deepEqual([shown.value, clock.timers.size], [["Disconnected", null, 1001], 0]);
});

test("an effect that sends does not depend on the socket's internals", (t) => {
  new Clock(t);
  const { client, socket } = inStore();
  const send = t.mock.method(socket, "send");
  const message = reactive({ text: "a" });
  effect(() => client.send(Say, message));
  message.text = "b";
  assert.deepEqual(
    send.mock.calls.map((call) => isProxy(call.this)),
    [false, false],
  );
});
