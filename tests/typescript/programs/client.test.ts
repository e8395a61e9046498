// Sending, receiving, timeouts and closing, in simulated time.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Chat, ClientMsg, decodeServerMsg, Kicked, NetClient, Say, ServerMsg } from "./generated/index.js";
import { connected, simulate } from "./simulation.js";

const chat = (text: string): Uint8Array => ServerMsg.framing.encode(Chat, { from: "", text });
const said = (...texts: string[]) => texts.map((text) => ({ $kind: "Say", message: { text } }));

test("what is sent while connecting goes out first, even after close", async (t) => {
  const { client, socket, log, clock } = simulate(t);
  assert(client.send(Say, { text: "a" }));
  assert.equal(client.queuedBytes, 13);
  const closed = client.close();
  assert.deepEqual(
    [client.state, client.send(Say, { text: "b" }), socket.closedWith],
    ["Disconnected", false, undefined],
  );
  socket.emit("open");
  assert.deepEqual([socket.sent, socket.closedWith], [said("a"), 1000]);
  socket.emit("close", { code: 1000 });
  assert.deepEqual([await closed, await client.close()], [true, true]);
  assert.deepEqual([log, clock.timers.size], [["Requested"], 0]);
});

test("closing waits while the queue drains, and gives up when it stalls", async (t) => {
  const { client, socket, clock } = connected(t);
  socket.bufferedAmount = 100;
  const closed = client.close();
  socket.bufferedAmount = 50;
  clock.advance(9999);
  assert.equal(clock.timers.size, 1);
  clock.advance(1);
  await closed;
});

test("a close with no connection tells how the last one ended", async (t) => {
  const { client, socket } = connected(t);
  client.send(Say, { text: "a" });
  socket.emit("close", { code: 1006 });
  assert.equal(await client.close(), false);
});

test("a bad frame, an unknown id and a handler that throws cost only themselves", (t) => {
  const { client, socket, log } = connected(t);
  const reports = t.mock.method(globalThis, "queueMicrotask", () => {});
  client.on(Chat, () => assert.fail("a bug in the game"));
  client.on(Chat, ({ text }) => log.push(text));
  const stream = Buffer.concat([chat("a"), Buffer.from("02000000010000000063000000" + "00000000", "hex"), chat("b")]);
  socket.receiveBytes(stream.subarray(0, 20));
  socket.receiveBytes(stream.subarray(20));
  assert.deepEqual(log, ["a", "skipped Truncated", "skipped UnknownId", "b"]);
  assert.deepEqual([client.state, reports.mock.callCount()], ["Connected", 2]);
});

test("handlers can be removed, and can take the whole set or unknown frames", (t) => {
  const { client, socket, log } = connected(t);
  const remove = client.on(Chat, ({ text }) => log.push(text));
  client.onAny(decodeServerMsg, ({ $kind }) => log.push($kind));
  client.onUnknown(({ id }) => log.push(`id ${id}`));
  socket.receiveBytes(chat("a"));
  remove();
  socket.receiveBytes(chat("b"), Buffer.from("6300000000000000", "hex"));
  socket.receive(Kicked, { reason: "" });
  assert.deepEqual(log, ["a", "Chat", "Chat", "id 99", "Kicked"]);
});

test("nothing is delivered after a handler closes the client", (t) => {
  const { client, socket, log } = connected(t);
  client.on(Chat, ({ text }) => (log.push(text), client.close()));
  socket.receiveBytes(chat("a"), chat("b"));
  assert.deepEqual(log, ["a", "Requested"]);
});

test("an invalid message, or one of the wrong set, throws and leaves the connection alone", (t) => {
  const { client, socket } = connected(t);
  assert.throws(() => client.send(Say, { text: "\ud800" }), { kind: "Invalid", path: "text" });
  assert.throws(() => client.send(Kicked as never, { reason: "" } as never), { kind: "UnknownId" });
  assert(client.send(Say, { text: "a" }));
  assert.deepEqual(socket.sent, said("a"));
});

test("a full send queue ends the connection", (t) => {
  const { client, socket, log } = connected(t, { maxQueuedBytes: 100 });
  socket.bufferedAmount = 87;
  assert(client.send(Say, { text: "a" }));
  assert(!client.send(Say, { text: "ab" }));
  assert.deepEqual([log, socket.closedWith], [["SendQueueFull"], "aborted"]);
});

test("the send queue holds 16 MiB by default", (t) => {
  const { client, socket } = connected(t);
  socket.bufferedAmount = (16 << 20) - 13;
  assert(client.send(Say, { text: "a" }));
  assert(!client.send(Say, { text: "ab" }));
});

test("a server that accepts nothing for 60 s is given up, however much more is sent", (t) => {
  const { client, clock, socket, log } = connected(t);
  socket.send = (frame) => void (socket.bufferedAmount += frame.length);
  for (let second = 0; second < 60; second++) {
    assert.deepEqual(log, []);
    client.send(Say, { text: "a" });
    clock.advance(1000);
  }
  assert.deepEqual([log, socket.closedWith, clock.timers.size], [["TimedOut"], "aborted", 0]);
});

test("a slow link, a pause of the program and silence are no stall", (t) => {
  const { client, clock, socket, log } = connected(t, { stallTimeoutMs: 1000 });
  socket.send = (frame) => void (socket.bufferedAmount += frame.length);
  for (let step = 0; step < 20; step++) {
    client.send(Say, { text: "the backlog grows" });
    clock.advance(900);
    socket.bufferedAmount--;
  }
  clock.advance(100);
  clock.now += 60_000;
  clock.advance(0);
  socket.bufferedAmount = 0;
  clock.advance(600_000);
  assert.deepEqual([log, clock.timers.size], [[], 0]);
});

const endings = [
  ["ClosedByServer", "close", { code: 1000 }],
  ["SocketFailed", "close", { code: 1006 }],
  ["SocketFailed", "close", { code: 0 }],
  ["BrokenStream", "message", { data: "text" }],
  ["BrokenStream", "message", { data: Uint8Array.of(1, 0, 0, 0, 255, 255, 255, 255).buffer }],
] as const;
for (const [reason, type, event] of endings) {
  test(`${JSON.stringify(event)} ends the connection once, as ${reason}`, (t) => {
    const { socket, log, clock } = connected(t, { idleTimeoutMs: 5000 });
    socket.emit(type, event);
    socket.emit("close", { code: 1006 });
    assert.deepEqual([log, clock.timers.size], [[reason], 0]);
  });
}

test("a close inside a frame is a broken stream", (t) => {
  const { socket, log } = connected(t);
  socket.receiveBytes(chat("a").subarray(0, 10));
  socket.emit("close", { code: 1000 });
  assert.deepEqual(log, ["BrokenStream"]);
});

test("connecting times out", (t) => {
  const { clock, log, socket } = simulate(t);
  clock.advance(9999);
  assert.deepEqual(log, []);
  clock.advance(1);
  socket.emit("open");
  assert.deepEqual([log, socket.closedWith], [["ConnectFailed"], "aborted"]);
});

test("only whole frames put off the idle timeout", (t) => {
  const { clock, log, socket } = connected(t, { idleTimeoutMs: 5000 });
  clock.advance(4000);
  socket.receiveBytes(chat("a"));
  clock.advance(4999);
  socket.receiveBytes(Uint8Array.of(2));
  assert.deepEqual(log, []);
  clock.advance(1);
  assert.deepEqual(log, ["TimedOut"]);
});

test("a pause of the program is no timeout if a frame arrived meanwhile", (t) => {
  const { clock, log, socket } = connected(t, { idleTimeoutMs: 5000 });
  clock.now += 60_000;
  clock.advance(0);
  socket.receiveBytes(chat("a"));
  clock.advance(4999);
  assert.deepEqual(log, []);
});

test("heartbeats follow the timer, and received frames where timers are held back", (t) => {
  const { client, clock, socket } = connected(t);
  client.setHeartbeat(Say, { text: "♥" });
  clock.advance(4000);
  assert.deepEqual(socket.sent, said("♥", "♥"));
  clock.now += 2000;
  socket.receiveBytes(chat("a"), chat("b"));
  assert.equal(socket.sent.length, 3);
});

test("connect refuses other schemes, a second call, and a missing WebSocket class", (t) => {
  const { client } = simulate(t);
  assert.throws(() => client.connect("ws://127.0.0.1:1"), /call close first/);
  const idle = new NetClient(ServerMsg, ClientMsg);
  assert.throws(() => idle.connect("tcp://127.0.0.1:1"), /must begin with ws:\/\/, wss:\/\//);
  if (!("WebSocket" in globalThis)) assert.throws(() => idle.connect("WS://127.0.0.1:1"), /no global WebSocket/);
  assert.equal(idle.state, "Disconnected");
});
