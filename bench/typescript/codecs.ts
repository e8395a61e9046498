// Encodes and decodes each message, with netmsg and its peers.

import * as bebop from "./bebop.js";
import { Chat, type NetType, Player, Scene, Writer } from "./generated/index.js";
import * as protobuf from "./generated/protobuf.js";
import { assertHolds, race, type Row } from "./race.js";
import { asciiChats, chineseChats, players, scenes } from "./workloads.js";

const writer = new Writer();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Each contender takes the path that it offers for speed: netmsg and Bebop return a view of a reused buffer. */
function contenders<T>(
  type: NetType<T>,
  proto: { encode(value: NoInfer<T>): { finish(): Uint8Array }; decode(bytes: Uint8Array): unknown },
  bop: { encode(value: T): Uint8Array; decode(bytes: Uint8Array): T },
): Record<string, (value: T) => unknown> {
  return {
    protobufjs: (value) => proto.decode(proto.encode(value).finish()),
    netmsg(value) {
      writer.clear();
      type.write(writer, value);
      return type.decode(writer.bytes());
    },
    "netmsg, `encode`": (value) => type.decode(type.encode(value)),
    bebop: (value) => bop.decode(bop.encode(value)),
    JSON: (value) => JSON.parse(decoder.decode(encoder.encode(JSON.stringify(value)))),
  };
}

/** Checks that each contender returns what it was given, and returns the function that times them. */
function prepare<T>(name: string, values: T[], roundTrips: Record<string, (value: T) => unknown>): () => Row {
  const runs: Record<string, () => unknown> = {};
  for (const [contender, roundTrip] of Object.entries(roundTrips)) {
    assertHolds(values.map(roundTrip), values, `${name}, ${contender}`);
    runs[contender] = () => values.map(roundTrip);
  }
  return () => race(name, values.length, runs);
}

export const codecRaces = [
  prepare("a player of 27 bytes", players, contenders(Player, protobuf.Player, bebop.player)),
  prepare("a chat line, ASCII", asciiChats, contenders(Chat, protobuf.Chat, bebop.chat)),
  prepare("a chat line, Chinese", chineseChats, contenders(Chat, protobuf.Chat, bebop.chat)),
  prepare("200 named entities", scenes, contenders(Scene, protobuf.Scene, bebop.scene)),
];
