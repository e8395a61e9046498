// Calls, the round-trip time and reconnecting, in simulated time.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Chat, Login, LoginReply, Ping, Say, ServerMsg } from "./generated/index.js";
import { connected, simulate } from "./simulation.js";

const reply = (request: number, name: string): LoginReply => ({
  request,
  result: { $kind: "Ok", value: { name, gold: 0n } },
});

test("replies complete their own calls in any order, and reach no handler", async (t) => {
  const { client, socket, log, clock } = connected(t);
  client.on(LoginReply, () => log.push("handler"));
  const request = Object.freeze({ request: 77, token: "a" });
  const calls = [client.call(Login, request), client.call(Login, { token: "b" })];
  const expected = [
    { request: 1, token: "a" },
    { request: 2, token: "b" },
  ];
  assert.deepEqual(
    socket.sent.map(({ message }) => message),
    expected,
  );
  socket.receive(LoginReply, reply(2, "b"));
  socket.receive(LoginReply, reply(1, "a"));
  assert.deepEqual(await Promise.all(calls), [reply(1, "a"), reply(2, "b")]);
  assert.deepEqual([log, clock.timers.size], [[], 0]);
});

test("a reply of the wrong type or id, or a late one, goes to the handlers", async (t) => {
  const { client, socket, log, clock } = connected(t);
  client.on(LoginReply, ({ request }) => log.push(`login ${request}`));
  client.on(Ping, ({ request }) => log.push(`ping ${request}`));
  const call = client.call(Login, { token: "" }, 3000);
  socket.receive(Ping, { request: 1 });
  socket.receive(LoginReply, reply(2, ""));
  clock.advance(3000);
  socket.receive(LoginReply, reply(1, ""));
  await assert.rejects(call, { kind: "TimedOut" });
  assert.deepEqual(log, ["ping 1", "login 2", "login 1"]);
});

test("no call outlives its connection", async (t) => {
  const { client, socket, clock } = simulate(t);
  const call = client.call(Login, { token: "" }, Infinity);
  socket.emit("open");
  clock.advance(2 ** 32);
  socket.emit("close", { code: 1006 });
  await assert.rejects(call, { kind: "Disconnected", reason: "SocketFailed" });
  await assert.rejects(client.call(Login, { token: "" }), { kind: "Disconnected" });
  assert.equal(clock.timers.size, 0);
});

test("a call that cannot be sent rejects at once", async (t) => {
  const { client, clock } = connected(t, { maxQueuedBytes: 20 });
  await assert.rejects(client.call(Login, { token: "\ud800" }), { kind: "Invalid" });
  await assert.rejects(client.call(Login, { token: "too long" }), { reason: "SendQueueFull" });
  assert.equal(clock.timers.size, 0);
});

test("a heartbeat that is a request keeps a smoothed round-trip time", (t) => {
  const { client, socket, clock } = connected(t);
  client.setHeartbeat(Ping, {}, 1000);
  const answerAfter = (request: number, ms: number): number | null => {
    clock.advance(1000 * request + ms - clock.now);
    socket.receive(Ping, { request });
    return client.roundTripMs;
  };
  assert.equal(client.roundTripMs, null);
  assert.equal(answerAfter(1, 80), 80);
  assert.equal(answerAfter(1, 500), 80);
  assert.equal(answerAfter(2, 160), 90);
  assert.equal(answerAfter(3, 1690), 290);
  socket.emit("close", { code: 1000 });
  assert.deepEqual([client.roundTripMs, clock.timers.size], [null, 0]);
});

for (const [random, expected] of [
  [0, [250, 500, 1000, 1500, 1500]],
  [1, [500, 1000, 2000, 3000, 3000]],
] as const) {
  test(`the wait doubles up to its limit, with a random number of ${random}`, (t) => {
    t.mock.method(Math, "random", () => random);
    const { client, clock, sockets, latest } = simulate(t, { reconnect: { maxDelayMs: 3000, maxAttempts: 5 } });
    const delays: number[] = [];
    client.onReconnecting((_, delayMs) => delays.push(delayMs));
    expected.forEach((delayMs, index) => {
      latest().emit("error");
      clock.advance(delayMs - 1);
      assert.deepEqual([client.state, sockets.length], ["Reconnecting", index + 1]);
      clock.advance(1);
    });
    latest().emit("error");
    assert.deepEqual([delays, client.state, clock.timers.size], [expected, "Disconnected", 0]);
  });
}

test("nothing of the old connection reaches the new one", async (t) => {
  const { client, clock, socket, latest, log } = connected(t, { reconnect: true });
  client.on(Chat, ({ text }) => log.push(text));
  const oldCall = client.call(Login, { token: "" });
  socket.receiveBytes(ServerMsg.framing.encode(Chat, { from: "", text: "half" }).subarray(0, 10));
  socket.emit("close", { code: 1006 });
  assert(!client.send(Say, { text: "while waiting" }));
  clock.advance(500);
  assert(!client.send(Say, { text: "while connecting" }));
  latest().emit("open");
  const newCall = client.call(Login, { token: "" });
  socket.receive(Chat, { from: "", text: "old" });
  latest().receive(LoginReply, reply(1, "old"));
  latest().receive(LoginReply, reply(2, "new"));
  latest().receive(Chat, { from: "", text: "new" });
  await assert.rejects(oldCall, { kind: "Disconnected" });
  assert.deepEqual(await newCall, reply(2, "new"));
  assert.deepEqual([log, latest().sent.length], [["SocketFailed", "attempt 1", "connected", "new"], 1]);
});

test("attempts count on until a connection has received a frame", (t) => {
  const { clock, latest, log } = connected(t, { reconnect: true, idleTimeoutMs: 5000 });
  const failAndReconnect = (): void => {
    latest().emit("close", { code: 1006 });
    clock.advance(2000);
    latest().emit("open");
  };
  failAndReconnect();
  failAndReconnect();
  latest().receive(Chat, { from: "", text: "" });
  clock.advance(5000);
  assert.deepEqual(log.slice(3), ["SocketFailed", "attempt 2", "connected", "TimedOut", "attempt 1"]);
});

for (const code of [0, 1001, 1005, 1006, 1008, 1011, 1012, 4000]) {
  test(`the client comes back after close code ${code}`, (t) => {
    const { client, clock, socket, latest, log } = connected(t, { reconnect: true });
    const isCut = code === 0 || code === 1006;
    client.onDisconnected(() => log.push(`code ${client.closeCode}`));
    socket.emit("close", { code });
    clock.advance(500);
    latest().emit("open");
    const ending = isCut ? ["SocketFailed", "code null"] : ["ClosedByServer", `code ${code}`];
    assert.deepEqual(log, [...ending, "attempt 1", "connected"]);
    void client.close();
    assert.equal(client.closeCode, null);
  });
}

test("a kick is final even if it cuts a frame short", (t) => {
  const { client, socket, log } = connected(t, { reconnect: true });
  socket.receiveBytes(Uint8Array.of(2));
  socket.emit("close", { code: 1000 });
  assert.deepEqual([log, client.state, client.closeCode], [["BrokenStream"], "Disconnected", 1000]);
});

test("a kick and the client's own close are final", (t) => {
  const { client, clock, socket, latest, log } = connected(t, { reconnect: true });
  socket.emit("close", { code: 1000 });
  client.connect("ws://127.0.0.1:1");
  latest().emit("open");
  void client.close();
  latest().emit("close", { code: 1006 });
  assert.deepEqual([log, clock.timers.size], [["ClosedByServer", "connected", "Requested"], 0]);
});

test("close and connect each cancel reconnecting, from a handler too", (t) => {
  const { client, clock, sockets, latest, log } = connected(t, { reconnect: true });
  const remove = client.onDisconnected(() => client.close());
  latest().emit("close", { code: 1006 });
  assert.deepEqual([log, client.state, clock.timers.size], [["SocketFailed"], "Disconnected", 0]);

  remove();
  client.connect("ws://127.0.0.1:1");
  latest().emit("error");
  clock.advance(500);
  const attempt = latest();
  client.connect("ws://127.0.0.1:2");
  attempt.emit("open");
  assert.deepEqual([attempt.closedWith, client.state], ["aborted", "Connecting"]);
  latest().emit("open");
  clock.advance(60_000);
  assert.deepEqual([client.state, sockets.length], ["Connected", 4]);
});
