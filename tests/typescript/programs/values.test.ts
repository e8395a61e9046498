// What writing refuses, how values look, and the splitter.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  Chat,
  ClientMsg,
  Framing,
  NetMax,
  NetProtocol,
  PlayerData,
  PlayerMsg,
  Refusal,
  Sample,
  Say,
  ServerMsg,
  Splitter,
  Writer,
} from "./generated/index.js";

const alice: PlayerMsg = { playerId: 1, data: { name: "Alice", atk: 10, lev: 3 } };
const aliceHex = "0100000005000000416c6963650a00000003000000";
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

const sample: Sample = {
  small: [255, -128, 65535, -32768],
  count: 0xffff_ffff,
  total: -(2n ** 63n),
  score: -65,
  letter: "🎮",
  position: [1.5, -0, Infinity],
  raw: Uint8Array.of(1, 2),
  wide: "\ufeffé😀",
  cells: [[1, 2]],
  owners: new Map([["__proto__", Refusal.Banned]]),
  maybe: { value: null },
  address: { ip: "2001:db8::1", port: 80 },
  next: null,
};

test("values are plain objects, and come back equal", () => {
  assert.equal(hex(PlayerMsg.encode(alice)), aliceHex);
  assert.deepEqual(PlayerMsg.decode(PlayerMsg.encode(alice).buffer), alice);
  assert.deepEqual(Sample.decode(Sample.encode(sample)), sample);
  assert.deepEqual(Object.entries(Refusal), Object.entries({ BadToken: 0, Banned: 1 }));
  assert.deepEqual([NetProtocol.TICK_RATE, NetProtocol.SEED, NetMax.Say_text], [30, 2n ** 64n - 1n, 200]);
});

test("text keeps a byte order mark, at any size", () => {
  for (const text of ["\ufeffa", "", "中".repeat(100_000)]) {
    assert.deepEqual(Chat.decode(Chat.encode({ from: "", text })), { from: "", text });
  }
});

test("a decoded value shares no memory with its input or with later messages", () => {
  const input = Buffer.from(Sample.encode(sample));
  const decoded = Sample.decode(input);
  input.fill(0);
  Sample.decode(Sample.encode({ ...sample, raw: Uint8Array.of(9, 9) }));
  assert.deepEqual(decoded, sample);
});

const cyclic: Sample = { ...sample };
cyclic.next = cyclic;

const refusals: [change: object, path: string | RegExp, kind?: string][] = [
  [{ small: [256, 0, 0, 0] }, "small.0"],
  [{ small: [0, 128, 0, 0] }, "small.1"],
  [{ small: [0, 0, -1, 0] }, "small.2"],
  [{ small: [0, 0, 0, 0.5] }, "small.3"],
  [{ small: [0, 0, 0] }, "small"],
  ...[-1, 2 ** 32, 1.5, NaN, Infinity, "1", 1n, null, undefined].map((count): [object, string] => [{ count }, "count"]),
  [{ total: 2n ** 63n }, "total"],
  [{ total: 1 }, "total"],
  [{ score: 2 ** 31 }, "score"],
  [{ letter: "ab" }, "letter"],
  [{ letter: "" }, "letter"],
  [{ letter: "\ud800" }, "letter"],
  [{ position: [1, 2] }, "position"],
  [{ position: [1, 2, "3"] }, "position"],
  [{ raw: [300] }, "raw"],
  [{ raw: new Uint8Array(256) }, "raw", "TooLong"],
  [{ wide: "a\udc00" }, "wide"],
  [{ cells: [sample.cells[0], [1, 2]] }, "cells[1]", "Duplicate"],
  [{ owners: { a: 0 } }, "owners"],
  [{ owners: new Map([["a", 2]]) }, "owners[0].1"],
  [{ owners: new Map([["a\ud83d", 0]]) }, "owners[0].0"],
  [{ maybe: { value: 1 } }, "maybe"],
  [{ address: { ip: "1.2.3.256", port: 1 } }, "address"],
  [{ address: { ip: "example", port: 1 } }, "address"],
  [{ next: cyclic }, /^next\.next\.next/],
];

test("writing refuses what does not fit, names the field, and leaves the writer as it was", () => {
  const writer = new Writer();
  PlayerMsg.write(writer, alice);
  for (const [change, path, kind = "Invalid"] of refusals) {
    assert.throws(() => ClientMsg.framing.write(writer, Sample, { ...sample, ...change }), { kind, path });
    assert.equal(hex(writer.bytes()), aliceHex);
  }
});

test("errors read as Rust's do", () => {
  const cut = Buffer.from("01000000f4010000416c696365", "hex");
  const message = "PlayerMsg(1001).data.name at byte 4: needs 500 bytes, 5 left";
  assert.throws(() => PlayerMsg.decode(cut), { name: "NetError", message, offset: 4 });
  assert.throws(() => Say.encode({ text: "中".repeat(67) }), {
    message: "Say(1).text: 201 bytes, over the max of 200",
  });
});

test("a message may be followed by newer fields, and other data may not", () => {
  assert.deepEqual(PlayerMsg.decode(Buffer.from(`${aliceHex}ff`, "hex")), alice);
  assert.throws(() => PlayerData.decode(Buffer.from(`${aliceHex.slice(8)}ff`, "hex")), { kind: "TrailingBytes" });
});

test("limits can be lowered", () => {
  const bytes = Sample.encode({ ...sample, next: sample });
  assert.throws(() => Sample.decode(bytes, { maxDepth: 1 }), { kind: "DepthLimit", path: "next.raw" });
  assert.throws(() => PlayerMsg.decode(PlayerMsg.encode(alice), { maxMemory: 4 }), { kind: "MemoryLimit" });
});

test("the splitter finds the same frames however the stream is cut", () => {
  const texts = ["", "a", "b".repeat(200_000), "c", "d".repeat(999)];
  const stream = Buffer.concat(texts.map((text) => ServerMsg.framing.encode(Chat, { from: "", text })));
  for (const size of [1, 7, 1000, 65_536, stream.length]) {
    const splitter = new Splitter(ServerMsg.framing);
    const found = [];
    for (let at = 0; at < stream.length; at += size) {
      splitter.push(stream.subarray(at, at + size));
      for (let frame; (frame = splitter.next());) found.push(Chat.decode(frame.body).text);
    }
    splitter.finish();
    assert.deepEqual(found, texts);
  }
});

test("a bad header ends the stream, and so does an end inside a frame", () => {
  for (const [header, kind] of [
    ["01000000ffffffff", "BadHeader"],
    ["0100000001001000", "FrameTooLarge"],
  ] as const) {
    const splitter = new Splitter(ServerMsg.framing);
    splitter.push(Buffer.from(`0100000000000000${header}`, "hex"));
    assert.equal(splitter.next()?.id, 1);
    assert.throws(() => splitter.next(), { kind });
    splitter.push(new Uint8Array(8));
    assert.throws(() => splitter.next(), { kind });
  }
  const splitter = new Splitter(ServerMsg.framing);
  splitter.push(Buffer.from("010000000200000000", "hex"));
  assert.throws(() => splitter.finish(), { kind: "Truncated" });
});

test("a framing reads spare fields, and refuses what its header cannot hold", () => {
  const fields = [
    ["spare", "u16_be"],
    ["len", "u8"],
    ["id", "u8"],
  ] as const;
  const framing = new Framing(fields, "frame");
  assert.deepEqual(framing.read(Uint8Array.of(1, 2, 4, 9))?.spare, [0x102]);
  assert.throws(() => framing.encode(PlayerMsg, alice), { kind: "IdOutOfRange" });
  assert.throws(() => framing.encode(Chat, { from: "", text: "a".repeat(244) }), { kind: "FrameTooLarge" });
  assert.equal(framing.encode(Chat, { from: "", text: "a".repeat(243) }).length, 255);
});
